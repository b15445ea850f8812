//! What the task changed.

use understudy_protocol::{Inspect, ShowDiff};
use yew::prelude::*;

use crate::widgets::{empty, tone_class};
use crate::workspace::{use_answer, use_workspace};

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub at: Inspect,
}

#[component]
pub(super) fn Diff(Props { at }: &Props) -> Html {
    let workspace = use_workspace();
    let Some(answer) = use_answer(Some(ShowDiff(at.clone()))) else { return html! {} };
    // Diff mode changes what some modules register, so it is never on unless the user asks.
    let Some(pieces) = &*answer else {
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
