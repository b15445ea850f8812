//! The agents that this controller has, and keeping one on a host.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::OnceLock;

use understudy_agent::{GREETING, SOURCE_HASH};
use understudy_local::LocalMachine;
use understudy_system::{Attributes, Command, Errno, Machine};
use understudy_text::shell::quote;

use crate::helper::{self, AGENT_FLAG};
use crate::route::{Login, Route};
use crate::shell::Shell;

/// Of the static Linux agents, each beside the running program as `understudy-agent-NAME`.
const ARCHITECTURES: [&str; 2] = ["x86_64", "aarch64"];
const HOME_FOLDER: &str = "~/.understudy";

/// The best first: a static agent is small and runs on any Linux, while the running program needs
/// a host with libraries like this machine's.
pub(crate) struct Agents(Vec<Agent>);

struct Agent {
    path: PathBuf,
    /// As `uname -sm` has it, in lower case.
    platform: String,
    /// On a host. It differs for each build, and working it out does not read the file.
    name: String,
    checksum: OnceLock<Option<String>>,
}

impl Agents {
    pub(crate) fn find() -> Self {
        let Some(program) = helper::program() else { return Self(Vec::new()) };
        let statics = ARCHITECTURES.map(|arch| {
            (program.with_file_name(format!("understudy-agent-{arch}")), format!("linux {arch}"))
        });
        let own = format!("{OS} {ARCH}").replace("macos aarch64", "macos arm64");
        let own = (program.to_owned(), own.replace("macos", "darwin"));
        let agents = statics.into_iter().chain([own]).filter_map(|(path, platform)| {
            let name = format!("agent-{SOURCE_HASH}-{}", fs::metadata(&path).ok()?.len());
            Some(Agent { path, platform, name, checksum: OnceLock::new() })
        });
        Self(agents.collect())
    }

    /// `sh` that becomes an agent if one is in place, and otherwise carries on.
    pub(crate) fn start_cached(&self, route: &Route) -> String {
        let start = |path: &str| format!("[ -x {path} ] && exec {path} {AGENT_FLAG}; ");
        match (&route.login, helper::program().filter(|_| route.agent)) {
            (_, None) => String::new(),
            (Login::Local { .. }, Some(program)) => start(&quote(&program.to_string_lossy())),
            (Login::Ssh(_), Some(_)) => folders(route)
                .map(|(guard, folder)| {
                    let starts: String =
                        self.0.iter().map(|it| start(&format!("{folder}/{}", it.name))).collect();
                    format!("{guard}[ -O {folder} ] && {{ [ -h {folder} ] || {{ {starts}}}; }}; ")
                })
                .concat(),
        }
    }

    /// Puts an agent on the host, and gives its path once it has been seen to run there.
    pub(crate) fn install(&self, route: &Route, shell: &mut Shell) -> Option<String> {
        let platform = shell.platform().to_lowercase();
        let mut fitting = self.0.iter().filter(|agent| agent.platform == platform).peekable();
        fitting.peek().filter(|_| route.agent && matches!(route.login, Login::Ssh(_)))?;
        let tries =
            folders(route).map(|(guard, folder)| format!("{{ {guard}_u_shelter {folder}; }}"));
        let folder = shell.text(&format!("{{ {}; }} 2>/dev/null", tries.join(" || ")), "").ok()?;
        fitting.find_map(|agent| agent.install(&folder, shell))
    }
}

/// Where an agent may be kept, as `sh` words, each after the test that must pass first. Nobody
/// else can swap a folder in the user's own home, or one that they own in a sticky folder.
fn folders(route: &Route) -> [(&'static str, String); 2] {
    let user: String = route.user().chars().filter(char::is_ascii_alphanumeric).collect();
    [
        ("[ -O ~ ] && ", HOME_FOLDER.into()),
        ("[ -k /var/tmp ] && ", format!("/var/tmp/understudy-{user}")),
    ]
}

impl Agent {
    fn install(&self, folder: &str, shell: &mut Shell) -> Option<String> {
        let path = format!("{folder}/{}", self.name);
        // An empty file records that this one cannot run here, so that it is not sent on every run.
        if shell.metadata(&path, false).ok()?.is_some_and(|found| found.mode & 0o100 == 0) {
            return None;
        }
        let checksum = || LocalMachine::default().checksum(self.path.to_str()?).ok();
        let checksum = self.checksum.get_or_init(checksum).as_ref()?;
        let mode = |mode| Attributes { mode: Some(mode), ..Attributes::default() };
        let mut content = File::open(&self.path).ok()?;
        shell.write_checked(&path, &mut content, &mode(0o700), Some(checksum)).ok()?;
        match shell.query(&Command::new([path.as_str(), AGENT_FLAG])) {
            Ok(output) if output.stdout == GREETING.as_bytes() => return Some(path),
            Err(error) if !error.is(Errno::PermissionDenied) => return None,
            _ => shell.write(&path, &mut std::io::empty(), &mode(0o600)).ok()?,
        }
        None
    }
}
