//! One task on one host.

use itertools::Itertools;
use understudy_insight::{
    ArgumentView, ClauseView, ConditionView, Explanation, Node, Note, Outcome, StageState, shorten,
};
use understudy_report::{Style, Text};
use understudy_value::json;

use super::{kind, mark_style, paragraph, place, table};

const MOST_ITEMS: usize = 20;

type Row = Vec<(Style, String)>;

/// A heading and the reason.
pub(crate) fn brief(explanation: &Explanation) -> Text {
    let (mut out, outcome) = (Text::default(), &explanation.outcome);
    out.push(mark_style(outcome.mark), format!("{:<13}", status(outcome)));
    out.push(Style::Strong, &explanation.task).plain("  ");
    out.line(Style::Place, explanation.place.to_string());
    paragraph(&mut out, &" ".repeat(13), Style::Plain, &outcome.reason.text);
    out
}

pub(crate) fn full(explanation: &Explanation) -> Text {
    let (mut out, outcome) = (Text::default(), &explanation.outcome);
    out.push(Style::Strong, &explanation.task).plain(format!(" on {}: ", explanation.host));
    out.push(mark_style(outcome.mark), status(outcome)).plain("  ");
    out.line(Style::Place, explanation.place.to_string());
    for Note { text, place } in &explanation.within {
        let at = place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
        out.line(Style::Faint, format!("  in {text}{at}"));
    }
    body(&mut out, outcome, 2);
    let tags = explanation.tags.iter().map(|tag| {
        let from = tag.inherited_from.as_ref().map(|from| format!("from {from}"));
        vec![
            (Style::Plain, tag.name.clone()),
            place(tag.place.as_ref()),
            (Style::Faint, from.unwrap_or_default()),
        ]
    });
    section(&mut out, 2, "Tags", &tags.collect_vec());
    if let (Some(name), []) = (&explanation.registered, explanation.items.as_slice()) {
        section(&mut out, 2, &format!("Registered as `{name}`"), &result(outcome));
    }
    for item in explanation.items.iter().take(MOST_ITEMS) {
        let label = item.item.as_ref().map(|label| format!("{label:#}")).unwrap_or_default();
        out.plain("\n  ").push(Style::Strong, format!("Item {label}")).plain(": ");
        out.line(mark_style(item.mark), status(item));
        body(&mut out, item, 4);
    }
    if let Some(more @ 1..) = explanation.items.len().checked_sub(MOST_ITEMS) {
        out.line(Style::Faint, format!("\n  {more} more items are in --json."));
    }
    out
}

fn status(outcome: &Outcome) -> &'static str {
    outcome.status.map_or("not run", |status| status.word())
}

fn body(out: &mut Text, outcome: &Outcome, indent: usize) {
    let margin = " ".repeat(indent);
    paragraph(out, &margin, Style::Plain, &outcome.reason.text);
    for Note { text, .. } in &outcome.notes {
        paragraph(out, &format!("{margin}- "), Style::Plain, text);
    }
    let stages = outcome.stages.iter().zip(1..).map(|(stage, number)| {
        let (style, state) = match stage.state {
            StageState::Passed => (Style::Ok, "done"),
            StageState::Failed => (Style::Error, "failed"),
            StageState::NotReached => (Style::Faint, "not reached"),
        };
        vec![(Style::Plain, format!("{number}. {}", stage.name)), (style, state.to_owned())]
    });
    section(out, indent, "Steps", &stages.collect_vec());
    outcome.conditions.iter().for_each(|it| condition(out, it, indent));
    section(out, indent, "Arguments", &outcome.arguments.iter().map(argument).collect_vec());
    let diff = outcome.diff.iter().map(|diff| understudy_report::diff(&diff.0, 3));
    for text in diff.filter(|text| !text.is_empty()) {
        out.plain("\n").append(text);
    }
}

fn section(out: &mut Text, indent: usize, title: &str, rows: &[Row]) {
    if !rows.is_empty() {
        out.plain(format!("\n{}", " ".repeat(indent))).line(Style::Strong, title);
        table(out, indent + 2, rows);
    }
}

fn condition(out: &mut Text, condition: &ConditionView, indent: usize) {
    let held = condition.held.map_or("failed".to_owned(), |held| held.to_string());
    let mut rows = Vec::new();
    let mut has_settled = false;
    for clause in &condition.clauses {
        rows.push(clause_row(clause, has_settled));
        has_settled |= clause.held != Some(true);
        match &clause.tree {
            Some(leaf) if leaf.parts.is_empty() && leaf.variable.is_some() => {
                branches(std::slice::from_ref(leaf), "", &mut rows);
            }
            Some(tree) => branches(&tree.parts, "", &mut rows),
            None => {}
        }
    }
    section(out, indent, &format!("{}: {held}", condition.keyword), &rows);
    if let Some(summary) = &condition.summary {
        paragraph(out, &" ".repeat(indent + 2), Style::Faint, summary);
    }
}

fn clause_row(clause: &ClauseView, has_settled: bool) -> Row {
    let (style, held) = match clause.held {
        Some(true) => (Style::Ok, "true"),
        Some(false) => (Style::Error, "false"),
        None if has_settled => (Style::Faint, "not evaluated"),
        None => (Style::Error, "failed"),
    };
    let from = clause.inherited_from.as_ref().map(|from| format!("inherited from {from}"));
    vec![
        (Style::Plain, one_line(&clause.text)),
        (style, held.to_owned()),
        (Style::Faint, String::new()),
        place(clause.place.as_ref()),
        (Style::Faint, from.unwrap_or_default()),
    ]
}

fn branches(nodes: &[Node], trunk: &str, rows: &mut Vec<Row>) {
    for (index, node) in nodes.iter().enumerate() {
        let (branch, below) =
            if index + 1 == nodes.len() { ("└ ", "  ") } else { ("├ ", "│ ") };
        let origin = node.origin.as_ref().map(|origin| format!("from {origin}"));
        rows.push(vec![
            (Style::Plain, format!("{trunk}{branch}{}", one_line(&node.text))),
            (Style::Strong, node.value.to_string()),
            kind(&node.value),
            (Style::Place, origin.unwrap_or_default()),
        ]);
        branches(&node.parts, &format!("{trunk}{below}"), rows);
    }
}

fn argument(argument: &ArgumentView) -> Row {
    let value = match argument.omitted {
        true => (Style::Faint, "(omitted)".to_owned()),
        false => (Style::Strong, format!("{:#}", argument.value)),
    };
    let written = argument.written.as_ref().map(|written| format!("from {written}"));
    let name = if argument.name == "_raw_params" { "(free form)" } else { &argument.name };
    let name = (Style::Plain, name.to_owned());
    vec![name, value, kind(&argument.value), (Style::Faint, written.unwrap_or_default())]
}

fn result(outcome: &Outcome) -> Vec<Row> {
    let entries = outcome.result.iter().filter_map(|result| result.0.as_map()).flatten();
    let entries = entries.map(|(key, value)| (key.to_string(), value));
    let rows = entries.sorted_by(|a, b| a.0.cmp(&b.0)).map(|(key, value)| {
        let text = shorten(&json::dump(value, json::Style::default()));
        let remark = if outcome.made_up.contains(&key) { "made up" } else { "" };
        vec![(Style::Plain, key), (Style::Plain, text), (Style::Warning, remark.to_owned())]
    });
    rows.collect()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().join(" ")
}
