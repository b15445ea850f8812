//! Tabs, with the keys that ARIA asks for.

use yew::prelude::*;

use crate::browser;

pub(crate) struct Tab<T> {
    pub value: T,
    pub label: &'static str,
    /// Shown beside the label, unless it is 0.
    pub count: usize,
}

impl<T> Tab<T> {
    pub(crate) fn new(value: T, label: &'static str) -> Self {
        Self { value, label, count: 0 }
    }
}

pub(crate) fn tabs<T: Copy + PartialEq + 'static>(
    name: &'static str,
    tabs: &[Tab<T>],
    current: T,
    choose: &Callback<T>,
) -> Html {
    let values: Vec<T> = tabs.iter().map(|tab| tab.value).collect();
    let selected = values.iter().position(|value| *value == current).unwrap_or_default();
    let choose = choose.reform(move |index: usize| values[index]);
    let tabs: Vec<_> = tabs.iter().map(|tab| (tab.label, tab.count)).collect();
    tab_list(name, &tabs, selected, choose)
}

/// What the selected tab of the list called `name` shows.
pub(crate) fn tab_panel(name: &'static str, class: &'static str, content: Html) -> Html {
    html! { <div id={format!("{name}-panel")} {class} role="tabpanel" aria-label={name}>{content}</div> }
}

fn tab_list(
    name: &'static str,
    tabs: &[(&'static str, usize)],
    selected: usize,
    choose: Callback<usize>,
) -> Html {
    let buttons = tabs.iter().enumerate().map(|(index, &(label, count))| {
        html! {
            <button id={format!("{name}-{index}")} role="tab" aria-controls={format!("{name}-panel")}
                aria-selected={(index == selected).to_string()}
                tabindex={if index == selected { "0" } else { "-1" }}
                onclick={choose.reform(move |_| index)}>
                {label}
                if count > 0 { <span class="badge tone-change">{count}</span> }
            </button>
        }
    });
    let buttons: Html = buttons.collect();
    let count = tabs.len();
    let onkeydown = Callback::from(move |event: KeyboardEvent| {
        let index = match event.key().as_str() {
            "ArrowLeft" => (selected + count - 1) % count,
            "ArrowRight" => (selected + 1) % count,
            "Home" => 0,
            "End" => count - 1,
            _ => return,
        };
        event.prevent_default();
        choose.emit(index);
        browser::focus(&format!("{name}-{index}"));
    });
    html! { <div class="tabs" role="tablist" aria-label={name} {onkeydown}>{buttons}</div> }
}
