//! `async_status`

use super::background;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "async_status",
    summary: "See how a task that was started with async is doing",
    writes: false,
    parameters: &[
        text("jid", "The task's ansible_job_id").required(),
        text("mode", "Give its state, or erase its record")
            .choices(&["cleanup", "status"])
            .default("status"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let id = args.str("jid");
    let mut result = map! {
        "ansible_job_id" => id, "results_file" => background::results_file(host, id),
        "started" => true, "finished" => true, "stdout" => "", "stderr" => "",
    };
    let Some(record) = background::find(host, id)? else {
        return Err(Failure::new("could not find job").with_all(result));
    };
    if args.str("mode") == "cleanup" {
        background::erase(host, &record)?;
        result.set("erased", record);
    } else {
        match background::result(host, &record)? {
            Some(finished) => result.extend(finished),
            None => result.set("finished", false),
        }
    }
    Ok(result)
}
