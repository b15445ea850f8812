//! A choice of a few, side by side. They are radio buttons, so the arrow keys work.

use yew::prelude::*;

/// Each option is a value, its label and what it means.
pub(crate) fn segments<T: Copy + PartialEq + 'static>(
    name: &'static str,
    options: &[(T, &'static str, &'static str)],
    current: T,
    choose: &Callback<T>,
) -> Html {
    let options = options.iter().map(|&(value, label, title)| {
        html! {
            <label {title}>
                <input type="radio" {name} checked={value == current}
                    onchange={choose.reform(move |_| value)} />
                {label}
            </label>
        }
    });
    html! { <div class="segments" role="radiogroup" aria-label={name}>{for options}</div> }
}
