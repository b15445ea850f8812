//! How to reach a host as a user: a login, then perhaps `sudo` or `su`.

pub(crate) mod askpass;
mod escalation;
mod handshake;
mod ssh;

use understudy_controller::Controller;
use understudy_local::LocalMachine;
use understudy_modules::{Become, Failure, Target};
use understudy_system::Machine;
use understudy_text::short_name;
use understudy_value::{Map, Value};

use crate::failed;
use ssh::Ssh;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Route {
    pub(crate) login: Login,
    pub(crate) become_user: Option<Become>,
    /// False to use plain `sh` even where an agent could run.
    pub(crate) agent: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Login {
    Local { folder: String },
    Ssh(Ssh),
}

impl Route {
    pub(crate) fn to(target: &Target, controller: &dyn Controller) -> Result<Self, Failure> {
        let settings = Settings(&target.settings);
        let login = match short_name(&target.connection) {
            "local" => Login::Local {
                folder: settings.text("playbook_dir").unwrap_or_else(|| controller.current_dir()),
            },
            "ssh" | "smart" => Login::Ssh(Ssh::new(&target.host, &settings, controller)?),
            other => {
                return Err(Failure::unsupported(format!(
                    "Understudy does not have the connection '{other}': it has 'ssh' and 'local'"
                )));
            }
        };
        // As in Ansible, nobody needs sudo to be who they already are.
        let always = settings.flag("become_allow_same_user")? == Some(true);
        let become_user = target.become_user.clone().filter(|it| always || it.user != login.user());
        let by_default =
            controller.env("UNDERSTUDY_AGENT").and_then(|it| Value::from(it).to_flag());
        let agent = settings.flag("understudy_agent")?.or(by_default).unwrap_or(true);
        Ok(Self { login, become_user, agent })
    }

    /// Empty if `ssh` is left to choose.
    pub(crate) fn user(&self) -> String {
        self.become_user.as_ref().map_or_else(|| self.login.user(), |it| it.user.clone())
    }

    pub(crate) fn becomes_unprivileged(&self) -> bool {
        self.become_user.as_ref().is_some_and(|it| it.user != "root")
    }
}

impl Login {
    /// Makes the next session log in afresh.
    pub(crate) fn stop_sharing(&self) {
        if let Self::Ssh(ssh) = self {
            ssh.stop_sharing();
        }
    }

    fn user(&self) -> String {
        match self {
            Self::Local { .. } => LocalMachine::default().identity().user.clone(),
            Self::Ssh(ssh) => ssh.user.clone().unwrap_or_default(),
        }
    }
}

struct Settings<'a>(&'a Map);

impl Settings<'_> {
    fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).filter(|value| !value.is_null()).map(Value::to_string)
    }

    fn filled(&self, name: &str) -> Option<String> {
        self.text(name).filter(|text| !text.is_empty())
    }

    fn flag(&self, name: &str) -> Result<Option<bool>, Failure> {
        self.parsed(name, "true or false", |text| Value::from(text).to_flag())
    }

    fn number(&self, name: &str) -> Result<Option<u16>, Failure> {
        self.parsed(name, "a whole number below 65536", |text| text.trim().parse().ok())
    }

    fn parsed<T>(
        &self,
        name: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        let refuse = |text: &str| failed(format!("{name} must be {wanted}, not '{text}'"));
        self.filled(name).map(|text| parse(&text).ok_or_else(|| refuse(&text))).transpose()
    }
}

fn words(name: &str, text: &str) -> Result<Vec<String>, Failure> {
    understudy_text::shell::split(text).map_err(|error| failed(format!("{name}: {error}")))
}
