//! `sysctl`

use std::collections::BTreeSet;

use itertools::Itertools;
use understudy_system::Output;

use super::{STATE, joined};
use crate::files::Writer;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "sysctl",
    collection: "ansible.posix",
    summary: "Keep a kernel parameter in a sysctl file, and load it",
    parameters: &[
        text("name", "The parameter").required().aliases(&["key"]),
        text("value", "Its value").aliases(&["val"]),
        STATE,
        path("sysctl_file", "The file").default("/etc/sysctl.conf"),
        flag("reload", "Load the file if it or the kernel differs").default("true"),
        flag("sysctl_set", "Set it in the kernel if that differs").default("false"),
        flag("ignoreerrors", "Pass over names that the kernel lacks").default("false"),
    ],
    rules: &[Rule::RequiredIf("state", "present", &["value"])],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, file) = (args.str("name").trim(), args.str("sysctl_file"));
    let value = (args.str("state") == "present").then(|| normalized(args.str("value")));
    if name.is_empty() || value == Some("") {
        return fail!("{} cannot be blank", if name.is_empty() { "name" } else { "value" });
    }
    let text = host.text_or_empty(file)?;
    let written = text.lines().filter_map(setting).rfind(|(key, _)| *key == name);
    let file_differs = written.map(|(_, value)| value) != value;
    let is_live = args.is("sysctl_set") || args.is("reload");
    let kernel_differs = match value.filter(|_| is_live) {
        Some(_) if file_differs => true,
        Some(value) => {
            let output = host.ask(&host.tool(["sysctl", "-e", "-n", name]))?;
            output.rc != 0 || !output.out().split_whitespace().eq(value.split_whitespace())
        }
        None => false,
    };
    if file_differs {
        super::write(host, &Writer::default(), file, &rewritten(&text, name, value))?;
    }
    if let Some(value) = value.filter(|_| kernel_differs && args.is("sysctl_set")) {
        change(args, host, ["-w", &format!("{name}={value}")], &format!("setting {name} failed"))?;
    }
    if (file_differs || kernel_differs) && args.is("reload") {
        change(args, host, ["-p", file], "Failed to reload sysctl")?;
    }
    Ok(Map::new())
}

fn normalized(value: &str) -> &str {
    match Value::from(value).to_flag() {
        Some(true) => "1",
        Some(false) => "0",
        None => value.trim(),
    }
}

fn setting(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once('=').filter(|_| !line.trim().starts_with(['#', ';']))?;
    Some((key.trim(), value.trim()))
}

/// Ansible also tidies the rest: no spaces around `=`, and only the first line for each name.
fn rewritten(text: &str, name: &str, value: Option<&str>) -> String {
    let mut seen = BTreeSet::new();
    let wanted = value.map(|value| format!("{name}={value}"));
    let mut lines = text
        .lines()
        .filter_map(|line| match setting(line) {
            None => Some(line.trim().to_owned()),
            Some((key, _)) if !seen.insert(key) => None,
            Some((key, _)) if key == name => wanted.clone(),
            Some((key, value)) => Some(format!("{key}={value}")),
        })
        .collect_vec();
    lines.extend(wanted.filter(|_| !seen.contains(name)));
    joined(lines)
}

fn change(args: &Args, host: &mut Host, words: [&str; 2], trouble: &str) -> Outcome<()> {
    let lenient = args.is("ignoreerrors").then_some("-e");
    let output = host.tell(&host.tool(["sysctl"].into_iter().chain(lenient).chain(words)))?;
    if is_refused(&output) {
        return fail!("{trouble}: {}{}", output.out(), output.err());
    }
    Ok(())
}

/// Some versions of the program succeed after the kernel has refused a value.
fn is_refused(output: &Output) -> bool {
    let refusal = |line: &str| {
        line.starts_with("sysctl: setting key")
            && (line.ends_with("Invalid argument") || line.ends_with("Read-only file system"))
    };
    output.rc != 0 || output.err().lines().any(refusal)
}
