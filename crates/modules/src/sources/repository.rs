//! A git repository on a host, driven through the `git` program.

use understudy_system::{Command, Output};
use understudy_text::{path, shell};

use crate::files::Mode;
use crate::framework::*;

pub(super) struct Repository<'a> {
    args: &'a Args,
    pub(super) folder: String,
    address: String,
    umask: Option<u32>,
}

/// What `version` names at the other end.
pub(super) enum Version {
    Branch {
        name: String,
        commit: String,
    },
    Tag {
        name: String,
        commit: String,
    },
    /// Perhaps a commit.
    Other(String),
}

impl<'a> Repository<'a> {
    pub(super) fn new(args: &'a Args, host: &Host) -> Outcome<Self> {
        if let Some(name) =
            ["version", "remote", "refspec"].iter().find(|it| args.str(it).starts_with('-'))
        {
            return fail!("{name} cannot start with a dash");
        }
        let umask = match args.get("umask").map(|umask| (umask.as_str(), Mode::of(umask))) {
            None => None,
            Some((Some(_), Mode::Exact(bits))) => Some(bits),
            Some(_) => return fail!("umask must be defined as a quoted octal integer"),
        };
        // A plain path would make git pass over `depth`.
        let repo = args.str("repo");
        let expanded = if repo.starts_with('~') { host.expand(repo) } else { repo.to_owned() };
        let address =
            if expanded.starts_with('/') { format!("file://{expanded}") } else { expanded };
        let folder = path::absolute(&host.system().identity().current_dir, args.str("dest"));
        Ok(Self { args, folder, address, umask })
    }

    pub(super) fn resolve(&self, host: &Host, name: &str) -> Outcome<Version> {
        let (branch, tag) = (format!("refs/heads/{name}"), format!("refs/tags/{name}"));
        let peeled = format!("{tag}^{{}}");
        let command = self.git(
            host,
            &["ls-remote", "--symref", "--", &self.address, "HEAD", &branch, &tag, &peeled],
        );
        let listing = checked(&command, host.ask(&command)?, None)?;
        let rows = || listing.lines().filter_map(|line| line.split_once('\t'));
        let commit_of = |wanted: &str| {
            rows()
                .find(|(id, name)| *name == wanted && !id.starts_with("ref: "))
                .map(|(id, _)| id.to_owned())
        };
        let default = rows().find_map(|(id, _)| id.strip_prefix("ref: refs/heads/"));
        Ok(match (name, commit_of("HEAD"), default) {
            ("HEAD", Some(commit), Some(name)) => Version::Branch { name: name.to_owned(), commit },
            ("HEAD", Some(commit), None) => Version::Other(commit),
            _ => match (commit_of(&branch), commit_of(&peeled).or(commit_of(&tag))) {
                (Some(commit), _) => Version::Branch { name: name.to_owned(), commit },
                (_, Some(commit)) => Version::Tag { name: name.to_owned(), commit },
                _ => Version::Other(name.to_owned()),
            },
        })
    }

    /// Without fetching, a name that is no branch or tag can only be taken for a commit.
    pub(super) fn predict(&self, version: &Version) -> Outcome<String> {
        match version {
            Version::Other(name) if name == "HEAD" => {
                fail!("Could not determine remote revision for {name}")
            }
            Version::Branch { commit, .. }
            | Version::Tag { commit, .. }
            | Version::Other(commit) => Ok(commit.clone()),
        }
    }

    pub(super) fn clone_into_folder(&self, host: &mut Host, version: &Version) -> Outcome<()> {
        let args = self.args;
        let mut words = vec!["clone"];
        words.extend(if args.is("bare") {
            vec!["--bare"]
        } else {
            vec!["--origin", args.str("remote")]
        });
        let depth = self.depth(version);
        words.extend(depth.as_deref());
        if args.is("depth") && depth.is_none() {
            host.warn("Ignoring depth argument. Shallow clones are only available for HEAD, branches, tags or in combination with refspec.");
        }
        if let Version::Branch { name, .. } | Version::Tag { name, .. } = version
            && (depth.is_some() || args.is("single_branch"))
        {
            words.extend(["--single-branch", "--branch", name]);
        }
        words.extend(args.filled("reference").into_iter().flat_map(|other| ["--reference", other]));
        words.extend(["--", &self.address, &self.folder]);
        let command = self.git(host, &words);
        checked(&command, host.tell(&command)?, None).map(drop)
    }

