//! Links to a line of source and to a cell.

use understudy_protocol::{CellRef, Tone, path_of};
use understudy_value::{Problem, Span};
use yew::prelude::*;

use super::{Offers, callout, prose};
use crate::workspace::use_workspace;

#[derive(PartialEq, Properties)]
pub(crate) struct PlaceProps {
    pub span: Span,
}

#[component]
pub(crate) fn Place(&PlaceProps { span }: &PlaceProps) -> Html {
    let workspace = use_workspace();
    let path = path_of(span);
    let label = if span.line == 0 { path.to_owned() } else { format!("{path}:{}", span.line) };
    if workspace.project.files.contains_key(path) {
        let onclick = workspace.on(move |state, _| state.go_to_source(span));
        html! { <button class="link" {onclick}>{label}</button> }
    } else {
        html! { if span.is_known() { <span class="type">{path.trim_matches(['<', '>'])}</span> } }
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct CellLinkProps {
    pub cell: CellRef,
    pub label: AttrValue,
}

#[component]
pub(crate) fn CellLink(CellLinkProps { cell, label }: &CellLinkProps) -> Html {
    let workspace = use_workspace();
    let cell = cell.clone();
    let onclick = workspace.on(move |state, _| state.go_to_cell(cell));
    html! { <button class="link clipped" {onclick}>{label}</button> }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ProblemProps {
    pub problem: Problem,
}

#[component]
pub(crate) fn ProblemCallout(ProblemProps { problem }: &ProblemProps) -> Html {
    callout(Tone::Bad, "error", problem_text(problem))
}

pub(crate) fn problem_text(problem: &Problem) -> Html {
    html! {
        <>
            <p>{prose(&problem.message)}{" "}<Place span={problem.span} /></p>
            if let Some(help) = &problem.help { <p class="muted">{prose(help)}</p> }
            <Offers span={problem.span} />
        </>
    }
}
