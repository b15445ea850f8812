//! Cases as files, and running one through a command that takes ansible-playbook's arguments.
#![allow(clippy::disallowed_methods)]

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;
use walkdir::WalkDir;

use crate::{Case, Run};

const TIME_LIMIT: Duration = Duration::from_secs(300);

/// The case at `path`, or all those below it.
pub fn find(path: &Path) -> io::Result<Vec<(PathBuf, Case)>> {
    let mut cases = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let file = entry?.into_path();
        if file.extension() == Some("case".as_ref()) {
            let case = Case::parse(&fs::read_to_string(&file)?);
            let case =
                case.map_err(|cause| io::Error::other(format!("{}: {cause}", file.display())))?;
            cases.push((file, case));
        }
    }
    Ok(cases)
}

/// Runs `command` in a fresh copy of the case's project, without the user's own Ansible settings.
pub fn run<S: AsRef<OsStr>>(
    case: &Case,
    command: &[S],
    environment: &[(&str, String)],
) -> io::Result<Run> {
    let scratch = tempfile::Builder::new()
        .prefix("case-")
        .permissions(Permissions::from_mode(0o755))
        .tempdir()?;
    let folder = scratch.path().canonicalize()?;
    let [project, root, stdout, stderr] =
        ["project", "root", "stdout", "stderr"].map(|name| folder.join(name));
    write_files(case, &project)?;
    let root = root.display().to_string();

    let mut shell = Command::new("sh");
    shell.args(["-c", r#"umask 022 && exec "$@""#, "sh"]).args(command).args(case.arguments(&root));
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("ANSIBLE_"))
    {
        shell.env_remove(name);
    }
    shell.envs(environment.iter().map(|(name, value)| (name, value))).envs(case.environment());
    shell
        .current_dir(&project)
        .stdin(Stdio::null())
        .stdout(File::create(&stdout)?)
        .stderr(File::create(&stderr)?);
    let mut child = shell.spawn()?;
    let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
        child.kill()?;
        child.wait()?;
        return Err(io::ErrorKind::TimedOut.into());
    };

    let text = |file| fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let (exit_code, project) = (status.code().unwrap_or(-1), project.display().to_string());
    Ok(Run { stdout: text(stdout)?, stderr: text(stderr)?, exit_code, project, root })
}

pub fn write_files(case: &Case, project: &Path) -> io::Result<()> {
    fs::create_dir(project)?;
    for (name, text) in &case.files {
        let file = project.join(name);
        fs::create_dir_all(file.parent().unwrap_or(project))?;
        fs::write(&file, text)?;
        fs::set_permissions(
            &file,
            Permissions::from_mode(if text.starts_with("#!") { 0o755 } else { 0o644 }),
        )?;
    }
    Ok(())
}
