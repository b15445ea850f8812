//! `apt_repository`

use itertools::Itertools;
use understudy_system::{Topics, Url};
use understudy_text::openpgp::key_id;
use understudy_value::json;

use super::apt_key;
use crate::files::{Mode, Source, Writer};
use crate::framework::*;
use crate::network::download;
use crate::packages::{RETRIES, refresh};

pub(super) static MODULE: Module = Module {
    name: "apt_repository",
    summary: "Add or remove a line in apt's `.list` files",
    diff_mode: Support::Full,
    parameters: &[
        text("repo", "The line, or `ppa:OWNER/NAME`").required(),
        text("state", "Whether it should be there")
            .choices(&["absent", "present"])
            .default("present"),
        text("filename", "The file for a new line, without `.list`"),
        raw("mode", "That file's permissions"),
        flag("update_cache", "Refresh the package lists after a change")
            .aliases(&["update-cache"])
            .default("true"),
        text("codename", "The release, for a PPA"),
        flag("validate_certs", "Check Launchpad's certificate").default("true"),
        flag("install_python_apt", "Accepted: nothing needs installing").default("true"),
    ],
    shared: &[RETRIES],
    run: Some(run),
    ..Module::DEFAULT
};

const MAIN: &str = "/etc/apt/sources.list";

/// A file's text, as it is and as it should be. No text stands for no file.
struct Edit {
    path: String,
    before: String,
    after: String,
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (repo, state) = (args.str("repo"), args.str("state"));
    let ppa = repo.strip_prefix("ppa:").map(|name| name.split_once('/').unwrap_or((name, "ppa")));
    let (line, name) = match ppa {
        Some((owner, name)) => {
            let release = codename(args, host)?;
            (
                format!(
                    "deb https://ppa.launchpadcontent.net/{owner}/{name}/ubuntu {release} main"
                ),
                file_name(&format!("{repo} {release}")),
            )
        }
        None => {
            let line = source(repo)
                .filter(|_| !repo.trim().contains('\n'))
                .ok_or_else(|| Failure::new(format!("Invalid repository string: {repo}")))?;
            let url =
                Url::parse(line.split(' ').find(|word| word.contains("://")).unwrap_or_default());
            let name = file_name(&format!("{}{}", url.authority, url.rest));
            (line, name)
        }
    };
    let name = args.filled("filename").unwrap_or(&name);
    let edits = edits(
        host,
        &line,
        &understudy_text::path::join(&format!("{MAIN}.d"), &format!("{name}.list")),
        state == "present",
    )?;
    if let Some((owner, archive)) =
        ppa.filter(|_| state == "present" && !edits.is_empty() && !host.is_check())
    {
        trust_ppa(args, host, owner, archive)?;
    }
    edits.iter().try_for_each(|edit| put(args, host, &edit.path, &edit.after))?;
    if args.is("update_cache")
        && !edits.is_empty()
        && let Err(failure) = refresh(args, host)
    {
        // A source that cannot be read would break every later use of apt.
        edits.iter().try_for_each(|edit| put(args, host, &edit.path, &edit.before))?;
        return Err(failure);
    }
    // Ansible shows only the files that come or go.
    host.set_diff(
        edits
            .iter()
            .filter(|edit| edit.before.is_empty() || edit.after.is_empty())
            .map(diff)
            .collect::<Value>(),
    );
    let paths = |is_wanted: fn(&&Edit) -> bool| {
        edits.iter().filter(is_wanted).map(|edit| &edit.path).collect::<Value>()
    };
    Ok(map! {
        "repo" => repo,
        "state" => state,
        "sources_added" => paths(|edit| edit.before.is_empty()),
        "sources_removed" => paths(|edit| edit.after.is_empty()),
    })
}

/// The source on a line, be it commented out, with single spaces and no comment after it.
fn source(line: &str) -> Option<String> {
    let words: Vec<&str> =
        line.trim().trim_start_matches('#').split('#').next()?.split_whitespace().collect();
    matches!(words[..], ["deb" | "deb-src", _, ..]).then(|| words.join(" "))
}

fn file_name(text: &str) -> String {
    text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("_")
}

fn edits(host: &Host, wanted: &str, new_file: &str, present: bool) -> Outcome<Vec<Edit>> {
    let folder = format!("{MAIN}.d");
    let names =
        host.system().list(&folder)?.into_iter().filter(|(name, _)| name.ends_with(".list"));
    let paths = names
        .map(|(name, _)| format!("{folder}/{name}"))
        .chain([MAIN, new_file].map(Into::into))
        .unique();
    let (mut edits, mut is_listed) = (Vec::new(), false);
    for path in paths {
        let before = host.text_or_empty(&path)?;
        let revise = |line: &str| match source(line).is_some_and(|it| it == wanted) {
            true if present => Some(line.trim_start_matches(['#', ' ']).to_owned()),
            true => None,
            false => Some(line.to_owned()),
        };
        is_listed |= before.lines().any(|line| source(line).is_some_and(|it| it == wanted));
        edits.push(Edit {
            after: before.split_inclusive('\n').filter_map(revise).collect(),
            before,
            path,
        });
    }
    if let Some(edit) = edits.iter_mut().find(|edit| edit.path == new_file && present && !is_listed)
    {
        edit.after = edit.before.lines().chain([wanted]).map(|line| format!("{line}\n")).collect();
    }
    edits.retain(|edit| edit.before != edit.after);
    Ok(edits)
}

fn put(args: &Args, host: &mut Host, path: &str, text: &str) -> Outcome<()> {
    if text.is_empty() {
        host.apply(|system| system.remove(path))?;
        return Ok(());
    }
    let mut writer = if host.exists(path)? { Writer::default() } else { Writer::readable() };
    writer.wanted.mode = args.get("mode").map(Mode::of).or(writer.wanted.mode);
    writer.write(host, path, Source::Bytes(text.as_bytes())).map(drop)
}

fn diff(edit: &Edit) -> Map {
    let header = |text: &str| if text.is_empty() { "/dev/null" } else { &edit.path };
    map! { "before" => &edit.before, "after" => &edit.after, "before_header" => header(&edit.before), "after_header" => header(&edit.after) }
}

fn codename(args: &Args, host: &Host) -> Outcome<String> {
    let survey = host.system().survey(Topics::default())?;
    let mut lines = survey.file("/etc/os-release").unwrap_or_default().lines();
    let codename =
        args.filled("codename").or(lines.find_map(|line| line.strip_prefix("VERSION_CODENAME=")));
    codename
        .map(Into::into)
        .ok_or_else(|| Failure::new("the host's release has no name: set codename"))
}

fn trust_ppa(args: &Args, host: &mut Host, owner: &str, name: &str) -> Outcome<()> {
    let about = download(
        host,
        &format!("https://api.launchpad.net/1.0/~{owner}/+archive/{name}"),
        args.is("validate_certs"),
    )?;
    let about = json::parse(&String::from_utf8_lossy(&about)).unwrap_or_default();
    let id = about.get("signing_key_fingerprint").and_then(Value::as_str).and_then(key_id);
    let keys =
        id.map(|id| apt_key::from_server(host, "hkps://keyserver.ubuntu.com", &id)).transpose()?;
    let keys = keys
        .filter(|keys| !keys.is_empty())
        .ok_or_else(|| Failure::new(format!("failed to fetch the key of ppa:{owner}/{name}")))?;
    apt_key::store(
        host,
        &format!("/etc/apt/trusted.gpg.d/{}.gpg", file_name(&format!("ppa {owner} {name}"))),
        &keys,
    )
}
