//! The programs that are timed on real hosts, installed when first needed.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::shell::{Run, command, program, target_folder};
use crate::{agents, tools};

const VOLANT_VERSION: &str = "0.1.0-alpha.13";
/// The newest that this volant works with.
const VOLANT_ANSIBLE: &str = "ansible-core==2.19.12";
const MITOGEN: &str = "mitogen==0.3.54";

/// Something that takes `ansible-playbook`'s arguments.
#[derive(Clone)]
pub(super) struct Runner {
    pub(super) name: &'static str,
    pub(super) program: PathBuf,
    pub(super) subcommand: Option<&'static str>,
    pub(super) environment: Vec<(&'static str, OsString)>,
}

pub(super) fn understudy_binary() -> Result<PathBuf> {
    command("cargo build --release --locked --bin understudy").run()?;
    Ok(target_folder()?.join("release/understudy"))
}

pub(super) fn understudy() -> Result<[Runner; 2]> {
    let program = understudy_binary()?;
    agents::build(std::env::consts::ARCH)?;
    Ok([("Understudy", "true"), ("Understudy, plain sh", "false")].map(|(name, agent)| Runner {
        name,
        program: program.clone(),
        subcommand: Some("run"),
        environment: vec![("UNDERSTUDY_AGENT", agent.into())],
    }))
}

pub(super) fn volant() -> Result<Runner> {
    // It looks for its agent by this name.
    let agent = format!("volant-agent-{}-unknown-linux-musl", std::env::consts::ARCH);
    let bin = tools::installed("volant", &agent, |folder| {
        let crates = ["volant", "volant-agent"].map(|name| format!("{name}@{VOLANT_VERSION}"));
        command("cargo install --locked --root").arg(folder).args(crates).run()?;
        Ok(fs::copy(folder.join("bin/volant-agent"), folder.join("bin").join(&agent)).map(drop)?)
    })?;
    let python = python_with("volant-ansible", &[VOLANT_ANSIBLE])?.join("python");
    Ok(Runner {
        name: "volant",
        program: bin.join("volant"),
        subcommand: Some("playbook"),
        environment: vec![
            ("VOLANT_AGENT_DIR", bin.into()),
            ("VOLANT_PYTHON", python.into()),
            ("VOLANT_RUNTIME", "system".into()),
        ],
    })
}

pub(super) fn mitogen() -> Result<Runner> {
    let bin = python_with("mitogen", &[tools::REFERENCE, MITOGEN])?;
    let locate = "import ansible_mitogen; print(ansible_mitogen.__path__[0])";
    let package = program(bin.join("python")).args(["-c", locate]).read()?;
    Ok(Runner {
        name: "Mitogen",
        program: bin.join("ansible-playbook"),
        subcommand: None,
        environment: vec![
            ("ANSIBLE_STRATEGY_PLUGINS", format!("{package}/plugins/strategy").into()),
            ("ANSIBLE_STRATEGY", "mitogen_linear".into()),
        ],
    })
}

pub(super) fn ansible() -> Result<Runner> {
    Ok(Runner {
        name: "ansible-core, pipelined",
        program: tools::reference()?.join("ansible-playbook"),
        subcommand: None,
        environment: vec![("ANSIBLE_PIPELINING", "true".into())],
    })
}

fn python_with(name: &str, packages: &[&str]) -> Result<PathBuf> {
    tools::installed(name, "ansible-playbook", |folder: &Path| {
        program(tools::reference()?.join("python")).args(["-m", "venv"]).arg(folder).run()?;
        tools::pip_install(folder, packages)
    })
}