    fn depth(&self, version: &Version) -> Option<String> {
        let can_be_shallow = !matches!(version, Version::Other(_)) || self.args.has("refspec");
        self.args
            .int("depth")
            .filter(|depth| *depth > 0 && can_be_shallow)
            .map(|depth| format!("--depth={depth}"))
    }

    pub(super) fn fetch(&self, host: &mut Host, version: &Version) -> Outcome<()> {
        let (remote, depth) = (self.args.str("remote"), self.depth(version));
        let tracking =
            if self.args.is("bare") { "heads".to_owned() } else { format!("remotes/{remote}") };
        let branches = |name| format!("+refs/heads/{name}:refs/{tracking}/{name}");
        let tags = |name| format!("+refs/tags/{name}:refs/tags/{name}");
        let is_narrow = depth.is_some() || self.args.is("single_branch");
        let refspecs = match version {
            Version::Branch { name, .. } if is_narrow => vec![branches(name.as_str())],
            Version::Tag { name, .. } if is_narrow => vec![tags(name.as_str())],
            _ if depth.is_some() => Vec::new(),
            _ => vec![branches("*"), tags("*")],
        };
        let mut words = vec!["fetch"];
        words.extend(depth.as_deref().into_iter().chain([remote]));
        words.extend(refspecs.iter().map(String::as_str).chain(self.args.filled("refspec")));
        self.change(host, &words, "Failed to download remote objects and refs")
    }

    /// Checks the version out, and gives its commit.
    pub(super) fn switch(&self, host: &mut Host, version: &Version) -> Outcome<String> {
        if self.args.is("bare") {
            return self.head(host);
        }
        let (Version::Branch { name, .. } | Version::Tag { name, .. } | Version::Other(name)) =
            version;
        let upstream = format!("{}/{name}", self.args.str("remote"));
        let words = match version {
            Version::Branch { .. } => vec!["checkout", "--force", "-B", name, &upstream, "--"],
            _ => vec!["checkout", "--force", name, "--"],
        };
        self.change(host, &words, &format!("Failed to checkout {name}"))?;
        if self.args.is("verify_commit") {
            let verb =
                if matches!(version, Version::Tag { .. }) { "verify-tag" } else { "verify-commit" };
            self.change(
                host,
                &[verb, name],
                &format!("Failed to verify GPG signature of commit/tag \"{name}\""),
            )?;
        }
        if self.has_submodules(host)? {
            let mut words = vec!["submodule", "update", "--init", "--recursive"];
            words.extend(self.args.is("track_submodules").then_some("--remote"));
            words.extend(self.args.is("force").then_some("--force"));
            self.change(host, &["submodule", "sync"], "Failed to sync submodules")?;
            self.change(host, &words, "Failed to init/update submodules")?;
        }
        self.head(host)
    }

    fn has_submodules(&self, host: &Host) -> Outcome<bool> {
        match host.exists(&path::join(&self.folder, ".gitmodules")) {
            // A simulated repository has those that its script gives it.
            Err(understudy_system::Error::NotSimulated { .. }) => Ok(false),
            found => Ok(found? && self.args.is("recursive")),
        }
    }

    /// The commit that each is at.
    pub(super) fn submodules(&self, host: &Host) -> Outcome<String> {
        if self.has_submodules(host)? {
            self.look(host, &["submodule", "status"])
        } else {
            Ok(String::new())
        }
    }

    pub(super) fn head(&self, host: &Host) -> Outcome<String> {
        Ok(self.look(host, &["rev-parse", "HEAD"])?.trim().to_owned())
    }

    /// `HEAD` if no branch is checked out.
    pub(super) fn branch(&self, host: &Host) -> Outcome<String> {
        Ok(self.look(host, &["rev-parse", "--abbrev-ref", "HEAD"])?.trim().to_owned())
    }

    pub(super) fn has_local_changes(&self, host: &Host) -> Outcome<bool> {
        Ok(!self.args.is("bare")
            && !self.look(host, &["status", "--porcelain", "--untracked-files=no"])?.is_empty())
    }

