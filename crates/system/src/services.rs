//! Services, whichever init system runs them.

use crate::{Output, Result};

pub trait Services {
    fn init_system(&self) -> Result<Init>;

    fn service(&self, unit: &Unit) -> Result<ServiceStatus>;

    fn services(&self) -> Result<Vec<ServiceSummary>>;

    /// A refusal comes back as the output of the program that refused.
    fn control_service(&mut self, unit: &Unit, action: ServiceAction) -> Result<Output>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Init {
    #[default]
    Systemd,
    OpenRc,
    /// Scripts in `/etc/init.d`.
    SysV,
}

/// A service, and how to address it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unit {
    pub init: Init,
    pub name: String,
    /// Options for `systemctl`, or arguments for an init script.
    pub options: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ServiceStatus {
    pub exists: bool,
    pub running: bool,
    /// In systemd's words: `enabled`, `disabled`, `static`, `masked` and so on.
    pub enablement: String,
    /// What `systemctl show` gives.
    pub properties: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServiceSummary {
    pub init: Init,
    pub name: String,
    pub state: String,
    pub status: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServiceAction {
    Start,
    Stop,
    Restart,
    Reload,
    Enable,
    Disable,
    Mask,
    Unmask,
    /// These two concern the init system, and ignore the unit's name.
    DaemonReload,
    DaemonReexec,
}

impl ServiceAction {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Stop => "stop",
            Self::Restart => "restart",
            Self::Reload => "reload",
            Self::Enable => "enable",
            Self::Disable => "disable",
            Self::Mask => "mask",
            Self::Unmask => "unmask",
            Self::DaemonReload => "daemon-reload",
            Self::DaemonReexec => "daemon-reexec",
        }
    }
}
