//! SELinux labels and `chattr` flags, set through the host's own programs.

use super::Change;
use crate::framework::*;

#[derive(Clone, Debug, Default)]
pub(crate) struct Labels<'a> {
    /// User, role, type and level.
    selinux: [Option<&'a str>; 4],
    flags: Option<&'a str>,
}

impl<'a> Labels<'a> {
    pub(super) fn of(args: &'a Args) -> Self {
        let selinux = ["seuser", "serole", "setype", "selevel"].map(|name| args.filled(name));
        Self { selinux, flags: args.text("attributes") }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.selinux == [None; 4] && self.flags.is_none()
    }

    pub(super) fn apply(&self, host: &mut Host, path: &str) -> Outcome<Change> {
        let mut change = Change::default();
        // Without SELinux, Ansible passes over labels too.
        if self.selinux != [None; 4] && host.exists("/sys/fs/selinux/enforce")? {
            self.relabel(host, path, &mut change)?;
        }
        if let Some(flags) = self.flags {
            set_flags(host, path, flags, &mut change)?;
        }
        Ok(change)
    }

    fn relabel(&self, host: &mut Host, path: &str, change: &mut Change) -> Outcome<()> {
        let current = ask(host, &["stat", "-c", "%C", "--", path])?;
        let usual = match self.selinux.contains(&Some("_default")) {
            true => ask(host, &["matchpathcon", "-n", "--", path])?,
            false => String::new(),
        };
        let [old, usual] = [&current, &usual].map(|it| it.splitn(4, ':').collect::<Vec<_>>());
        let choose = |(index, part): (usize, &&'_ str)| match self.selinux[index] {
            Some("_default") => usual.get(index).unwrap_or(part).to_string(),
            wanted => wanted.unwrap_or(part).to_owned(),
        };
        let new: Vec<_> = old.iter().enumerate().map(choose).collect();
        if new != old {
            tell(host, &["chcon", "-h", "--", &new.join(":"), path])?;
            change.note("secontext", old, new);
        }
        Ok(())
    }
}

/// Ansible compares the letters alone, so `+i` beside the usual `e` is a change every time.
fn set_flags(host: &mut Host, path: &str, flags: &str, change: &mut Change) -> Outcome<()> {
    let letters = flags.trim_start_matches(['+', '-', '=']);
    let operator = flags.matches(['+', '-']).next().unwrap_or("=");
    let listing = ask(host, &["lsattr", "-d", "--", path])?;
    let current = listing.split_whitespace().next().unwrap_or_default().replace('-', "");
    if current != letters || operator == "-" {
        let flags = format!("{operator}{letters}");
        tell(host, &["chattr", &flags, "--", path])?;
        change.note("attributes", current, flags);
    }
    Ok(())
}

fn ask(host: &Host, argv: &[&str]) -> Outcome<String> {
    Ok(host.ask(&host.tool(argv.iter().copied()))?.out().trim().to_owned())
}

fn tell(host: &mut Host, argv: &[&str]) -> Outcome<()> {
    match host.tell(&host.tool(argv.iter().copied()))? {
        output if output.rc == 0 => Ok(()),
        output => Err(Failure::new(format!("{} failed", argv[0])).with("details", output.err())),
    }
}
