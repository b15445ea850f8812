//! Why the task did what it did.

use understudy_insight::{Note, Rule, Stage, StageState, TagView};
use understudy_protocol::{CellRef, Comparison, Edit, Inspection, Script, Tone, span_of};
use yew::prelude::*;

use super::condition;
use crate::widgets::{Look, Offers, Place, callout, prose, value};
use crate::workspace::Workspace;

pub(super) fn view(workspace: &Workspace, cell: &CellRef, inspection: &Inspection) -> Html {
    let findings = workspace.results.summary.iter().flat_map(|summary| &summary.findings);
    // The notes already tell of each blind read.
    let findings = findings.filter(|it| it.cells.contains(cell) && it.rule != Rule::BlindDecision);
    html! {
        <>
            {inspection.comparison.as_ref().map(comparison)}
            <p class="reason">{note(&inspection.reason)}</p>
            <Offers span={span_of(&inspection.reason.place)} />
            if let Some(said) = &inspection.said {
                {super::card(html! { "It printed" }, html! { <div class="card-body">{value(said)}</div> })}
            }
            if let Some(script) = &inspection.script {
                {offer_script(workspace, script)}
            } else if !inspection.stages.is_empty() {
                <ol class="cluster" aria-label="How far it got">{for inspection.stages.iter().map(stage)}</ol>
            }
            if inspection.items > 0 { {super::first_item(cell, inspection.items)} }
            for item in &inspection.conditions { {condition::view(workspace, item, &inspection.facts, &cell.host)} }
            for finding in findings {
                {callout(Tone::Change, "warning", html! {
                    <><p>{prose(&finding.message)}</p><p>{prose(finding.rule.fix())}</p></>
                })}
            }
            for item in &inspection.notes { <p class="note">{note(item)}</p> }
            if !inspection.tags.is_empty() {
                <p class="cluster"><span class="type">{"Tags"}</span>{for inspection.tags.iter().map(tag)}</p>
            }
        </>
    }
}

fn note(note: &Note) -> Html {
    html! { <>{prose(&note.text)}{" "}<Place span={span_of(&note.place)} /></> }
}

fn comparison(comparison: &Comparison) -> Html {
    let look = Look::of_verdict(comparison.verdict);
    let meaning = comparison.difference.as_deref().unwrap_or(comparison.verdict.meaning());
    let body = html! {
        <>
            <p><strong class="verdict">{look.word}{": "}</strong>{prose(meaning)}</p>
            if let Some(cause) = &comparison.cause { <p>{"It starts at "}{note(cause)}</p> }
        </>
    };
    callout(look.tone, look.icon, body)
}

fn offer_script(workspace: &Workspace, script: &Script) -> Html {
    let edit = Edit::Script(script.clone());
    let onclick = workspace.edit(move |_| edit.clone());
    let body = html! {
        <>
            <div class="script-head">
                <p>{"You can give the answer in simulation.yml, for every host:"}</p>
                <button class="button compact primary" {onclick}>{"Script it"}</button>
            </div>
            <pre>{script.lines.trim_end()}</pre>
        </>
    };
    callout(Tone::Skip, "unknown", body)
}

fn stage(stage: &Stage) -> Html {
    let (tone, icon, state) = match stage.state {
        StageState::Passed => ("tone-good", "check", "passed"),
        StageState::Failed => ("tone-bad", "close", "failed"),
        StageState::NotReached => ("tone-none", "minus", "not reached"),
    };
    html! {
        <li class={classes!("badge", "mark", tone)}>
            {crate::widgets::icon(icon)}{prose(&stage.name)}<span class="unseen">{state}</span>
        </li>
    }
}

fn tag(tag: &TagView) -> Html {
    let from = tag.inherited_from.as_ref().map(|from| format!(", from {from}"));
    html! { <span class="badge">{&tag.name}{from}</span> }
}
