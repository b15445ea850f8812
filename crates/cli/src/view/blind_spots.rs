//! What a check run could not examine, for standard error.

use understudy_insight::{BlindSpots, Spot, count};
use understudy_report::{Style, Text};

use super::{place, table};

const MOST_LISTED: usize = 20;

pub(crate) fn summary(spots: &BlindSpots) -> Text {
    let mut out = Text::default();
    match spots.any() {
        true => out.line(Style::Warning, "This check is not the whole story."),
        false => out.line(Style::Ok, "This check examined every task that it reached."),
    };
    section(&mut out, "not examined, though a real run would execute", &spots.unexamined());
    section(&mut out, "decided on made-up values", &spots.decisions());
    section(&mut out, "really ran, and changed a host", &spots.writes());
    if let skipped @ 1.. = spots.skipped_by_when().len() {
        out.line(Style::Faint, format!("  {} skipped by `when`", count(skipped, "task")));
    }
    if spots.any() {
        out.line(
            Style::Faint,
            "`understudy coverage` compares the check with a real run, in simulation.",
        );
    }
    out
}

fn section(out: &mut Text, title: &str, spots: &[&Spot]) {
    if spots.is_empty() {
        return;
    }
    out.line(Style::Strong, format!("  {} {title}:", count(spots.len(), "task")));
    let row = |spot: &&Spot| {
        let times = if spot.results > 1 { format!(" (x{})", spot.results) } else { String::new() };
        let task = (Style::Plain, format!("{}{times}", spot.task));
        vec![place(Some(&spot.place)), task, (Style::Faint, spot.detail.clone())]
    };
    table(out, 4, &spots.iter().take(MOST_LISTED).map(row).collect::<Vec<_>>());
    if let Some(more @ 1..) = spots.len().checked_sub(MOST_LISTED) {
        out.line(Style::Faint, format!("    and {more} more"));
    }
}
