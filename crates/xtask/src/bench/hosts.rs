//! Times Understudy and its peers on the same play, each on disposable hosts of its own.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use understudy_lab::{Lab, Plan};

use super::median;
use super::runners::{self, Runner};
use crate::shell::{Run, program};

const PLAY: &str = "tests/bench/hosts/site.yml";
pub(super) const HOSTS: usize = 10;
const DELAY: Duration = Duration::from_millis(20);
/// All that the play leaves on a host.
const STATE: &str = "paths='/srv/shop /etc/profile.d/shop.sh'
    find $paths -printf '%p %y %m %u %g %l\\n' | sort
    find $paths -type f -exec sha1sum {} + | sort";

/// In seconds.
struct Times {
    converged: f64,
    fresh: Option<f64>,
    distant: Option<f64>,
}

pub(crate) fn run(quick: bool) -> Result<()> {
    let [by_agent, by_sh] = runners::understudy()?;
    let volant = runners::volant()?;
    let slow = if quick { None } else { Some((runners::mitogen()?, runners::ansible()?)) };

    // What the others leave is compared with what this one does.
    let lab = start(HOSTS, Duration::ZERO)?;
    let tasks = play(&by_agent, &lab, PLAY)?.1.matches("\nTASK [").count();
    let state = state_of(&lab)?;
    let measure = |runner: &Runner| measure(runner, &state).map(|times| (runner.name, times));
    let mut rows = vec![measure(&by_agent)?, measure(&by_sh)?, measure(&volant)?];
    if let Some((mitogen, ansible)) = &slow {
        rows.push(measure(mitogen)?);
        rows.push((ansible.name, measure_slowest(ansible, &lab, &state)?));
    }
    report(&rows, tasks, round_trip()?);
    Ok(())
}

fn measure(runner: &Runner, state: &[String]) -> Result<Times> {
    eprintln!("Timing {}", runner.name);
    let mut last = None;
    let fresh = median(|| {
        last = None;
        let lab = last.insert(start(HOSTS, Duration::ZERO)?);
        let (seconds, _) = play(runner, lab, PLAY)?;
        ensure!(state_of(lab)? == state, "{} left fresh hosts in another state", runner.name);
        Ok(seconds)
    })?;
    let lab = last.context("no run")?;
    let converged = median(|| replay(runner, &lab))?;
    ensure!(state_of(&lab)? == state, "{} changed converged hosts", runner.name);

    let lab = start(1, DELAY)?;
    play(runner, &lab, PLAY)?;
    let distant = median(|| replay(runner, &lab))?;
    Ok(Times { converged, fresh: Some(fresh), distant: Some(distant) })
}

/// Converges one host, to compare, and runs once on hosts that Understudy converged.
fn measure_slowest(runner: &Runner, converged: &Lab, state: &[String]) -> Result<Times> {
    eprintln!("Timing {}", runner.name);
    let lab = start(1, Duration::ZERO)?;
    play(runner, &lab, PLAY)?;
    ensure!(state_of(&lab)? == state[..1], "{} left a fresh host in another state", runner.name);
    Ok(Times { converged: replay(runner, converged)?, fresh: None, distant: None })
}

pub(super) fn start(hosts: usize, delay: Duration) -> Result<Lab> {
    Lab::start(&Plan { hosts, delay, ..Plan::default() })
}

pub(super) fn play(runner: &Runner, lab: &Lab, playbook: &str) -> Result<(f64, String)> {
    let mut command = program(&runner.program);
    command.args(runner.subcommand).arg("-i").arg(lab.inventory());
    command.args(["-f", &HOSTS.to_string(), playbook]).envs(lab.environment());
    let started = Instant::now();
    let output = command.envs(runner.environment.clone()).read()?;
    Ok((started.elapsed().as_secs_f64(), output))
}

fn replay(runner: &Runner, lab: &Lab) -> Result<f64> {
    let (seconds, output) = play(runner, lab, PLAY)?;
    let unchanged = output.matches(" changed=0 ").count();
    ensure!(unchanged == lab.hosts().len(), "{} changed something again:\n{output}", runner.name);
    Ok(seconds)
}

fn state_of(lab: &Lab) -> Result<Vec<String>> {
    lab.hosts().iter().map(|host| host.run(STATE)).collect()
}

/// The quickest of a line through `cat` on the distant host, so that noise cannot flatter us.
fn round_trip() -> Result<f64> {
    let lab = start(1, DELAY)?;
    let mut ssh = program("ssh");
    ssh.arg("-F").arg(lab.ssh_config()).args(["host1", "cat"]);
    let mut cat = ssh.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = cat.stdin.take().zip(cat.stdout.take()).context("no pipes")?;
    let mut lines = BufReader::new(output).lines();
    let mut quickest = Duration::MAX;
    for _ in 0..50 {
        let started = Instant::now();
        input.write_all(b"\n")?;
        lines.next().context("cat ended")??;
        quickest = quickest.min(started.elapsed());
    }
    drop(input);
    cat.wait()?;
    Ok(quickest.as_secs_f64())
}

fn report(rows: &[(&str, Times)], tasks: usize, round_trip: f64) {
    let cell = |seconds: Option<f64>| seconds.map_or("not timed".into(), |it| format!("{it:.2} s"));
    println!(
        "\n| Runner | {HOSTS} converged hosts | {HOSTS} fresh hosts | 1 converged host, {DELAY:?} away |"
    );
    println!("| --- | --- | --- | --- |");
    for (name, Times { converged, fresh, distant }) in rows {
        let [converged, fresh, distant] = [Some(*converged), *fresh, *distant].map(cell);
        println!("| {name} | {converged} | {fresh} | {distant} |");
    }
    println!("\nAll left the same state.");
    let [(_, ours), (_, by_sh), (_, volant), slow @ ..] = rows else { return };
    let ratio = |what: &str, over: Option<f64>, under: Option<f64>, aim: &str| {
        if let Some((over, under)) = over.zip(under) {
            println!("{:5.2} times {what} (aim: {aim})", over / under);
        }
    };
    let mitogen = slow.first().map(|(_, times)| times.converged);
    let floor = format!("one round trip for each of {tasks} tasks");
    ratio(
        "as fast as volant, converged",
        Some(volant.converged),
        Some(ours.converged),
        "4 or more",
    );
    ratio("as fast as volant, fresh", volant.fresh, ours.fresh, "2 or more");
    ratio(&floor, ours.distant, Some(round_trip * tasks as f64), "1.3 or less");
    ratio("as fast as Mitogen, by plain sh", mitogen, Some(by_sh.converged), "5 or more");
}
