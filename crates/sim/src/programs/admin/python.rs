//! Of Python, only its version, virtual environments and `pip`.

use understudy_system::{Manager, Operation, Result};
use understudy_text::path;

use super::managers::transact;
use super::words;
use crate::Process;
use crate::catalogue::text;
use crate::files::Node;
use crate::programs::Table;

pub(super) const PROGRAMS: Table =
    &[("pip", pip), ("pip3", pip), ("python3", python), ("virtualenv", virtualenv)];

fn python(p: &mut Process) -> Result<i32> {
    let os = p.session.host().os.clone();
    match words(p.args)[..] {
        ["-V" | "--version"] => p.println(format!("Python {}", text(&os.data, "python"))),
        ["-m", "venv", ..]
            if os.manager == Some(Manager::Apt)
                && !p.session.host().has_package("python3-venv") =>
        {
            p.println("The virtual environment was not created successfully because ensurepip is not available.");
            return Ok(1);
        }
        ["-m", "venv", folder] | ["-m", "venv", "--system-site-packages", folder] => {
            make_environment(p, folder)?
        }
        _ => return p.beyond(),
    }
    Ok(0)
}

fn virtualenv(p: &mut Process) -> Result<i32> {
    match &p.options("p|python= system-site-packages")?.operands[..] {
        [folder] => make_environment(p, folder).and(Ok(0)),
        _ => p.beyond(),
    }
}

fn make_environment(p: &mut Process, folder: &str) -> Result<()> {
    let folder = path::absolute(&p.session.identity.current_dir, folder);
    p.session.create_dir_all(&format!("{folder}/bin"))?;
    let programs =
        ["bin/pip", "bin/pip3", "bin/python", "bin/python3"].map(|name| (name, Node::program()));
    let others = [
        ("bin/activate", Node::unknown_file()),
        ("pyvenv.cfg", Node::unknown_file()),
        ("lib", Node::unknown_directory()),
    ];
    let (uid, gid) = (p.session.identity.uid, p.session.identity.gid);
    for (name, node) in programs.into_iter().chain(others) {
        p.session.host_mut().files.put(&format!("{folder}/{name}"), node.owner(uid, gid));
    }
    Ok(())
}

fn pip(p: &mut Process) -> Result<i32> {
    let options = p.options("U|upgrade y|yes q|quiet no-cache-dir break-system-packages")?;
    let Some(found) = p.session.locate(p.called)? else { return p.beyond() };
    let manager = Manager::Pip(path::absolute(&p.session.identity.current_dir, &found));
    let passed =
        if options.has("break-system-packages") { &["--break-system-packages"][..] } else { &[] };
    match words(&options.operands)[..] {
        ["install", ref names @ ..] => transact(p, manager, Operation::Install, names, passed),
        ["uninstall", ref names @ ..] if options.has("y") => {
            transact(p, manager, Operation::Remove, names, passed)
        }
        _ => p.beyond(),
    }
}
