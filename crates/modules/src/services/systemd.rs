//! `systemd_service`, better known as `systemd`

use understudy_system::{Init, ServiceAction, Unit};

use super::decide::{WANTED, act, converge};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "systemd_service",
    aliases: &["systemd"],
    summary: "Start, stop, enable and mask systemd units",
    parameters: &[
        text("name", "The unit; `.service` is implied").aliases(&["service", "unit"]),
        flag("masked", "Whether it should be impossible to start"),
        flag("daemon_reload", "First have systemd read its unit files again")
            .aliases(&["daemon-reload"])
            .default("false"),
        flag("daemon_reexec", "First have systemd restart itself")
            .aliases(&["daemon-reexec"])
            .default("false"),
        text("scope", "Which systemd to address")
            .choices(&["system", "user", "global"])
            .default("system"),
        flag("no_block", "Do not wait for the job to end").default("false"),
        flag("force", "Replace links that are in the way"),
    ],
    shared: &[WANTED],
    rules: &[
        Rule::RequiredBy("state", &["name"]),
        Rule::RequiredBy("enabled", &["name"]),
        Rule::RequiredBy("masked", &["name"]),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let name = args.str("name");
    if let Some(sign) = name.chars().find(|it| "*?[".contains(*it)) {
        return fail!(
            "This module does not currently support using glob patterns, found '{sign}' in unit: {name}"
        );
    }
    let switches = [("no_block", "--no-block"), ("force", "--force")]
        .into_iter()
        .filter(|(flag, _)| args.is(flag));
    let scope =
        Some(args.str("scope")).filter(|it| *it != "system").map(|scope| format!("--{scope}"));
    let unit = Unit {
        init: Init::Systemd,
        name: name.into(),
        options: switches.map(|it| it.1.into()).chain(scope).collect(),
    };
    for (flag, action) in [
        ("daemon_reload", ServiceAction::DaemonReload),
        ("daemon_reexec", ServiceAction::DaemonReexec),
    ] {
        if args.is(flag)
            && let Some(output) =
                host.apply_quietly(|system| system.control_service(&unit, action))?
            && output.rc != 0
        {
            return fail!("failure {} during {}: {}", output.rc, action.verb(), output.err());
        }
    }
    let mut result = map! { "name" => args.text("name"), "status" => Map::new() };
    if name.is_empty() {
        return Ok(result);
    }
    let mut status = host.system().service(&unit)?;
    result
        .set("status", status.properties.iter().map(|(key, value)| (key, value)).collect::<Map>());
    if args.flag("masked").is_some_and(|wanted| wanted != (status.enablement == "masked")) {
        act(
            host,
            &unit,
            if args.is("masked") { ServiceAction::Mask } else { ServiceAction::Unmask },
        )?;
        status.enablement = host.system().service(&unit)?.enablement;
    }
    result.extend(converge(args, host, &unit, &status)?);
    Ok(result)
}
