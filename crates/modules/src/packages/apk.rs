//! `community.general.apk`

use understudy_system::{Manager, Operation, Report};

use super::decide::{State, Tool};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "apk",
    collection: "community.general",
    summary: "Install, upgrade and remove packages on Alpine",
    parameters: &[
        list("name", "Packages"),
        text("state", "What to make of them")
            .choices(&["present", "installed", "absent", "removed", "latest"])
            .default("present"),
        flag("update_cache", "Refresh the package lists first").default("false"),
        flag("upgrade", "Upgrade everything").default("false"),
        flag("available", "When upgrading, follow the repositories even to an older version")
            .default("false"),
        flag("no_cache", "Use and leave no local cache").default("false"),
        list("repository", "Repositories to use in place of the configured ones"),
        text("world", "The file that lists what was asked for")
            .default("/etc/apk/world")
            .unimplemented(),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let repositories = args.texts("repository");
    let mut options: Vec<String> =
        repositories.iter().map(|url| format!("--repository={url}")).collect();
    options.extend((!repositories.is_empty()).then(|| "--repositories-file=/dev/null".into()));
    let tool = Tool::new(Manager::Apk, options).with_flags(args, &[("no_cache", "--no-cache")]);
    let (installed, names) = (tool.installed(host)?, args.texts("name"));
    if args.is("update_cache") {
        let report = tool.carry_out(host, Operation::Refresh, &[])?;
        let result =
            described(report, "could not update package db", "updated repository indexes")?;
        if names.is_empty() && !args.is("upgrade") {
            host.changed = true;
            return Ok(result);
        }
    }
    if args.is("upgrade") {
        let report = tool.with_flags(args, &[("available", "--available")]).carry_out(
            host,
            Operation::Upgrade,
            &[],
        )?;
        return described(
            report,
            "failed to upgrade packages",
            if host.changed { "upgraded packages" } else { "packages already upgraded" },
        );
    }
    let state = State::named(args.str("state"));
    let (verb, done) =
        if state == State::Absent { ("remove", "removed") } else { ("install", "installed") };
    let listed = names.join(" ");
    match tool.converge(host, &installed, state, &names)? {
        Some(report) if report.changed() || report.output.rc != 0 => described(
            report,
            &format!("failed to {verb} {listed}"),
            &format!("{done} {listed} package(s)"),
        ),
        _ => Ok(map! { "msg" => format!("package(s) already {done}") }),
    }
}

fn described(report: Report, failure: &str, success: &str) -> Outcome {
    let mut result = streams(&report.output);
    result.set("packages", [report.added, report.removed].concat());
    if report.output.rc != 0 {
        return Err(Failure::new(failure).with_all(result));
    }
    result.set("msg", success);
    Ok(result)
}
