//! What the run showed to be wrong or doubtful.

use understudy_protocol::{CellRef, Finding, Tone};
use understudy_value::Problem;
use yew::prelude::*;

use crate::widgets::{CellLink, Offers, Place, empty, prose, tone_class};
use crate::workspace::use_workspace;

const HOSTS_SHOWN: usize = 6;

#[component]
pub(super) fn Findings() -> Html {
    let workspace = use_workspace();
    let Some(summary) = &workspace.results.summary else { return html! {} };
    if summary.findings.is_empty() && summary.errors.is_empty() && summary.warnings.is_empty() {
        return empty(match summary.check || summary.coverage.is_some() {
            true => "No findings in this run.",
            false => {
                "No findings in this run. Check and Compare also look for what a dry run gets wrong."
            }
        });
    }
    html! {
        <ul class="scroll" tabindex="0" aria-label="Findings">
            {for summary.errors.iter().map(|(error, cell)| problem(Tone::Bad, "error", error, cell.as_slice()))}
            {for summary.findings.iter().map(finding)}
            {for summary.warnings.iter().map(|warning| problem(Tone::Quiet, "info", warning, &[]))}
        </ul>
    }
}

fn finding(finding: &Finding) -> Html {
    html! {
        <li class="finding">
            <span class="icon icon-warning toned tone-change" />
            <strong>{prose(&finding.message)}</strong>
            <p class="muted">{prose(finding.rule.explanation())}</p>
            <p><strong>{"Fix: "}</strong>{prose(finding.rule.fix())}</p>
            <div class="cluster">
                <span class="badge">{finding.rule.name()}</span>
                <Place span={finding.span} />
                {hosts(&finding.cells)}
            </div>
        </li>
    }
}

fn problem(tone: Tone, icon: &str, problem: &Problem, cells: &[CellRef]) -> Html {
    html! {
        <li class="finding">
            <span class={format!("icon icon-{icon} toned {}", tone_class(tone))} />
            <p>{prose(&problem.message)}</p>
            if let Some(help) = &problem.help { <p class="muted">{prose(help)}</p> }
            <div class="cluster"><Place span={problem.span} />{hosts(cells)}<Offers span={problem.span} /></div>
        </li>
    }
}

fn hosts(cells: &[CellRef]) -> Html {
    html! {
        <>
            if !cells.is_empty() { <span class="type">{"on"}</span> }
            for cell in cells.iter().take(HOSTS_SHOWN) { <CellLink cell={cell.clone()} label={cell.host.clone()} /> }
            if cells.len() > HOSTS_SHOWN { <span class="type">{format!("and {} more", cells.len() - HOSTS_SHOWN)}</span> }
        </>
    }
}
