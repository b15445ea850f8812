//! The run in one line, and the buttons that repeat or stop it.

use understudy_protocol::{Coverage, Mode, Summary};
use yew::prelude::*;

use crate::state::Panel;
use crate::widgets::{CellLink, icon};
use crate::workspace::use_workspace;

#[component]
pub(super) fn Again() -> Html {
    let workspace = use_workspace();
    let can_repeat = workspace.results.broken.is_none() && workspace.mode != Mode::Check;
    let title = match workspace.mode {
        Mode::Check => "A dry run leaves the hosts as they were",
        _ => "Run on the hosts as this run left them",
    };
    html! {
        <span class="cluster push again">
            if !workspace.earlier.is_empty() {
                <button class="button compact quiet" aria-label="Reset" title="Go back to the hosts as they first were"
                    onclick={workspace.on(|state, _| state.reset_hosts())}>
                    {icon("undo")}<span class="wide-only">{"Reset"}</span>
                </button>
            }
            <button class="button compact" aria-label="Run again" {title} disabled={!can_repeat}
                onclick={workspace.on(|state, _| state.run_again())}>
                {icon("again")}<span class="wide-only">{"Run again"}</span>
            </button>
        </span>
    }
}

#[component]
pub(super) fn SummaryLine() -> Html {
    let workspace = use_workspace();
    let results = &workspace.results;
    let engine = workspace.engine.clone();
    let text = match &results.summary {
        Some(summary) => outcome(summary, workspace.earlier.len() + 1),
        None if results.running || results.broken.is_some() => html! {},
        None => html! { <span class="when-slow">{"Loading the engine…"}</span> },
    };
    let has_fresh_cells = results.summary.as_ref().is_some_and(|summary| summary.has_fresh_cells);
    html! {
        <div class="bar summary">
            <div class={classes!("summary-text", results.staleness())} role="status">{text}</div>
            if has_fresh_cells && workspace.panel == Panel::Grid {
                <span class="legend fresh clipped">{"Differs since your edit"}</span>
            }
            if results.running {
                <button class="button compact when-slow" onclick={move |_| engine.stop()}>{icon("stop")}{"Stop"}</button>
            }
            if let Some(summary) = &results.summary {
                <span class="reference">{format!("Matches ansible-core {}", summary.reference)}</span>
            }
        </div>
    }
}

fn outcome(summary: &Summary, run: usize) -> Html {
    let tally = summary.tally;
    let counts = [
        (tally.ok, "ok"),
        (tally.changed, "changed"),
        (tally.skipped, "skipped"),
        (tally.failed, "failed"),
        (tally.unreachable, "unreachable"),
        (tally.rescued, "rescued"),
        (tally.ignored, "ignored"),
    ];
    let counts = counts.into_iter().filter(|&(count, word)| count > 0 || word == "changed");
    html! {
        <>
            if run > 1 { <span class="badge">{format!("Run {run}")}</span> }
            if let Some(figure) = &summary.coverage {
                {coverage(figure)}
            } else {
                if summary.check { <span class="badge tone-blind">{"Dry run"}</span> }
                for (count, word) in counts { <span><strong>{count}</strong>{" "}{word}</span> }
            }
        </>
    }
}

fn coverage(&Coverage { covered, executed, ref first_divergence }: &Coverage) -> Html {
    let percent = (covered * 100).checked_div(executed).unwrap_or(100);
    html! {
        <>
            <span>{"Check mode covers "}<strong>{format!("{covered} of {executed}")}</strong></span>
            <span class="meter" style={format!("--filled: {percent}%")} />
            if let Some(cell) = first_divergence { <CellLink cell={cell.clone()} label="First divergence" /> }
        </>
    }
}
