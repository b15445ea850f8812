//! `package`

use understudy_system::Manager;

use super::{apk, apt, dnf};
use crate::Request;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "package",
    summary: "Install or remove packages with the host's own manager, which gets every parameter",
    diff_mode: Support::Full,
    open: true,
    parameters: &[
        raw("name", "Packages, under the names that this host knows them by"),
        raw("state", "`present`, `absent`, or whatever else the manager takes"),
        text("use", "The module to hand over to").default("auto"),
    ],
    prepare: Some(prepare),
    run: Some(run),
    ..Module::DEFAULT
};

fn prepare(request: &mut Request, task: &dyn Task) -> Outcome<()> {
    if let Some(module) = task
        .variable("ansible_package_use")
        .filter(|_| request.args.text("use").is_none_or(|it| it == "auto"))
    {
        request.args.set("use", module);
    }
    Ok(())
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    let module = match args.str("use") {
        "auto" => match host.system().package_manager()? {
            Some(Manager::Apt) => &apt::MODULE,
            Some(Manager::Dnf) => &dnf::MODULE,
            Some(Manager::Apk) => &apk::MODULE,
            _ => {
                return Err(Failure::unsupported(
                    "Understudy drives apt, dnf and apk, and the host has none of them",
                ));
            }
        },
        name => match crate::find(name).filter(|module| module.name != "package") {
            Some(module) => module,
            None if crate::is_known_elsewhere(name) => {
                return Err(Failure::unsupported(format!(
                    "Understudy does not have the module '{name}'"
                )));
            }
            None => {
                return fail!(
                    "Could not find a matching action for the \"{name}\" package manager."
                );
            }
        },
    };
    let mut passed = args.values.clone();
    passed.take("use");
    host.call(module, &passed)
}
