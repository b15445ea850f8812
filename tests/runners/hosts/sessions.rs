//! Logging in, becoming another user, and what crosses the connection.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use understudy_lab::Plan;

use super::rig::Setup;

pub(super) fn become_users(setup: Setup) -> Result<()> {
    setup.with_hosts(1)?.pass("become.yml").map(drop)
}

pub(super) fn login(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    let key = rig.file("own_key");
    Command::new("ssh-keygen").args(["-qt", "ed25519", "-N", "", "-f"]).arg(&key).status()?;
    let public = fs::read_to_string(key.with_extension("pub"))?;
    rig.host().run(&format!(
        "useradd -m keyed; mkdir ~keyed/.ssh; echo '{public}' >~keyed/.ssh/authorized_keys
         /usr/sbin/sshd -p 2222 -o PidFile=none </dev/null >/dev/null 2>&1"
    ))?;
    rig.pass(&format!("login.yml -e own_key={}", key.display()))?;
    let attempts = rig.host().link().connections();
    ensure!(attempts == 4, "one connection for each way in, not {attempts}");
    Ok(())
}

pub(super) fn noisy_login(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    rig.host().run(
        r"noise='printf \\033[1mPassword:\\n\\377sh\\n; echo oops >&2; printf unfinished'
          echo $noise >~lab/.bashrc; echo 'echo Welcome' >/root/.profile
          echo Keep out >/etc/banner; echo Banner /etc/banner >/etc/ssh/sshd_config.d/banner.conf
          kill -HUP $(cat /run/sshd.pid); sleep 0.2",
    )?;
    rig.host().wait_until_up()?;
    rig.write_tasks(&[
        "{ command: echo hi, register: plain }",
        "{ command: echo hi, register: root, become: true, become_flags: -i }",
        "assert: { that: \"[plain.stdout, plain.stderr, root.stdout] == ['hi', '', 'hi']\" }",
    ])?;
    rig.pass("site.yml").map(drop)
}

pub(super) fn text_stays_text(setup: Setup) -> Result<()> {
    setup.with_hosts(1)?.pass("text.yml").map(drop)
}

pub(super) fn text_stays_text_on_busybox(setup: Setup) -> Result<()> {
    setup.with(&Plan { busybox: true, ..Plan::default() })?.pass("text.yml").map(drop)
}

pub(super) fn secrets(setup: Setup) -> Result<()> {
    // Other tests have the usual password on their command lines.
    let rig = setup.with_hosts(1)?;
    fs::write(rig.host().path("/root/passwords")?, "guarded:login-secret\n")?;
    rig.host().run("chpasswd </root/passwords")?;
    let ran = rig.pass("secrets.yml")?;
    ran.expect(!ran.output.contains("-secret"), "no secret in the output")
}

pub(super) fn attributes_are_kept(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    let describe = "stat -c '%U %G %a' /etc/kept; getfacl -p /etc/kept
        python3 -c 'import os; print(os.getxattr(\"/etc/kept\", \"security.label\"))'";
    rig.host().run(
        "echo old >/etc/kept; chown app:lab /etc/kept; chmod 2750 /etc/kept
         setfacl -m u:guarded:r /etc/kept
         python3 -c 'import os; os.setxattr(\"/etc/kept\", \"security.label\", b\"x\")'",
    )?;
    let before = rig.host().run(describe)?;
    rig.write_tasks(&["copy: { content: new, dest: /etc/kept }"])?;
    rig.pass("site.yml --become")?;
    let after = rig.host().run(describe)?;
    ensure!(before == after, "was\n{before}and is\n{after}");
    ensure!(rig.host().run("cat /etc/kept")? == "new");
    Ok(())
}

/// The controller is itself a disposable host here.
pub(super) fn local_become(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    rig.write_tasks(&[
        "{ command: id -un, register: one }",
        "{ command: id -un, register: two, become: true }",
        "{ command: id -un, register: three, become: true, become_user: app }",
        "assert: { that: \"[one.stdout, two.stdout, three.stdout] == ['guarded', 'root', 'app']\" }",
    ])?;
    fs::copy(setup.binary, rig.host().path("/usr/local/bin/understudy")?)?;
    fs::copy(rig.file("site.yml"), rig.host().path("/home/guarded/site.yml")?)?;
    rig.host().run(&format!(
        "su - guarded -c 'UNDERSTUDY_AGENT={} understudy run -i here, -c local site.yml \
         -e ansible_become_password={}'",
        setup.agent,
        understudy_lab::GUARDED_PASSWORD
    ))?;
    Ok(())
}
