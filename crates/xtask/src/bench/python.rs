//! Times Understudy and Mitogen on a play of Python modules.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::hosts::{HOSTS, play, start};
use super::runners::{self, Runner};
use crate::tools;

const PLAY: &str = "tests/bench/python/site.yml";
/// All that the play leaves on a host.
const STATE: &str =
    "getfacl -p /srv/?; cat /srv/? /etc/sudoers.d/? /etc/security/limits.conf | sha1sum";

pub(crate) fn run() -> Result<()> {
    let [mut ours, _] = runners::understudy()?;
    let ansible = tools::reference()?.join("ansible-playbook");
    ours.environment.push(("UNDERSTUDY_ANSIBLE", ansible.into()));
    let (our_times, our_state) = measure(ours)?;
    let (their_times, their_state) = measure(runners::mitogen()?)?;
    ensure!(our_state == their_state, "they left the hosts in different states");

    println!("\n| Runner | {HOSTS} fresh hosts | {HOSTS} converged hosts |\n| --- | --- | --- |");
    for (name, [fresh, converged]) in [("Understudy", our_times), ("Mitogen", their_times)] {
        println!("| {name} | {fresh:.2} s | {converged:.2} s |");
    }
    let [fresh, converged] = [0, 1].map(|run| their_times[run] / our_times[run]);
    println!("\nBoth left the same state.");
    println!("{fresh:.2} times as fast fresh, and {converged:.2} converged (aim: 2 or more)");
    Ok(())
}

/// The seconds of a first run and a second, and each host's state.
fn measure(mut runner: Runner) -> Result<([f64; 2], Vec<String>)> {
    eprintln!("Timing {}", runner.name);
    runner.environment.push(("ANSIBLE_COLLECTIONS_PATH", tools::collections()?.into()));
    let lab = start(HOSTS, Duration::ZERO)?;
    let times = [play(&runner, &lab, PLAY)?.0, play(&runner, &lab, PLAY)?.0];
    Ok((times, lab.hosts().iter().map(|host| host.run(STATE)).collect::<Result<_>>()?))
}
