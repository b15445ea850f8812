//! What one cell shows.

use understudy_protocol::Cell;
use yew::prelude::*;

use crate::widgets::{Look, icon, tone_class};

pub(super) fn content(cell: Cell, said: Option<&String>) -> Html {
    let look = Look::of(cell.mark);
    let mark = |look: Look| html! { <span class={look.icon_class()} /> };
    let main = match (cell.verdict, said.filter(|text| !text.is_empty())) {
        (Some(verdict), _) => {
            let diverges = verdict.diverges();
            let verdict = Look::of_verdict(verdict);
            let between =
                if diverges { mark(Look { icon: "differs", ..verdict }) } else { icon("arrow") };
            html! {
                <>
                    <span class="pair">{mark(Look::of(cell.check))}{between}{mark(look)}</span>
                    <span class={classes!("mark", tone_class(verdict.tone))}><span class="clipped">{verdict.word}</span></span>
                </>
            }
        }
        (None, _) if cell.mark.is_none() => {
            return html! { <span class="unseen">{look.word}</span> };
        }
        (None, Some(text)) => {
            html! { <span class="mark">{mark(look)}<span class="clipped said">{text}</span></span> }
        }
        (None, None) => look.view(),
    };
    html! {
        <>
            {main}
            if cell.blind { <span class="icon icon-warning toned tone-blind" /> }
        </>
    }
}

/// In words, what the icons and the edge mark say.
pub(super) fn description(cell: Cell, said: Option<&String>) -> String {
    let mut text = Look::of(cell.mark).word.to_owned();
    if cell.verdict.is_some() {
        text = format!("check: {}, real: {text}", Look::of(cell.check).word);
    }
    if let Some(said) = said.filter(|said| !said.is_empty()) {
        text = format!("{text}: {said}");
    }
    if cell.blind {
        text += "; it read a value that nobody measured";
    }
    if cell.fresh {
        text += "; different from the run before";
    }
    text
}
