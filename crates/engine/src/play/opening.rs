//! A play's own keywords, templated before any host takes part.

use std::sync::Arc;

use understudy_playbook::{Fault, Loader, Play, Task};
use understudy_text::short_name;
use understudy_value::{Problem, Value};

use crate::templating::{BeforeRun, Services};
use crate::variables::{Stage, Variables};

/// Whom a play is for.
pub(crate) struct Opening {
    pub(crate) name: String,
    pub(crate) patterns: Vec<String>,
    pub(crate) hosts: Vec<Arc<str>>,
}

/// How a play is run.
pub(super) struct Rules {
    pub(super) is_free: bool,
    pub(super) debugs: bool,
    pub(super) argument_check: Option<Arc<Task>>,
    pub(super) forces_handlers: bool,
    pub(super) gathers_facts: Option<bool>,
    pub(super) max_fail_percentage: Option<f64>,
    serial: Vec<Size>,
}

#[derive(Clone, Copy)]
enum Size {
    Hosts(i64),
    Percent(f64),
}

impl Opening {
    pub(crate) fn of(play: &Play, stage: &Stage) -> Result<Self, Fault> {
        let patterns = resolve(stage, "hosts", &play.hosts)?;
        let patterns: Vec<_> =
            patterns.listed().iter().flat_map(Value::listed).map(Value::to_string).collect();
        let mut hosts =
            stage.inventory.select_limited(&patterns, play.hosts.span).map_err(Fault::general)?;
        if let Some(order) = keyword(play, stage, "order")? {
            put_in_order(&mut hosts, &order, stage)?;
        }
        Ok(Self { name: resolve(stage, "name", &play.name())?.to_string(), patterns, hosts })
    }
}

fn put_in_order(hosts: &mut [Arc<str>], order: &Value, stage: &Stage) -> Result<(), Fault> {
    match order.as_str() {
        Some("inventory") => {}
        Some("reverse_inventory") => hosts.reverse(),
        Some("sorted") => hosts.sort(),
        Some("reverse_sorted") => hosts.sort_by(|a, b| b.cmp(a)),
        Some("shuffle") => hosts.sort_by_cached_key(|_| stage.shared.project.controller().random()),
        _ => {
            let known = ["inventory", "reverse_inventory", "sorted", "reverse_sorted", "shuffle"];
            let cause = format!("`order` is {order:?}, but must be one of: {}", known.join(", "));
            return Err(Fault::general(Problem::new(order.span, cause)));
        }
    }
    Ok(())
}

impl Rules {
    pub(super) fn of(play: &Play, stage: &Stage) -> Result<Self, Fault> {
        let flag = |name| {
            let as_flag = |value: Value| {
                value.to_flag().ok_or_else(|| invalid(name, &value, "true or false"))
            };
            keyword(play, stage, name)?.map(as_flag).transpose()
        };
        let strategy = keyword(play, stage, "strategy")?;
        let strategy =
            strategy.unwrap_or_else(|| stage.shared.project.settings().strategy.as_str().into());
        let serial = keyword(play, stage, "serial")?.unwrap_or_default();
        let max_fail = keyword(play, stage, "max_fail_percentage")?.map(|limit| {
            let number = limit.to_string().trim_end_matches('%').trim().parse().ok();
            number.ok_or_else(|| invalid("max_fail_percentage", &limit, "a number"))
        });
        refuse_vars_plugins(play, stage)?;
        warn_of_missing_vars_files(play, stage);
        Ok(Self {
            is_free: is_free(&strategy)?,
            debugs: strategy.to_string().ends_with("debug")
                || stage.shared.project.settings().enable_task_debugger,
            argument_check: argument_check(play, stage)?,
            forces_handlers: flag("force_handlers")?
                .unwrap_or(stage.shared.project.settings().force_handlers),
            gathers_facts: flag("gather_facts")?,
            max_fail_percentage: max_fail.transpose()?,
            serial: serial.listed().iter().map(size).collect::<Result<_, _>>()?,
        })
    }

