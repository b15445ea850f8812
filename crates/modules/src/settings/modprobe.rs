//! `community.general.modprobe`

use understudy_text::shell;

use crate::files::Writer;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "modprobe",
    collection: "community.general",
    summary: "Load or unload a kernel module",
    parameters: &[
        text("name", "The kernel module").required(),
        text("state", "Whether it should be loaded")
            .choices(&["absent", "present"])
            .default("present"),
        text("params", "Its parameters"),
        text("persistent", "Whether it should be loaded at boot")
            .choices(&["disabled", "absent", "present"])
            .default("disabled"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, state) = (args.str("name"), args.str("state"));
    let params = shell::split(args.str("params"))
        .map_err(|error| Failure::new(format!("params: {error}")))?;
    let result = map! { "name" => name, "params" => args.str("params"), "state" => state };
    let is_listed = host
        .text_or_empty("/proc/modules")?
        .lines()
        .any(|line| line.split(' ').next() == Some(&name.replace('-', "_")));
    let is_loaded = is_listed
        || host.consult(["modprobe", "--show-depends", "--", name])?.out().starts_with("builtin");
    if is_loaded != (state == "present") {
        let switches = [(host.is_check(), "-n"), (is_loaded, "-r")]
            .into_iter()
            .filter_map(|(on, switch)| on.then_some(switch));
        let argv = ["modprobe"]
            .into_iter()
            .chain(switches)
            .chain(["--", name])
            .chain(params.iter().map(String::as_str).filter(|_| !is_loaded));
        let outcome = if host.is_check() {
            host.consult(argv).and_then(succeeded)
        } else {
            host.insist(host.tool(argv))
        };
        outcome.map_err(|failure| failure.with_all(result.clone()))?;
        host.changed = true;
    }
    if args.str("persistent") != "disabled" {
        let present = args.str("persistent") == "present";
        persist(
            host,
            "/etc/modules-load.d",
            name,
            name,
            &[name.into()].into_iter().filter(|_| present).collect::<Vec<_>>(),
        )?;
        let options: Vec<String> = params
            .iter()
            .filter(|_| present)
            .map(|param| format!("options {name} {param}"))
            .collect();
        persist(host, "/etc/modprobe.d", name, &format!("options {name}"), &options)?;
    }
    Ok(result)
}

/// Unless the folder's lines that start with `words` are just these, comments them out and adds these.
fn persist(
    host: &mut Host,
    folder: &str,
    name: &str,
    words: &str,
    wanted: &[String],
) -> Outcome<()> {
    let is_about = |line: &str| {
        line.trim()
            .strip_prefix(words)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
    };
    let own = format!("{folder}/{name}.conf");
    let paths = host.system().list(folder)?.into_iter().map(|(file, _)| format!("{folder}/{file}"));
    let paths = paths.filter(|path| path.ends_with(".conf") && *path != own).chain([own.clone()]);
    let files =
        paths.map(|path| Ok((host.text_or_empty(&path)?, path))).collect::<Outcome<Vec<_>>>()?;
    if files
        .iter()
        .flat_map(|(text, _)| text.lines())
        .filter(|line| is_about(line))
        .map(str::trim)
        .eq(wanted)
    {
        return Ok(());
    }
    for (text, path) in files
        .iter()
        .filter(|(text, path)| text.lines().any(is_about) || *path == own && !wanted.is_empty())
    {
        let old =
            text.lines().map(|line| format!("{}{line}\n", if is_about(line) { "#" } else { "" }));
        let new = wanted.iter().filter(|_| *path == own).map(|line| format!("{line}\n"));
        let path = crate::files::through_link(host, path)?;
        Writer::readable().ensure(host, &path, old.chain(new).collect::<String>().as_bytes())?;
    }
    Ok(())
}
