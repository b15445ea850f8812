//! The host's half of a module call.

use understudy_system::{Context, System};
use understudy_value::{Map, Value, map};

use super::{Failure, Host, Module, Outcome, Support};
use crate::{Reply, Request, Transfer, Verdict, files, find, programs};

pub fn execute(request: &Request, system: &mut dyn System, transfer: &dyn Transfer) -> Reply {
    let Some(module) = find(&request.module) else {
        let message = format!("Understudy does not have the module '{}'", request.module);
        return Failure::unsupported(message).into();
    };
    let Request { environment, timeout, .. } = request;
    system.set_context(Context { environment: environment.clone(), timeout: *timeout });
    let mut reply = reply(module, &mut Host::new(request, system, transfer));
    system.set_context(Context::default());
    mask_secrets(module, &request.args, &mut reply.result);
    reply
}

fn reply(module: &Module, host: &mut Host) -> Reply {
    let mut reply = match in_time(module, host) {
        Ok(result) => Reply { result, verdict: host.verdict.clone(), ..Reply::default() },
        Err(failure) => failure.into(),
    };
    let result = &mut reply.result;
    result.entry("changed".into()).or_insert(host.changed.into());
    if let Some(diff) = host.diff.take().filter(|_| !result.is("failed")) {
        result.set("diff", diff);
    }
    if !host.warnings.is_empty() {
        result.set("warnings", std::mem::take(&mut host.warnings));
    }
    if host.describes_path && reply.verdict != Verdict::Unreachable {
        files::describe_path(host, result);
    }
    add_lines(result);
    reply
}

fn in_time(module: &Module, host: &mut Host) -> Outcome {
    if host.request.background.is_some() {
        let args = &host.request.args;
        let mask = |result: &mut Map| mask_secrets(module, args, result);
        return programs::background::run(host, |host| run(module, host), mask);
    }
    let Some(limit) = host.request.timeout else { return run(module, host) };
    let start = host.system().now();
    let outcome = run(module, host);
    if (host.system().now() - start).to_std().unwrap_or_default() < limit {
        return outcome;
    }
    Err(Failure::timed_out(limit))
}

fn run(module: &Module, host: &mut Host) -> Outcome {
    let request = host.request;
    if request.check && module.check_mode == Support::None {
        host.arguments(module, &request.args)?;
        host.verdict = Verdict::Withheld;
        let message = format!("remote module ({}) does not support check mode", module.name);
        return Ok(map! { "skipped" => true, "msg" => message });
    }
    host.call(module, &request.args)
}

/// Gives `stdout` and `stderr` their `_lines`.
pub fn add_lines(result: &mut Map) {
    for stream in ["stdout", "stderr"] {
        if let Some(text) = result.text(stream) {
            let lines: Value = understudy_text::lines::split(text).collect();
            result.entry(format!("{stream}_lines").into()).or_insert(lines);
        }
    }
}

fn mask_secrets(module: &Module, args: &Map, result: &mut Map) {
    let is_secret = |name: &Value| module.parameter(&name.to_string()).is_some_and(|p| p.secret);
    let secrets = args.iter().filter(|(name, value)| is_secret(name) && value.is_truthy());
    for secret in secrets.map(|(_, value)| value.to_string()) {
        let mut mask = |value: &mut Value| match value.as_str() {
            Some(text) if text == secret => *value = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER".into(),
            Some(text) if text.contains(&secret) => {
                *value = text.replace(&secret, "********").into()
            }
            _ => {}
        };
        result.values_mut().for_each(|value| value.update_all(&mut mask));
    }
}
