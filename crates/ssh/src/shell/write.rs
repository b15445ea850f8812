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

impl Shell {
    /// As `Machine::write`, but the old file stays unless the new one has this SHA-1.
    pub(crate) fn write_checked(
        &self,
        path: &str,
        content: &mut dyn Read,
        attributes: &Attributes,
        checksum: Option<&str>,
    ) -> Result<()> {
        // The mark itself must stay out of listings, where it would end an answer.
        let number = self.drafts.replace(self.drafts.get() + 1);
        let folder = join(dirname(path), &format!(".understudy-{}-{number}", &self.mark[1..13]));
        let (file, draft) = (word(path), word(&join(&folder, basename(path))));
        let begin = format!("_u_begin {} {file}", word(&folder));
        let verify = checksum.map_or("true".into(), |it| format!("_u_verify {draft} {it}"));
        // The draft has the file's name, so that mv cannot mistake the file for a folder to move into.
        let finish = format!(
            "{verify} && _u_inherit {file} {draft} && {} && mv -f {draft} {}",
            setting(&draft, attributes, true),
            word(&join(dirname(path), "."))
        );
        let mut chunk = Vec::new();
        next_chunk(content, &mut chunk)?;
        let script = if chunk.len() <= INLINE {
            format!("{begin} && {} | cat >{draft} && {finish}", printing(&chunk))
        } else {
            self.text(&begin, path)?;
            while !chunk.is_empty() {
                let sent = self.append(&draft, &chunk, path);
                if let Err(error) = sent.and_then(|()| next_chunk(content, &mut chunk)) {
                    return self.text("_u_tidy 0", path).and(Err(error));
                }
            }
            finish
        };
        self.text(&format!("{script}; _u_tidy $?"), path).map(drop)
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
