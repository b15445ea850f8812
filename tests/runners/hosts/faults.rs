//! When things break, no file is torn, other hosts finish, the report is true, and a rerun converges.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use understudy_lab::{Direction, Fault, Host};

use super::rig::{Ran, Rig, Running, Setup};

/// In each round, beside one host that is left alone.
const VICTIMS: usize = 5;
const LARGE: usize = 300_000;
const UNREACHABLE: Option<i32> = Some(4);

pub(super) fn cuts(setup: Setup) -> Result<()> {
    at_seeded_points(setup, Fault::Cut, 50)
}

/// The link hangs at the chosen byte, and the agent is killed before it goes on.
pub(super) fn kills(setup: Setup) -> Result<()> {
    at_seeded_points(setup, Fault::Hang, 50)
}

fn at_seeded_points(setup: Setup, fault: Fault, points: usize) -> Result<()> {
    let rig = setup.with_hosts(VICTIMS + 1)?;
    let victims = &rig.lab.hosts()[1..];
    let mut rng = Rng::with_seed(u64::from(setup.agent) + 2 * fault as u64);
    converge(&rig, 0)?;
    let mut stopped = 0;
    for version in 1..=points / VICTIMS {
        for host in victims {
            let direction = if rng.bool() { Direction::ToHost } else { Direction::FromHost };
            // Half of the points fall outside the large file, whose bytes would otherwise take most.
            let reach = if rng.bool() { 6000 } else { LARGE + 6000 };
            let bytes = rng.usize(..reach);
            host.link().fail_after(fault, direction, bytes as u64);
        }
        let ran = update(&rig, version, "first")?.finish_with(|| {
            victims.iter().filter(|host| host.link().is_hung()).try_for_each(kill_agent)
        })?;
        victims.iter().for_each(|host| host.link().mend());
        ran.expect(ran.count("host1", "ok") == Some(4), "the sound host to finish")?;
        for host in victims {
            let finished = check_after_fault(&rig, host, version, &ran)
                .with_context(|| format!("{} in round {version}:\n{}", host.name(), ran.output))?;
            stopped += usize::from(!finished);
        }
        converge(&rig, version)?;
    }
    ensure!(stopped > points / 2, "only {stopped} of {points} faults stopped a host");
    Ok(())
}

fn update(rig: &Rig, version: usize, attempt: &str) -> Result<Running> {
    fs::write(rig.file("large"), content("large", version))?;
    rig.start(&format!("update.yml -f 10 -e version={version} -e attempt={attempt}-{version}."))
}

fn content(file: &str, version: usize) -> Vec<u8> {
    match file {
        "large" => vec![version as u8; LARGE],
        _ => format!("{version}\n").repeat(1000).into(),
    }
}

