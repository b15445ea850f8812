//! One running host, and the ways into it that need no SSH.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};

use crate::tether::Tethered;
use crate::{Link, Plan, checked, image};

const BOOT_LIMIT: Duration = Duration::from_secs(180);
const PATH: &str = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

pub struct Host {
    name: String,
    folder: PathBuf,
    systemd: bool,
    network: Network,
    ssh: Link,
    _apt: Link,
    _supervisor: Tethered,
}

impl Host {
    pub(crate) fn start(name: &str, lab: &Path, image: &Path, plan: &Plan) -> Result<Self> {
        let folder = lab.join(name);
        fs::create_dir(&folder)?;
        let mut supervisor = Tethered::spawn(
            Command::new("unshare")
                .args(["--net", "--mount", "sh", "-c", include_str!("../scripts/host.sh")])
                .current_dir(&folder)
                .env("NAME", name)
                .env("IMAGE", image)
                .env("SYSTEMD", if plan.systemd { "yes" } else { "" })
                .stdout(Stdio::piped())
                .stderr(File::create(folder.join("log"))?),
        )?;
        let ready = supervisor.0.stdout.take().and_then(|out| BufReader::new(out).lines().next());
        ensure!(ready.is_some(), "{name} did not start: {}", log(&folder));

        let network = Network(Arc::new(File::open(format!("/proc/{}/ns/net", supervisor.0.id()))?));
        let inside = network.clone();
        let ssh = Link::open(TcpListener::bind("127.0.0.1:0")?, plan.delay, move || inside.sshd())?;
        let mirror = image::mirror(image)?;
        let proxy = network.enter(|| TcpListener::bind("127.0.0.1:3142"))?;
        let apt = Link::open(proxy, Duration::ZERO, move || TcpStream::connect(&mirror))?;
        let (name, systemd) = (name.to_owned(), plan.systemd);
        Ok(Self { name, folder, systemd, network, ssh, _apt: apt, _supervisor: supervisor })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// What SSH connections pass through.
    pub fn link(&self) -> &Link {
        &self.ssh
    }

    /// Runs a script under `sh -e` as root and gives its output. It is an error if it fails.
    pub fn run(&self, script: &str) -> Result<String> {
        let mut nsenter = Command::new("nsenter");
        nsenter.args(["--all", "--root", "--wd", "--target", &self.init()?]);
        checked(nsenter.args(["env", "-i", PATH, "HOME=/root", "sh", "-ec", script]))
            .with_context(|| format!("on {}: {script}", self.name))
    }

    /// Where this machine sees a file of the host, until the host reboots.
    pub fn path(&self, path: &str) -> Result<PathBuf> {
        Ok(format!("/proc/{}/root{path}", self.init()?).into())
    }

    /// Waits for sshd, and for systemd to finish starting.
    pub fn wait_until_up(&self) -> Result<()> {
        let started = Instant::now();
        let booted = "systemctl is-system-running --wait | grep -Eq 'running|degraded'";
        while self.network.sshd().is_err() || (self.systemd && self.run(booted).is_err()) {
            let in_time = started.elapsed() < BOOT_LIMIT;
            ensure!(in_time, "{} did not boot: {}", self.name, log(&self.folder));
            thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }

    fn init(&self) -> Result<String> {
        Ok(fs::read_to_string(self.folder.join("pid"))?.trim().to_owned())
    }
}

fn log(folder: &Path) -> String {
    fs::read_to_string(folder.join("log")).unwrap_or_default()
}

/// A host's network namespace.
#[derive(Clone)]
struct Network(Arc<File>);

impl Network {
    fn sshd(&self) -> io::Result<TcpStream> {
        self.enter(|| TcpStream::connect("127.0.0.1:22"))
    }

    /// A socket stays in the namespace where it was made, so a passing thread can make it.
    fn enter<T: Send>(&self, make: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
        let inside = || {
            move_into_link_name_space(self.0.as_fd(), Some(LinkNameSpaceType::Network))?;
            make()
        };
        thread::scope(|scope| scope.spawn(inside).join())
            .map_err(|_| io::Error::other("a thread panicked"))?
    }
}
