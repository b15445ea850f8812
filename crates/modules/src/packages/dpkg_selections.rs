//! `dpkg_selections`

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "dpkg_selections",
    summary: "Hold a Debian package at its version, or let it go",
    diff_mode: Support::Full,
    parameters: &[
        text("name", "The package").required(),
        text("selection", "What dpkg is to do with it")
            .choices(&["install", "hold", "deinstall", "purge"])
            .required(),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, wanted) = (args.str("name"), args.str("selection"));
    let listed = host.consult(["dpkg", "--get-selections", "--", name])?;
    let listed = listed.out();
    let Some(before) = listed.split_whitespace().nth(1) else {
        return fail!("Failed to find package '{name}' to perform selection '{wanted}'.");
    };
    if before != wanted {
        host.insist(
            host.tool(["dpkg", "--set-selections"]).with_stdin(format!("{name} {wanted}\n")),
        )?;
    }
    Ok(map! { "before" => before, "after" => wanted })
}
