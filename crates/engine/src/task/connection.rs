//! Where a task runs, and as whom.
//!
//! For each setting a variable beats a keyword, which beats a flag, which beats `ansible.cfg`.

use std::sync::Arc;

use understudy_modules::{Become, Target};
use understudy_trace::Phase;
use understudy_value::{Value, map};

use super::trial::as_flag;
use super::{Stop, Trial, Tried};
use crate::variables::Variables;

struct Setting {
    /// The strongest spelling first, and the main one last.
    variables: &'static [&'static str],
    keyword: Option<&'static str>,
}

const fn setting(variables: &'static [&'static str], keyword: Option<&'static str>) -> Setting {
    Setting { variables, keyword }
}

const CONNECTION: Setting = setting(&["ansible_connection"], Some("connection"));
const ADDRESS: Setting = setting(&["ansible_ssh_host", "ansible_host"], None);
const SSH: &[Setting] = &[
    ADDRESS,
    setting(&["ansible_ssh_port", "ansible_port"], Some("port")),
    setting(&["ansible_ssh_user", "ansible_user"], Some("remote_user")),
    setting(&["ansible_ssh_password", "ansible_ssh_pass", "ansible_password"], None),
    setting(&["ansible_private_key_file", "ansible_ssh_private_key_file"], None),
    setting(&["ansible_timeout", "ansible_ssh_timeout"], None),
    setting(&["ansible_ssh_host_key_checking", "ansible_host_key_checking"], None),
    setting(&["ansible_ssh_args"], None),
    setting(&["ansible_ssh_common_args"], None),
    setting(&["ansible_ssh_extra_args"], None),
    setting(&["ansible_ssh_executable"], None),
    setting(&["ansible_ssh_retries"], None),
    setting(&["ansible_control_path"], None),
    setting(&["ansible_control_path_dir"], None),
    setting(&["ansible_python_interpreter"], None),
    setting(&["understudy_agent"], None),
];
const BECOME: Setting = setting(&["ansible_become"], Some("become"));
const BECOME_USER: Setting =
    setting(&["ansible_sudo_user", "ansible_su_user", "ansible_become_user"], Some("become_user"));
const BECOME_METHOD: Setting = setting(&["ansible_become_method"], Some("become_method"));
const BECOME_PASSWORD: Setting = setting(
    &[
        "ansible_sudo_pass",
        "ansible_sudo_password",
        "ansible_su_pass",
        "ansible_become_pass",
        "ansible_become_password",
    ],
    None,
);
const BECOME_EXE: Setting =
    setting(&["ansible_sudo_exe", "ansible_su_exe", "ansible_become_exe"], Some("become_exe"));
const BECOME_FLAGS: Setting = setting(
    &["ansible_sudo_flags", "ansible_su_flags", "ansible_become_flags"],
    Some("become_flags"),
);

impl Setting {
    fn name(&self) -> &'static str {
        self.variables[self.variables.len() - 1]
    }

    fn variable(&self, variables: &Variables<'_>) -> Option<Value> {
        self.variables.iter().find_map(|name| variables.defined(name))
    }

    /// From the command line or `ansible.cfg`.
    fn configured(&self, variables: &Variables<'_>) -> Option<Value> {
        let shared = &variables.stage.shared;
        let (options, settings) = (&shared.options, shared.project.settings());
        let value: Value = match self.name() {
            "ansible_connection" => (&settings.connection).into(),
            "ansible_host" => variables.host.as_ref()?.name.clone().into(),
            "ansible_port" => settings.remote_port.into(),
            "ansible_user" => settings.remote_user.as_ref().into(),
            "ansible_password" => options.login_password.as_ref().into(),
            "ansible_ssh_private_key_file" => settings.private_key_file.as_ref().into(),
            "ansible_ssh_timeout" => settings.timeout.into(),
            "ansible_host_key_checking" => settings.host_key_checking.into(),
            "ansible_ssh_args" => (&settings.ssh_args).into(),
            "ansible_ssh_common_args" => (&settings.ssh_common_args).into(),
            "ansible_ssh_extra_args" => (&settings.ssh_extra_args).into(),
            "ansible_ssh_executable" => (&settings.ssh_executable).into(),
            "ansible_ssh_retries" => settings.ssh_retries.into(),
            "ansible_control_path" => settings.control_path.as_ref().into(),
            "ansible_control_path_dir" => (&settings.control_path_dir).into(),
            "ansible_become" => settings.become_enabled.into(),
            "ansible_become_user" => (&settings.become_user).into(),
            "ansible_become_method" => (&settings.become_method).into(),
            "ansible_become_password" => options.become_password.as_ref().into(),
            "ansible_become_exe" => settings.become_exe.as_ref().into(),
            "ansible_become_flags" => settings.become_flags.as_ref().into(),
            _ => return None,
        };
        Some(value).filter(|value| !value.is_null())
    }
}

