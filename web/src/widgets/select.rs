//! A drop-down list whose choice follows the state.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{icon, text_of};

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    pub label: AttrValue,
    pub options: Vec<String>,
    pub value: AttrValue,
    pub onchange: Callback<String>,
}

#[component]
pub(crate) fn Select(props: &Props) -> Html {
    let node = use_node_ref();
    // Once the user has touched a select, it ignores its options' `selected` attributes.
    use_effect_with((node.clone(), props.value.clone()), |(node, value)| {
        node.cast::<HtmlSelectElement>().iter().for_each(|select| select.set_value(value));
    });
    html! {
        <span class="select">
            <select ref={node} class="field" aria-label={&props.label}
                onchange={props.onchange.reform(|event: Event| text_of(&event))}>
                for option in &props.options { <option>{option}</option> }
            </select>
            {icon("chevron")}
        </span>
    }
}
