//! What `ansible-playbook` would have printed.

use understudy_protocol::{Piece, Print};
use yew::prelude::*;

use crate::widgets::tone_class;
use crate::workspace::use_answer;

/// The browser lays out only the blocks in view.
const PIECES_IN_A_BLOCK: usize = 100;

#[component]
pub(super) fn OutputView() -> Html {
    let Some(output) = use_answer(Some(Print)) else { return html! {} };
    html! {
        <div class="output scroll padded" tabindex="0" role="group" aria-label="Output">
            <pre class="output-command"><span class="muted">{"$ "}</span>{&output.command}</pre>
            <pre class="output-text">
                {for blocks(&output.pieces).map(block)}
            </pre>
        </div>
    }
}

/// Each ends where a line does.
fn blocks(pieces: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    let mut length = 0;
    pieces.split_inclusive(move |piece| {
        let ends = length >= PIECES_IN_A_BLOCK && piece.text.ends_with('\n');
        length = if ends { 0 } else { length + 1 };
        ends
    })
}

fn block(pieces: &[Piece]) -> Html {
    let lines: usize = pieces.iter().map(|piece| piece.text.matches('\n').count()).sum();
    html! {
        <span class="output-block" style={format!("--lines: {lines}")}>
            for piece in pieces {
                <span class={piece.tone.map(|tone| classes!("toned", tone_class(tone)))}>{&piece.text}</span>
            }
        </span>
    }
}
