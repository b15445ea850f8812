//! The lookups of `ansible.builtin`, for `lookup()`, `query()` and `with_*`.

mod builtin;
mod call;
mod context;
mod options;
mod render;

use understudy_lang::{Error, ErrorKind};
use understudy_project::Project;
use understudy_text::short_name;
use understudy_value::{Map, Problem, Span, Value};

use crate::builtin::{ALL, Lookup};
use crate::call::Call;
pub use crate::context::Context;
use crate::options::Options;
pub use crate::render::render_file;

/// Short names that Ansible sends on to a collection.
const REDIRECTED: &str = "aws_account_attribute aws_secret aws_service_ip_ranges aws_ssm cartesian \
    chef_databag conjur_variable consul_kv credstash cyberarkpassword dig dnstxt etcd filetree \
    flattened gcp_storage_file grafana_dashboard hashi_vault hiera k8s keyring laps_password \
    lastpass lmdb_kv manifold mongodb onepassword onepassword_raw passwordstore rabbitmq redis shelvefile";

/// The terms and options must be templated already.
pub fn lookup(
    name: &str,
    terms: &[Value],
    options: &Map,
    context: &Context<'_>,
) -> Result<Vec<Value>, Error> {
    // A project's own plugin takes the place of the built-in one.
    match find(name).filter(|_| !is_plugin(name, context.project, context.search_path)) {
        Some(run) => run(&Call { terms, options: Options(options.clone()), context }),
        None if is_known(name, context.project, context.search_path) => {
            Err(Error::unsupported(format!("The lookup '{name}' is not supported."))
                .with_help("it is a plugin in Python, which Understudy cannot run"))
        }
        None => {
            let error =
                Error::of(ErrorKind::Syntax, format!("The lookup plugin '{name}' was not found."));
            let help = Problem::new(Span::default(), "").suggesting(name, names()).help;
            Err(help.into_iter().fold(error, Error::with_help))
        }
    }
}

pub fn is_ours(name: &str) -> bool {
    find(name).is_some()
}

/// Whether Ansible might have it: ours, a collection's, or one in a folder's `lookup_plugins`.
pub fn is_known(name: &str, project: &Project, folders: &[String]) -> bool {
    let name = short_name(name);
    find(name).is_some()
        || name.contains('.')
        || REDIRECTED.split(' ').any(|known| known == name)
        || is_plugin(name, project, folders)
}

fn is_plugin(name: &str, project: &Project, folders: &[String]) -> bool {
    let beside = folders.iter().map(|folder| format!("{folder}/lookup_plugins"));
    let mut plugin_folders = beside.chain(project.settings().lookup_plugins.iter().cloned());
    plugin_folders.any(|folder| project.controller().is_file(&format!("{folder}/{name}.py")))
}

fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|(name, _)| *name)
}

fn find(name: &str) -> Option<Lookup> {
    ALL.iter().find(|(known, _)| *known == short_name(name)).map(|(_, run)| *run)
}
