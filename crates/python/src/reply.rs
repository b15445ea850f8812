//! From what a module printed to its result.

use serde::de::IgnoredAny;
use understudy_modules::{Failure, Reply, Request, Verdict, add_lines};
use understudy_value::{Map, Value, json, map};

use crate::conversation::Answer;

pub(crate) fn reply(answer: &Answer, request: &Request, deprecations: &[String]) -> Reply {
    if let Some(limit) = request.timeout.filter(|_| answer.timed_out) {
        return Reply { verdict: Verdict::Python, ..Failure::timed_out(limit).into() };
    }
    let (mut result, junk) = parse(&answer.stdout).unwrap_or_else(|cause| {
        let result = map! {
            "failed" => true,
            "module_stdout" => &answer.stdout,
            "module_stderr" => &answer.stderr,
            "msg" => format!("Module result deserialization failed: {cause}"),
            "rc" => i64::from(answer.rc),
        };
        (result, "")
    });
    result.take("exception");
    result.entry("changed".into()).or_insert(false.into());
    tidy_warnings(&mut result, junk);
    tidy_deprecations(&mut result, deprecations);
    add_lines(&mut result);
    let is_withheld = request.check
        && result.is("skipped")
        && result.text("msg").is_some_and(|it| it.ends_with("does not support check mode"));
    let verdict = if is_withheld { Verdict::Withheld } else { Verdict::Python };
    Reply { result, verdict, ..Reply::default() }
}

/// The object that starts a line, and whatever follows it.
fn parse(output: &str) -> Result<(Map, &str), String> {
    let before = output.split_inclusive('\n').take_while(|it| !it.trim_start().starts_with('{'));
    let text = &output[before.map(str::len).sum()..];
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next().ok_or("No start of json char found")?.map_err(|error| error.to_string())?;
    let (object, junk) = text.split_at(values.byte_offset());
    let value = json::parse(object).map_err(|error| error.to_string())?;
    Ok((value.into_map().unwrap_or_default(), junk.trim()))
}

fn tidy_warnings(result: &mut Map, junk: &str) {
    let given = result.take("warnings");
    let mut warnings: Vec<_> = given.iter().flat_map(Value::listed).map(message).collect();
    if !junk.is_empty() {
        warnings.push(format!("Module invocation had junk after the JSON data: {junk}").into());
    }
    result.retain(|key, _| {
        let is_reserved = key.as_str().is_some_and(|key| key.starts_with("_ansible_"));
        if is_reserved {
            warnings.push(format!("Removed reserved key '{key}' from module result.").into());
        }
        !is_reserved
    });
    if !warnings.is_empty() {
        result.set("warnings", warnings);
    }
}

fn tidy_deprecations(result: &mut Map, of_name: &[String]) {
    let plain = |notice: &Value| {
        let mut plain = map! { "msg" => message(notice) };
        let collection = notice.get("deprecator").and_then(|it| it.get("resolved_name"));
        let details = [
            ("collection_name", collection.or(notice.get("collection_name"))),
            ("version", notice.get("version")),
            ("date", notice.get("date")),
        ];
        for (key, value) in details {
            plain.extend(value.filter(|it| !it.is_null()).map(|it| (key.into(), it.clone())));
        }
        Value::from(plain)
    };
    let given = result.take("deprecations");
    let of_name: Vec<_> = of_name.iter().map(Value::from).collect();
    let notices: Vec<_> =
        of_name.iter().chain(given.iter().flat_map(Value::listed)).map(plain).collect();
    if !notices.is_empty() {
        result.set("deprecations", notices);
    }
}

/// Since ansible-core 2.19 a notice's text is inside an event.
fn message(notice: &Value) -> Value {
    let inner = notice.get("event").unwrap_or(notice);
    inner.get("msg").unwrap_or(inner).clone()
}
