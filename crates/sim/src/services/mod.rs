//! Services. Their definitions and whether they are enabled are files, as on a real host.

mod control;
mod ports;
mod unit_file;

use understudy_system::{Init, Output, Result, ServiceAction, ServiceStatus};
use understudy_system::{ServiceSummary, Services, Unit};

use self::unit_file::UnitFile;
pub(crate) use self::unit_file::full_name;
use crate::{Host, Session, not_simulated, quoted};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub(crate) activity: Activity,
    /// `simulation.yml` says that it ends as soon as it is started.
    pub(crate) fails: bool,
    /// Its ports, if `simulation.yml` gives them.
    pub(crate) declared_ports: Option<Vec<u16>>,
    /// The ports that it opened when it last read its configuration. `None` if unknown.
    pub(crate) open_ports: Option<Vec<u16>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Activity {
    #[default]
    Stopped,
    Running,
    /// It did its job and counts as active.
    Exited,
    Failed,
}

impl Activity {
    pub(crate) fn is_active(self) -> bool {
        matches!(self, Self::Running | Self::Exited)
    }

    /// systemd's state and sub-state.
    pub(crate) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Stopped => ("inactive", "dead"),
            Self::Running => ("active", "running"),
            Self::Exited => ("active", "exited"),
            Self::Failed => ("failed", "failed"),
        }
    }
}

impl Services for Session {
    fn init_system(&self) -> Result<Init> {
        Ok(self.host().os.init)
    }

    fn service(&self, unit: &Unit) -> Result<ServiceStatus> {
        let host = self.host();
        host.require_known(unit)?;
        let file = UnitFile::find(&host, &unit.name);
        let id = file.as_ref().map_or_else(|| full_name(&unit.name), |file| file.id.clone());
        let activity = host.activity(&id);
        let enablement = file.as_ref().map_or("", |file| file.enablement(&host));
        let load = match enablement {
            "" => "not-found",
            "masked" => "masked",
            _ => "loaded",
        };
        let properties = [
            ("ActiveState", activity.words().0),
            (
                "Description",
                file.as_ref().and_then(|it| it.values("Description").next()).unwrap_or(&id),
            ),
            ("FragmentPath", file.as_ref().map_or("", |file| &file.path)),
            ("Id", &id),
            ("LoadState", load),
            ("Result", if activity == Activity::Failed { "exit-code" } else { "success" }),
            ("SubState", activity.words().1),
            ("UnitFileState", enablement),
        ];
        Ok(ServiceStatus {
            exists: file.is_some(),
            running: activity.is_active(),
            enablement: enablement.into(),
            properties: properties.map(|(name, value)| (name.into(), value.into())).into(),
        })
    }

    fn services(&self) -> Result<Vec<ServiceSummary>> {
        let host = self.host();
        if let Some(package) = host.package_with_unknown_services() {
            let remedy = format!(
                "packages:\n  {}: {{ unknown: false }}  # and its services under `services`",
                quoted(package)
            );
            return Err(not_simulated(format!("which services {package} has"), remedy));
        }
        let init = host.os.init;
        let mut all = Vec::new();
        for name in host.unit_names().into_iter().filter(|name| name.ends_with(".service")) {
            let Some(file) = UnitFile::find(&host, &name) else { continue };
            let (running, enablement) =
                (host.activity(&file.id) == Activity::Running, file.enablement(&host));
            let state = if running { "running" } else { "stopped" };
            let short = name.trim_end_matches(".service").to_owned();
            if init == Init::OpenRc {
                let state = if running { "started" } else { state }.into();
                all.push(ServiceSummary { init, name: short, state, status: None });
                continue;
            }
            if host.files.get(&format!("/etc/init.d/{short}")).is_some() {
                all.push(ServiceSummary {
                    init: Init::SysV,
                    name: short,
                    state: state.into(),
                    status: None,
                });
            }
            let (state, status) = match (file.id == name, running, enablement) {
                (false, ..) => (host.activity(&file.id).words().0, "alias"),
                (_, false, "disabled" | "masked" | "static") => ("inactive", enablement),
                _ => (state, enablement),
            };
            all.push(ServiceSummary {
                init,
                name,
                state: state.into(),
                status: Some(status.into()),
            });
        }
        Ok(all)
    }

    fn control_service(&mut self, unit: &Unit, action: ServiceAction) -> Result<Output> {
        let concerns_init =
            matches!(action, ServiceAction::DaemonReload | ServiceAction::DaemonReexec);
        if !concerns_init {
            self.host().require_known(unit)?;
        }
        if self.identity.uid != 0 {
            let name = if concerns_init { "daemon".into() } else { full_name(&unit.name) };
            let verb = action.verb().trim_start_matches("daemon-");
            return Ok(Output::failure(1, format!("Failed to {verb} {name}: Access denied\n")));
        }
        Ok(match self.host_mut().control(&unit.name, action) {
            Ok(()) => Output::default(),
            Err((rc, why)) => Output::failure(rc, why + "\n"),
        })
    }
}

impl Host {
    pub(crate) fn activity(&self, id: &str) -> Activity {
        self.services.get(id).map_or(Activity::Stopped, |service| service.activity)
    }

    /// A package outside the catalogue may have brought any service.
    fn require_known(&self, unit: &Unit) -> Result<()> {
        if unit.options.iter().any(|option| matches!(option.as_str(), "--user" | "--global")) {
            return Err(not_simulated("a user's own systemd", ""));
        }
        match self.opaque_package() {
            Some(package)
                if !self.services.contains_key(&full_name(&unit.name))
                    && UnitFile::find(self, &unit.name).is_none() =>
            {
                let remedy = format!(
                    "services:\n  {}: {{ state: started, enabled: true }}  # or absent",
                    quoted(&unit.name)
                );
                Err(not_simulated(
                    format!("whether a package such as {package} has the service {}", unit.name),
                    remedy,
                ))
            }
            _ => Ok(()),
        }
    }

    /// Each unit under its own name, with whether it is enabled.
    pub(crate) fn units(&self) -> Vec<(String, &'static str)> {
        let own = |name: String| {
            Some((UnitFile::find(self, &name).filter(|file| file.id == name)?, name))
        };
        self.unit_names()
            .into_iter()
            .filter_map(own)
            .map(|(file, name)| (name, file.enablement(self)))
            .collect()
    }

    pub(crate) fn unit_id(&self, name: &str) -> Option<String> {
        UnitFile::find(self, name).map(|file| file.id)
    }
}