/// What a connection variable shows when nothing defines it under that spelling. Untemplated.
pub(crate) fn setting_in_force(variables: &Variables<'_>, name: &str) -> Option<Value> {
    let setting =
        SSH.iter().chain([&CONNECTION]).find(|setting| setting.variables.contains(&name))?;
    let keyword = || {
        variables
            .heritage()?
            .values_of(setting.keyword.filter(|keyword| *keyword != "port")?)
            .next()
            .cloned()
    };
    let own = setting.variable(variables);
    match variables.delegate {
        Some(delegate) if own.is_none() => {
            let delegate = Variables::of_task(
                variables.stage,
                variables.stage.hosts.named(delegate),
                &mut Vec::new(),
            )
            .ok()?;
            setting_in_force(&delegate, name)
        }
        _ => own.or_else(keyword).or_else(|| setting.configured(variables)),
    }
}

impl Trial<'_> {
    pub(super) fn choose_delegate(&mut self) -> Tried<()> {
        let named = self.keyword("delegate_to").map_err(|mut stop| {
            stop.message = format!("Task failed: {}", stop.problem.message);
            let written = self.on.task.heritage.values_of("delegate_to").next();
            self.attempt.delegate = written.map(|written| (written.to_string().into(), None));
            stop
        })?;
        let Some(name) = named.map(|name| name.to_string()).filter(|name| !name.is_empty()) else {
            return Ok(());
        };
        let name: Arc<str> = name.into();
        self.attempt.delegate = Some((name.clone(), None));
        let address = self.target().ok().and_then(|target| self.on.run.transport.address(&target));
        self.attempt.delegate = Some((name.clone(), address.filter(|address| **address != *name)));
        Ok(())
    }

    pub(super) fn target(&self) -> Tried<Target> {
        let variables = self.connection_variables()?;
        let text = |setting| {
            Ok::<_, Box<Stop>>(self.setting(setting, &variables)?.map(|value| value.to_string()))
        };
        let mut settings = map! { "playbook_dir" => self.on.stage.playbook_dir.clone() };
        if self.on.stage.shared.project.settings().become_allow_same_user {
            settings.set("become_allow_same_user", true);
        }
        for setting in SSH {
            settings.extend(
                self.setting(setting, &variables)?.map(|value| (setting.name().into(), value)),
            );
        }
        let become_user = match self
            .setting(&BECOME, &variables)?
            .map(|flag| as_flag("become", &flag))
            .transpose()?
        {
            Some(true) => Some(Become {
                user: text(&BECOME_USER)?.unwrap_or_else(|| "root".to_owned()),
                method: short(&text(&BECOME_METHOD)?.unwrap_or_default()),
                password: text(&BECOME_PASSWORD)?,
                exe: text(&BECOME_EXE)?,
                flags: text(&BECOME_FLAGS)?,
            }),
            _ => None,
        };
        let host = variables.host.as_ref().map(|host| host.name.to_string()).unwrap_or_default();
        Ok(Target {
            host,
            connection: short(&text(&CONNECTION)?.unwrap_or_default()),
            settings,
            become_user,
        })
    }

    /// A delegated task connects with its delegate's variables.
    pub(super) fn connection_variables(&self) -> Tried<Variables<'_>> {
        let Some((delegate, _)) = &self.attempt.delegate else { return Ok(self.variables()) };
        let stage = self.on.stage;
        let delegated = Variables::of_task(stage, stage.hosts.named(delegate), &mut Vec::new());
        let mut variables = delegated.map_err(|fault| Stop::of(Phase::Keywords, *fault.problem))?;
        variables.locals = Some(&self.locals);
        Ok(variables)
    }

    fn setting(&self, setting: &Setting, variables: &Variables<'_>) -> Tried<Option<Value>> {
        let resolve = |written: Value| {
            let resolved =
                self.evaluate_with(variables, Phase::Keywords, |templar| templar.resolve(&written));
            resolved.map_err(|error| Stop::templating(Phase::Keywords, "", error))
        };
        let from_variable = setting.variable(variables).map(resolve).transpose()?;
        if let Some(value) = from_variable.filter(|value| !value.is_omit() && !value.is_null()) {
            return Ok(Some(value));
        }
        let from_keyword = setting.keyword.map(|keyword| self.keyword(keyword)).transpose()?;
        Ok(from_keyword.flatten().or_else(|| setting.configured(variables)))
    }
}

fn short(plugin: &str) -> String {
    understudy_text::short_name(plugin).to_owned()
}
