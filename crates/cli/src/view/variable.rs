//! A variable's definitions, and the history of its name.

use itertools::Itertools;
use understudy_insight::{DefinitionView, Kind, VariableView, WriteView};
use understudy_report::{Style, Text};
use understudy_value::json;

use super::{kind, paragraph, place, table};

pub(crate) fn provenance(variable: &VariableView, indent: usize) -> Text {
    let mut out = Text::default();
    let (style, kind) = kind(&variable.value);
    out.plain(" ".repeat(indent)).push(Style::Strong, &variable.name);
    out.plain(format!(" = {}", variable.value));
    out.line(style, if kind.is_empty() { kind } else { format!("  {kind}") });
    table(&mut out, indent + 2, &variable.definitions.iter().map(definition).collect_vec());
    for reason in &variable.reasons {
        paragraph(&mut out, &" ".repeat(indent + 2), Style::Plain, reason);
    }
    for read in &variable.reads {
        out.append(provenance(read, indent + 4));
    }
    out
}

fn definition(definition: &DefinitionView) -> Vec<(Style, String)> {
    let (style, verdict) =
        if definition.wins { (Style::Ok, "wins") } else { (Style::Faint, "loses") };
    let rest = if definition.wins { Style::Plain } else { Style::Faint };
    let level = definition.level.map(|level| format!("{level:>2}"));
    vec![
        (style, verdict.to_owned()),
        (rest, level.unwrap_or_default()),
        (rest, definition.source.clone()),
        place(definition.place.as_ref()),
        (rest, definition.written.to_string()),
    ]
}

pub(crate) fn history(name: &str, writes: &[WriteView], indent: usize) -> Text {
    let mut out = Text::default();
    out.plain(" ".repeat(indent)).line(Style::Strong, format!("History of {name} on this host"));
    let row = |write: &WriteView| {
        let style = if write.is_skip { Style::Warning } else { Style::Plain };
        let value = write.value.to_string();
        let task = (Style::Plain, write.task.clone());
        vec![place(Some(&write.place)), task, (style, write.action.clone()), (Style::Plain, value)]
    };
    table(&mut out, indent + 2, &writes.iter().map(row).collect_vec());
    out
}

/// The whole of a value that one line could not hold.
pub(crate) fn whole(variable: &VariableView) -> Text {
    let value = &variable.value.value.0;
    let mut out = Text::default();
    let is_whole = variable.value.to_string() == json::dump(value, json::Style::default());
    if !is_whole && matches!(variable.value.kind, Kind::List | Kind::Mapping | Kind::Text) {
        let text = json::dump(value, json::Style { indent: Some("  "), ..json::Style::default() });
        out.line(Style::Strong, "    In full")
            .line(Style::Plain, textwrap::indent(&text, "      "));
    }
    out
}
