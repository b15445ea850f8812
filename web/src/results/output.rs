//! What `ansible-playbook` would have printed.

use understudy_protocol::Print;
use yew::prelude::*;

use crate::widgets::tone_class;
use crate::workspace::use_answer;

#[component]
pub(super) fn OutputView() -> Html {
    let Some(output) = use_answer(Some(Print)) else { return html! {} };
    html! {
        <div class="output scroll padded" tabindex="0" role="group" aria-label="Output">
            <pre class="output-command"><span class="muted">{"$ "}</span>{&output.command}</pre>
            <pre class="output-text">
                for piece in &output.pieces {
                    <span class={piece.tone.map(|tone| classes!("toned", tone_class(tone)))}>{&piece.text}</span>
                }
            </pre>
        </div>
    }
}
