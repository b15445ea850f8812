//! `git`, over the repositories that `simulation.yml` scripts. It has the commands that keep a
//! checkout; a repository has no history, only named versions.

use sha1::{Digest, Sha1};
use understudy_system::{Attributes, FileKind, Machine, Result};
use understudy_text::{glob, path};
use understudy_value::{Map, Value};

use super::Table;
use crate::files::Node;
use crate::{Options, Process, not_simulated, quoted};

pub(super) const PROGRAMS: Table = &[("git", git)];

const FATAL: i32 = 128;

/// Versions by name, the default first, each a mapping of paths to text. With none listed, any
/// version exists and its files are unknown.
struct Remote {
    address: String,
    versions: Map,
}

fn git(p: &mut Process) -> Result<i32> {
    let global = p.options("+C=")?;
    global.value("C").map(|folder| p.session.change_dir(folder)).transpose()?;
    let Some((verb, rest)) = global.operands.split_first() else { return Err(p.unsupported("")) };
    let known = "symref o|origin= b|branch= depth= single-branch q|quiet f|force B= get porcelain \
                 untracked-files= tags short abbrev-ref";
    let options =
        Options::parse(known, rest).map_err(|it| p.unsupported(&format!("{verb} {it}")))?;
    let operands: Vec<&str> = options.operands.iter().map(String::as_str).collect();
    match (verb.as_str(), &operands[..]) {
        ("ls-remote", [address, patterns @ ..]) => list(p, &Remote::at(p, address)?, patterns),
        ("clone", [address, folder]) => clone(p, &Remote::at(p, address)?, folder, &options),
        ("rev-parse" | "config" | "remote" | "fetch" | "status" | "checkout", _) => {
            if p.session.metadata(".git/HEAD", true)?.is_none() {
                p.eprintln("fatal: not a git repository (or any of the parent directories): .git");
                return Ok(FATAL);
            }
            in_checkout(p, verb, &operands, &options)
        }
        _ => Err(p.unsupported(verb)),
    }
}

fn in_checkout(p: &mut Process, verb: &str, operands: &[&str], options: &Options) -> Result<i32> {
    let text = |path: &str| -> Result<String> {
        Ok(String::from_utf8_lossy(&p.session.read(path)?).trim().to_owned())
    };
    let (pointer, config) = (text(".git/HEAD")?, text(".git/config")?);
    let branch = pointer.strip_prefix("ref: refs/heads/");
    let head = branch.map_or(Ok(pointer.clone()), |it| text(&format!(".git/refs/heads/{it}")))?;
    let address =
        config.lines().find_map(|line| line.trim().strip_prefix("url = ")).unwrap_or_default();
    match (verb, operands) {
        ("rev-parse", ["HEAD"]) if options.has("abbrev-ref") => p.println(branch.unwrap_or("HEAD")),
        ("rev-parse", ["HEAD"]) => {
            p.println(head.get(..7).filter(|_| options.has("short")).unwrap_or(&head))
        }
        ("config", [key]) if key.starts_with("remote.") && key.ends_with(".url") => {
            p.println(address)
        }
        ("remote", ["set-url", name, address]) => write_config(p, name, address)?,
        ("fetch", _) => drop(Remote::at(p, address)?),
        ("status", []) if options.has("porcelain") && options.has("untracked-files") => {
            for (name, content) in Remote::at(p, address)?.files(&head) {
                match p.session.metadata(&name, false)? {
                    None => p.println(format!(" D {name}")),
                    Some(_) if p.session.read(&name)? != content.as_bytes() => {
                        p.println(format!(" M {name}"))
                    }
                    Some(_) => {}
                }
            }
        }
        ("checkout", [name]) => {
            return check_out(
                p,
                &Remote::at(p, address)?,
                options.value("B").unwrap_or(name),
                &head,
            );
        }
        _ => return Err(p.unsupported(&format!("{verb} {}", operands.join(" ")))),
    }
    Ok(0)
}

fn list(p: &mut Process, remote: &Remote, patterns: &[&str]) -> Result<i32> {
    let default = remote.default();
    p.println(format!("ref: refs/heads/{default}\tHEAD"));
    p.println(format!("{}\tHEAD", remote.commit(&default).unwrap_or_default()));
    let names = patterns.iter().filter_map(|pattern| pattern.strip_prefix("refs/heads/"));
    for name in names.filter(|name| *name != "HEAD" && !is_commit(name)) {
        if let Some(commit) = remote.commit(name) {
            p.println(format!("{commit}\trefs/heads/{name}"));
        }
    }
    Ok(0)
}

