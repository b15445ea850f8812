//! What the task returned, and the diff that it made.

use understudy_protocol::{Inspection, Piece, Write};
use yew::prelude::*;

use super::card;
use crate::widgets::{Place, ValueTree, empty, tone_class};
use crate::workspace::Workspace;

pub(super) fn view(inspection: &Inspection, host: &str) -> Html {
    let Some(result) = &inspection.result else {
        return empty("The task has no result on this host, and registered nothing.");
    };
    let title = match &inspection.registered {
        Some(name) => html! { <>{"Registered as "}<code>{name}</code></> },
        None => html! { "What register would hold" },
    };
    html! {
        <>
            {card(title, html! { <div class="card-body"><ValueTree value={result.clone()} /></div> })}
            if let (Some(name), [_, _, ..]) = (&inspection.registered, &inspection.history[..]) {
                {card(html! { <>{"Every write of "}<code>{name}</code>{format!(" on {host}")}</> }, history(&inspection.history))}
            }
        </>
    }
}

fn history(writes: &[Write]) -> Html {
    let rows = writes.iter().map(|Write { task, action, span }| {
        html! { <tr><th scope="row">{task}</th><td class="muted">{action}</td><td><Place span={*span} /></td></tr> }
    });
    html! { <table class="rows"><tbody>{for rows}</tbody></table> }
}

pub(super) fn diff(workspace: &Workspace, pieces: Option<&[Piece]>) -> Html {
    // Diff mode changes what some modules register, so it is never on unless the user asks.
    let Some(pieces) = pieces else {
        let onclick = workspace.on(|state, _| state.project_mut().command += " --diff");
        return html! {
            <div class="empty stack">
                <p>{"Tasks report what they change only in diff mode."}</p>
                <p><button class="button compact" {onclick}>{"Run with --diff"}</button></p>
            </div>
        };
    };
    if pieces.is_empty() {
        return empty("This task reported no difference.");
    }
    html! {
        <div class="card diff">
            for piece in pieces.iter().filter(|piece| !piece.text.trim().is_empty()) { <pre class={piece.tone.map(tone_class)}>{&piece.text}</pre> }
        </div>
    }
}
