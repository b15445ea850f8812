//! The selected cell in full.

mod arguments;
mod condition;
mod diff;
mod result;
mod variables;
mod why;

use understudy_insight::count;
use understudy_protocol::{CellRef, Inspect, Inspection, Mode};
use yew::prelude::*;

use self::diff::Diff;
use self::variables::Variables;
use crate::state::Aspect;
use crate::widgets::{CellLink, Look, Tab, empty, segments, tab_panel, tabs};
use crate::workspace::{Workspace, use_exchange, use_workspace};

const SIDES: [(bool, &str, &str); 2] =
    [(true, "Check", "As the dry run saw it"), (false, "Real", "As the real run saw it")];

#[component]
pub(crate) fn Inspector() -> Html {
    let workspace = use_workspace();
    let check_side = use_state(|| true);
    let comparing = workspace.mode == Mode::Compare;
    let at = workspace
        .selection
        .clone()
        .map(|cell| Inspect { cell, check_side: comparing && *check_side });
    let (inspection, answered) = use_exchange(at.clone()).unzip();
    let is_awaited = answered != at;
    let (Some(at), Some(row)) = (at, workspace.selected_row()) else {
        return html! {
            <section class="inspector pane" aria-label="Inspector">
                if workspace.results.summary.is_some() || workspace.results.broken.is_some() {
                    {empty("Once a task has run, this tells why it did what it did on each host.")}
                }
            </section>
        };
    };
    let aspects = [
        Tab::new(Aspect::Why, "Why"),
        Tab::new(Aspect::Result, "Result"),
        Tab::new(Aspect::Arguments, "Arguments"),
        Tab::new(Aspect::Variables, "Variables"),
        Tab::new(Aspect::Diff, "Diff"),
    ];
    let cell = workspace.results.grid.cell(&at.cell).unwrap_or_default();
    let mark = if at.check_side { cell.check } else { cell.mark };
    let content = match inspection.as_deref() {
        Some(Some(inspection)) => content(&workspace, &at, inspection),
        Some(None) if workspace.results.broken.is_some() => {
            empty("The details went with the run that was stopped.")
        }
        _ => html! {},
    };
    let choose_side = Callback::from(move |check| check_side.set(check));
    html! {
        <section class={classes!("inspector", "pane", workspace.results.staleness())} aria-label="Inspector"
            aria-busy={is_awaited.to_string()}>
            <div class="bar">
                <h2 class="inspector-title">
                    <span class="clipped">{&row.label}</span>
                    <span class="clipped inspector-host"><span class="muted">{" on "}</span>{&at.cell.host}</span>
                    {Look::of(mark).view()}
                </h2>
                if comparing { {segments("Side", &SIDES, at.check_side, &choose_side)} }
            </div>
            <div class="bar">
                {tabs("Inspector", &aspects, workspace.aspect, &workspace.on(|state, aspect| state.aspect = aspect))}
            </div>
            {tab_panel("Inspector", "pane", content)}
        </section>
    }
}

fn content(workspace: &Workspace, at: &Inspect, inspection: &Inspection) -> Html {
    let body = match workspace.aspect {
        Aspect::Variables => return html! { <Variables at={at.clone()} /> },
        Aspect::Why => why::view(workspace, &at.cell, inspection),
        Aspect::Result => result::view(inspection, &at.cell.host),
        Aspect::Arguments if inspection.items > 0 => first_item(&at.cell, inspection.items),
        Aspect::Arguments => arguments::view(inspection),
        Aspect::Diff => html! { <Diff at={at.clone()} /> },
    };
    html! { <div class="scroll padded stack" tabindex="0" role="group" aria-label="Details">{body}</div> }
}

fn first_item(cell: &CellRef, items: usize) -> Html {
    html! {
        <p class="cluster muted">
            {format!("A loop of {}, each with its own conditions and arguments.", count(items, "item"))}
            <CellLink cell={CellRef { row: cell.row + 1, ..cell.clone() }} label="Show the first" />
        </p>
    }
}

/// A titled box.
fn card(title: Html, body: Html) -> Html {
    html! { <div class="card"><h3 class="card-head caption">{title}</h3>{body}</div> }
}
