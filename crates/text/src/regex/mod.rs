//! Python's `re`, over fancy-regex. Positions are byte offsets.

mod replacement;
mod translate;

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use fancy_regex::{RegexBuilder, RegexInput};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use self::replacement::Replacement;
use self::translate::{Subject, translate};

const MAX_BACKTRACKS: usize = 10_000_000;
/// Each backtracking step costs more for each group.
const MAX_GROUPS: usize = 250;
const MAX_CACHED: usize = 512;

static CACHE: LazyLock<RwLock<FxHashMap<(String, Flags), Regex>>> = LazyLock::new(RwLock::default);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        const IGNORE_CASE = 1;
        const MULTILINE = 1 << 1;
        const DOT_ALL = 1 << 2;
        const VERBOSE = 1 << 3;
        const ASCII = 1 << 4;
    }
}

/// A bad pattern, a bad replacement, or a search that took too many steps.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// Cheap to clone, and to make again from the same pattern.
#[derive(Clone, Debug)]
pub struct Regex(Arc<Pattern>);

#[derive(Debug)]
struct Pattern {
    source: String,
    flags: Flags,
    /// One for each group, from the first.
    names: Vec<Option<String>>,
    /// Compiled on demand, for each goal and kind of subject.
    programs: [[OnceLock<Result<fancy_regex::Regex, Error>>; Subject::KINDS]; 3],
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Any,
    ToTheEnd,
    NotEmpty,
}

impl Regex {
    pub fn new(pattern: &str) -> Result<Self, Error> {
        Self::with_flags(pattern, Flags::empty())
    }

    pub fn with_flags(pattern: &str, flags: Flags) -> Result<Self, Error> {
        let key = (pattern.to_owned(), flags);
        if let Some(regex) = CACHE.read().get(&key) {
            return Ok(regex.clone());
        }
        let plain = Subject::of("");
        let names = translate(pattern, flags, plain)?.names;
        if names.len() > MAX_GROUPS {
            return Err(Error(format!(
                "the pattern has more than the limit of {MAX_GROUPS} groups"
            )));
        }
        let source = pattern.to_owned();
        let regex = Self(Arc::new(Pattern { source, flags, names, programs: Default::default() }));
        regex.program(Goal::Any, plain)?;
        let mut cache = CACHE.write();
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        cache.insert(key, regex.clone());
        Ok(regex)
    }

    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    /// Not counting the whole match.
    pub fn group_count(&self) -> usize {
        self.0.names.len()
    }

    /// Each named group, with its number.
    pub fn group_names(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.names.iter().zip(1..).filter_map(|(name, number)| Some((name.as_deref()?, number)))
    }

    fn group_number(&self, name: &str) -> Option<usize> {
        self.group_names().find(|(known, _)| *known == name).map(|(_, number)| number)
    }

    /// Whether [`Regex::search`] would find anything.
    pub fn is_found(&self, text: &str) -> Result<bool, Error> {
        self.program(Goal::Any, Subject::of(text))?.is_match(text).map_err(|_| self.gave_up())
    }

    /// `re.search`
    pub fn search<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>, Error> {
        self.run(self.program(Goal::Any, Subject::of(text))?, RegexInput::new(text))
    }

    /// `re.match`
    pub fn match_start<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>, Error> {
        self.run(self.program(Goal::Any, Subject::of(text))?, RegexInput::new(text).anchored(true))
    }

    /// `re.fullmatch`
    pub fn full_match<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>, Error> {
        let program = self.program(Goal::ToTheEnd, Subject::of(text))?;
        self.run(program, RegexInput::new(text).anchored(true))
    }

