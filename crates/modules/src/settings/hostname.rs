//! `hostname`

use understudy_system::{Init, Topics};

use crate::facts::names;
use crate::files::Writer;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "hostname",
    summary: "Set the host's name, now and after a restart",
    diff_mode: Support::Full,
    parameters: &[
        text("name", "The name").required(),
        text("use", "`systemd` goes through hostnamectl; the others write `/etc/hostname`")
            .choices(&["alpine", "debian", "generic", "openrc", "redhat", "sles", "systemd"]),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

const FILE: &str = "/etc/hostname";

fn run(args: &Args, host: &mut Host) -> Outcome {
    let name = args.str("name");
    if !(1..=64).contains(&name.len())
        || name.starts_with('-')
        || name.contains(char::is_whitespace)
    {
        return fail!("name must be one word of up to 64 characters");
    }
    let mut survey = host.system().survey(Topics::default())?;
    let (current, permanent) = (survey.kernel.node.clone(), host.text_or_empty(FILE)?);
    if let Some(before) = [current.as_str(), permanent.trim()].into_iter().find(|it| *it != name) {
        if args.text("use").map_or(survey.init == Init::Systemd, |it| it == "systemd") {
            host.insist(host.tool([
                "hostnamectl",
                "--static",
                "--transient",
                "set-hostname",
                name,
            ]))?;
        } else {
            host.insist(host.tool(["hostname", name]))?;
            Writer::readable().ensure(host, FILE, format!("{name}\n").as_bytes())?;
        }
        host.set_diff(map! { "before" => format!("hostname = {before}\n"), "after" => format!("hostname = {name}\n") });
        survey = host.system().survey(Topics::default())?;
    }
    let facts = names(name, &survey.fqdn)
        .into_iter()
        .map(|(fact, value)| (format!("ansible_{fact}"), value));
    Ok(map! { "name" => name, "ansible_facts" => facts.collect::<Map>() })
}
