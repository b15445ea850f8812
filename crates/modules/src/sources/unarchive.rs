//! `unarchive`

use std::collections::BTreeSet;

use understudy_system::{Command, FileKind};
use understudy_text::path;

use super::{tar, zip};
use crate::files::{ATTRIBUTES, Packer, Source, Wanted};
use crate::framework::*;
use crate::{Request, Verdict};

pub(super) static MODULE: Module = Module {
    name: "unarchive",
    summary: "Unpack a tar or zip archive; check mode can predict only a zip",
    check_mode: Support::Partial,
    diff_mode: Support::Partial,
    parameters: &[
        path("src", "The archive; with remote_src it may be a URL").required(),
        path("dest", "The folder to unpack it in").required(),
        flag("remote_src", "src is on the host").default("false"),
        flag("copy", "The opposite of remote_src").default("true"),
        path("creates", "Do nothing if this path exists"),
        list("exclude", "Entries to leave out"),
        list("include", "The only entries to unpack"),
        list("extra_opts", "More arguments for tar or unzip"),
        flag("keep_newer", "Leave files that are newer than the archive's").default("false"),
        flag("list_files", "Give the archive's entries in the result").default("false"),
        flag("decrypt", "Decrypt src if it is a vault").default("true"),
        flag("validate_certs", "Check the certificate of the URL").default("true"),
        int("io_buffer_size", "Has no effect on the result").default("65536"),
    ],
    shared: &[ATTRIBUTES],
    rules: &[Rule::Exclusive(&["include", "exclude"]), Rule::Exclusive(&["copy", "remote_src"])],
    prepare: Some(prepare),
    run: Some(run),
    ..Module::DEFAULT
};

/// An archive, compared with what is on the host.
pub(super) struct Survey {
    pub(super) handler: &'static str,
    pub(super) names: Vec<String>,
    /// Empty if it is all there already.
    pub(super) differences: String,
    pub(super) unpack: Command,
}

fn is_on_host(args: &Args) -> bool {
    args.is("remote_src") || !args.is("copy")
}

fn prepare(request: &mut Request, task: &dyn Task) -> Outcome<()> {
    let args = validate(&MODULE, &request.args)?;
    if !is_on_host(&args) {
        let mut packer = Packer::new(task, args.is("decrypt"));
        packer.file(&task.find("files", args.str("src"))?, "source")?;
        request.attachments = packer.attachments;
    }
    Ok(())
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    if let Some(path) = args.filled("creates")
        && host.exists(path)?
    {
        host.verdict = Verdict::AlreadyDone;
        return Ok(map! { "skipped" => true, "msg" => format!("skipped, since {path} exists") });
    }
    let dest = args.str("dest");
    if !host.is_dir(dest)? {
        return fail!("dest '{dest}' must be an existing dir");
    }
    let archive = path::absolute(&host.system().identity().current_dir, &archive(args, host)?);
    let survey = match zip::survey(args, host, &archive)? {
        Some(survey) => survey,
        None if host.is_check() => {
            host.verdict = Verdict::Withheld;
            let message = "remote module (unarchive) does not support check mode when using gtar";
            return Ok(map! { "skipped" => true, "msg" => message });
        }
        None => tar::survey(args, host, &archive)?,
    };
    let mut result = map! { "handler" => survey.handler, "src" => &archive, "dest" => dest };
    if args.is("list_files") {
        result.set("files", survey.names.iter().collect::<Value>());
    }
    if !survey.differences.is_empty() {
        let output = host.tell(&survey.unpack)?;
        let outcome = map! { "cmd" => survey.unpack.argv, "rc" => output.rc, "out" => output.out(), "err" => output.err() };
        result.extend((!host.is_check()).then(|| ("extract_results".into(), outcome.into())));
        if output.rc != 0 {
            return Err(
                Failure::new(format!("failed to unpack {archive} to {dest}")).with_all(result)
            );
        }
        if survey.handler == zip::HANDLER {
            host.set_diff(map! { "prepared" => survey.differences });
        }
    }
    if !host.is_check() {
        give_attributes(host, &Wanted::of(args), dest, &survey.names)?;
    }
    Ok(result)
}

/// Its path on the host.
fn archive(args: &Args, host: &Host) -> Outcome<String> {
    let src = args.str("src");
    if let Some(source) =
        host.request.attachments.first().and_then(|file| Source::of(&file.content))
    {
        return Ok(source.stage(host, "source", 0o600)?);
    }
    match host.target(src)? {
        Some(found) if found.size == 0 => fail!("Invalid archive '{src}', the file is 0 bytes"),
        Some(_) => Ok(src.to_owned()),
        None if src.contains("://") => {
            crate::network::download_file(host, src, args.is("validate_certs"))
        }
        None => fail!("Source '{src}' does not exist"),
    }
}

/// To each entry and to the top folders, which an archive need not list. A link is not
/// followed, and a name that climbs out of `dest` is passed over: both come from the archive.
fn give_attributes(host: &mut Host, wanted: &Wanted, dest: &str, names: &[String]) -> Outcome<()> {
    if wanted.is_empty() {
        return Ok(());
    }
    let inside = names.iter().filter(|name| path::parts(name).all(|part| part != ".."));
    let inside = inside.map(|name| name.trim_matches('/'));
    let with_tops = inside.flat_map(|name| [name.split('/').next().unwrap_or(name), name]);
    for name in with_tops.collect::<BTreeSet<_>>() {
        let path = path::join(dest, name);
        if let Some(found) = host.entry(&path)?.filter(|found| found.kind != FileKind::Link) {
            wanted.apply_to(host, &path, &found)?;
        }
    }
    Ok(())
}
