//! From flags to a loaded job. Real runs and simulated ones both start here.

use std::sync::Arc;

use understudy_controller::Controller;
use understudy_engine::{Job, Options, Refusal};
use understudy_playbook::Fault;
use understudy_project::{Project, ResultFormat, Settings};
use understudy_report::{self as report, Printer, Sources};
use understudy_text::path;
use understudy_value::{Problem, Span};

use crate::Flags;

/// A project as a command line opens it.
pub struct Launch {
    pub project: Arc<Project>,
    pub flags: Flags,
}

impl Launch {
    /// Reads the settings and the vault passwords.
    pub fn open(controller: Arc<dyn Controller>, flags: Flags) -> Result<Self, Refusal> {
        let mut settings = Settings::load(&*controller).map_err(bad_settings)?;
        overrule(&mut settings, &flags, &controller.current_dir());
        let project = Project::new(controller, settings).map_err(Fault::general)?;
        unmet_wishes(project.settings()).for_each(|wish| project.warn(wish));
        Ok(Self { project: Arc::new(project), flags })
    }

    /// The folder that the run starts in.
    pub fn folder(&self) -> String {
        self.project.controller().current_dir()
    }

    pub fn options(&self, explain: bool) -> Options {
        let flags = self.flags.clone();
        Options {
            playbooks: flags.playbooks,
            inventories: flags.inventories,
            extra_vars: flags.extra_vars,
            limit: flags.limit,
            tags: flags.tags,
            skip_tags: flags.skip_tags,
            check: flags.check,
            diff: flags.diff,
            verbosity: self.verbosity(),
            start_at_task: flags.start_at_task,
            step: flags.step,
            explain,
            ..Options::default()
        }
    }

    /// Refuses the settings that would change the results and that we do not honour.
    pub fn load(&self, options: Options, real_hosts: bool) -> Result<Job, Refusal> {
        let problems = self.project.settings().refusals(real_hosts);
        let job = match problems.is_empty() || self.flags.only_lists() {
            true => Job::load(self.project.clone(), options),
            false => Err(Refusal::new(problems, Fault::GENERAL)),
        };
        job.map_err(|refusal| refusal.with_warnings_of(&self.project))
    }

    pub fn printer(&self, columns: usize) -> Printer {
        let given = self.project.settings();
        let settings = report::Settings {
            verbosity: self.verbosity(),
            check: self.flags.check,
            file: given.file.clone(),
            columns,
            result_format: match given.result_format {
                _ if callback(given) == "yaml" => report::ResultFormat::Yaml,
                ResultFormat::Json => report::ResultFormat::Json,
                ResultFormat::Yaml => report::ResultFormat::Yaml,
            },
            result_indentation: given.result_indentation,
            pretty_results: given.pretty_results,
            diff_context: given.diff_context,
            check_mode_markers: given.check_mode_markers,
            display_ok_hosts: given.display_ok_hosts,
            display_skipped_hosts: given.display_skipped_hosts,
            display_included_hosts: given.display_included_hosts,
            display_failed_stderr: given.display_failed_stderr,
            show_custom_stats: given.show_custom_stats,
            show_task_path_on_failure: given.show_task_path_on_failure,
            deprecation_warnings: given.deprecation_warnings,
        };
        Printer::new(settings, Sources::new(self.project.controller().clone()))
    }

    fn verbosity(&self) -> u8 {
        self.project.settings().verbosity.try_into().unwrap_or(u8::MAX)
    }
}

/// The settings for the output that we do not follow. They change no result, so the run goes on.
fn unmet_wishes(settings: &Settings) -> impl Iterator<Item = Problem> {
    let other_callback = (!matches!(callback(settings), "default" | "yaml")).then(|| {
        let name = &settings.stdout_callback;
        format!("stdout_callback '{name}' is not supported: this is the default one's output")
    });
    let arguments = settings.display_args_to_stdout.then(|| {
        "display_args_to_stdout is not supported: `understudy explain` shows arguments".to_owned()
    });
    other_callback
        .into_iter()
        .chain(arguments)
        .map(|message| Problem::new(Span::default(), message))
}

/// Without its collection.
fn callback(settings: &Settings) -> &str {
    settings.stdout_callback.rsplit('.').next().unwrap_or_default()
}

/// Ansible's exit code for a bad option.
fn bad_settings(problem: Problem) -> Refusal {
    Refusal::new(vec![problem], 5)
}

pub(crate) fn overrule(settings: &mut Settings, flags: &Flags, folder: &str) {
    fn replace<T: Clone>(setting: &mut T, flag: &Option<T>) {
        if let Some(value) = flag {
            setting.clone_from(value);
        }
    }
    let file = |flag: &Option<String>| flag.as_ref().map(|name| Some(path::absolute(folder, name)));
    replace(&mut settings.connection, &flags.connection);
    replace(&mut settings.remote_user, &flags.user.clone().map(Some));
    replace(&mut settings.private_key_file, &flags.private_key.clone().map(Some));
    replace(&mut settings.timeout, &flags.timeout.map(u64::from));
    replace(&mut settings.forks, &flags.forks.map(|forks| Some(forks as usize)));
    replace(&mut settings.ssh_common_args, &flags.ssh_common_args);
    replace(&mut settings.ssh_extra_args, &flags.ssh_extra_args);
    replace(&mut settings.become_method, &flags.become_method);
    replace(&mut settings.become_user, &flags.become_user);
    replace(&mut settings.connection_password_file, &file(&flags.connection_password_file));
    replace(&mut settings.become_password_file, &file(&flags.become_password_file));
    settings.verbosity = settings.verbosity.max(flags.verbosity.into());
    settings.force_handlers |= flags.force_handlers;
    settings.become_enabled |= flags.escalate;
    settings.ask_pass |= flags.ask_pass;
    settings.become_ask_pass |= flags.ask_become_pass;
    settings.ask_vault_pass |= flags.ask_vault_password;
    let password_files = flags.vault_password_files.iter().map(|file| format!("@{file}"));
    settings.vault_identity_list.extend(flags.vault_ids.iter().cloned().chain(password_files));
    let libraries = flags.module_paths.iter().flat_map(|paths| paths.split(':'));
    settings.library.splice(0..0, libraries.map(|library| path::absolute(folder, library)));
}
