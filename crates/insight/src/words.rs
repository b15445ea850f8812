//! Small parts of sentences.

use std::fmt::Display;

use itertools::Itertools;
use understudy_trace::{Enclosure, EnclosureKind, Keyword, Phase};

const MOST_LISTED: usize = 5;

/// `1 task`, `2 tasks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b and c`, or `a, b, c, d and 7 more`.
pub(crate) fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items = items.into_iter().collect_vec();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.to_string(),
        [first @ .., last] if items.len() <= MOST_LISTED => {
            format!("{} and {last}", first.iter().join(", "))
        }
        _ => {
            let shown = MOST_LISTED - 1;
            format!("{} and {} more", items.iter().take(shown).join(", "), items.len() - shown)
        }
    }
}

/// Source text as code on one line.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", text.split_whitespace().join(" "))
}

pub(crate) fn enclosure(enclosure: &Enclosure) -> String {
    let name = &*enclosure.name;
    let file = name.rsplit('/').next().unwrap_or_default();
    match enclosure.kind {
        EnclosureKind::Play => "the play".to_owned(),
        EnclosureKind::Role => format!("the role {name}"),
        EnclosureKind::Import | EnclosureKind::ImportedPlaybook => format!("the import of {file}"),
        EnclosureKind::Include => format!("the include of {file}"),
        EnclosureKind::Rescue => "its `rescue`".to_owned(),
        EnclosureKind::Always => "its `always`".to_owned(),
        EnclosureKind::Block => match name {
            "" => "the block".to_owned(),
            _ => format!("the block \"{name}\""),
        },
    }
}

pub(crate) fn keyword(keyword: Keyword) -> &'static str {
    match keyword {
        Keyword::When => "when",
        Keyword::ChangedWhen => "changed_when",
        Keyword::FailedWhen => "failed_when",
        Keyword::Until => "until",
        Keyword::BreakWhen => "break_when",
        Keyword::That => "that",
    }
}

/// The part of a task that reads values in this phase, to start a sentence with.
pub(crate) fn reader(phase: Phase) -> &'static str {
    match phase {
        Phase::Loop => "The loop",
        Phase::When | Phase::Judgement => "A condition",
        Phase::Keywords => "A keyword",
        Phase::Arguments | Phase::Module => "An argument",
        Phase::Template => "The template",
    }
}
