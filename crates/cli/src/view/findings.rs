//! Findings, under their rules.

use indexmap::IndexMap;
use understudy_insight::{Finding, Rule, count};
use understudy_report::{Style, Text};

use super::{hosts, paragraph};

/// Each rule is explained once, and hosts with the same finding share a line.
pub(crate) fn by_rule(findings: &[Finding]) -> Text {
    let mut out = Text::default();
    for rule in Rule::ALL {
        let mut alike = IndexMap::<_, Vec<&str>>::new();
        for finding in findings.iter().filter(|finding| finding.rule == rule) {
            let key = (&finding.at, &finding.place, &finding.task, &finding.message);
            alike.entry(key).or_default().extend(finding.host.as_deref());
        }
        if alike.is_empty() {
            continue;
        }
        out.plain("\n").push(Style::Warning, rule.name());
        out.line(Style::Faint, format!(" ({})", count(alike.len(), "finding")));
        for ((at, place, task, message), names) in alike {
            out.plain("  ")
                .push(Style::Place, at.to_string())
                .plain("  ")
                .push(Style::Strong, task);
            if at.file != place.file || at.line < place.line {
                out.push(Style::Faint, format!(" ({place})"));
            }
            let on =
                if names.is_empty() { String::new() } else { format!("  on {}", hosts(&names)) };
            out.line(Style::Faint, on);
            paragraph(&mut out, "    ", Style::Plain, message);
        }
        paragraph(&mut out, "  Why: ", Style::Plain, rule.explanation());
        paragraph(&mut out, "  Fix: ", Style::Plain, rule.fix());
    }
    out
}
