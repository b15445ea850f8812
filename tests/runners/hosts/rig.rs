//! Some disposable hosts, a project folder, and the binary to run in it.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use understudy_lab::{Host, Lab, Plan};

const TIME_LIMIT: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub(super) struct Setup {
    pub(super) binary: &'static str,
    pub(super) agent: bool,
}

pub(super) struct Rig {
    pub(super) setup: Setup,
    pub(super) lab: Lab,
    /// For the runs, besides the lab's.
    pub(super) environment: Vec<(&'static str, PathBuf)>,
}

pub(super) struct Running {
    pub(super) child: Child,
    log: PathBuf,
}

pub(super) struct Ran {
    pub(super) code: Option<i32>,
    /// Both streams.
    pub(super) output: String,
    /// The controller's, in megabytes.
    pub(super) peak_memory: u64,
}

impl Setup {
    pub(super) fn with_hosts(self, hosts: usize) -> Result<Rig> {
        self.with(&Plan { hosts, ..Plan::default() })
    }

    pub(super) fn with(self, plan: &Plan) -> Result<Rig> {
        let rig = Rig { setup: self, lab: Lab::start(plan)?, environment: Vec::new() };
        for play in fs::read_dir("plays")? {
            let play = play?;
            fs::copy(play.path(), rig.file(play.file_name()))?;
        }
        Ok(rig)
    }
}

impl Rig {
    pub(super) fn host(&self) -> &Host {
        &self.lab.hosts()[0]
    }

    /// In the project.
    pub(super) fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.lab.folder().join(name)
    }

    /// Writes `site.yml`: these tasks, on all hosts.
    pub(super) fn write_tasks(&self, tasks: &[&str]) -> Result<()> {
        let tasks: String = tasks.iter().map(|task| format!("    - {task}\n")).collect();
        let play = format!("- hosts: all\n  gather_facts: false\n  tasks:\n{tasks}");
        Ok(fs::write(self.file("site.yml"), play)?)
    }

    /// Runs with these arguments, parted at spaces, and expects success.
    pub(super) fn pass(&self, arguments: &str) -> Result<Ran> {
        let ran = self.start(arguments)?.finish()?;
        ran.expect(ran.code == Some(0), "success")?;
        Ok(ran)
    }

    pub(super) fn start(&self, arguments: &str) -> Result<Running> {
        let log = self.file("log");
        let output = File::create(&log)?;
        let mut command = Command::new(self.setup.binary);
        command.args(["run", "-i", "inventory.ini"]).args(arguments.split(' '));
        command.current_dir(self.lab.folder()).envs(self.lab.environment());
        command.envs(self.environment.clone());
        command.env("UNDERSTUDY_AGENT", self.setup.agent.to_string()).process_group(0);
        let child =
            command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()?;
        Ok(Running { child, log })
    }
}

impl Running {
    pub(super) fn finish(self) -> Result<Ran> {
        self.finish_with(|| Ok(()))
    }

    /// Calls `meanwhile` again and again until the run ends.
    pub(super) fn finish_with(mut self, mut meanwhile: impl FnMut() -> Result<()>) -> Result<Ran> {
        let (started, mut peak_memory) = (Instant::now(), 0);
        while self.child.try_wait()?.is_none() && started.elapsed() < TIME_LIMIT {
            peak_memory = peak_memory.max(self.peak_memory().unwrap_or(0));
            meanwhile()?;
            sleep(Duration::from_millis(5));
        }
        self.child.kill()?;
        let code = self.child.wait()?.code();
        Ok(Ran { code, output: fs::read_to_string(&self.log)?, peak_memory })
    }

    fn peak_memory(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
        Some(kilobytes.parse::<u64>().ok()? / 1024)
    }
}

impl Ran {
    pub(super) fn expect(&self, holds: bool, what: &str) -> Result<()> {
        ensure!(
            holds,
            "expected {what}, from a run that ended with {:?}:\n{}",
            self.code,
            self.output
        );
        Ok(())
    }

    pub(super) fn says(&self, text: &str) -> Result<()> {
        self.expect(self.output.contains(text), &format!("`{text}`"))
    }

    /// A figure of the recap, such as `changed`.
    pub(super) fn count(&self, host: &str, key: &str) -> Option<u32> {
        let (_, recap) = self.output.rsplit_once("PLAY RECAP")?;
        let line = recap.lines().find(|line| line.split(' ').next() == Some(host))?;
        line.split_once(&format!(" {key}="))?.1.split(' ').next()?.parse().ok()
    }
}
