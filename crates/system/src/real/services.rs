//! Services, through systemctl, OpenRC or init scripts.

use std::collections::BTreeMap;

use super::{Real, found};
use crate::{Command, Error, Init, Machine, Output, Result};
use crate::{ServiceAction, ServiceStatus, ServiceSummary, Services, Unit};

pub(super) const INITS: [(&str, Init); 2] =
    [("/run/systemd/system", Init::Systemd), ("/sbin/openrc", Init::OpenRc)];

impl<M: Machine> Services for Real<M> {
    fn init_system(&self) -> Result<Init> {
        for (path, init) in INITS {
            if self.exists(path)? {
                return Ok(init);
            }
        }
        Ok(Init::SysV)
    }

    fn service(&self, unit: &Unit) -> Result<ServiceStatus> {
        match unit.init {
            Init::Systemd => self.systemd_status(unit),
            Init::OpenRc | Init::SysV => self.script_status(unit),
        }
    }

    fn services(&self) -> Result<Vec<ServiceSummary>> {
        let init = self.init_system()?;
        let mut all = self.scripts(if init == Init::OpenRc { init } else { Init::SysV })?;
        if init == Init::Systemd {
            all.extend(self.systemd_units()?);
        }
        Ok(all)
    }

    fn control_service(&mut self, unit: &Unit, action: ServiceAction) -> Result<Output> {
        use ServiceAction::{DaemonReexec, DaemonReload, Disable, Enable};
        let (name, verb) = (unit.name.as_str(), action.verb());
        match (unit.init, action) {
            (Init::Systemd, DaemonReload | DaemonReexec) => {
                self.run(&self.systemctl(unit, verb, &[]))
            }
            (Init::Systemd, _) => self.run(&self.systemctl(unit, verb, &["--", name])),
            (Init::OpenRc, Enable) => self.tell(["rc-update", "add", name, "default"]),
            (Init::OpenRc, Disable) => self.tell(["rc-update", "delete", name, "default"]),
            (Init::SysV, Enable | Disable) => {
                match found(self.tell(["update-rc.d", name, "defaults"]))? {
                    Some(_) => self.tell(["update-rc.d", name, verb]),
                    None => {
                        self.tell(["chkconfig", name, if action == Enable { "on" } else { "off" }])
                    }
                }
            }
            _ => self.tell(
                ["service", name, verb].into_iter().chain(unit.options.iter().map(String::as_str)),
            ),
        }
    }
}

impl<M: Machine> Real<M> {
    fn systemctl(&self, unit: &Unit, verb: &str, operands: &[&str]) -> Command {
        let (identity, options) = (self.identity(), unit.options.iter().map(String::as_str));
        let argv = ["systemctl", verb].into_iter().chain(options).chain(operands.iter().copied());
        let command = Command::tool(identity, argv);
        // A user's own systemd is found through it, and `sudo` drops it.
        match identity.environment.iter().any(|(name, _)| name == "XDG_RUNTIME_DIR") {
            true => command,
            false => command.with_env("XDG_RUNTIME_DIR", &format!("/run/user/{}", identity.uid)),
        }
    }

    fn systemd_status(&self, unit: &Unit) -> Result<ServiceStatus> {
        let ask = |verb| found(self.query(&self.systemctl(unit, verb, &["--", &unit.name])));
        let shown = ask("show")?.ok_or_else(|| {
            Error::Other("Failed to find required executable \"systemctl\"".into())
        })?;
        let text = shown.out();
        let pairs = text.lines().filter_map(|line| line.split_once('='));
        let properties: BTreeMap<&str, &str> = pairs.collect();
        let property = |name| properties.get(name).copied().unwrap_or_default();
        let mut enablement = property("UnitFileState").to_owned();
        let mut exists = !matches!(property("LoadState"), "not-found" | "");
        // Only `is-enabled` knows of init scripts, of templates, and of a systemd that is not running.
        if matches!(enablement.as_str(), "" | "generated" | "bad") {
            let answer = ask("is-enabled")?.unwrap_or_default();
            enablement = answer.out().lines().last().unwrap_or_default().to_owned();
            exists |= properties.is_empty() && !matches!(enablement.as_str(), "" | "not-found");
        }
        if !exists && shown.rc != 0 {
            return Err(Error::Other(shown.err().trim_end().to_owned()));
        }
        Ok(ServiceStatus {
            exists,
            running: matches!(property("ActiveState"), "active" | "activating" | "reloading"),
            enablement,
            properties: properties
                .iter()
                .map(|(&key, &value)| (key.into(), value.into()))
                .collect(),
        })
    }

    fn script_status(&self, unit: &Unit) -> Result<ServiceStatus> {
        let name = unit.name.as_str();
        if !self.exists(&format!("/etc/init.d/{name}"))? {
            return Ok(ServiceStatus::default());
        }
        let enabled = if unit.init == Init::OpenRc {
            self.exists(&format!("/etc/runlevels/default/{name}"))?
        } else {
            let links = found(self.list("/etc/rc3.d"))?.unwrap_or_default();
            links.iter().any(|(link, _)| link.starts_with('S') && link.get(3..) == Some(name))
        };
        Ok(ServiceStatus {
            exists: true,
            running: self.ask(["service", name, "status"])?.is_some_and(|it| it.rc == 0),
            enablement: if enabled { "enabled" } else { "disabled" }.into(),
            properties: Vec::new(),
        })
    }

    fn scripts(&self, init: Init) -> Result<Vec<ServiceSummary>> {
        let argv = match init {
            Init::OpenRc => ["rc-status", "--servicelist"],
            _ => ["service", "--status-all"],
        };
        let output = self.ask(argv)?.unwrap_or_default();
        let summary = |line: &str| {
            let (name, state) = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["[", "+", "]", name] => (name, "running"),
                ["[", "-", "]", name] => (name, "stopped"),
                [name, "[", state, ..] => (name, state),
                _ => return None,
            };
            Some(ServiceSummary { init, name: name.into(), state: state.into(), status: None })
        };
        Ok(output.out().lines().filter_map(summary).collect())
    }

    fn systemd_units(&self) -> Result<Vec<ServiceSummary>> {
        let list = |what| {
            self.ask(["systemctl", what, "--type=service", "--all", "--no-legend", "--plain"])
        };
        let loaded = list("list-units")?.unwrap_or_default();
        let files = list("list-unit-files")?.unwrap_or_default();
        let (loaded, files) = (loaded.out(), files.out());
        let mut units = BTreeMap::new();
        for line in loaded.lines() {
            if let [name, load, active, sub, ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
                let state = if sub == "running" { sub } else { "stopped" };
                units.insert(name, (state, if load == "loaded" { active } else { load }));
            }
        }
        for line in files.lines() {
            if let [name, status, ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
                let state = if name.ends_with("@.service") { "unknown" } else { "inactive" };
                let unit = units.entry(name).or_insert((state, status));
                if !matches!(unit.1, "not-found" | "masked" | "failed") {
                    unit.1 = status;
                }
            }
        }
        let summary = |(name, (state, status)): (&str, (&str, &str))| ServiceSummary {
            init: Init::Systemd,
            name: name.into(),
            state: state.into(),
            status: Some(status.into()),
        };
        Ok(units.into_iter().map(summary).collect())
    }
}