    pub(super) fn batches<'h, T>(&self, everyone: &'h [T]) -> Vec<&'h [T]> {
        let mut sizes = self.serial.iter().chain(self.serial.last().into_iter().cycle());
        let (mut batches, mut rest) = (Vec::new(), everyone);
        while !rest.is_empty() {
            let count = match sizes.next() {
                Some(Size::Hosts(count)) if *count > 0 => *count as usize,
                Some(Size::Percent(share)) => {
                    ((share / 100.0 * everyone.len() as f64) as usize).max(1)
                }
                _ => rest.len(),
            };
            let (batch, later) = rest.split_at(count.min(rest.len()));
            batches.push(batch);
            rest = later;
        }
        batches
    }
}

fn is_free(strategy: &Value) -> Result<bool, Fault> {
    match short_name(&strategy.to_string()) {
        "linear" | "debug" | "mitogen_linear" => Ok(false),
        "free" | "host_pinned" | "mitogen_free" | "mitogen_host_pinned" => Ok(true),
        other => Err(Fault::general(
            Problem::new(strategy.span, format!("the strategy '{other}' is not supported"))
                .with_help("use linear, free, host_pinned or debug"),
        )),
    }
}

/// `validate_argspec` names a specification, or is true for the one named like the play.
fn argument_check(play: &Play, stage: &Stage) -> Result<Option<Arc<Task>>, Fault> {
    let Some(given) = keyword(play, stage, "validate_argspec")? else { return Ok(None) };
    let name = match (given.as_bool(), given.as_str()) {
        (Some(false), _) | (_, Some("")) => return Ok(None),
        (_, Some(_)) => Some(given.clone()),
        (Some(true), _) => keyword(play, stage, "name")?.map(|name| name.at(given.span)),
        (None, None) => None,
    };
    let wanted = "a specification's name, or true in a play that has a name";
    let name = name.ok_or_else(|| invalid("validate_argspec", &given, wanted))?;
    let context = BeforeRun { shared: &stage.shared, inventory: &stage.inventory };
    Loader::new(&stage.shared.project, &context).play_check(play, &name).map(Some)
}

fn size(written: &Value) -> Result<Size, Fault> {
    let text = written.to_string();
    let size = match text.strip_suffix('%') {
        Some(share) => share.trim().parse().ok().map(Size::Percent),
        None => text.trim().parse::<f64>().ok().map(|count| Size::Hosts(count as i64)),
    };
    size.ok_or_else(|| invalid("serial", written, "a number or a percentage"))
}

/// Without the variables that they set, the play would quietly do something else.
fn refuse_vars_plugins(play: &Play, stage: &Stage) -> Result<(), Fault> {
    for home in play.roles.iter().map(|role| role.path.as_str()).chain([&*play.folder]) {
        let names = stage.shared.project.controller().list(&format!("{home}/vars_plugins"));
        if let Some(name) = names.iter().flatten().find(|name| name.ends_with(".py")) {
            let cause = format!("the plugin {home}/vars_plugins/{name} is not supported");
            let problem = Problem::new(play.span, cause)
                .with_help("it is in Python, which Understudy cannot run");
            return Err(Fault::general(problem));
        }
    }
    Ok(())
}

/// Ansible says nothing of these, and the variables are then undefined for no visible reason.
fn warn_of_missing_vars_files(play: &Play, stage: &Stage) {
    let (Some(files), Some(view)) = (play.keyword("vars_files"), &stage.play) else { return };
    if !view.vars_files_vary && view.vars_files.len() < files.listed().len() {
        stage.shared.project.warn(Problem::new(
            files.span,
            "an entry of vars_files names no file that exists, and is passed over",
        ));
    }
}

fn keyword(play: &Play, stage: &Stage, name: &str) -> Result<Option<Value>, Fault> {
    let value = play.keyword(name).map(|written| resolve(stage, name, written)).transpose()?;
    Ok(value.filter(|value| !value.is_omit() && !value.is_null()))
}

pub(super) fn resolve(stage: &Stage, name: &str, written: &Value) -> Result<Value, Fault> {
    let resolved = Services::new(stage)
        .templar(&Variables::of_play(stage))
        .resolve(written)
        .map_err(Problem::from);
    let explain = |problem: Problem| Problem {
        message: format!("in the play's `{name}`: {}", problem.message),
        ..problem
    };
    Ok(resolved.map_err(explain)?.at(written.span))
}

fn invalid(name: &str, value: &Value, wanted: &str) -> Fault {
    Problem::new(value.span, format!("`{name}` is {value:?}, but must be {wanted}")).into()
}
