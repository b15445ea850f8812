//! A value as the page draws it: already text, and no larger than a person would read.
//!
//! JavaScript would make `1` of `1.0`, refuse long integers and reorder keys, so no value crosses
//! as itself.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use understudy_insight::{self as insight, Kind};
use understudy_value::json::{self, Style};
use understudy_value::{Data, Map, Marks, Value};

/// Longer text is cut where a value must fit a line, and in a tree.
const LINE_CHARACTERS: usize = 160;
const TREE_CHARACTERS: usize = 20_000;
/// Roughly, the most lines in a tree.
const TREE_LINES: usize = 10_000;
/// Each list and mapping keeps as many entries as the first of these that makes the tree fit.
const WIDTHS: [usize; 5] = [2000, 400, 100, 20, 3];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub kind: Kind,
    /// JSON, or an error's message. Empty where `entries` tell it.
    pub text: String,
    pub blindness: Option<Blindness>,
    pub entries: Rc<[(String, Shown)]>,
    /// How many entries the value itself has.
    pub size: usize,
}

/// How it comes that nobody measured a value.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Blindness {
    MadeUp,
    Assumed,
}

impl Shown {
    pub fn line(shown: &insight::Shown) -> Self {
        Self::flat(&shown.value.0, shown.kind, shown.made_up, LINE_CHARACTERS)
    }

    pub fn tree(shown: &insight::Shown) -> Self {
        match shown.kind {
            Kind::List | Kind::Mapping => Self::tree_of(&shown.value.0),
            kind => Self::flat(&shown.value.0, kind, shown.made_up, TREE_CHARACTERS),
        }
    }

    /// For a value whose secrets are already hidden.
    pub fn tree_of(value: &Value) -> Self {
        let width =
            WIDTHS.into_iter().find(|width| room_after(value, *width, TREE_LINES).is_some());
        Self::branch(value, width.unwrap_or(1))
    }

    fn branch(value: &Value, width: usize) -> Self {
        let (kind, made_up) = (Kind::of(value), value.marks.intersects(Marks::BLIND));
        let size = value.as_list().map(<[Value]>::len).or(value.as_map().map(|map| map.len()));
        let Some(size @ 1..) = size else {
            return Self::flat(value, kind, made_up, TREE_CHARACTERS);
        };
        let entries = entries(value).take(width).enumerate().map(|(index, (key, item))| {
            (key.map_or_else(|| index.to_string(), Value::to_string), Self::branch(item, width))
        });
        let blindness = made_up.then(|| Blindness::of(value));
        Self { kind, text: String::new(), blindness, entries: entries.collect(), size }
    }

    fn flat(value: &Value, kind: Kind, made_up: bool, characters: usize) -> Self {
        let mut text = match kind {
            Kind::Error => value.to_string(),
            _ => json::dump(&opening(value, &mut { characters }), Style::default()),
        };
        if let Some((end, _)) = text.char_indices().nth(characters) {
            text.replace_range(end.., "…");
        }
        let blindness = made_up.then(|| Blindness::of(value));
        Self { kind, text, blindness, entries: Rc::default(), size: 0 }
    }
}

impl Blindness {
    fn of(value: &Value) -> Self {
        if value.marks.contains(Marks::ASSUMED) { Self::Assumed } else { Self::MadeUp }
    }
}

fn entries(value: &Value) -> impl Iterator<Item = (Option<&Value>, &Value)> {
    let items = value.as_list().into_iter().flatten().map(|item| (None, item));
    items.chain(value.as_map().into_iter().flatten().map(|(key, item)| (Some(key), item)))
}

/// The lines left once the value is drawn, if it fits.
fn room_after(value: &Value, width: usize, room: usize) -> Option<usize> {
    let characters = value.as_str().map_or(0, str::len).min(TREE_CHARACTERS);
    let room = room.checked_sub(1 + characters / LINE_CHARACTERS)?;
    entries(value).take(width).try_fold(room, |room, (_, item)| room_after(item, width, room))
}

/// The value's first few entries, counted through every level. Each takes at least a character.
fn opening(value: &Value, left: &mut usize) -> Value {
    let mut next = |item| {
        *left = left.checked_sub(1)?;
        Some(opening(item, left))
    };
    match &value.data {
        Data::List(items) => items.iter().map_while(next).collect(),
        Data::Map(map) => {
            Map::from_iter(map.iter().map_while(|(key, item)| Some((key, next(item)?)))).into()
        }
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_value_is_cut_and_keeps_its_size() {
        let row: Value = (0..500_i64).map(Value::from).collect();
        let table = insight::Shown::new(&std::iter::repeat_n(row, 500).collect(), false);
        let tree = Shown::tree(&table);
        assert_eq!((tree.size, tree.entries.len(), tree.entries[0].1.size), (500, 20, 500));
        let line = Shown::line(&table).text;
        assert!(line.starts_with("[[0, 1, 2") && line.ends_with('…'), "{line}");
    }
}
