//! The passing message at the foot of the page.

use gloo::timers::callback::Timeout;
use understudy_protocol::Tone;
use yew::prelude::*;

use super::{icon, icon_button, tone_class};
use crate::workspace::use_workspace;

const SHOWN_MS: u32 = 6000;

#[component]
pub(crate) fn NoticeBar() -> Html {
    let workspace = use_workspace();
    let dismiss = workspace.on(|state, ()| state.notice = None);
    use_effect_with(workspace.notice.clone(), {
        let dismiss = dismiss.clone();
        move |notice| {
            let passing = notice.as_ref().is_some_and(|notice| !notice.is_fault);
            let timer = passing.then(|| Timeout::new(SHOWN_MS, move || dismiss.emit(())));
            || drop(timer)
        }
    });
    let notice = workspace.notice.as_ref().map(|notice| {
        let (tone, name) =
            if notice.is_fault { (Tone::Bad, "error") } else { (Tone::Skip, "info") };
        html! {
            <div class={classes!("callout", tone_class(tone))}>
                {icon(name)}
                <div><p>{&notice.text}</p></div>
                {icon_button("close", "Dismiss", dismiss.reform(|_| ()))}
            </div>
        }
    });
    html! { <div class="notice" role="status">{notice}</div> }
}
