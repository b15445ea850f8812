//! What the template language needs of the engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use understudy_controller::Controller;
use understudy_inventory::Inventory;
use understudy_lang::{Analysis, Environment, Error, ErrorKind, Extensions, Templar};
use understudy_playbook::Context;
use understudy_project::Project;
use understudy_trace::Layer;
use understudy_value::{Data, Map, Marks, Problem, Span, Value};

use crate::job::Shared;
use crate::variables::{Stage, Variables, magic};

pub(crate) fn environment(project: &Project) -> Environment {
    let allow_broken_conditionals = project.settings().allow_broken_conditionals;
    let has =
        |name: &str| project.settings().jinja_extensions.iter().any(|extension| extension == name);
    let extensions =
        Extensions { do_tag: has("jinja2.ext.do"), loop_controls: has("jinja2.ext.loopcontrols") };
    Environment::new(understudy_lang::Options { allow_broken_conditionals, extensions })
}

/// Lookups, vault passwords and the controller, as one step sees them.
pub(crate) struct Services<'a> {
    stage: &'a Stage,
    refuses_lookups: bool,
    has_refused: AtomicBool,
}

impl<'a> Services<'a> {
    pub(crate) fn new(stage: &'a Stage) -> Self {
        Self { stage, refuses_lookups: false, has_refused: false.into() }
    }

    /// For a loop's item that is tried ahead of its turn, when a lookup must not run yet.
    pub(crate) fn refusing_lookups(self, refuses_lookups: bool) -> Self {
        Self { refuses_lookups, ..self }
    }

    pub(crate) fn has_refused(&self) -> bool {
        self.has_refused.load(Ordering::Relaxed)
    }

    pub(crate) fn templar<'t>(&'t self, variables: &'t Variables<'_>) -> Templar<'t> {
        Templar::new(&self.stage.shared.templates, self, variables)
    }
}

impl understudy_lang::Services for Services<'_> {
    fn controller(&self) -> &dyn Controller {
        &**self.stage.shared.project.controller()
    }

    fn decrypt(&self, ciphertext: &str) -> Result<String, String> {
        self.stage.shared.project.decrypt(ciphertext).map_err(|problem| problem.message)
    }

    fn lookup(
        &self,
        name: &str,
        terms: &[Value],
        options: &Map,
        templar: &Templar<'_>,
    ) -> Result<Vec<Value>, Error> {
        if self.refuses_lookups {
            self.has_refused.store(true, Ordering::Relaxed);
            return Err(Error::new("the earlier items have not run yet"));
        }
        in_context(self.stage, templar, |context| {
            understudy_lookups::lookup(name, terms, options, context)
        })
    }
}

fn in_context<T>(
    stage: &Stage,
    templar: &Templar<'_>,
    work: impl FnOnce(&understudy_lookups::Context<'_>) -> T,
) -> T {
    work(&understudy_lookups::Context {
        project: &stage.shared.project,
        inventory: &stage.inventory,
        templar,
        search_path: &magic::search_path(stage),
        playbook_dir: &stage.playbook_dir,
        module: stage
            .task
            .as_ref()
            .and_then(|task| task.action.written.as_str())
            .unwrap_or_default(),
    })
}

/// Templating while playbooks load, when there is neither a play nor a host.
pub(crate) struct BeforeRun<'a> {
    pub(crate) shared: &'a Arc<Shared>,
    pub(crate) inventory: &'a Arc<Inventory>,
}

impl Context for BeforeRun<'_> {
    fn resolve(
        &self,
        value: &Value,
        layers: &[Layer],
        playbook_dir: &str,
    ) -> Result<Value, Problem> {
        let stage = Stage::outside_plays(self.shared, self.inventory, playbook_dir);
        Ok(Services::new(&stage).templar(&Variables::of_layers(&stage, layers)).resolve(value)?)
    }

    fn knows_lookup(&self, name: &str) -> bool {
        understudy_lookups::is_known(name, &self.shared.project, &[])
    }
}

/// The items of `with_<lookup>`.
pub(crate) fn items_of_lookup(
    stage: &Stage,
    templar: &Templar<'_>,
    lookup: &str,
    source: &Value,
) -> Result<Value, Error> {
    let terms = match lookup.ends_with("first_found") {
        true => templar.resolve_dropping_undefined(source)?,
        false => templar.resolve(source)?,
    };
    let terms = terms.as_list().unwrap_or(std::slice::from_ref(&terms));
    let items = understudy_lang::Services::lookup(
        &Services::new(stage),
        lookup,
        terms,
        &Map::new(),
        templar,
    );
    let name_it = |error: Error| match error.kind() {
        ErrorKind::Failed => error.within(format_args!("The lookup plugin '{lookup}' failed")),
        _ => error,
    };
    Ok(items.map_err(|error| name_it(error).at(source.span))?.into())
}

pub(crate) fn has_python_filters(stage: &Stage) -> bool {
    let roles = stage.play.iter().flat_map(|view| &view.roles).map(|role| role.path.clone());
    let controller = stage.shared.project.controller();
    magic::search_path(stage).into_iter().chain(roles).any(|home| {
        ["filter", "test"].iter().any(|kind| controller.is_dir(&format!("{home}/{kind}_plugins")))
    })
}

/// Whether templating would give it back as it is.
pub(crate) fn is_plain(value: &Value) -> bool {
    match &value.data {
        Data::Text(text) => {
            !value.marks.contains(Marks::TRUSTED) || !understudy_lang::is_template(text)
        }
        Data::List(_) | Data::Map(_) | Data::Vaulted(_) => false,
        _ => true,
    }
}

/// The variables that a written value's own templates name.
pub(crate) fn names_in(written: &Value) -> Vec<Arc<str>> {
    match &written.data {
        Data::List(items) => items.iter().flat_map(names_in).collect(),
        Data::Map(map) => map.values().flat_map(names_in).collect(),
        Data::Text(text) if !is_plain(written) => {
            let reads = Analysis::of_template(text, written.span).map(|analysis| analysis.reads);
            reads.into_iter().flatten().map(|read| read.variable).collect()
        }
        _ => Vec::new(),
    }
}

/// Renders a file for the `template` module, whose arguments `args` are.
pub(crate) fn render_file(
    stage: &Stage,
    templar: &Templar<'_>,
    path: &str,
    args: &Map,
) -> Result<String, Problem> {
    let render = |context: &understudy_lookups::Context<'_>| {
        understudy_lookups::render_file(context, path, args, &Map::new())
    };
    let rendered = in_context(stage, templar, render)?;
    match rendered.data {
        Data::Null => Ok(String::new()),
        Data::Bytes(_) => Err(Problem::new(Span::of_file(path), "the result is not UTF-8 text")),
        _ => Ok(rendered.to_string()),
    }
}
