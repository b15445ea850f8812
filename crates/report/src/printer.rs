//! Events in, and out comes what Ansible's default callback prints for them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use understudy_trace::{Attempt, Basis, Cell, Event, Play, Status, Step, StepId, StepKind, Tally};
use understudy_value::{Problem, Value};

use crate::problem::heading;
use crate::{Settings, Severity, Sources, Style, Text, diff, recap, result};

const CENSORED_ITEM: &str = "(censored due to no_log)";

pub struct Printer {
    settings: Settings,
    sources: Sources,
    steps: FxHashMap<StepId, Arc<Step>>,
    /// The steps of this play that have had a result under `no_log`.
    censored: FxHashSet<StepId>,
    last_banner: Option<Arc<Step>>,
    /// A thousand hosts with one problem say it once.
    said: FxHashSet<(Severity, Problem)>,
    is_free: bool,
    is_check: bool,
    has_started: bool,
    out: Printed,
}

/// What one event prints. `stdout` comes first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Printed {
    pub stdout: Text,
    pub stderr: Text,
}

impl Printer {
    pub fn new(settings: Settings, sources: Sources) -> Self {
        Self {
            settings,
            sources,
            steps: FxHashMap::default(),
            censored: FxHashSet::default(),
            last_banner: None,
            said: FxHashSet::default(),
            is_free: false,
            is_check: false,
            has_started: false,
            out: Printed::default(),
        }
    }

    pub fn print(&mut self, event: &Event) -> Printed {
        match event {
            Event::PlayStarted(play) => self.play(play),
            Event::NoHostsMatched => self.say(Style::Skipped, "skipping: no hosts matched"),
            Event::NoHostsLeft => self.banner("NO MORE HOSTS LEFT"),
            Event::StepStarted(step) => self.step(step),
            Event::Retrying { step, host, retries_left, attempt } => {
                self.with_step(*step, |this, step| this.retry(step, host, *retries_left, attempt));
            }
            Event::ItemFinished { step, host, attempt } => {
                self.with_step(*step, |this, step| this.item(step, host, attempt));
            }
            Event::Finished(cell) => self.with_step(cell.step, |this, step| this.cell(step, cell)),
            Event::Included { step, name, hosts, label } => {
                self.with_step(*step, |this, step| this.included(step, name, hosts, label));
            }
            Event::Notified { handler, .. } if self.settings.verbosity >= 2 => {
                let line = format!("Notification for handler {handler} has been saved.");
                self.say(Style::Faint, line);
            }
            Event::Notice(text) => self.say(Style::Plain, text),
            Event::Warning(problem) => self.problem(Severity::Warning, problem),
            Event::Deprecation(problem) if self.settings.deprecation_warnings => {
                self.problem(Severity::Deprecation, problem);
            }
            Event::Error(problem) => self.problem(Severity::Error, problem),
            Event::Recap { tallies, custom } => self.recap(tallies, custom),
            _ => {}
        }
        std::mem::take(&mut self.out)
    }

    fn play(&mut self, play: &Play) {
        if !std::mem::replace(&mut self.has_started, true) {
            self.opening();
        }
        (self.is_free, self.is_check, self.last_banner) = (play.free, play.check, None);
        self.steps.clear();
        self.censored.clear();
        let marker = self.check_marker();
        match play.name.trim() {
            "" => self.banner(&format!("PLAY{marker}")),
            name => self.banner(&format!("PLAY [{name}]{marker}")),
        }
    }

    fn opening(&mut self) {
        match (self.settings.verbosity, &self.settings.file) {
            (0, _) => {}
            (_, Some(file)) => self.say(Style::Plain, format!("Using {file} as config file")),
            (_, None) => self.say(Style::Plain, "No config file found; using defaults"),
        }
        self.dry_run_banner();
    }

    fn step(&mut self, step: &Arc<Step>) {
        if !step.announced {
            return;
        }
        self.steps.insert(step.id, step.clone());
        // Otherwise the banner waits for a result that is shown.
        if self.settings.display_ok_hosts && self.settings.display_skipped_hosts && !self.is_free {
            self.step_banner(step);
        }
    }

    fn with_step(&mut self, id: StepId, print: impl FnOnce(&mut Self, &Arc<Step>)) {
        if let Some(step) = self.steps.get(&id).cloned() {
            print(self, &step);
        }
    }