fn clone(p: &mut Process, remote: &Remote, folder: &str, options: &Options) -> Result<i32> {
    match p.session.metadata(folder, true)? {
        Some(found) if found.kind != FileKind::Directory || !p.session.list(folder)?.is_empty() => {
            p.eprintln(format!(
                "fatal: destination path '{folder}' already exists and is not an empty directory."
            ));
            return Ok(FATAL);
        }
        _ => p.session.create_dir_all(&path::join(folder, ".git"))?,
    }
    p.session.change_dir(folder)?;
    write_config(p, options.value("o").unwrap_or("origin"), &remote.address)?;
    check_out(p, remote, options.value("b").unwrap_or(&remote.default()), "")
}

fn check_out(p: &mut Process, remote: &Remote, name: &str, head: &str) -> Result<i32> {
    let Some(commit) = remote.commit(name) else {
        p.eprintln(format!("error: pathspec '{name}' did not match any file(s) known to git"));
        return Ok(1);
    };
    let files = remote.files(&commit);
    for (old, _) in remote.files(head) {
        if files.iter().all(|(name, _)| *name != old) && p.session.metadata(&old, false)?.is_some()
        {
            p.session.remove(&old)?;
        }
    }
    if files.is_empty() {
        let here = p.session.identity().current_dir.clone();
        if let Some(old) = p.session.metadata(&here, true)? {
            let unknown = Node::unknown_directory().mode(old.mode).owner(old.uid, old.gid);
            p.session.host_mut().files.put(&here, unknown);
        }
    }
    let pointers = match is_commit(name) {
        true => vec![(".git/HEAD".to_owned(), commit + "\n")],
        false => vec![
            (".git/HEAD".to_owned(), format!("ref: refs/heads/{name}\n")),
            (format!(".git/refs/heads/{name}"), commit + "\n"),
        ],
    };
    for (name, content) in files.into_iter().chain(pointers) {
        if p.session.read(&name).ok().as_deref() != Some(content.as_bytes()) {
            p.session.create_dir_all(path::dirname(&name))?;
            let mode = content.starts_with("#!").then_some(0o755);
            p.session.write(
                &name,
                &mut content.as_bytes(),
                &Attributes { mode, ..Attributes::default() },
            )?;
        }
    }
    Ok(0)
}

fn write_config(p: &mut Process, remote: &str, address: &str) -> Result<()> {
    let config = format!("[remote \"{remote}\"]\n\turl = {address}\n");
    p.session.write(".git/config", &mut config.as_bytes(), &Attributes::default())
}

fn is_commit(name: &str) -> bool {
    (7..=40).contains(&name.len()) && name.chars().all(|c| c.is_ascii_hexdigit())
}

impl Remote {
    fn at(p: &Process, address: &str) -> Result<Self> {
        let (host, plain) = (p.session.host(), address.trim_start_matches("file://"));
        let script =
            host.repos.iter().rfind(|(pattern, _)| glob::matches(&pattern.to_string(), plain));
        let Some((_, script)) = script else {
            let remedy =
                format!("repos:\n  {}: {{}}  # or {{ main: {{ README: text }} }}", quoted(plain));
            return Err(not_simulated(format!("the repository {plain}"), remedy));
        };
        Ok(Self {
            address: address.to_owned(),
            versions: script.as_map().cloned().unwrap_or_default(),
        })
    }

    fn default(&self) -> String {
        self.versions.keys().next().map_or_else(|| "main".to_owned(), Value::to_string)
    }

    /// Versions with the same files are one commit.
    fn commit(&self, name: &str) -> Option<String> {
        let files =
            self.versions.iter().find(|(key, _)| key.to_string() == name).map(|(_, files)| files);
        let seed = match files {
            None if !self.versions.is_empty() => {
                let mut commits =
                    self.versions.keys().filter_map(|key| self.commit(&key.to_string()));
                return commits.find(|commit| is_commit(name) && commit.starts_with(name));
            }
            _ if is_commit(name) => return Some(format!("{name:0<40}")),
            Some(files) if files.is_truthy() => files.repr(),
            _ => format!("{} {name}", self.address),
        };
        Some(hex::encode(Sha1::digest(seed)))
    }

    fn files(&self, commit: &str) -> Vec<(String, String)> {
        let version = self
            .versions
            .iter()
            .find(|(name, _)| self.commit(&name.to_string()).as_deref() == Some(commit));
        let files = version.and_then(|(_, files)| files.as_map()).into_iter().flatten();
        files.map(|(name, content)| (name.to_string(), content.to_string())).collect()
    }
}
