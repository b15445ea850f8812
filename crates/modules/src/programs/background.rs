//! Tasks with `async`. Each leaves a record on the host, as JSON: its result, or what is needed
//! to make one when its program ends.

use std::time::Duration;

use chrono::DateTime;
use understudy_system::{Attributes, Command, Output};
use understudy_text::path;
use understudy_value::json;

use super::command;
use crate::Verdict;
use crate::files;
use crate::framework::*;

const RUNNING: &str = "_running";
const WITHHELD: &str = "_withheld";
/// What `Machine::start` leaves beside the record.
const STREAMS: [&str; 4] = ["in", "out", "err", "rc"];
/// Ansible looks at a job this often, so a job gets the next multiple of it.
const WATCH_SECONDS: u64 = 5;

/// Runs a module as a job. Only a program really runs on; any other module ends first.
pub(crate) fn run(
    host: &mut Host,
    module: impl FnOnce(&mut Host) -> Outcome,
    mask_secrets: impl FnOnce(&mut Map),
) -> Outcome {
    let folder = results_file(host, "");
    let number = |digits: &str| u64::from_str_radix(digits, 16).unwrap_or_default();
    let name = |hash: &str| format!("{folder}j{}.{}", number(&hash[..10]), number(&hash[10..14]));
    let record = files::unused_path(host, name)?;
    if !host.exists(&folder)? {
        host.keep_books(|system| {
            system
                .create_dir(&folder)
                .and_then(|()| system.set_attributes(&folder, &private(0o700), true))
        })?;
    }
    host.job = Some(record.clone());
    let mut result = match module(host) {
        Err(failure) if *failure.verdict() != Verdict::Measured => return Err(failure),
        outcome => outcome.unwrap_or_else(|failure| crate::Reply::from(failure).result),
    };
    mask_secrets(&mut result);
    result.entry("changed".into()).or_insert(host.changed.into());
    result.set(WITHHELD, host.verdict == Verdict::Withheld);
    let text = json::dump(&result.into(), json::Style::default());
    let id = path::basename(&record);
    host.keep_books(|system| system.write(&record, &mut text.as_bytes(), &private(0o600)))?;
    host.changed = true;
    Ok(
        map! { "ansible_job_id" => id, "results_file" => &record, "started" => true, "finished" => false },
    )
}

fn private(mode: u32) -> Attributes {
    Attributes { mode: Some(mode), ..Attributes::default() }
}

/// Starts a job's program, and gives what its record must hold.
pub(super) fn start(host: &mut Host, record: &str, command: Command, strip: bool) -> Outcome {
    let asked = host.request.background.unwrap_or_default().as_secs();
    let limit = asked.checked_next_multiple_of(WATCH_SECONDS).unwrap_or(asked);
    let command = Command { timeout: Some(Duration::from_secs(limit)), ..command };
    let started = host.system().now().to_rfc3339();
    host.apply(|system| system.start(&command, record))?;
    Ok(map! { RUNNING => map! { "started" => started, "strip" => strip, "limit" => limit } })
}

pub(super) fn results_file(host: &Host, id: &str) -> String {
    let folder = host.expand(host.env("ANSIBLE_ASYNC_DIR").unwrap_or("~/.ansible_async"));
    format!("{}/{id}", folder.trim_end_matches('/'))
}

/// A job's record.
pub(super) fn find(host: &Host, id: &str) -> Outcome<Option<String>> {
    if matches!(id, "" | "." | "..") || id.contains('/') {
        return Ok(None);
    }
    let record = results_file(host, id);
    Ok(host.exists(&record)?.then_some(record))
}

/// `None` while the job runs.
pub(super) fn result(host: &mut Host, record: &str) -> Outcome<Option<Map>> {
    let system = host.system();
    let stored = json::parse(&String::from_utf8_lossy(&system.read(record)?)).unwrap_or_default();
    let Some(mut result) = stored.as_map().cloned() else {
        return fail!("Could not parse job output in {record}");
    };
    let was_withheld = result.take(WITHHELD).is_some_and(|it| it.is_truthy());
    let Some(running) = result.take(RUNNING) else {
        if was_withheld {
            host.verdict = Verdict::Withheld;
        }
        return Ok(Some(result));
    };
    let now = system.now();
    let ended = host.entry(&format!("{record}.rc"))?.map(|status| (status.modified * 1e6) as i64);
    // A simulated program has run already, and dated its status for when it will have ended.
    let Some(ended) = ended.and_then(DateTime::from_timestamp_micros).filter(|end| *end <= now)
    else {
        return Ok(None);
    };
    let read = |stream| system.read(&format!("{record}.{stream}"));
    let rc = String::from_utf8_lossy(&read("rc")?).trim().parse().unwrap_or(-1);
    let output = Output { rc, stdout: read("out")?, stderr: read("err")?, timed_out: false };
    let started =
        running.get("started").and_then(|time| time.as_str()?.parse().ok()).unwrap_or(now);
    let limit = running.get("limit").and_then(Value::as_int).unwrap_or(i64::MAX);
    if rc == 137 && (ended.fixed_offset() - started).num_seconds() + 1 >= limit {
        return Ok(Some(map! { "failed" => true, "msg" => "Timeout exceeded" }));
    }
    result.extend(command::times(started, ended.with_timezone(now.offset()).max(started)));
    result.extend(command::report(&output, running.get("strip").is_some_and(Value::is_truthy)));
    Ok(Some(result))
}

pub(super) fn erase(host: &mut Host, record: &str) -> Outcome<()> {
    for path in
        STREAMS.map(|stream| format!("{record}.{stream}")).into_iter().chain([record.to_owned()])
    {
        if host.exists(&path)? {
            host.keep_books(|system| system.remove(&path))?;
        }
    }
    Ok(())
}
