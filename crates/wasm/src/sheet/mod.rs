//! Lays a run out as the page's rows: headings, tasks, and the items of loops.

mod cells;
mod pairs;

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use understudy_insight::{self as insight, Run};
use understudy_protocol::{CellRef, Row, RowKind};
use understudy_trace::{Enclosure, EnclosureKind, Step, StepId, StepKind};
use understudy_value::Span;

pub(crate) use self::cells::{Earlier, said};
pub(crate) use self::pairs::{Pair, compared_pairs};

#[derive(Default)]
pub(crate) struct Sheet {
    pub hosts: IndexSet<Arc<str>>,
    pub rows: Vec<Row>,
    /// One for each row.
    sources: Vec<Source>,
    /// The play and the headings that the last row stands under.
    play: Option<usize>,
    headings: Vec<Enclosure>,
    /// How often each key has been given out, as a task may run more than once.
    repeats: FxHashMap<u64, u32>,
    row_of_real: FxHashMap<StepId, usize>,
    row_of_check: FxHashMap<StepId, usize>,
}

/// The steps behind a row. Outside a comparison the one run counts as the real one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Source {
    pub real: Option<StepId>,
    pub check: Option<StepId>,
    pub item: Option<usize>,
}

impl Sheet {
    pub(crate) fn source(&self, row: usize) -> Option<Source> {
        self.sources.get(row).copied()
    }

    pub(crate) fn has_fresh_cells(&self) -> bool {
        self.rows.iter().any(|row| (0..self.hosts.len()).any(|column| row.cell(column).fresh))
    }

    pub(crate) fn real_cell(&self, step: StepId, host: &str) -> Option<CellRef> {
        Some(CellRef { row: *self.row_of_real.get(&step)?, host: host.to_owned() })
    }

    pub(crate) fn check_cell(&self, step: StepId, host: &str) -> Option<CellRef> {
        Some(CellRef { row: *self.row_of_check.get(&step)?, host: host.to_owned() })
    }

    /// Adds a task's row, after any headings that it opens and before its items.
    pub(crate) fn add(&mut self, pair: &Pair<'_>, earlier: Option<&Earlier<'_>>) {
        let (run, row) = pair.leading;
        let step = &row.step;
        self.open_headings(run, row);
        let depth = self.headings.len();
        let kind = if step.kind == StepKind::Handler { RowKind::Handler } else { RowKind::Task };
        let names: Vec<_> = self.headings.iter().map(|heading| &heading.name).collect();
        let identity = FxBuildHasher.hash_one((&step.name, names));
        let task = self.blank(identity, kind, label(step).to_owned(), depth, step.span);
        let (key, source) = (task.key, pair.source());
        self.row_of_real.extend(source.real.map(|step| (step, self.rows.len())));
        self.row_of_check.extend(source.check.map(|step| (step, self.rows.len())));
        self.push(cells::fill(task, pair, None, &self.hosts, earlier), source);
        for index in 0..pair.items() {
            let item = self.blank((key, index), RowKind::Item, String::new(), depth + 1, step.span);
            let item = cells::fill(item, pair, Some(index), &self.hosts, earlier);
            self.push(item, Source { item: Some(index), ..source });
        }
    }

    fn open_headings(&mut self, run: &Run, row: &insight::Row) {
        if let Some(play) = run.plays().get(row.play).filter(|_| self.play != Some(row.play)) {
            self.play = Some(row.play);
            self.hosts.extend(play.hosts.iter().cloned());
            self.headings.clear();
            self.heading("play", &play.name, play.span);
        }
        let path: Vec<_> =
            row.step.path.iter().filter_map(|it| Some((word(it.kind)?, it))).collect();
        let kept = self
            .headings
            .iter()
            .zip(&path)
            .take_while(|(open, (_, wanted))| open == wanted)
            .count();
        self.headings.truncate(kept);
        for (word, enclosure) in &path[kept..] {
            self.heading(word, &enclosure.name, enclosure.span);
            self.headings.push((*enclosure).clone());
        }
    }

    fn heading(&mut self, word: &str, name: &str, span: Span) {
        let kind = RowKind::Heading(word.to_owned());
        let row = self.blank((word, name), kind, name.to_owned(), self.headings.len(), span);
        self.push(row, Source::default());
    }

    fn blank(
        &mut self,
        identity: impl Hash,
        kind: RowKind,
        label: String,
        depth: usize,
        span: Span,
    ) -> Row {
        let identity = FxBuildHasher.hash_one(identity);
        let repeats = self.repeats.entry(identity).or_default();
        *repeats += 1;
        let key = FxBuildHasher.hash_one((identity, *repeats)) as u32;
        Row::new(key, kind, label, u8::try_from(depth).unwrap_or(u8::MAX), span)
    }

    fn push(&mut self, row: Row, source: Source) {
        self.rows.push(row);
        self.sources.push(source);
    }
}

/// Without the `role : ` of Ansible's banner, as the role has a heading.
fn label(step: &Step) -> &str {
    let mut roles = step.path.iter().filter(|enclosure| enclosure.kind == EnclosureKind::Role);
    let unprefixed =
        roles.find_map(|role| step.name.strip_prefix(&*role.name)?.strip_prefix(" : "));
    unprefixed.unwrap_or(&step.name)
}

/// `None` for what the play's own heading already stands for.
fn word(kind: EnclosureKind) -> Option<&'static str> {
    Some(match kind {
        EnclosureKind::Play | EnclosureKind::ImportedPlaybook => return None,
        EnclosureKind::Role => "role",
        EnclosureKind::Block => "block",
        EnclosureKind::Rescue => "rescue",
        EnclosureKind::Always => "always",
        EnclosureKind::Import => "import",
        EnclosureKind::Include => "include",
    })
}
