//! `service`

use understudy_system::{Init, Unit};
use understudy_text::shell;

use super::decide::{WANTED, converge};
use super::systemd;
use crate::framework::*;

/// What only init scripts take.
const FOR_SCRIPTS: &[Parameter] = &[
    text("arguments", "More arguments for an init script").aliases(&["args"]),
    text("pattern", "Take the service to be running if `ps` shows this text"),
    int("sleep", "Seconds between stopping and starting, when restarting"),
    text("runlevel", "The OpenRC runlevel to enable it in").default("default").unimplemented(),
];

pub(super) static MODULE: Module = Module {
    name: "service",
    summary: "Start, stop and enable services; under systemd it also takes that module's parameters",
    open: true,
    parameters: &[
        text("name", "The service"),
        text("use", "The init system to address").default("auto"),
    ],
    shared: &[WANTED, FOR_SCRIPTS],
    run: Some(run),
    ..Module::DEFAULT
};

static SCRIPT: Module = Module {
    open: false,
    parameters: &[text("name", "The service").required()],
    rules: &[Rule::OneOf(&["state", "enabled"])],
    run: Some(run_script),
    ..MODULE
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let mut passed = args.values.clone();
    passed.take("use");
    passed.take("runlevel");
    let named = args.str("use").rsplit('.').next().unwrap_or_default();
    if !named.starts_with("systemd") && host.system().init_system()? != Init::Systemd {
        return host.call(&SCRIPT, &passed);
    }
    for parameter in FOR_SCRIPTS.iter().filter(|it| passed.take(it.name).is_some()) {
        host.warn(format!("Ignoring \"{}\" as it is not used in \"systemd\"", parameter.name));
    }
    host.call(&systemd::MODULE, &passed)
}

fn run_script(args: &Args, host: &mut Host) -> Outcome {
    let options =
        shell::split(args.str("arguments")).map_err(|error| Failure::new(error.to_string()))?;
    let unit = Unit { init: host.system().init_system()?, name: args.str("name").into(), options };
    let mut status = host.system().service(&unit)?;
    if let Some(pattern) = args.filled("pattern") {
        status.running = host.consult(["ps", "auxww"])?.out().contains(pattern);
    }
    let mut result = map! { "name" => &unit.name };
    result.extend(converge(args, host, &unit, &status)?);
    Ok(result)
}
