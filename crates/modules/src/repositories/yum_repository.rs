//! `yum_repository`

use std::collections::BTreeMap;

use itertools::Itertools;
use understudy_text::ini;

use crate::files::{ATTRIBUTES, Writer, content_diff};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "yum_repository",
    summary: "Add or remove a section in dnf's `.repo` files",
    diff_mode: Support::Full,
    parameters: &[
        text("name", "The repository's id").required(),
        text("state", "Whether it should be there")
            .choices(&["absent", "present"])
            .default("present"),
        text("file", "Its file, without `.repo`; its id if left out"),
        path("reposdir", "The folder of those files").default("/etc/yum.repos.d"),
    ],
    shared: &[SETTINGS, ATTRIBUTES],
    rules: &[Rule::RequiredIf("state", "present", &["description"])],
    run: Some(run),
    ..Module::DEFAULT
};

/// Each becomes a line of the section.
const SETTINGS: &[Parameter] = &[
    text("description", "The repository's name for people"),
    list("baseurl", "Where it is"),
    text("mirrorlist", "The URL of a list of mirrors"),
    text("metalink", "The URL of a metalink file"),
    flag("enabled", "Whether dnf uses it"),
    flag("gpgcheck", "Check the packages' signatures"),
    flag("repo_gpgcheck", "Check the signature of its index"),
    list("gpgkey", "The URLs of its keys"),
    text("gpgcakey", "The URL of the key that signs those"),
    list("exclude", "Packages not to take").aliases(&["excludepkgs"]),
    list("includepkgs", "The only packages to take"),
    text("priority", "Its rank; the lowest wins"),
    text("cost", "The relative cost of using it"),
    flag("module_hotfixes", "Show its packages whatever modules are enabled"),
    flag("skip_if_unavailable", "Go on without it if it cannot be reached"),
    flag("countme", "Let it count this host"),
    flag("enablegroups", "Use its package groups"),
    text("metadata_expire", "How long its index is good for"),
    text("metadata_expire_filter", "Which commands ignore that"),
    text("mirrorlist_expire", "How long the list of mirrors is good for"),
    text("failovermethod", "How to choose the next mirror"),
    text("username", "The user for basic authentication"),
    text("password", "The password for it").secret(),
    text("proxy", "The URL of a proxy"),
    text("proxy_username", "The user for the proxy"),
    text("proxy_password", "The password for the proxy").secret(),
    flag("sslverify", "Check its certificate").aliases(&["validate_certs"]),
    text("sslcacert", "The certificates to trust").aliases(&["ca_cert"]),
    text("sslclientcert", "A certificate to present").aliases(&["client_cert"]),
    text("sslclientkey", "That certificate's key").aliases(&["client_key"]),
    flag("ssl_check_cert_permissions", "Check that those files can be read"),
    text("ip_resolve", "The IP version to use"),
    text("timeout", "Seconds to wait for a connection"),
    text("retries", "How often to try a download"),
    text("throttle", "A limit on its speed"),
    text("bandwidth", "The speed that `throttle` is a share of"),
    flag("async", "Download in parallel"),
    flag("keepalive", "Keep connections open"),
    text("http_caching", "What proxies may cache"),
    text("deltarpm_percentage", "The largest delta worth fetching"),
    text("deltarpm_metadata_percentage", "The largest index of deltas worth fetching"),
    text("include", "A file of more settings"),
    flag("protect", "Keep other repositories from updating its packages"),
    flag("s3_enabled", "It is in Amazon S3"),
    text("ui_repoid_vars", "Variables to show after its name"),
];

type Sections = BTreeMap<String, BTreeMap<String, String>>;

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, state, folder) = (args.str("name"), args.str("state"), args.str("reposdir"));
    if state == "present" && !["baseurl", "mirrorlist", "metalink"].iter().any(|it| args.has(it)) {
        return fail!(
            "state is present but any of the following are missing: baseurl, mirrorlist, metalink"
        );
    }
    if !host.is_dir(folder)? {
        return fail!("Repo directory '{folder}' does not exist.");
    }
    let path = format!("{folder}/{}.repo", args.filled("file").unwrap_or(name));
    let before = read(host, &path)?;
    let mut after = before.clone();
    after.remove(name);
    if state == "present" {
        after.insert(
            name.into(),
            SETTINGS.iter().filter_map(|it| setting(it.name, args.get(it.name)?)).collect(),
        );
    }
    host.set_diff(content_diff(&path, &dump(&before, "\n"), &dump(&after, "\n")));
    let writer = Writer::of(args);
    match (before == after, after.is_empty()) {
        (true, true) => {}
        (true, false) => drop(writer.wanted.apply(host, &path)?),
        (false, true) => drop(host.apply(|system| system.remove(&path))?),
        (false, false) => writer.ensure(host, &path, dump(&after, "\n\t").as_bytes())?,
    }
    Ok(map! { "repo" => name, "state" => state })
}

fn read(host: &Host, path: &str) -> Outcome<Sections> {
    let document = ini::Document::parse(&host.text_or_empty(path)?, ini::Syntax::default())
        .map_err(|error| Failure::new(format!("{path}:{}: {}", error.line, error.message)))?;
    let entry = |entry: ini::Entry| (entry.key, entry.value.unwrap_or_default());
    Ok(document
        .sections
        .into_iter()
        .map(|it| (it.name, it.entries.into_iter().map(entry).collect()))
        .collect())
}

fn setting(name: &str, value: &Value) -> Option<(String, String)> {
    let separator = if matches!(name, "baseurl" | "gpgkey") { "\n" } else { " " };
    let text = value
        .as_bool()
        .map_or_else(|| value.listed().iter().join(separator), |on| u8::from(on).to_string());
    Some((if name == "description" { "name" } else { name }.into(), text.trim().into()))
}

fn dump(sections: &Sections, continuation: &str) -> String {
    let line = |(key, value): (&String, &String)| {
        format!("{key} = {}\n", value.replace('\n', continuation))
    };
    sections
        .iter()
        .map(|(name, entries)| format!("[{name}]\n{}\n", entries.iter().map(line).join("")))
        .collect()
}