    /// `re.finditer`. For `re.findall`, take [`Match::groups`] of each.
    pub fn find_all<'t>(&self, text: &'t str) -> Result<Vec<Match<'t>>, Error> {
        self.find_up_to(text, 0)
    }

    /// `re.split`: the pieces, with each separator's groups between them. A `limit` of 0 is none.
    pub fn split<'t>(&self, text: &'t str, limit: usize) -> Result<Vec<Option<&'t str>>, Error> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for found in self.find_up_to(text, limit)? {
            pieces.push(text.get(done..found.start()));
            pieces.extend(found.groups());
            done = found.end();
        }
        pieces.push(text.get(done..));
        Ok(pieces)
    }

    /// `re.subn`: the new text, and how many matches were replaced. A `limit` of 0 is none.
    pub fn substitute(
        &self,
        text: &str,
        template: &str,
        limit: usize,
    ) -> Result<(String, usize), Error> {
        let replacement = Replacement::parse(template, self)?;
        let matches = self.find_up_to(text, limit)?;
        let (mut out, mut done) = (String::with_capacity(text.len()), 0);
        for found in &matches {
            out.extend(text.get(done..found.start()));
            replacement.append(found, &mut out)?;
            done = found.end();
        }
        out.extend(text.get(done..));
        Ok((out, matches.len()))
    }

    fn find_up_to<'t>(&self, text: &'t str, limit: usize) -> Result<Vec<Match<'t>>, Error> {
        let subject = Subject::of(text);
        let mut matches: Vec<Match<'t>> = Vec::new();
        while limit == 0 || matches.len() < limit {
            match self.find_after(matches.last(), text, subject)? {
                Some(found) => matches.push(found),
                None => break,
            }
        }
        Ok(matches)
    }

    /// After an empty match, Python looks for a longer one in the same place before it moves on.
    fn find_after<'t>(
        &self,
        last: Option<&Match<'t>>,
        text: &'t str,
        subject: Subject,
    ) -> Result<Option<Match<'t>>, Error> {
        let mut from = last.map_or(0, Match::end);
        if last.is_some_and(|last| last.start() == last.end()) {
            // A pattern that only ever matches nothing has no such program.
            if let Ok(program) = self.program(Goal::NotEmpty, subject) {
                let here = RegexInput::new(text).from_pos(from).anchored(true);
                if let Some(found) = self.run(program, here)? {
                    return Ok(Some(found));
                }
            }
            let Some(next) = text[from..].chars().next() else { return Ok(None) };
            from += next.len_utf8();
        }
        self.run(self.program(Goal::Any, subject)?, RegexInput::new(text).from_pos(from))
    }

    fn run<'t>(
        &self,
        program: &fancy_regex::Regex,
        input: RegexInput<'t, str>,
    ) -> Result<Option<Match<'t>>, Error> {
        let text = input.haystack();
        let captures = program.captures_input(input).map_err(|_| self.gave_up())?;
        Ok(captures.map(|captures| {
            let spans = (0..=self.group_count()).map(|n| captures.get(n).map(|g| g.range()));
            Match { regex: self.clone(), text, spans: spans.collect() }
        }))
    }

    fn program(&self, goal: Goal, subject: Subject) -> Result<&fancy_regex::Regex, Error> {
        let compile = || {
            let mut syntax = translate(&self.0.source, self.0.flags, subject)?.syntax;
            if goal == Goal::ToTheEnd {
                syntax = format!(r"(?:{syntax})\z");
            }
            RegexBuilder::new(&syntax)
                .backtrack_limit(MAX_BACKTRACKS)
                .find_not_empty(goal == Goal::NotEmpty)
                .build()
                .map_err(|error| Error(error.to_string()))
        };
        self.0.programs[goal as usize][subject.kind()]
            .get_or_init(compile)
            .as_ref()
            .map_err(Error::clone)
    }

    fn gave_up(&self) -> Error {
        Error(format!(
            "the regular expression '{}' backtracks too much here: over {MAX_BACKTRACKS} steps",
            self.as_str()
        ))
    }
}

#[derive(Clone, Debug)]
pub struct Match<'t> {
    regex: Regex,
    text: &'t str,
    spans: Vec<Option<Range<usize>>>,
}

impl<'t> Match<'t> {
    pub fn as_str(&self) -> &'t str {
        self.group(0).unwrap_or_default()
    }

    pub fn start(&self) -> usize {
        self.span(0).map_or(0, |span| span.start)
    }

    pub fn end(&self) -> usize {
        self.span(0).map_or(0, |span| span.end)
    }

    pub fn span(&self, group: usize) -> Option<Range<usize>> {
        self.spans.get(group)?.clone()
    }

    /// `None` if there is no such group, or it took no part in the match.
    pub fn group(&self, number: usize) -> Option<&'t str> {
        self.text.get(self.span(number)?)
    }

    pub fn named(&self, name: &str) -> Option<&'t str> {
        self.group(self.regex.group_number(name)?)
    }

    /// Every group from the first.
    pub fn groups(&self) -> impl Iterator<Item = Option<&'t str>> {
        (1..self.spans.len()).map(|number| self.group(number))
    }

    /// Fills in a replacement template such as `\1` or `\g<name>`.
    pub fn expand(&self, template: &str) -> Result<String, Error> {
        let mut out = String::new();
        Replacement::parse(template, &self.regex)?.append(self, &mut out)?;
        Ok(out)
    }
}

/// `re.escape`
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c".contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}
