//! A scenario in a link's fragment. Every later Understudy must open what this writes.
//!
//! Version 1 is `v1.` and then, in base64url without padding, one zlib stream. That holds a line
//! of JSON, a [`Header`], and after it the files' bytes, end to end.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::safety::{self, MAX_BYTES};
use crate::{File, Flags, Scenario};

const ENGINE: &str = env!("CARGO_PKG_VERSION");
const CUT_OFF: &str = "this link was cut off: copy the whole of it, or ask for it in a file";
const DAMAGED: &str = "this link is damaged: some of its characters were changed or lost";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub scenario: Scenario,
    /// Open with a check run beside a real one.
    pub compare: bool,
    pub cell: Option<Selected>,
    /// The version of Understudy that made it.
    pub engine: String,
}

/// The cell of the grid that a link points at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selected {
    pub row: usize,
    pub host: String,
}

/// Keys that it does not know are passed over, so that version 1 can gain some.
#[derive(Serialize, Deserialize)]
struct Header {
    engine: String,
    /// The words after `ansible-playbook`.
    arguments: Vec<String>,
    #[serde(default)]
    compare: bool,
    #[serde(default)]
    cell: Option<Selected>,
    /// Path, size, and whether it is executable.
    files: Vec<(String, usize, bool)>,
}

impl Link {
    pub fn new(scenario: Scenario) -> Self {
        Self { scenario, compare: false, cell: None, engine: ENGINE.to_owned() }
    }

    /// The version that made it, if that is not this one.
    pub fn other_engine(&self) -> Option<&str> {
        Some(self.engine.as_str()).filter(|engine| *engine != ENGINE)
    }

    /// Whether an argument is meant as a link, be it a broken one, and not as a path.
    pub fn is_one(text: &str) -> bool {
        let is_address = text.starts_with("http://") || text.starts_with("https://");
        is_address
            || split(text)
                .is_some_and(|(_, payload)| text.contains('#') || payload.starts_with("eN"))
    }

    /// What follows the `#`.
    pub fn to_fragment(&self) -> Result<String, String> {
        let Scenario { files, flags } = &self.scenario;
        safety::check(files)?;
        let header = Header {
            engine: self.engine.clone(),
            arguments: flags.to_arguments(),
            compare: self.compare,
            cell: self.cell.clone(),
            files: files
                .iter()
                .map(|(path, file)| (path.clone(), file.content.len(), file.executable))
                .collect(),
        };
        let mut bytes = serde_json::to_vec(&header).map_err(|error| error.to_string())?;
        bytes.push(b'\n');
        files.values().for_each(|file| bytes.extend(&file.content));
        if bytes.len() > MAX_BYTES {
            return Err(safety::too_large());
        }
        Ok(format!(
            "v1.{}",
            BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 9))
        ))
    }

    /// Takes a whole address or just its fragment, even one that mail has broken into lines.
    pub fn open(text: &str) -> Result<Self, String> {
        let bytes = match split(text) {
            Some(("1", payload)) => inflate(payload)?,
            Some((version, _)) => {
                return Err(format!(
                    "this link is of version {version}, which needs a newer Understudy"
                ));
            }
            None if text.ends_with("#v") || text.ends_with("#v1") => return Err(CUT_OFF.into()),
            None => return Err("this is no Understudy link: one has `#v1.` in it".into()),
        };
        let end = bytes.iter().position(|byte| *byte == b'\n').ok_or(DAMAGED)?;
        let header: Header = serde_json::from_slice(&bytes[..end]).map_err(|_| DAMAGED)?;
        let flags = Flags::from_arguments(header.arguments).map_err(|error| {
            format!(
                "this link's command line cannot be read: {}",
                error.lines().next().unwrap_or_default().escape_debug()
            )
        })?;
        let mut scenario = Scenario { flags, ..Scenario::default() };
        let mut rest = &bytes[end + 1..];
        for (path, size, executable) in header.files {
            let content = rest.split_off(..size).ok_or(DAMAGED)?.to_vec();
            scenario.files.insert(path, File { content, executable });
        }
        safety::check(&scenario.files)?;
        Ok(Self { scenario, compare: header.compare, cell: header.cell, engine: header.engine })
    }
}

/// The version and the payload.
fn split(text: &str) -> Option<(&str, &str)> {
    let fragment = text.split_once('#').map_or(text, |(_, fragment)| fragment);
    let (version, payload) = fragment.trim_start().strip_prefix('v')?.split_once('.')?;
    version.parse::<u16>().ok().map(|_| (version, payload))
}

fn inflate(payload: &str) -> Result<Vec<u8>, String> {
    let is_stray = |c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_';
    let mut letters: String = payload.trim_end_matches(is_stray).split_whitespace().collect();
    // A link that was cut anywhere decodes up to its last whole group of letters.
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(&letters).or_else(|_| {
        letters.truncate(letters.floor_char_boundary(letters.len() / 4 * 4));
        BASE64_URL_SAFE_NO_PAD.decode(&letters).map_err(|_| DAMAGED)
    })?;
    decompress_to_vec_zlib_with_limit(&deflated, MAX_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => safety::too_large(),
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => CUT_OFF.to_owned(),
        _ => DAMAGED.to_owned(),
    })
}