    fn retry(&mut self, step: &Arc<Step>, host: &str, left: u64, attempt: &Attempt) {
        let host = host_label(host, attempt);
        let mut line = format!("FAILED - RETRYING: [{host}]: {} ({left} retries left).", step.name);
        if self.settings.verbosity >= 3 || is_always_shown(attempt) {
            let result = result::visible(attempt, self.settings.verbosity);
            line += "Result was: ";
            line += &result::dump(result, is_always_shown(attempt), &self.settings);
        }
        self.say(Style::Faint, line);
    }

    fn item(&mut self, step: &Arc<Step>, host: &str, attempt: &Attempt) {
        if attempt.no_log {
            self.censored.insert(step.id);
        }
        if !self.is_shown(step, attempt) {
            return;
        }
        let label = match attempt.no_log {
            true => CENSORED_ITEM.to_owned(),
            false => attempt.label.clone().unwrap_or_default().to_string(),
        };
        let line = match (attempt.status, host_label(host, attempt)) {
            (Status::Ok, host) => format!("ok: [{host}] => (item={label})"),
            (Status::Changed, host) => format!("changed: [{host}] => (item={label})"),
            (Status::Skipped, _) => format!("skipping: [{host}] => (item={label}) "),
            (_, host) => format!("failed: [{host}] (item={label})"),
        };
        self.outcome(step, attempt, line);
    }

    fn cell(&mut self, step: &Arc<Step>, cell: &Cell) {
        let (attempt, host) = (&cell.outcome, &*cell.host);
        // A loop's items have spoken for it.
        let is_told = !cell.items.is_empty()
            && match attempt.status {
                Status::Ok | Status::Changed => true,
                Status::Failed => !is_debug(step),
                Status::Skipped | Status::Unreachable => false,
            };
        if !is_told && self.is_shown(step, attempt) {
            let line = match (attempt.status, host_label(host, attempt)) {
                (Status::Ok, host) => format!("ok: [{host}]"),
                (Status::Changed, host) => format!("changed: [{host}]"),
                (Status::Skipped, _) => format!("skipping: [{host}]"),
                (Status::Failed, host) => format!("fatal: [{host}]: FAILED!"),
                (Status::Unreachable, host) => format!("fatal: [{host}]: UNREACHABLE!"),
            };
            self.outcome(step, attempt, line);
        }
        if cell.ignored && attempt.status.is_failure() {
            self.say(Style::Skipped, "...ignoring");
        }
    }

    fn is_shown(&self, step: &Step, attempt: &Attempt) -> bool {
        let is_silent = matches!(step.module(), "include_tasks" | "include_role" | "meta");
        match attempt.status {
            Status::Ok => !is_silent && self.settings.display_ok_hosts,
            Status::Changed => !is_silent,
            Status::Skipped => self.settings.display_skipped_hosts,
            Status::Failed | Status::Unreachable => true,
        }
    }

    /// A status line, with the diff or the error that goes before it and the result after.
    fn outcome(&mut self, step: &Arc<Step>, attempt: &Attempt, mut line: String) {
        self.ensure_banner(step);
        let has_failed = attempt.status.is_failure();
        let mut text = if has_failed { self.failure(step, attempt) } else { self.diff(attempt) };
        let gathers_facts = matches!(step.module(), "setup" | "gather_facts");
        let is_verbose = self.settings.verbosity > 0 && !gathers_facts;
        if has_failed || is_verbose || is_always_shown(attempt) {
            let mut result = result::visible(attempt, self.settings.verbosity);
            if is_debug(step) {
                result::trim_for_debug(&mut result);
            }
            if attempt.status == Status::Skipped {
                result.take("results");
            }
            line += " => ";
            line += &result::dump(result, is_always_shown(attempt), &self.settings);
        }
        text.line(attempt.status.into(), line.trim_end_matches('\n'));
        match has_failed && self.settings.display_failed_stderr {
            true => self.out.stderr.append(text),
            false => self.out.stdout.append(text),
        };
    }

    fn diff(&self, attempt: &Attempt) -> Text {
        let is_wanted = attempt.diff && attempt.status == Status::Changed && !attempt.no_log;
        let Some(diffs) = attempt.result.get("diff").filter(|_| is_wanted) else {
            return Text::default();
        };
        let mut text = diff(diffs, self.settings.diff_context);
        if text.pieces.last().is_some_and(|piece| !piece.text.ends_with('\n')) {
            text.plain("\n");
        }
        text
    }

