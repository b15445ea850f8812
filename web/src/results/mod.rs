//! The pane of results: the grid, the output, the hosts and the findings.

mod findings;
mod output;
mod summary;
mod trouble;

use yew::prelude::*;

use self::findings::Findings;
use self::output::OutputView;
use self::summary::{Again, SummaryLine};
use self::trouble::Trouble;
use crate::grid::GridView;
use crate::hosts::HostsView;
use crate::state::Panel;
use crate::widgets::{Tab, tab_panel, tabs};
use crate::workspace::use_workspace;

#[component]
pub(crate) fn Results() -> Html {
    let workspace = use_workspace();
    let summary = workspace.results.summary.as_ref();
    let count = summary.map_or(0, |summary| {
        summary.findings.len() + summary.warnings.len() + summary.errors.len()
    });
    let panels = [
        Tab::new(Panel::Grid, "Grid"),
        Tab::new(Panel::Output, "Output"),
        Tab::new(Panel::Hosts, "Hosts"),
        Tab { count, ..Tab::new(Panel::Findings, "Findings") },
    ];
    let content = match workspace.panel {
        Panel::Grid => html! { <GridView key={workspace.opened} /> },
        // Until this project has run, the worker would answer for the one before it.
        _ if summary.is_none() => html! {},
        Panel::Output => html! { <OutputView /> },
        Panel::Hosts => html! { <HostsView /> },
        Panel::Findings => html! { <Findings /> },
    };
    html! {
        <section class="pane" aria-label="Results">
            <div class="bar">
                {tabs("Results", &panels, workspace.panel, &workspace.on(|state, panel| state.panel = panel))}
                <Again />
            </div>
            {tab_panel("Results", "pane", html! { <><>{content}</><Trouble /></> })}
            <SummaryLine />
        </section>
    }
}
