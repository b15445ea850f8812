//! Modules that we lack, from the Ansible that `cargo xtask test` installs.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use understudy_lab::Direction;

use super::rig::{Rig, Setup};

/// Less than ansible-core's `module_utils`.
const SUPPORT_CODE: u64 = 500_000;

fn with_ansible(setup: Setup) -> Result<Rig> {
    let cache = env::home_dir().context("no home folder")?.join(".cache/understudy");
    let ansible = cache.join("reference/bin/ansible-playbook");
    ensure!(ansible.exists(), "`cargo xtask test native` installs the Ansible that this needs");
    // The agent has its own tests, and a debug build of it is slow to send.
    let mut rig = Setup { agent: false, ..setup }.with_hosts(1)?;
    ensure!(Command::new("cp").args(["-r", "python/."]).arg(rig.file("")).status()?.success());
    rig.environment = vec![
        ("UNDERSTUDY_ANSIBLE", ansible),
        ("ANSIBLE_COLLECTIONS_PATH", cache.join("collections")),
    ];
    Ok(rig)
}

pub(super) fn python_modules(setup: Setup) -> Result<()> {
    let rig = with_ansible(setup)?;
    let state = || {
        rig.host().run(
            "cat /tmp/note /tmp/app-note /etc/sudoers.d/app 2>/dev/null || :
            getfacl -p /etc/hostname | grep app || :; getent group crew || :",
        )
    };
    let checked = rig.pass("site.yml --check --diff")?;
    checked.says("+it's $HOME")?;
    checked.says("[WARNING]: notes are public")?;
    ensure!(state()?.is_empty(), "check mode left {}", state()?);

    let sent = || rig.host().link().carried(Direction::ToHost);
    let before = sent();
    let ran = rig.pass("site.yml --diff -v")?;
    ensure!(sent() - before < SUPPORT_CODE, "ansible-core's code was sent again");
    ran.expect(!ran.output.contains("hush-"), "no secret")?;
    let parents: Vec<_> =
        ran.output.split("\"parent\": ").skip(1).map(|it| it.split(',').next()).collect();
    ran.expect(parents.len() == 2 && parents[0] == parents[1], "one Python for both calls")?;
    let expected =
        "it's $HOME\nhush-hush\napp ALL=NOPASSWD: /bin/true\nuser:app:rw-\ncrew:x:4000:\n";
    ensure!(state()? == expected, "{}", state()?);
    Ok(())
}

pub(super) fn what_is_missing(setup: Setup) -> Result<()> {
    let mut rig = with_ansible(setup)?;
    let stopped = rig.start("obstacles.yml")?.finish()?;
    stopped.expect(stopped.code == Some(4), "a refusal")?;
    stopped.says("ansible-galaxy collection install no.such")?;
    stopped.says("'community.general.dig' is a lookup plugin")?;
    rig.host().run("test ! -e /tmp/begun")?;

    let warned = rig.pass("obstacles.yml --skip-tags lookup,module")?;
    warned.says("cannot be `async`")?;
    warned.says("'shout' is a filter plugin")?;
    warned.says("'ansible.posix.patch' is an action plugin")?;

    rig.host().run("rm /usr/bin/python3*")?;
    rig.start("site.yml")?.finish()?.says("'/usr/bin/python3' does not run there")?;
    rig.start("site.yml -e ansible_python_interpreter=auto")?.finish()?.says("none was found")?;

    rig.environment = vec![("UNDERSTUDY_ANSIBLE", "".into()), ("PATH", "/nowhere".into())];
    rig.start("site.yml")?.finish()?.says("ansible-core is not installed")
}