    /// Points the remote at `repo`, and says whether it pointed elsewhere.
    pub(super) fn set_address(&self, host: &mut Host) -> Outcome<bool> {
        let remote = self.args.str("remote");
        let known =
            host.ask(&self.in_folder(host, &["config", "--get", &format!("remote.{remote}.url")]))?;
        let plain = |address: &str| address.trim().trim_start_matches("file://").to_owned();
        let differs = plain(&known.out()) != plain(&self.address);
        if differs {
            let verb = if known.rc == 0 { "set-url" } else { "add" };
            self.change(
                host,
                &["remote", verb, "--", remote, &self.address],
                "Failed to set a new url",
            )?;
        }
        Ok(differs)
    }

    /// Check mode fetches nothing, so it can show only a commit that is here already.
    pub(super) fn diff(&self, host: &Host, before: Option<&str>, after: &str) -> Outcome<String> {
        let Some(before) = before else { return Ok(format!(">> Newly checked out {after}")) };
        Ok(match host.system().query(&self.in_folder(host, &["diff", before, after])) {
            Err(error @ understudy_system::Error::Unreachable(_)) => return Err(error.into()),
            Ok(output) if output.rc == 0 && output.stdout.is_empty() => {
                format!(">> No diff between {before} and {after}")
            }
            Ok(output) if output.rc == 0 => output.out().into_owned(),
            _ => format!(">> From {before} to {after}"),
        })
    }

    fn look(&self, host: &Host, words: &[&str]) -> Outcome<String> {
        // Without this, `status` would rewrite the index.
        let command = self.in_folder(host, words).with_env("GIT_OPTIONAL_LOCKS", "0");
        checked(&command, host.ask(&command)?, None)
    }

    fn change(&self, host: &mut Host, words: &[&str], trouble: &str) -> Outcome<()> {
        let command = self.in_folder(host, words);
        checked(&command, host.tell(&command)?, Some(trouble)).map(drop)
    }

    fn in_folder(&self, host: &Host, words: &[&str]) -> Command {
        Command { current_dir: Some(self.folder.clone()), ..self.git(host, words) }
    }

    fn git(&self, host: &Host, words: &[&str]) -> Command {
        let script = self.umask.map(|umask| format!("umask {umask:03o} && exec \"$@\""));
        let mut argv: Vec<_> =
            script.iter().flat_map(|script| ["/bin/sh", "-c", script, "sh"]).collect();
        argv.push(self.args.filled("executable").unwrap_or("git"));
        let command =
            host.tool([&argv, words].concat()).in_utf8().with_env("GIT_TERMINAL_PROMPT", "0");
        match self.ssh_options() {
            options if options.is_empty() => command,
            options => {
                let ssh = host.env("GIT_SSH_COMMAND").unwrap_or("ssh");
                command.with_env("GIT_SSH_COMMAND", &format!("{ssh} {options} -o BatchMode=yes"))
            }
        }
    }

    fn ssh_options(&self) -> String {
        let args = self.args;
        let key = args
            .filled("key_file")
            .map(|key| format!("-i {} -o IdentitiesOnly=yes", shell::quote(key)));
        let options = [
            args.filled("ssh_opts"),
            key.as_deref(),
            args.is("accept_hostkey").then_some("-o StrictHostKeyChecking=no"),
            args.is("accept_newhostkey").then_some("-o StrictHostKeyChecking=accept-new"),
        ];
        options.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// What it printed, or its failure.
fn checked(command: &Command, output: Output, trouble: Option<&str>) -> Outcome<String> {
    if output.rc == 0 {
        return Ok(output.out().into_owned());
    }
    let message = trouble.map_or_else(|| output.err().trim_end().to_owned(), str::to_owned);
    let line = shell::join(command.argv.iter().map(|word| without_password(word)));
    Err(Failure::new(message).with_output(&output).with("cmd", line))
}

fn without_password(word: &str) -> String {
    let parts =
        word.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1)));
    parts.map_or_else(|| word.to_owned(), |(scheme, rest)| format!("{scheme}://********@{rest}"))
}
