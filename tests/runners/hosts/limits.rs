//! Memory stays small with many hosts and with large files.

use std::fmt::Write;
use std::fs::{self, File};

use anyhow::Result;

use super::rig::Setup;

pub(super) fn many_hosts(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    // They share a machine, but an option that differs gives each its own connection and session.
    let mut inventory = String::new();
    for number in 1..=200 {
        writeln!(inventory, "web{number} ansible_ssh_extra_args='-o SetEnv=HOST={number}'")?;
    }
    fs::write(rig.file("inventory.ini"), inventory)?;
    rig.write_tasks(&[
        "setup:",
        "copy: { content: '{{ ansible_facts }}', dest: '/tmp/{{ inventory_hostname }}' }",
    ])?;
    rig.pass("site.yml -l web1")?;
    let ran = rig.pass("site.yml -f 20")?;
    ran.expect(rig.host().link().connections() == 200, "200 connections")?;
    ran.expect(ran.count("web200", "changed") == Some(1), "the last host to finish")?;
    ran.expect(ran.peak_memory < 300, &format!("under 300 MB, not {}", ran.peak_memory))
}

pub(super) fn large_file(setup: Setup) -> Result<()> {
    let rig = setup.with_hosts(1)?;
    // Anything above the limit shows that it streams.
    let size = if setup.agent { 1 << 30 } else { 150 << 20 };
    File::create(rig.file("large"))?.set_len(size)?;
    rig.write_tasks(&[
        "copy: { src: large, dest: /tmp/large }",
        "fetch: { src: /tmp/large, dest: back, flat: true }",
    ])?;
    let ran = rig.pass("site.yml")?;
    ran.expect(fs::metadata(rig.file("back"))?.len() == size, "all of it back")?;
    ran.expect(ran.peak_memory < 100, &format!("under 100 MB, not {}", ran.peak_memory))
}
