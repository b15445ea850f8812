//! Host patterns, and `--limit`.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use understudy_text::{Regex, glob};
use understudy_value::{Problem, Span};

use crate::address::is_address;
use crate::{ALL, Inventory};

/// Keeps a long list of unknown names from being compared with every host.
const MAX_SUGGESTED: usize = 500;

type Names = IndexSet<Arc<str>, FxBuildHasher>;

impl Inventory {
    /// The hosts that the patterns choose, in order, whatever the limit.
    /// Unions come first, then intersections, then exclusions, in whatever order they are written.
    pub fn select<S: AsRef<str>>(
        &self,
        patterns: &[S],
        span: Span,
    ) -> Result<Vec<Arc<str>>, Problem> {
        let terms: Vec<_> = patterns.iter().flat_map(|pattern| split(pattern.as_ref())).collect();
        let (filters, unions): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|term| term.starts_with(['&', '!']));
        let mut chosen =
            if unions.is_empty() { self.member_names(ALL).collect() } else { Names::default() };
        for term in unions {
            match self.hosts.get_key_value(term) {
                Some((host, _)) => _ = chosen.insert(host.clone()),
                None => chosen.extend(self.subscripted(term, span)?),
            }
        }
        for term in filters {
            let named = self.subscripted(&term[1..], span)?;
            chosen.retain(|host| named.contains(host) == term.starts_with('&'));
        }
        Ok(chosen.into_iter().collect())
    }

    /// A play's hosts: those of [`Inventory::select`] that are within the limit.
    pub fn select_limited<S: AsRef<str>>(
        &self,
        patterns: &[S],
        span: Span,
    ) -> Result<Vec<Arc<str>>, Problem> {
        let mut hosts = self.select(patterns, span)?;
        if let Some(allowed) = self.within_limit()? {
            hosts.retain(|host| allowed.contains(host));
        }
        Ok(hosts)
    }

    /// Takes `--limit`, in which `@FILE` stands for that file's lines.
    /// Fails if it leaves none of an inventory's hosts.
    pub fn set_limit(&mut self, limit: &str) -> Result<(), Problem> {
        self.derived = Arc::default();
        self.limit.clear();
        for term in split(limit) {
            match term.strip_prefix('@') {
                Some(file) => {
                    let text = self.project.read_text(file)?;
                    self.limit
                        .extend(text.trim_start_matches('\u{feff}').split('\n').map(str::to_owned));
                }
                None => self.limit.push(term.to_owned()),
            }
        }
        if !self.members(ALL).is_empty() && self.within_limit()?.is_some_and(FxHashSet::is_empty) {
            let problem = Problem::new(
                Span::default(),
                format!("--limit '{limit}' leaves us with no hosts to target"),
            );
            return Err(self.suggesting(problem, limit));
        }
        Ok(())
    }

    fn suggesting(&self, problem: Problem, term: &str) -> Problem {
        problem.suggesting(term, self.groups.keys().chain(self.hosts.keys()).take(MAX_SUGGESTED))
    }

    fn within_limit(&self) -> Result<Option<&FxHashSet<Arc<str>>>, Problem> {
        if !self.limit.is_empty() && self.derived.within_limit.get().is_none() {
            // An empty file of names must not be read as "all".
            let is_blank = self.limit.iter().all(|term| term.trim().is_empty());
            let hosts =
                if is_blank { Vec::new() } else { self.select(&self.limit, Span::default())? };
            _ = self.derived.within_limit.set(hosts.into_iter().collect());
        }
        Ok(self.derived.within_limit.get())
    }

    /// `web[0]`, `web[-1]`, `web[1:]` and `web[0:2]`, which includes its end.
    fn subscripted(&self, term: &str, span: Span) -> Result<Names, Problem> {
        let Some((name, first, last)) = split_subscript(term) else {
            return self.matching(term, span);
        };
        let hosts = self.matching(name, span)?;
        if let Some(last) = last {
            return Ok(hosts
                .into_iter()
                .take(last.saturating_add(1))
                .skip(first.unsigned_abs())
                .collect());
        }
        let index = if first < 0 {
            hosts.len().checked_add_signed(first)
        } else {
            Some(first.unsigned_abs())
        };
        match index.and_then(|index| hosts.get_index(index)) {
            Some(host) => Ok(Names::from_iter([host.clone()])),
            None if hosts.is_empty() => Ok(hosts),
            None => Err(Problem::new(
                span,
                format!("No hosts matched the subscripted pattern '{term}'"),
            )),
        }
    }

    fn matching(&self, term: &str, span: Span) -> Result<Names, Problem> {
        let (groups, hosts) = self.fitting(term, span)?;
        let mut names: Names = groups.iter().flat_map(|group| self.member_names(*group)).collect();
        if groups.is_empty() || term.starts_with('~') || term.contains(['.', '?', '*', '[']) {
            names.extend(hosts);
        }
        if names.is_empty() {
            names.extend(self.resolve(term));
        }
        if names.is_empty() && groups.is_empty() {
            let problem = Problem::new(
                span,
                format!("Could not match supplied host pattern, ignoring: {term}"),
            );
            let problem = self.suggesting(problem, term);
            self.project.react(self.project.settings().host_pattern_mismatch, problem)?;
        }
        Ok(names)
    }

    /// The groups, and the hosts, whose names fit a name, a wildcard or a `~regex`.
    fn fitting(&self, term: &str, span: Span) -> Result<(Vec<usize>, Names), Problem> {
        if !term.starts_with('~') && !glob::has_wildcard(term) {
            let host = self.hosts.get_key_value(term).map(|(name, _)| name.clone());
            return Ok((
                self.groups.get_index_of(term).into_iter().collect(),
                host.into_iter().collect(),
            ));
        }
        let invalid =
            |error| Problem::new(span, format!("Invalid host list pattern: {term}: {error}"));
        let regex = term.strip_prefix('~').map(Regex::new).transpose().map_err(invalid)?;
        let select = |names: &mut dyn Iterator<Item = &Arc<str>>| {
            let fits = |name: &str| match &regex {
                Some(regex) => {
                    regex.match_start(name).map(|found| found.is_some()).map_err(invalid)
                }
                None => Ok(glob::matches(term, name)),
            };
            names
                .enumerate()
                .filter_map(|(id, name)| fits(name).map(|fits| fits.then_some(id)).transpose())
                .collect::<Result<Vec<_>, _>>()
        };
        let hosts =
            select(&mut self.hosts.keys())?.into_iter().map(|host| self.host_name(host).clone());
        Ok((select(&mut self.groups.keys())?, hosts.collect()))
    }

    fn member_names(&self, group: usize) -> impl Iterator<Item = Arc<str>> {
        let members = self.members(group);
        (0..members.len()).map(move |index| self.host_name(members[index]).clone())
    }
}

/// Commas part terms. Without any, so do colons and spaces outside brackets.
fn split(pattern: &str) -> Vec<&str> {
    let mut in_brackets = false;
    let parts_terms = |c: char| {
        in_brackets = c == '[' || (in_brackets && c != ']');
        !in_brackets && (c == ':' || c.is_whitespace())
    };
    let terms: Vec<_> = if pattern.contains(',') || is_address(pattern) {
        pattern.split(',').collect()
    } else {
        pattern.split(parts_terms).collect()
    };
    terms.into_iter().map(str::trim).filter(|term| !term.is_empty()).collect()
}

/// The name, the first position and, for a range, the last.
fn split_subscript(term: &str) -> Option<(&str, isize, Option<usize>)> {
    let (name, inside) = term.strip_suffix(']')?.rsplit_once('[')?;
    if name.is_empty() || name.starts_with('~') {
        return None;
    }
    if let Ok(position) = inside.parse() {
        return Some((name, position, None));
    }
    let (first, last) = inside.split_once([':', '-'])?;
    let first = first.parse().ok().filter(|first| *first >= 0)?;
    let last = if last.is_empty() { usize::MAX } else { last.parse().ok()? };
    Some((name, first, Some(last).filter(|last| *last != 0)))
}
