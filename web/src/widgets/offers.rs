//! Buttons that supply what a problem says is missing.

use understudy_protocol::{Offer, path_of};
use understudy_value::Span;
use yew::prelude::*;

use super::icon;
use crate::workspace::use_workspace;

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    /// The problem's place.
    pub span: Span,
}

#[component]
pub(crate) fn Offers(&Props { span }: &Props) -> Html {
    let workspace = use_workspace();
    let button = |Offer { label, edit, .. }: &Offer| {
        let edit = edit.clone();
        html! {
            <button class="button compact offer" onclick={workspace.edit(move |_| edit.clone())}>
                {icon("plus")}<span class="clipped">{label}</span>
            </button>
        }
    };
    // One may name its file in full, and the other from the project's top.
    let place = |span: Span| (path_of(span), span.line, span.column);
    workspace
        .results
        .offers()
        .iter()
        .filter(|offer| place(offer.span) == place(span))
        .map(button)
        .collect()
}
