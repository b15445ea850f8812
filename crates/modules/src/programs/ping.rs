//! `ping`

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "ping",
    summary: "See that the host answers",
    writes: false,
    parameters: &[text("data", "The answer to give; `crash` fails").default("pong")],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, _: &mut Host) -> Outcome {
    match args.str("data") {
        "crash" => fail!("Task failed: Module failed: boom"),
        data => Ok(map! { "ping" => data }),
    }
}
