//! Each thing that a module may ask of a machine, as a line of `sh`.

use std::io::{Read, Write};
use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use understudy_system::{
    Attributes, Command, Context, Errno, Error, FileKind, Identity, Machine, Metadata, Output,
    Result,
};
use understudy_text::shell::quote;

use super::download::Download;
use super::write::setting;
use super::{Shell, describe, explain, lossy, word};

impl Machine for Shell {
    fn identity(&self) -> &Identity {
        &self.host.identity
    }

    fn set_context(&mut self, context: Context) {
        self.context = context;
    }

    fn metadata(&self, path: &str, follow: bool) -> Result<Option<Metadata>> {
        let (file, flag) = (word(path), if follow { "-L" } else { "" });
        let script = format!(
            r#"stat {flag} $_u_flag "${{_u_format%|*}}" {file} && if [ -h {file} ]; then readlink {file}; fi"#
        );
        let text = match self.text(&script, path) {
            Err(error) if error.is(Errno::NotFound) || error.is(Errno::NotADirectory) => {
                return Ok(None);
            }
            other => other?,
        };
        let (line, target) = text.split_once('\n').unwrap_or_default();
        let found = describe::metadata(line).ok_or_else(|| unreadable("stat", path))?;
        let target = target.strip_suffix('\n').filter(|_| found.kind == FileKind::Link);
        Ok(Some(Metadata { link_target: target.map(str::to_owned), ..found }))
    }

    fn read_into(&self, path: &str, sink: &mut dyn Write) -> Result<()> {
        let ending = self.stream(&format!("cat {}", word(path)), sink)?;
        if ending.status == 0 { Ok(()) } else { Err(explain(&ending.note, path)) }
    }

    fn open(&self, path: &str) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(Download::start(self, path)?))
    }

    fn checksum(&self, path: &str) -> Result<String> {
        let line = self.text(&format!("_u_checksum {}", word(path)), path)?;
        // A backslash comes first if the name needed escaping.
        let digits = line.trim_start_matches('\\').get(..40);
        digits.map(str::to_owned).ok_or_else(|| unreadable("sha1sum", path))
    }

    fn list(&self, path: &str) -> Result<Vec<(String, Metadata)>> {
        let mut text = Vec::new();
        let ending = self.stream(&format!("_u_list {}", word(path)), &mut text)?;
        let complaint = explain(&ending.note, path);
        // An entry may vanish between being listed and being described.
        if ending.status != 0 && (text.is_empty() || !complaint.is(Errno::NotFound)) {
            return Err(complaint);
        }
        let mut entries =
            describe::entries(&lossy(&text)).ok_or_else(|| unreadable("stat", path))?;
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        let links: Vec<_> =
            entries.iter_mut().filter(|(_, it)| it.kind == FileKind::Link).collect();
        if !links.is_empty() {
            let paths: Vec<_> =
                links.iter().map(|(name, _)| word(&format!("{path}/{name}"))).collect();
            let targets = self.text(&format!("_u_targets {}", paths.join(" ")), path)?;
            for ((_, link), target) in links.into_iter().zip(targets.split('\0')) {
                link.link_target = Some(target.strip_suffix('\n').unwrap_or(target).to_owned());
            }
        }
        Ok(entries)
    }

    fn query(&self, command: &Command) -> Result<Output> {
        self.run_program(&self.context.applied_to(command))
    }

    fn scratch_dir(&self) -> Result<String> {
        self.text("_u_make_scratch", "/tmp")
    }

    fn write_scratch(&self, name: &str, content: &mut dyn Read, mode: u32) -> Result<String> {
        if name.contains('/') {
            return Err(Error::os(Errno::Invalid, name));
        }
        let path = format!("{}/{name}", self.scratch_dir()?);
        let attributes = Attributes { mode: Some(mode), ..Attributes::default() };
        self.write_checked(&path, content, &attributes, None).map(|()| path)
    }

    fn now(&self) -> DateTime<FixedOffset> {
        self.host.time_at(self.controller.now())
    }

    fn sleep(&self, duration: Duration) {
        self.controller.sleep(duration);
    }

    fn run(&mut self, command: &Command) -> Result<Output> {
        self.query(command)
    }

    fn write(&mut self, path: &str, content: &mut dyn Read, attributes: &Attributes) -> Result<()> {
        self.write_checked(path, content, attributes, None)
    }

    fn copy(&mut self, from: &str, to: &str, attributes: &Attributes) -> Result<()> {
        self.write_from(from, to, attributes)
    }

    fn create_dir(&mut self, path: &str) -> Result<()> {
        self.text(&format!("mkdir {}", word(path)), path).map(drop)
    }

    fn remove(&mut self, path: &str) -> Result<()> {
        self.text(&format!("_u_remove {}", word(path)), path).map(drop)
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        self.text(&format!("_u_rename {} {}", word(from), word(to)), from).map(drop)
    }

    fn symlink(&mut self, target: &str, path: &str) -> Result<()> {
        let link = word(path);
        self.text(&format!("_u_vacant {link} && ln -s -- {} {link}", quote(target)), path).map(drop)
    }

    fn hard_link(&mut self, target: &str, path: &str) -> Result<()> {
        let link = word(path);
        self.text(&format!("_u_vacant {link} && ln {} {link}", word(target)), path).map(drop)
    }

    fn set_attributes(&mut self, path: &str, attributes: &Attributes, follow: bool) -> Result<()> {
        self.text(&setting(&word(path), attributes, follow), path).map(drop)
    }
}

fn unreadable(utility: &str, path: &str) -> Error {
    Error::Other(format!("the host's {utility} printed something unexpected about '{path}'"))
}
