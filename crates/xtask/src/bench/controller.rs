//! Times the work that never leaves the controller: against volant, and as the input grows.

use anyhow::{Result, ensure};

use super::jobs::{self, HOSTVARS, ORDINARY, PLAIN, repeated as job};
use super::project::Project;
use super::runners::{self, Runner};
use super::{median, usage};
use crate::shell::{program, target_folder};

/// Makes a job so many times its usual size.
type Scalable<'a> = &'a dyn Fn(usize) -> Project;

pub(crate) fn run() -> Result<()> {
    usage::install_meter()?;
    let (ours, volant) = (runners::understudy_binary()?, runners::volant()?);
    let ours = |subcommand| Runner {
        name: "Understudy",
        program: ours.clone(),
        subcommand: Some(subcommand),
        environment: Vec::new(),
    };
    let (run, simulate) = (ours("run"), ours("simulate"));

    let (theirs, own) =
        (measure(&volant, &job(100, PLAIN, 40))?.0, measure(&run, &job(100, PLAIN, 40))?.0);
    println!(
        "\n100 hosts, 40 controller-side tasks: {own:.3} s, and volant {theirs:.3} s: {:.1} times as fast",
        theirs / own
    );
    let (plain, explained) = (
        measure(&simulate, &job(100, ORDINARY, 200))?.0,
        measure(&ours("explain --host web0"), &job(100, ORDINARY, 200))?.0,
    );
    println!(
        "100 hosts, 200 ordinary tasks: {plain:.2} s, and {explained:.2} s with explanations\n"
    );

    let grown: [(&str, &Runner, Scalable<'_>); 8] = [
        ("100 hosts, 40 controller-side tasks", &run, &|times| job(100 * times, PLAIN, 40)),
        ("The same, reading `hostvars` and `groups`", &run, &|times| {
            job(100 * times, HOSTVARS, 40)
        }),
        ("100 simulated hosts, 200 ordinary tasks", &simulate, &|times| {
            job(100 * times, ORDINARY, 200)
        }),
        ("500 simulated hosts, 4 ordinary tasks", &simulate, &|times| {
            job(500 * times, ORDINARY, 4)
        }),
        ("200 ordinary tasks, 10 simulated hosts", &simulate, &|times| {
            job(10, ORDINARY, 200 * times)
        }),
        ("1,000 items in a loop", &simulate, &|times| jobs::looped(1000 * times)),
        ("1 MB of variables", &simulate, &|times| jobs::variables(times)),
        ("10,000 lines in an edited file", &simulate, &|times| jobs::edited(10_000 * times)),
    ];
    println!(
        "| Job | Time | With the first number times ten | Ratio | Memory then |\n| --- | --- | --- | --- | --- |"
    );
    for (name, runner, make) in grown {
        let ((small, _), (large, megabytes)) =
            (measure(runner, &make(1))?, measure(runner, &make(10))?);
        println!(
            "| {name} | {small:.3} s | {large:.2} s | {:.1} | {megabytes} MB |",
            large / small
        );
    }
    Ok(())
}

/// The median in seconds, and the peak memory in megabytes.
fn measure(runner: &Runner, project: &Project) -> Result<(f64, u64)> {
    let folder = target_folder()?.join("bench/project");
    project.write(&folder)?;
    let mut command = program(&runner.program);
    command.args(runner.subcommand.iter().flat_map(|words| words.split(' ')));
    command.args(["-i", "inventory.ini", "site.yml"]);
    command.envs(runner.environment.clone()).current_dir(&folder);
    let mut megabytes = 0;
    let seconds = median(|| {
        let usage = usage::measure(&command, &folder)?;
        ensure!(usage.status.success(), "{} failed in {}", runner.name, folder.display());
        megabytes = usage.megabytes;
        Ok(usage.seconds)
    })?;
    Ok((seconds, megabytes))
}
