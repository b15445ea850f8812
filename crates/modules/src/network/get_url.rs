//! `get_url`

use understudy_system::{HttpAnswer, HttpResponse, Url};
use understudy_text::path;

use super::http::{self, Exchange};
use crate::files::{ATTRIBUTES, Algorithm, Source, Wanted, Writer};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "get_url",
    summary: "Download a file; check mode asks only for its headers",
    check_mode: Support::Partial,
    parameters: &[
        path("dest", "The file, or a folder to put it in").required(),
        text(
            "checksum",
            "`ALGORITHM:DIGEST` or `ALGORITHM:URL`; a file that has it is not fetched again",
        ),
        flag("backup", "Keep a dated copy of the old file").default("false"),
        int("timeout", "Seconds that the server may stay silent").default("10"),
        text("url_username", "The user for basic authentication").aliases(&["username"]),
        path("tmp_dest", "Where to download to first").unimplemented(),
    ],
    shared: &[http::PARAMETERS, ATTRIBUTES],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let start = host.system().now();
    let mut result = map! { "url" => args.str("url"), "dest" => args.str("dest") };
    let outcome = download(args, host, &mut result);
    result.set("elapsed", (host.system().now() - start).num_seconds());
    match outcome {
        Ok(()) => Ok(result),
        Err(failure) => Err(failure.with_all(result)),
    }
}

fn download(args: &Args, host: &mut Host, result: &mut Map) -> Outcome<()> {
    let dest = args.str("dest");
    let checksum = expected_checksum(args, host)?;
    let mut exchange = Exchange::new(args, host, args.str("url"))?;
    let is_folder = host.is_dir(dest)?;
    match (host.target(dest)?.filter(|_| !is_folder && !args.is("force")), &checksum) {
        (Some(_), Some((algorithm, digest))) if algorithm.of_file(host, dest)? == *digest => {
            Wanted::of(args).apply(host, dest)?;
            let message = if host.changed {
                "file already exists but file attributes changed"
            } else {
                "file already exists"
            };
            result.extend(map! { "msg" => message, "checksum_src" => Value::null(), "checksum_dest" => Value::null() });
            return Ok(());
        }
        (Some(old), None) => exchange.unless_older_than(&old),
        _ => {}
    }
    if host.is_check() {
        exchange.request.method = "HEAD".into();
    }
    let response = exchange.perform(|request| host.system().fetch(request))?;
    let message = http::message(&response);
    let HttpResponse::Answered(answer) = response else { return fail!("{message}") };
    let status = Some(answer.status).filter(|status| *status != 0);
    match status {
        Some(304) => {}
        Some(200) | None => {
            let dest = if is_folder {
                path::join(dest, &http::file_name(&answer, &exchange.request.url))
            } else {
                dest.into()
            };
            result.set("dest", &dest);
            keep(args, host, &answer, &dest, checksum, result)?;
        }
        Some(_) => {
            return Err(Failure::new("Request failed")
                .with("response", message)
                .with("status_code", status));
        }
    }
    result.set("msg", message);
    result.extend(
        (!host.is_check() || status == Some(304)).then(|| ("status_code".into(), status.into())),
    );
    Ok(())
}

fn keep(
    args: &Args,
    host: &mut Host,
    answer: &HttpAnswer,
    dest: &str,
    checksum: Option<(Algorithm, String)>,
    result: &mut Map,
) -> Outcome<()> {
    // Check mode has no body, so it takes the file to be empty, and all but always to differ.
    let source = if host.is_check() { Source::Bytes(&[]) } else { Source::Path(&answer.body_path) };
    let new = source.checksum(host)?;
    let old = host.exists(dest)?.then(|| host.system().checksum(dest)).transpose()?;
    result.extend(
        map! { "src" => &answer.body_path, "checksum_src" => &new, "checksum_dest" => old.clone() },
    );
    let folder = path::dirname(dest);
    if !folder.is_empty() && !host.exists(folder)? {
        return fail!("Destination {folder} does not exist");
    }
    if host.is_check() {
        host.changed = old != Some(new);
        return Ok(());
    }
    if let Some((algorithm, digest)) = checksum {
        let actual = algorithm.of_file(host, &answer.body_path)?;
        if actual != digest {
            return fail!(
                "The checksum for {} did not match {digest}; it was {actual}.",
                answer.body_path
            );
        }
    }
    if old == Some(new) {
        Wanted::of(args).apply(host, dest)?;
    } else if let Some(backup) = Writer::of(args).write(host, dest, source)?.backup {
        result.set("backup_file", backup);
    }
    result.set("md5sum", Algorithm::MD5.of_file(host, dest).ok());
    Ok(())
}

fn expected_checksum(args: &Args, host: &Host) -> Outcome<Option<(Algorithm, String)>> {
    let Some(written) = args.filled("checksum") else { return Ok(None) };
    let Some((name, digest)) = written.split_once(':') else {
        return fail!("The checksum parameter has to be in format <algorithm>:<checksum>");
    };
    let Some(algorithm) = Algorithm::named(name) else {
        return fail!(
            "The checksum's algorithm must be one of {}, not '{name}'",
            Algorithm::NAMES.join(", ")
        );
    };
    let digest =
        if digest.contains("://") { listed_digest(args, host, digest)? } else { digest.into() };
    let digest: String = digest.chars().filter(|it| it.is_alphanumeric()).collect();
    if digest.is_empty() || !digest.chars().all(|it| it.is_ascii_hexdigit()) {
        return fail!("The checksum format is invalid");
    }
    Ok(Some((algorithm, digest.to_ascii_lowercase())))
}

/// From a file that is one digest, or lines of `DIGEST NAME` or `SHA256 (NAME) = DIGEST`.
fn listed_digest(args: &Args, host: &Host, url: &str) -> Outcome<String> {
    let text = host.system().read(&Exchange::new(args, host, url)?.into_file(host)?)?;
    let text = String::from_utf8_lossy(&text);
    let name = path::basename(Url::parse(args.str("url")).path);
    let digest = |line| match str::split_whitespace(line).collect::<Vec<_>>()[..] {
        [digest] if text.trim() == digest => Some(digest),
        [digest, file] if file.trim_start_matches(['*', '.', '/']) == name => Some(digest),
        [_, file, "=", digest] if file.trim_matches(['(', ')']) == name => Some(digest),
        _ => None,
    };
    let found = text.lines().find_map(digest).map(Into::into);
    found.ok_or_else(|| {
        Failure::new(format!("Unable to find a checksum for file '{name}' in '{url}'"))
    })
}
