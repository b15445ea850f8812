//! Small parts that the panes share.

mod field;
mod marks;
mod menu;
mod notice;
mod offers;
mod place;
mod segments;
mod select;
mod split;
mod tabs;
mod value;

pub(crate) use field::{Field, text_of};
pub(crate) use marks::{Look, tone_class};
pub(crate) use menu::{Menu, MenuItem};
pub(crate) use notice::NoticeBar;
pub(crate) use offers::Offers;
pub(crate) use place::{CellLink, Place, ProblemCallout, problem_text};
pub(crate) use segments::segments;
pub(crate) use select::Select;
pub(crate) use split::{Direction, Split};
pub(crate) use tabs::{Tab, tab_panel, tabs};
use understudy_protocol::Tone;
pub(crate) use value::value;
use yew::prelude::*;

/// The names are those of web/styles/icons.css.
pub(crate) fn icon(name: &str) -> Html {
    html! { <span class={format!("icon icon-{name}")} /> }
}

pub(crate) fn icon_button(
    name: &str,
    label: impl Into<AttrValue>,
    onclick: Callback<MouseEvent>,
) -> Html {
    let label = label.into();
    html! {
        <button type="button" class="icon-button" aria-label={&label} title={label} {onclick}>
            {icon(name)}
        </button>
    }
}

pub(crate) fn callout(tone: Tone, name: &str, body: Html) -> Html {
    html! { <div class={classes!("callout", tone_class(tone))}>{icon(name)}<div>{body}</div></div> }
}

pub(crate) fn empty(text: impl Into<AttrValue>) -> Html {
    html! { <p class="empty">{text.into()}</p> }
}

/// A sentence in which `backticks` mark code.
pub(crate) fn prose(text: &str) -> Html {
    let parts = text.split('`').enumerate().map(|(index, part)| match index % 2 {
        0 => html! { {part} },
        _ => html! { <code class="inline">{part}</code> },
    });
    parts.collect()
}
