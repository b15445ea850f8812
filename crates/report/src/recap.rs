//! The lines under `PLAY RECAP` and `CUSTOM STATS`.

use understudy_trace::Tally;
use understudy_value::{Value, json};

use crate::{Style, Text};

/// Where `set_stats` keeps what belongs to no host.
const WHOLE_RUN: &str = "_run";

pub(crate) fn tally(host: &str, tally: Tally, out: &mut Text) {
    let style = match tally {
        Tally { failed: 0, unreachable: 0, changed: 0, .. } => Style::Ok,
        Tally { failed: 0, unreachable: 0, .. } => Style::Changed,
        _ => Style::Error,
    };
    out.push(style, format!("{host:<26}")).plain(" :");
    for (name, count, style) in [
        ("ok", tally.ok, Style::Ok),
        ("changed", tally.changed, Style::Changed),
        ("unreachable", tally.unreachable, Style::Unreachable),
        ("failed", tally.failed, Style::Error),
        ("skipped", tally.skipped, Style::Skipped),
        ("rescued", tally.rescued, Style::Ok),
        ("ignored", tally.ignored, Style::Warning),
    ] {
        let style = if count == 0 { Style::Plain } else { style };
        out.plain(" ").push(style, format!("{name}={count:<4}"));
    }
    out.plain("\n");
}

pub(crate) fn custom_stats(custom: &Value, out: &mut Text) {
    let on_one_line = |stats| {
        let style = json::Style { indent: Some(" "), sort_keys: true, ..json::Style::default() };
        json::dump(stats, style).replace('\n', "")
    };
    let mut hosts: Vec<_> = custom.as_map().into_iter().flatten().collect();
    hosts.retain(|(host, _)| host.as_str() != Some(WHOLE_RUN));
    hosts.sort_by_key(|(host, _)| host.as_str());
    for (host, stats) in hosts {
        out.plain(format!("\t{host}: {}\n", on_one_line(stats)));
    }
    if let Some(stats) = custom.get(WHOLE_RUN) {
        out.plain(format!("\n\tRUN: {}\n", on_one_line(stats)));
    }
    out.plain("\n");
}
