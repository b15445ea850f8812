//! `community.general.locale_gen`

use crate::files::Writer;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "locale_gen",
    collection: "community.general",
    summary: "Build or remove locales on Debian and its kin",
    parameters: &[
        list("name", "Locales, such as en_GB.UTF-8").required(),
        text("state", "Whether they should be there")
            .choices(&["absent", "present"])
            .default("present"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

const LIST: &str = "/etc/locale.gen";

fn run(args: &Args, host: &mut Host) -> Outcome {
    if !host.exists(LIST)? {
        return fail!("{LIST} is missing. Is the package \"locales\" installed?");
    }
    let (names, present) = (args.texts("name"), args.str("state") == "present");
    let built = succeeded(host.consult(["locale", "-a"])?)?;
    let plain = |name: &str| name.to_lowercase().replace('-', "");
    let is_built = |name: &str| built.out().lines().any(|line| plain(line) == plain(name));
    let mut lines: Vec<String> = host.text_or_empty(LIST)?.lines().map(Into::into).collect();
    for name in names.iter().filter(|name| is_built(name) != present) {
        if !lines.iter().any(|line| entry(line, name).is_some()) {
            let supported = host.text_or_empty("/usr/share/i18n/SUPPORTED")?;
            let Some(line) = supported.lines().find_map(|line| entry(line, name)) else {
                return fail!(
                    "The following locales you have entered are not available on your system: {name}"
                );
            };
            lines.push(line.into());
        }
        for line in &mut lines {
            if let Some(entry) = entry(line, name) {
                *line = format!("{}{entry}", if present { "" } else { "# " });
            }
        }
        // Ansible compares the locales before and after, so its check mode never sees a change.
        host.changed = !host.is_check();
    }
    if host.changed {
        Writer::default().ensure(host, LIST, (lines.join("\n") + "\n").as_bytes())?;
        host.insist(host.tool(["locale-gen"]))?;
    }
    Ok(map! { "name" => names, "mechanism" => "glibc", "ubuntu_mode" => false })
}

/// `NAME CHARSET`, if the line is that, be it commented out.
fn entry<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let entry = line.trim_start_matches(['#', ' ']);
    entry
        .split_once(' ')
        .filter(|(first, charset)| *first == name && !charset.trim().contains(' '))
        .and(Some(entry))
}
