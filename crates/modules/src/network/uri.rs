//! `uri`

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use understudy_system::{HttpAnswer, HttpRequest, HttpResponse};
use understudy_text::path;
use understudy_value::json;

use super::http::{self, Exchange, offer};
use crate::files::{ATTRIBUTES, Source, Wanted, Writer};
use crate::framework::*;
use crate::{Attachment, Content, Request};

pub(super) static MODULE: Module = Module {
    name: "uri",
    summary: "Make an HTTP request",
    check_mode: Support::None,
    parameters: &[
        text("method", "The method, in capitals").default("GET"),
        raw("body", "What to send: text, or data for `body_format` to encode"),
        text("body_format", "How to encode it; `form-multipart` is not implemented")
            .choices(&["form-urlencoded", "json", "raw", "form-multipart"])
            .default("raw"),
        path("src", "A file to send in place of `body`"),
        flag("remote_src", "That file is on the host").default("false"),
        Parameter::new(Kind::List(&Kind::Int), "status_code", "The statuses that count as success")
            .default("200"),
        flag("return_content", "Put the answer's text in `content`").default("false"),
        path("dest", "A file or a folder to save the answer in"),
        text("follow_redirects", "`safe` follows them only for GET and HEAD")
            .choices(&["all", "no", "none", "safe", "urllib2", "yes"])
            .default("safe"),
        int("timeout", "Seconds that the server may stay silent").default("30"),
        text("url_username", "The user for basic authentication").aliases(&["user"]),
        path("ca_path", "The certificates to trust, in PEM"),
        path("unix_socket", "A socket to connect to in place of the URL's host"),
        path("creates", "Do nothing if this path exists"),
        path("removes", "Do nothing unless this path exists"),
    ],
    shared: &[http::PARAMETERS, ATTRIBUTES],
    rules: &[Rule::Exclusive(&["body", "src"])],
    prepare: Some(prepare),
    run: Some(run),
    ..Module::DEFAULT
};

/// What a form leaves unescaped. A space becomes `+`.
const IN_FORMS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

fn prepare(request: &mut Request, task: &dyn Task) -> Outcome<()> {
    let is_remote = request.args.get("remote_src").and_then(Value::to_flag) == Some(true);
    if let Some(name) = request.args.text("src").filter(|_| !is_remote) {
        let content = Content::Inline(task.read(&task.find("files", name)?)?);
        request.attachments.push(Attachment { name: String::new(), mode: 0o600, content });
    }
    Ok(())
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    for (name, wanted, words) in crate::programs::GUARDS {
        if let Some(path) = args.filled(name)
            && host.exists(path)? == wanted
        {
            return Ok(map! { "stdout" => format!("skipped, since '{path}' {words}") });
        }
    }
    let mut exchange = exchange(args, host)?;
    let (start, asked) = (host.system().now(), exchange.request.url.clone());
    let response = match exchange.request.method.as_str() {
        "GET" | "HEAD" => Some(exchange.perform(|request| host.system().fetch(request))?),
        _ => host.apply_quietly(|system| exchange.perform(|request| system.send(request)))?,
    };
    let Some(response) = response else { return Ok(Map::new()) };
    let redirected = exchange.request.url != asked;
    let answer = if let HttpResponse::Answered(answer) = &response { Some(answer) } else { None };
    let status =
        answer.map_or(-1, |answer| if answer.status == 0 { 200 } else { answer.status.into() });
    let is_wanted = args.list("status_code").contains(&status.into());
    let mut result =
        answer.map(|answer| describe(args, host, answer)).transpose()?.unwrap_or_default();
    result.extend(map! {
        "url" => if redirected { &exchange.request.url } else { args.str("url") },
        "redirected" => redirected,
        "status" => status,
        "elapsed" => (host.system().now() - start).num_seconds(),
    });
    if let Some((answer, dest)) = answer.zip(args.filled("dest")) {
        let dest = if host.is_dir(dest)? {
            path::join(dest, &http::file_name(answer, &exchange.request.url))
        } else {
            dest.into()
        };
        if is_wanted && status != 304 {
            save(args, host, answer, &dest)?;
        }
        result.set("path", dest);
    }
    let message = http::message(&response);
    if !is_wanted {
        let wanted = Value::from(args.list("status_code").to_vec());
        return Err(Failure::new(format!("Status code was {status} and not {wanted}: {message}"))
            .with_all(result));
    }
    result.set("msg", message);
    Ok(result)
}

