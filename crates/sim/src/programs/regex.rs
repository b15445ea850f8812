//! POSIX regular expressions with GNU's additions, rewritten into Python's.
//!
//! Among alternatives that start at one place the first that fits wins, where POSIX takes the longest.

use std::ops::Range;

use understudy_system::Result;
use understudy_text::regex::{Flags, Match, escape};

use crate::not_simulated;
use crate::shell::pattern::class_named;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Basic,
    Extended,
    Fixed,
    Perl,
}

#[derive(Clone)]
pub(crate) struct Regex(understudy_text::Regex);

/// Where the match is, and then each group.
pub(crate) struct Groups(Vec<Option<Range<usize>>>);

impl Groups {
    pub(crate) fn range(&self) -> Range<usize> {
        self.0.first().cloned().flatten().unwrap_or_default()
    }

    pub(crate) fn texts<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        self.0
            .iter()
            .map(|range| range.clone().and_then(|range| text.get(range)).unwrap_or_default())
    }
}

/// What Perl's `\K` keeps.
const KEPT: &str = "kept";

impl Regex {
    pub(crate) fn new(pattern: &str, syntax: Syntax, ignore_case: bool) -> Result<Self> {
        Self::between("", pattern, "", syntax, ignore_case)
    }

    /// `before` and `after` are in Python's syntax.
    pub(crate) fn between(
        before: &str,
        pattern: &str,
        after: &str,
        syntax: Syntax,
        ignore_case: bool,
    ) -> Result<Self> {
        let spelt = if syntax == Syntax::Perl {
            with_blanks_spelt_out(pattern)
        } else {
            pattern.to_owned()
        };
        let translated = match (syntax, spelt.split_once("\\K")) {
            (Syntax::Fixed, _) => Some(escape(pattern)),
            (Syntax::Perl, _) if pattern.contains("[:") => None,
            (Syntax::Perl, Some((dropped, kept))) => Some(format!("{dropped}(?P<{KEPT}>{kept})")),
            (Syntax::Perl, None) => Some(spelt.clone()),
            _ => translate(pattern, syntax == Syntax::Extended),
        };
        let flags = Flags::DOT_ALL | if ignore_case { Flags::IGNORE_CASE } else { Flags::empty() };
        let compile = |inner| {
            understudy_text::Regex::with_flags(&format!("{before}(?:{inner}){after}"), flags).ok()
        };
        let compiled = translated.and_then(compile).map(Self);
        compiled.ok_or_else(|| not_simulated(format!("the regular expression `{pattern}`"), ""))
    }

    pub(crate) fn search(&self, text: &str) -> Result<Option<Groups>> {
        Ok(self.0.search(text).map_err(gave_up)?.map(|found| self.groups(&found)))
    }

    pub(crate) fn is_found(&self, text: &str) -> Result<bool> {
        self.0.is_found(text).map_err(gave_up)
    }

    /// An empty match that touches the one before does not count.
    pub(crate) fn find_all(&self, text: &str) -> Result<Vec<Groups>> {
        let mut found = self.0.find_all(text).map_err(gave_up)?;
        found.dedup_by(|next, last| next.end() == last.end());
        Ok(found.iter().map(|found| self.groups(found)).collect())
    }

    fn groups(&self, found: &Match) -> Groups {
        let mut spans: Vec<_> = (0..=self.0.group_count()).map(|group| found.span(group)).collect();
        if let Some((_, group)) = self.0.group_names().find(|(name, _)| *name == KEPT) {
            spans[0] = found.span(group);
        }
        Groups(spans)
    }
}

/// Python has no `\h`.
fn with_blanks_spelt_out(pattern: &str) -> String {
    let (mut out, mut characters, mut in_set) = (String::new(), pattern.chars(), false);
    while let Some(character) = characters.next() {
        match (character, (character == '\\').then(|| characters.next()).flatten()) {
            (_, Some('h')) => out.push_str(if in_set { " \t" } else { "[ \t]" }),
            (_, escaped) => out.extend([character].into_iter().chain(escaped)),
        }
        in_set = (in_set || character == '[') && character != ']';
    }
    out
}

fn gave_up(_: understudy_text::regex::Error) -> understudy_system::Error {
    not_simulated("a regular expression that backtracks so much", "")
}

fn translate(pattern: &str, extended: bool) -> Option<String> {
    let mut out = String::new();
    let mut rest = pattern.chars();
    // Nothing stands before this that could be repeated.
    let mut at_start = true;
    while let Some(first) = rest.next() {
        let escaped = first == '\\';
        let character = if escaped { rest.next()? } else { first };
        let is_operator = escaped != extended;
        let at_end = || {
            rest.as_str().is_empty()
                || ["\\)", "\\|"].iter().any(|it| rest.as_str().starts_with(it))
        };
        let was_start = std::mem::take(&mut at_start);
        match character {
            '(' | '|' if is_operator => {
                out.push(character);
                at_start = true;
            }
            '{' if is_operator
                && rest.as_str().starts_with(|c: char| c.is_ascii_digit() || c == ',') =>
            {
                let (counts, after) =
                    rest.as_str().split_once(if extended { "}" } else { "\\}" })?;
                out.extend(["{", counts, "}"]);
                rest = after.chars();
            }
            // To POSIX, `*?` repeats twice over, which changes nothing. To Python it is lazy.
            '?' | '+' if is_operator && out.ends_with('*') && !out.ends_with("\\*") => {}
            ')' | '+' | '?' if is_operator => out.push(character),
            '^' if !escaped && (extended || was_start) => {
                out.push_str("\\A");
                at_start = true;
            }
            '$' if !escaped && (extended || at_end()) => out.push_str("\\Z"),
            '*' if !escaped && !was_start => out.push('*'),
            '.' if !escaped => out.push('.'),
            '[' if !escaped => rest = bracket(rest.as_str(), &mut out)?.chars(),
            '<' if escaped => out.push_str(r"\b(?=\w)"),
            '>' if escaped => out.push_str(r"\b(?<=\w)"),
            '1'..='9' | 'w' | 'W' | 's' | 'S' | 'b' | 'B' | 'n' | 't' | 'r' if escaped => {
                out.extend(['\\', character]);
            }
            _ => out.push_str(&escape(character.encode_utf8(&mut [0; 4]))),
        }
    }
    Some(out)
}

/// Rewrites a set, from after its `[`, and gives what follows it.
fn bracket<'p>(set: &'p str, out: &mut String) -> Option<&'p str> {
    let mut rest = set.strip_prefix('^').unwrap_or(set);
    out.push_str(if rest.len() < set.len() { "[^" } else { "[" });
    loop {
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]"))
        {
            out.extend(
                ('\0'..='\x7f').filter(class_named(name)?).map(|c| format!("\\x{:02x}", c as u8)),
            );
            rest = after;
        } else {
            let mut characters = rest.chars();
            match characters.next()? {
                '\\' if characters.as_str().starts_with(['n', 't']) => out.push('\\'),
                special @ ('\\' | '[' | ']' | '^') => out.extend(['\\', special]),
                character => out.push(character),
            }
            rest = characters.as_str();
        }
        if let Some(after) = rest.strip_prefix(']') {
            out.push(']');
            return Some(after);
        }
    }
}
