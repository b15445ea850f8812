//! A drop-down. It is a native popover, so the browser handles Escape, focus and clicks outside.

use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub(crate) struct MenuProps {
    /// A button opens it by naming this as its `popovertarget`.
    pub id: &'static str,
    pub label: &'static str,
    #[prop_or_default]
    pub right: bool,
    /// Mounted only while it is open.
    pub children: Html,
}

#[component]
pub(crate) fn Menu(props: &MenuProps) -> Html {
    let open = use_state(|| false);
    let ontoggle = {
        let open = open.setter();
        Callback::from(move |event: Event| {
            let menu: web_sys::Element = event.target_unchecked_into();
            open.set(menu.matches(":popover-open").unwrap_or_default());
        })
    };
    html! {
        <div id={props.id} class={classes!("menu", props.right.then_some("right"))} popover="auto"
            role="dialog" aria-label={props.label} {ontoggle}>
            if *open { {props.children.clone()} }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ItemProps {
    /// The menu that choosing it closes.
    pub menu: &'static str,
    pub title: AttrValue,
    #[prop_or_default]
    pub detail: Option<AttrValue>,
    #[prop_or_default]
    pub icon: Option<&'static str>,
    #[prop_or_default]
    pub current: bool,
    pub onclick: Callback<MouseEvent>,
}

#[component]
pub(crate) fn MenuItem(props: &ItemProps) -> Html {
    html! {
        <button class="menu-item" popovertarget={props.menu} popovertargetaction="hide"
            aria-current={props.current.then_some("true")} onclick={&props.onclick}>
            {for props.icon.map(super::icon)}
            <span>
                {&props.title}
                if let Some(detail) = &props.detail { <small>{detail}</small> }
            </span>
        </button>
    }
}
