//! Recording cases from ansible-core.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use understudy_case::{Case, DISPOSABLE_HOST, DNF, Run, on_disk};
use understudy_lab::{Lab, Plan};

use crate::shell::path_with;
use crate::tools;

pub(crate) fn run(paths: &[PathBuf]) -> Result<()> {
    for path in paths {
        let cases = on_disk::find(path)?;
        ensure!(!cases.is_empty(), "there is no .case file at {}", path.display());
        for (file, case) in cases {
            let run = reference_run(&case)?;
            fs::write(&file, case.recorded(&run))?;
            println!("== {}\n{}", file.display(), case.digest(&run));
        }
    }
    Ok(())
}

/// What ansible-core makes of a case: on this machine, or on a fresh disposable host.
pub(crate) fn reference_run(case: &Case) -> Result<Run> {
    let path = path_with(&[tools::reference()?])?.to_string_lossy().into_owned();
    let mut environment =
        vec![("PATH", path), ("ANSIBLE_PYTHON_INTERPRETER", "auto_silent".to_owned())];
    if !case.needs(DISPOSABLE_HOST) {
        return Ok(on_disk::run(case, &["ansible-playbook", "-c", "local"], &environment)?);
    }
    let lab = Lab::start(&Plan { systemd: true, dnf: case.needs(DNF), ..Plan::default() })?;
    environment.extend(lab.environment());
    environment.push(("ANSIBLE_COLLECTIONS_PATH", tools::collections()?.display().to_string()));
    environment.push(("ANSIBLE_PIPELINING", "true".to_owned()));
    Ok(on_disk::run(case, &["ansible-playbook"], &environment)?)
}