    fn failure(&mut self, step: &Step, attempt: &Attempt) -> Text {
        let mut text = Text::default();
        if let Some((_, problem)) = &attempt.error {
            let mut problem = Problem { span: problem.span.or(step.span), ..problem.clone() };
            if let Basis::Unsupported { remedy: Some(lines) } = &attempt.basis {
                problem.help.get_or_insert_with(|| format!("add to simulation.yml:\n{lines}"));
            }
            if self.said.insert((Severity::Error, problem.clone())) {
                text = self.task_error(attempt, &problem);
            }
        }
        if self.settings.show_task_path_on_failure && self.settings.verbosity < 2 {
            text.line(Style::Faint, task_path(step));
        }
        text
    }

    fn task_error(&mut self, attempt: &Attempt, problem: &Problem) -> Text {
        if !attempt.no_log {
            return self.sources.problem(Severity::Error, problem);
        }
        let message = match attempt.basis {
            Basis::Unsupported { .. } => "The task needs something not supported or not simulated",
            _ => "The task failed",
        };
        let mut text = heading(Severity::Error, &format!("{message}; no_log hides the cause."));
        text.append(self.sources.place(problem.span));
        text
    }

    fn included(
        &mut self,
        step: &Arc<Step>,
        name: &str,
        hosts: &[Arc<str>],
        label: &Option<Value>,
    ) {
        if !self.settings.display_included_hosts {
            return;
        }
        self.ensure_banner(step);
        // Ansible leaves out a label such as 0.
        let item = match label.as_ref().filter(|label| label.is_truthy()) {
            None => String::new(),
            Some(_) if self.censored.contains(&step.id) => format!(" => (item={CENSORED_ITEM})"),
            Some(label) => format!(" => (item={label})"),
        };
        self.say(Style::Skipped, format!("included: {name} for {}{item}", hosts.join(", ")));
    }

    fn problem(&mut self, severity: Severity, problem: &Problem) {
        if self.said.insert((severity, problem.clone())) {
            self.out.stderr = self.sources.problem(severity, problem);
        }
    }

    fn recap(&mut self, tallies: &[(Arc<str>, Tally)], custom: &Value) {
        self.banner("PLAY RECAP");
        for (host, tally) in tallies {
            recap::tally(host, *tally, &mut self.out.stdout);
        }
        self.out.stdout.plain("\n");
        if self.settings.show_custom_stats && custom.is_truthy() {
            self.banner("CUSTOM STATS:");
            recap::custom_stats(custom, &mut self.out.stdout);
        }
        self.dry_run_banner();
    }

    fn ensure_banner(&mut self, step: &Arc<Step>) {
        // Under the free strategy, each host has a step of its own for the same task.
        let is_same = |last: &Arc<Step>| {
            last.id == step.id || (self.is_free && last.span == step.span && last.path == step.path)
        };
        if !self.last_banner.as_ref().is_some_and(is_same) {
            self.step_banner(step);
        }
    }

    fn step_banner(&mut self, step: &Arc<Step>) {
        let kind = if step.kind == StepKind::Handler { "RUNNING HANDLER" } else { "TASK" };
        self.banner(&format!("{kind} [{}]{}", step.name.trim(), self.check_marker()));
        if self.settings.verbosity >= 2 {
            self.say(Style::Faint, task_path(step));
        }
        self.last_banner = Some(step.clone());
    }

    fn check_marker(&self) -> &'static str {
        if self.is_check && self.settings.check_mode_markers { " [CHECK MODE]" } else { "" }
    }

    fn dry_run_banner(&mut self) {
        if self.settings.check && self.settings.check_mode_markers {
            self.banner("DRY RUN");
        }
    }

    fn banner(&mut self, title: &str) {
        let stars = self.settings.columns.max(80).saturating_sub(title.chars().count() + 1).max(3);
        self.out.stdout.plain(format!("\n{title} {}\n", "*".repeat(stars)));
    }

    fn say(&mut self, style: Style, line: impl AsRef<str>) {
        self.out.stdout.line(style, line);
    }
}

fn host_label(host: &str, attempt: &Attempt) -> String {
    match &attempt.delegate {
        Some((delegate, _)) if **delegate == *host => host.to_owned(),
        Some((delegate, Some(address))) => format!("{host} -> {delegate}({address})"),
        Some((delegate, None)) => format!("{host} -> {delegate}"),
        None => host.to_owned(),
    }
}

fn task_path(step: &Step) -> String {
    format!("task path: {}:{}", step.span.file.as_str(), step.span.line)
}

fn is_always_shown(attempt: &Attempt) -> bool {
    attempt.always_shown && !attempt.no_log
}

fn is_debug(step: &Step) -> bool {
    step.module() == "debug"
}