fn exchange(args: &Args, host: &Host) -> Outcome<Exchange> {
    let mut exchange = Exchange::new(args, host, args.str("url"))?;
    let method = args.str("method").to_ascii_uppercase();
    if method.is_empty() || !method.bytes().all(|it| it.is_ascii_uppercase()) {
        return fail!(
            "Parameter 'method' needs to be a single word in uppercase, like GET or POST."
        );
    }
    exchange.request.method = method;
    exchange.request.body = match (
        host.request.attachments.first().and_then(|it| Source::of(&it.content)),
        args.filled("src"),
    ) {
        (Some(attached), _) => Some(attached.read(host)?),
        (None, Some(path)) => Some(host.system().read(path)?),
        (None, None) => body(args, &mut exchange.request)?.map(String::into_bytes),
    };
    if let Some(dest) = args.filled("dest").filter(|_| !args.is("force"))
        && !host.is_dir(dest)?
        && let Some(old) = host.target(dest)?
    {
        exchange.unless_older_than(&old);
    }
    Ok(exchange)
}

fn body(args: &Args, request: &mut HttpRequest) -> Outcome<Option<String>> {
    let Some(body) = args.get("body") else { return Ok(None) };
    let encoded = match args.str("body_format") {
        "json" => {
            offer(request, "Content-Type", "application/json");
            json::dump(body, json::Style { ensure_ascii: true, ..json::Style::default() })
        }
        "form-urlencoded" => {
            offer(request, "Content-Type", "application/x-www-form-urlencoded");
            form(body)
        }
        "form-multipart" => {
            return Err(Failure::unsupported(
                "Understudy does not implement uri's body_format 'form-multipart'",
            ));
        }
        _ if body.as_map().is_some() || body.as_list().is_some() => {
            return fail!("a body that is not text needs a body_format");
        }
        _ => body.to_string(),
    };
    Ok(Some(body.as_str().map_or(encoded, Into::into)))
}

/// From a mapping, or a list of pairs. A list of values repeats its name.
fn form(body: &Value) -> String {
    let listed =
        body.listed().iter().filter_map(|pair| pair.listed().first().zip(pair.listed().get(1)));
    let pairs = body.as_map().into_iter().flatten().chain(listed);
    let escape = |value: &Value| {
        utf8_percent_encode(&value.to_string(), IN_FORMS).to_string().replace(' ', "+")
    };
    pairs
        .flat_map(|(name, values)| {
            values.listed().iter().map(move |value| format!("{}={}", escape(name), escape(value)))
        })
        .join("&")
}

fn describe(args: &Args, host: &Host, answer: &HttpAnswer) -> Outcome {
    let mut result = Map::new();
    // A header must not pass for what the module says of itself.
    let is_reserved = |name: &str| {
        [
            "changed",
            "failed",
            "skipped",
            "unreachable",
            "msg",
            "rc",
            "diff",
            "warnings",
            "deprecations",
            "path",
            "dest",
            "json",
        ]
        .contains(&name)
            || name.trim_start_matches('_').starts_with("ansible")
    };
    for (name, value) in answer
        .headers
        .iter()
        .map(|(name, value)| (name.replace('-', "_"), value))
        .filter(|(name, _)| !is_reserved(name))
    {
        let joined = result
            .text(&name)
            .map_or_else(|| value.clone(), |earlier| format!("{earlier}, {value}"));
        result.set(name, joined);
    }
    if http::is_success(answer) {
        let set = answer.headers.iter().filter(|(name, _)| name == "set-cookie");
        let cookies: Vec<(&str, &str)> =
            set.filter_map(|(_, value)| value.split(';').next()?.split_once('=')).collect();
        result.set(
            "cookies_string",
            cookies.iter().map(|(name, value)| format!("{name}={value}")).join("; "),
        );
        result.set("cookies", cookies.into_iter().collect::<Map>());
    }
    let kind =
        answer.header("content-type").and_then(|it| it.split(';').next()).unwrap_or_default();
    let is_json =
        kind.ends_with("/json") || kind.ends_with("+json") || kind.ends_with("/javascript");
    if (is_json || args.is("return_content")) && !args.str("method").eq_ignore_ascii_case("HEAD") {
        let content = host.system().read(&answer.body_path)?;
        let content = String::from_utf8_lossy(&content);
        result.extend(
            json::parse(&content).ok().filter(|_| is_json).map(|data| ("json".into(), data)),
        );
        result.extend(args.is("return_content").then(|| ("content".into(), content.into())));
    }
    Ok(result)
}

/// Saving counts as a change even if the file is the same.
fn save(args: &Args, host: &mut Host, answer: &HttpAnswer, dest: &str) -> Outcome<()> {
    host.changed = true;
    if host.exists(dest)?
        && host.system().checksum(dest)? == host.system().checksum(&answer.body_path)?
    {
        return Wanted::of(args).apply(host, dest).map(drop);
    }
    Writer::of(args).write(host, dest, Source::Path(&answer.body_path)).map(drop)
}
