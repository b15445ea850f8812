//! Text in styled pieces.

use std::fmt;

use serde::{Deserialize, Serialize};
use understudy_trace::Status;

/// `Display` gives it without styles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    pub pieces: Vec<Piece>,
}

/// It may span lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub style: Style,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Ok,
    Changed,
    Skipped,
    Error,
    Unreachable,
    Warning,
    Deprecation,
    Added,
    Removed,
    /// A position: in a diff, or in a source file.
    Place,
}

impl Text {
    pub fn push(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let text = text.as_ref();
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == style => last.text.push_str(text),
            _ => self.pieces.push(Piece { style, text: text.to_owned() }),
        }
        self
    }

    pub fn plain(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(Style::Plain, text)
    }

    /// Adds text and ends the line.
    pub fn line(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        self.push(style, text).push(style, "\n")
    }

    pub fn append(&mut self, other: Self) -> &mut Self {
        self.pieces.extend(other.pieces);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Makes control characters visible, so that what a host returns cannot steer a terminal.
    pub fn disarm(&mut self) {
        let is_armed = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
        for piece in self.pieces.iter_mut().filter(|piece| piece.text.contains(is_armed)) {
            let escaped = |c| if is_armed(c) { c.escape_default().collect() } else { vec![c] };
            piece.text = piece.text.chars().flat_map(escaped).collect();
        }
    }

    /// With Ansible's colours, set afresh on each line so that `grep` and pagers keep them.
    pub fn to_ansi(&self) -> String {
        let mut out = String::new();
        for Piece { style, text } in &self.pieces {
            for line in text.split_inclusive('\n') {
                let body = line.trim_end_matches('\n');
                match style.ansi_code().filter(|_| !body.is_empty()) {
                    Some(code) => out.extend(["\x1b[", code, "m", body, "\x1b[0m"]),
                    None => out.push_str(body),
                }
                out.push_str(&line[body.len()..]);
            }
        }
        out
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { pieces: vec![Piece { style: Style::Plain, text }] }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces.iter().try_for_each(|piece| f.write_str(&piece.text))
    }
}

impl Style {
    fn ansi_code(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain => return None,
            Self::Strong => "1",
            Self::Faint => "2",
            Self::Ok | Self::Added => "0;32",
            Self::Changed => "0;33",
            Self::Skipped | Self::Place => "0;36",
            Self::Error | Self::Removed => "0;31",
            Self::Unreachable => "1;31",
            Self::Warning => "1;35",
            Self::Deprecation => "0;35",
        })
    }
}

impl From<Status> for Style {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => Self::Ok,
            Status::Changed => Self::Changed,
            Status::Skipped => Self::Skipped,
            Status::Failed => Self::Error,
            Status::Unreachable => Self::Unreachable,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_end_with_each_line_and_foreign_escapes_are_shown() {
        let mut text = Text::default();
        text.line(Style::Ok, "a\n\n\x1b[2Jb").plain("c");
        text.disarm();
        assert_eq!(text.to_ansi(), "\x1b[0;32ma\x1b[0m\n\n\x1b[0;32m\\u{1b}[2Jb\x1b[0m\nc");
    }
}
