//! Getting the agent onto a host, and doing without it.

use std::time::Duration;

use anyhow::{Result, ensure};
use understudy_lab::{Direction, Plan};

use super::rig::{Rig, Setup};

/// Far more than a small play sends, and less than any agent.
const UPLOAD: u64 = 500_000;
const NAME_THE_PARENT: [&str; 2] =
    ["{ shell: 'readlink /proc/$PPID/exe', register: parent }", "debug: { var: parent.stdout }"];

/// Runs `site.yml`, and gives the program that ran its tasks and whether an agent was sent.
fn observe(rig: &Rig) -> Result<(String, bool)> {
    let sent = || rig.host().link().carried(Direction::ToHost);
    let before = sent();
    let output = rig.pass("site.yml")?.output;
    let program = output.split("parent.stdout\": \"").nth(1).and_then(|it| it.split('"').next());
    Ok((program.unwrap_or_default().to_owned(), sent() - before > UPLOAD))
}

pub(super) fn uploaded_once(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    rig.write_tasks(&NAME_THE_PARENT)?;
    let (agent, sent) = observe(&rig)?;
    ensure!(agent.starts_with("/home/lab/.understudy/agent-") && sent, "{agent}");
    ensure!(observe(&rig)? == (agent.clone(), false), "it was sent again");
    let rights = rig.host().run(&format!("stat -c '%U %a' ~lab/.understudy {agent}"))?;
    ensure!(rights == "lab 700\nlab 700\n", "{rights}");

    rig.host()
        .run(&format!("cp -a {agent} /tmp/cut; truncate -s 5000 /tmp/cut; mv /tmp/cut {agent}"))?;
    ensure!(observe(&rig)? == (agent, true), "a damaged agent was not replaced");

    rig.host().run("chown -R app ~lab/.understudy; chmod -R 777 ~lab/.understudy")?;
    let (agent, _) = observe(&rig)?;
    ensure!(agent.starts_with("/var/tmp/understudy-lab/"), "another user's {agent} was run");
    Ok(())
}

pub(super) fn falls_back_to_sh(setup: Setup) -> Result<()> {
    let mount = |options: &str| {
        format!("for it in ~lab /var/tmp; do mount -t tmpfs -o uid=1000,{options} none $it; done")
    };
    let other_platform =
        "echo 'echo Linux riscv64' >/usr/local/bin/uname; chmod +x /usr/local/bin/uname";
    for obstacle in [&mount("noexec"), &mount("size=64k"), other_platform] {
        let rig = setup.with_hosts(1)?;
        rig.host().run(obstacle)?;
        rig.write_tasks(&NAME_THE_PARENT)?;
        let (program, _) = observe(&rig)?;
        ensure!(program == "/usr/bin/dash", "{program} ran after: {obstacle}");
        let left = rig.host().run("find ~lab /var/tmp -path '*understudy*' -type f")?;
        ensure!(left.is_empty(), "{left} was left after: {obstacle}");
    }
    Ok(())
}

pub(super) fn one_round_trip_a_task(setup: Setup) -> Result<()> {
    let rig = setup.with(&Plan { delay: Duration::from_millis(5), ..Plan::default() })?;
    let round_trips = |tasks: usize| {
        let task =
            "{ copy: { content: x, dest: '/tmp/{{ item }}' }, loop: '{{ range(9) | list }}' }";
        rig.write_tasks(&vec![task; tasks])?;
        let before = rig.host().link().round_trips();
        rig.pass("site.yml")?;
        anyhow::Ok(rig.host().link().round_trips() - before)
    };
    round_trips(1)?;
    // Opening and closing a session take a few more, and not always the same number.
    let count = round_trips(30)?;
    ensure!((30..40).contains(&count), "30 loops took {count} round trips");
    ensure!(rig.host().link().connections() == 1, "the second run logged in again");
    Ok(())
}
