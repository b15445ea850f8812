//! Replacing a file atomically: a draft grows in a private folder beside it, then takes its place.

use std::io::Read;

use chrono::DateTime;
use understudy_system::{Attributes, Error, Result};
use understudy_text::path::{basename, dirname, join};

use super::{Shell, explain, printing, word};

/// Up to this size, content is spelled out in the script, and the write takes one round trip.
const INLINE: usize = 16 << 10;
/// Larger content goes as it is, at two round trips a chunk.
const CHUNK: u64 = 4 << 20;

/// A draft's path as a word, and the scripts that come before and after filling it.
struct Draft {
    file: String,
    begin: String,
    finish: String,
}

impl Shell {
    /// As `Machine::write`, but the old file stays unless the new one has this SHA-1.
    pub(crate) fn write_checked(
        &self,
        path: &str,
        content: &mut dyn Read,
        attributes: &Attributes,
        checksum: Option<&str>,
    ) -> Result<()> {
        let Draft { file: draft, begin, finish } = self.draft(path, attributes);
        let verify = checksum.map_or("true".into(), |it| format!("_u_verify {draft} {it}"));
        let mut chunk = Vec::new();
        next_chunk(content, &mut chunk)?;
        if chunk.len() <= INLINE {
            let fill = format!("{} | cat >{draft}", printing(&chunk));
            return self
                .text(&format!("{begin} && {fill} && {verify} && {finish}"), path)
                .map(drop);
        }
        self.text(&begin, path)?;
        while !chunk.is_empty() {
            let sent = self.append(&draft, &chunk, path);
            if let Err(error) = sent.and_then(|()| next_chunk(content, &mut chunk)) {
                return self.text("_u_tidy 0", path).and(Err(error));
            }
        }
        self.text(&format!("{verify} && {finish}"), path).map(drop)
    }

    pub(super) fn write_from(&self, from: &str, to: &str, attributes: &Attributes) -> Result<()> {
        let Draft { file, begin, finish } = self.draft(to, attributes);
        self.text(&format!("{begin} && cat {} >{file} && {finish}", word(from)), to).map(drop)
    }

    fn draft(&self, path: &str, attributes: &Attributes) -> Draft {
        // The whole mark must stay out of listings, where it would end an answer.
        let number = self.drafts.replace(self.drafts.get() + 1);
        let folder = join(dirname(path), &format!(".understudy-{}-{number}", &self.mark[1..13]));
        // With the same name, it can be moved into the parent folder. Given the path itself, mv
        // would follow a link to a folder.
        let (old, file) = (word(path), word(&join(&folder, basename(path))));
        let (set, parent) = (setting(&file, attributes, true), word(&join(dirname(path), ".")));
        Draft {
            begin: format!("_u_begin {} {old}", word(&folder)),
            finish: format!(
                "_u_inherit {old} {file} && {set} && mv -f {file} {parent}; _u_tidy $?"
            ),
            file,
        }
    }

    fn append(&self, draft: &str, chunk: &[u8], path: &str) -> Result<()> {
        // Shells read ahead, so the bytes wait until this one has stopped reading.
        let mut complaint = Vec::new();
        self.call(&format!("_u_receive {} {draft}", chunk.len()), &mut complaint)?;
        self.send(chunk)?;
        match self.receive(&mut complaint)?.status {
            0 => Ok(()),
            _ => Err(explain(&complaint, path)),
        }
    }
}

fn next_chunk(content: &mut dyn Read, chunk: &mut Vec<u8>) -> Result<()> {
    chunk.clear();
    let read = content.take(CHUNK).read_to_end(chunk);
    read.map(drop).map_err(|error| Error::Other(error.to_string()))
}

/// Commands that give a file these attributes.
pub(super) fn setting(file: &str, attributes: &Attributes, follow: bool) -> String {
    let Attributes { mode, uid, gid, accessed, modified } = *attributes;
    let flag = if follow { "" } else { "-h" };
    let owner = match (uid, gid) {
        (Some(uid), Some(gid)) => Some(format!("chown {flag} {uid}:{gid} {file}")),
        (Some(uid), None) => Some(format!("chown {flag} {uid} {file}")),
        (None, gid) => gid.map(|gid| format!("chgrp {flag} {gid} {file}")),
    };
    // With fewer than five digits, GNU's chmod keeps a folder's setgid bit.
    let unless_link = if follow { String::new() } else { format!("[ -h {file} ] || ") };
    let mode = mode.map(|mode| format!("{{ {unless_link}chmod {mode:05o} {file}; }}"));
    let touch = |which: &str, seconds: Option<f64>| {
        let time = DateTime::from_timestamp_micros((seconds? * 1e6).round() as i64)?;
        let [exact, whole] = ["%Y-%m-%d %H:%M:%S%.6f", "%Y%m%d%H%M.%S"].map(|it| time.format(it));
        Some(format!("_u_touch '{exact}' {whole} {which} {flag} {file}"))
    };
    // The owner goes first, because changing it clears setuid.
    let steps = [Some("true".into()), owner, mode, touch("-a", accessed), touch("-m", modified)];
    steps.into_iter().flatten().collect::<Vec<_>>().join(" && ")
}
