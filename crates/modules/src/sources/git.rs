//! `git`

use understudy_text::path;

use super::repository::{Repository, Version};
use crate::files::{Wanted, make_dirs};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "git",
    summary: "Clone a git repository, and keep it at a branch, a tag or a commit",
    diff_mode: Support::Full,
    parameters: &[
        text("repo", "Its address").required().aliases(&["name"]),
        path("dest", "The folder to keep it in"),
        text("version", "A branch, a tag or a commit").default("HEAD"),
        text("remote", "The name for where it came from").default("origin"),
        text("refspec", "More refs to fetch"),
        flag("clone", "Clone it if it is missing").default("true"),
        flag("update", "Update it if it is there").default("true"),
        flag("force", "Throw away local changes").default("false"),
        int("depth", "Fetch only this many commits"),
        flag("single_branch", "Clone only the one branch").default("false"),
        flag("bare", "Keep no working files").default("false"),
        flag("recursive", "Fetch submodules too").default("true"),
        flag("track_submodules", "Keep submodules at their own latest commit").default("false"),
        text("reference", "A repository on the host to borrow objects from"),
        path("executable", "The git program"),
        path("key_file", "A private key for ssh"),
        text("ssh_opts", "More options for ssh"),
        flag("accept_hostkey", "Accept any host key").default("false"),
        flag("accept_newhostkey", "Accept the key of a host not seen before").default("false"),
        raw("umask", "The umask to run git with"),
        flag("verify_commit", "Check the signature of the commit or tag").default("false"),
        list("gpg_allowlist", "The keys that may have signed it").default("").unimplemented(),
        path("separate_git_dir", "Where to keep .git").unimplemented(),
        path("archive", "An archive to make of it").unimplemented(),
        text("archive_prefix", "A folder to put at the top of that archive").unimplemented(),
    ],
    rules: &[Rule::Exclusive(&["accept_hostkey", "accept_newhostkey"])],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    if !args.is("dest") && args.is("clone") {
        return fail!("the destination directory must be specified unless clone=no");
    }
    let repository = Repository::new(args, host)?;
    let sign = if args.is("bare") { "config" } else { ".git" };
    let is_cloned = args.is("dest") && host.exists(&path::join(&repository.folder, sign))?;
    let mut result = match is_cloned {
        true => update(args, host, &repository)?,
        false => clone(args, host, &repository)?,
    };
    let (before, after) = (result.text("before"), result.text("after").unwrap_or_default());
    let is_moved = before != Some(after);
    if is_moved && host.request.diff {
        host.set_diff(map! { "prepared" => repository.diff(host, before, after)? });
    }
    result.set("changed", is_moved || result.is("changed") || result.is("remote_url_changed"));
    Ok(result)
}

fn clone(args: &Args, host: &mut Host, repository: &Repository) -> Outcome {
    let version = repository.resolve(host, args.str("version"))?;
    let mut result = map! { "before" => Value::null() };
    if host.is_check() || !args.is("clone") {
        result.set("after", repository.predict(&version)?);
        return Ok(result);
    }
    make_dirs(host, path::dirname(&repository.folder), &Wanted::default())?;
    repository.clone_into_folder(host, &version)?;
    if args.has("refspec") {
        repository.fetch(host, &version)?;
    }
    result.set("after", repository.switch(host, &version)?);
    Ok(result)
}

fn update(args: &Args, host: &mut Host, repository: &Repository) -> Outcome {
    let before = repository.head(host)?;
    let mut result = map! { "before" => &before, "after" => &before };
    if !args.is("update") {
        return Ok(result);
    }
    if repository.has_local_changes(host)? {
        let message =
            format!("Local modifications exist in the destination: {}", repository.folder);
        if !args.is("force") {
            return Err(Failure::new(format!("{message} (force=no).")).with("before", before));
        }
        result.extend(map! { "changed" => true, "msg" => message });
    }
    result.set("remote_url_changed", repository.set_address(host)?);
    let version = match args.str("version") {
        "HEAD" if !args.is("bare") => repository.resolve(host, &repository.branch(host)?)?,
        name => repository.resolve(host, name)?,
    };
    if host.is_check() {
        result.set("after", repository.predict(&version)?);
        return Ok(result);
    }
    // A commit that is checked out already needs no fetch.
    if !matches!(&version, Version::Other(name) if *name == before) {
        repository.fetch(host, &version)?;
    }
    let submodules = repository.submodules(host)?;
    result.set("after", repository.switch(host, &version)?);
    if repository.submodules(host)? != submodules {
        result.extend(map! { "changed" => true, "submodules_changed" => true });
    }
    Ok(result)
}
