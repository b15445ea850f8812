//! A text field that reports when the user has finished with it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    pub label: AttrValue,
    pub value: AttrValue,
    /// Called on Enter or on leaving the field, if the text has changed.
    pub oncommit: Callback<String>,
}

#[component]
pub(crate) fn Field(props: &Props) -> Html {
    // Yew would otherwise put `value` back over the typing at every render.
    let typed = use_state(|| None::<AttrValue>);
    use_effect_with(props.value.clone(), {
        let typed = typed.setter();
        move |_| typed.set(None)
    });
    let value = (*typed).clone().unwrap_or_else(|| props.value.clone());
    let oninput = Callback::from(move |event: InputEvent| typed.set(Some(text_of(&event).into())));
    let onchange = props.oncommit.reform(|event: Event| text_of(&event));
    let label = props.label.clone();
    // An `input` would drop the line breaks.
    if props.value.contains('\n') {
        html! { <textarea class="field code" aria-label={label} spellcheck="false" {value} {oninput} {onchange} /> }
    } else {
        html! { <input class="field code" aria-label={label} spellcheck="false" {value} {oninput} {onchange} /> }
    }
}

/// The value of the input, text area or select that an event came from.
pub(crate) fn text_of(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}