fn kill_agent(host: &Host) -> Result<()> {
    host.run(
        "agent=$(echo ~lab/.understudy/agent-*)
         for process in /proc/[0-9]*; do
           if [ $process/exe -ef $agent ]; then kill -KILL ${process#/proc/} || true; fi
         done",
    )?;
    host.link().mend();
    Ok(())
}

/// Whether the host finished.
fn check_after_fault(rig: &Rig, host: &Host, version: usize, ran: &Ran) -> Result<bool> {
    let done = ran.count(host.name(), "ok").context("no recap")?;
    ensure!(ran.count(host.name(), "failed") == Some(0), "a lost connection passed for a failure");
    ensure!(ran.count(host.name(), "unreachable") == Some(u32::from(done < 4)));
    let attempts = fs::read_to_string(host.path("/home/lab/attempts")?)?;
    let runs = attempts.matches(&format!("first-{version}.")).count();
    ensure!(runs == 1 || runs == 0 && done == 0, "the command ran {runs} times");
    for (task, file, path) in files(rig, host)? {
        let found = fs::read(&path)?;
        let is_new = found == content(file, version);
        ensure!(is_new || found == content(file, version - 1), "{} is torn", path.display());
        ensure!(is_new || task > done, "{} is old, but its task was reported done", path.display());
        ensure!(!is_new || task <= done + 1, "{} is new, but its task never began", path.display());
    }
    Ok(done == 4)
}

/// With the number of the task that writes each, and the name of its content.
fn files(rig: &Rig, host: &Host) -> Result<[(u32, &'static str, PathBuf); 4]> {
    let home = host.path("/home/lab")?;
    Ok([
        (2, "large", home.join("large")),
        (3, "small", home.join("one")),
        (3, "small", home.join("two")),
        (4, "large", rig.file("fetched").join(host.name())),
    ])
}

fn converge(rig: &Rig, version: usize) -> Result<()> {
    let ran = update(rig, version, "again")?.finish()?;
    ran.expect(ran.code == Some(0), "a rerun to succeed")?;
    for host in rig.lab.hosts() {
        for (_, file, path) in files(rig, host)? {
            ran.expect(fs::read(path)? == content(file, version), "a rerun to converge")?;
        }
    }
    Ok(())
}

pub(super) fn full_disk(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    rig.host().run(
        "mkdir /small; mount -t tmpfs -o size=64k,uid=1000 none /small; echo old >/small/file
         cat /dev/zero >/small/filler || true",
    )?;
    // If the rest of it were left unread, a shell would run it.
    fs::write(rig.file("large"), "touch /tmp/ran\n".repeat(400_000))?;
    rig.write_tasks(&[
        "{ copy: { src: large, dest: /small/file }, ignore_errors: true }",
        "{ lineinfile: { path: /small/file, line: new }, ignore_errors: true }",
        "ping:",
    ])?;
    let ran = rig.pass("site.yml")?;
    ran.expect(ran.count("host1", "ignored") == Some(2), "both writes to fail")?;
    ran.says("No space left on device")?;
    let state = rig.host().run("cat /small/file; ls -A /small; test ! -e /tmp/ran")?;
    ensure!(state == "old\nfile\nfiller\n", "{state}");
    rig.host().run("mount -o remount,size=20m /small")?;
    let ran = rig.pass("site.yml")?;
    ran.expect(ran.count("host1", "changed") == Some(2), "a rerun to converge")
}

pub(super) fn bad_hosts_do_not_stop_the_rest(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(5)?;
    let [_, hangs_at_once, hangs_later, rekeyed, _] = rig.lab.hosts() else { unreachable!() };
    hangs_at_once.link().hang();
    rekeyed.run(
        "rm /etc/ssh/ssh_host_*; ssh-keygen -qt ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key",
    )?;
    rekeyed.run("kill -HUP $(cat /run/sshd.pid); sleep 0.2")?;
    rekeyed.wait_until_up()?;
    fs::create_dir(rig.file("host_vars"))?;
    for (host, variables) in [
        ("host2", "ansible_ssh_timeout: 1"),
        ("host3", "ansible_ssh_common_args: -F ssh_config -o ServerAliveInterval=1"),
        ("host5", "{ ansible_user: guarded, ansible_become_password: wrong }"),
    ] {
        fs::write(rig.file("host_vars").join(host), variables)?;
    }
    rig.write_tasks(&["shell: touch /tmp/began; sleep 1", "command: touch /tmp/done"])?;
    let began = hangs_later.path("/tmp/began")?;
    let ran = rig.start("site.yml --become")?.finish_with(|| {
        began.exists().then(|| hangs_later.link().hang());
        Ok(())
    })?;
    ran.expect(ran.code == UNREACHABLE && ran.count("host1", "ok") == Some(2), "host1 to finish")?;
    for host in &rig.lab.hosts()[1..] {
        ensure!(!host.path("/tmp/done")?.exists(), "{} ran on", host.name());
    }
    ["timed out", "It may have run", "HOST IDENTIFICATION HAS CHANGED", "Incorrect sudo password"]
        .into_iter()
        .try_for_each(|reason| ran.says(reason))
}

pub(super) fn interrupt(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(2)?;
    let slow = &rig.lab.hosts()[1];
    slow.run("touch /tmp/hold")?;
    rig.write_tasks(&[
        "{ shell: 'touch /tmp/{{ item }}; while [ -e /tmp/hold ]; do sleep 0.1; done', loop: [a, b] }",
        "command: touch /tmp/next",
    ])?;
    let running = rig.start("site.yml -f 1")?;
    // As a terminal does, to the whole group.
    let mut ctrl_c = Some(format!("kill -INT -{}", running.child.id()));
    let ran = running.finish_with(|| {
        if slow.path("/tmp/a")?.exists()
            && let Some(kill) = ctrl_c.take()
        {
            Command::new("sh").args(["-c", &kill]).status()?;
        }
        Ok(())
    })?;
    ran.expect(ran.code == Some(99), "Ansible's status for an interrupt")?;
    let named = ran.output.lines().rfind(|line| line.contains("in mid-task")).unwrap_or_default();
    ran.expect(named.contains("host2") && !named.contains("host1"), "host2 to be named")?;
    slow.run(
        "rm /tmp/hold; while pgrep -u lab -f 'agent-|/bin/sh' >/dev/null; do sleep 0.1; done",
    )?;
    ensure!(!slow.path("/tmp/b")?.exists(), "the loop went on");
    ensure!(!rig.host().path("/tmp/next")?.exists(), "the play went on");
    Ok(())
}

pub(super) fn stuck_task_times_out(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    rig.host().run("mkfifo -m 666 /tmp/fifo")?;
    rig.write_tasks(&[
        "{ command: sleep 600, timeout: 1, ignore_errors: true }",
        "{ slurp: { src: /tmp/fifo }, timeout: 1, ignore_errors: true }",
        "command: 'true'",
    ])?;
    let ran = rig.pass("site.yml")?;
    ran.expect(ran.count("host1", "ignored") == Some(2), "two timeouts")?;
    ran.says("Timed out after 1 second(s)")
}

pub(super) fn dead_session_is_replaced(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    rig.write_tasks(&[
        "{ shell: echo $PPID, register: agent }",
        "{ shell: 'kill -KILL {{ agent.stdout }}; sleep 1', become: true }",
        "ping:",
    ])?;
    rig.pass("site.yml").map(drop)
}
