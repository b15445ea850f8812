//! The arguments as the module received them.

use understudy_protocol::{Argument, Inspection};
use yew::prelude::*;

use super::card;
use crate::widgets::{Place, empty, value};

pub(super) fn view(inspection: &Inspection) -> Html {
    if inspection.arguments.is_empty() {
        return empty("No arguments reached the module on this host.");
    }
    let rows = html! { <table class="rows"><tbody>{for inspection.arguments.iter().map(row)}</tbody></table> };
    card(html! { <>{"As "}<code>{&inspection.action}</code>{" received them"}</> }, rows)
}

fn row(Argument { name, written, value: received, omitted, span }: &Argument) -> Html {
    html! {
        <tr>
            <th scope="row" class={omitted.then_some("struck")}><code class="syntax-key">{name}</code></th>
            <td>
                if *omitted { <span class="badge">{"omitted"}</span> } else { {value(received)} }
                if let Some(written) = written { <p class="written">{"from "}{value(written)}</p> }
            </td>
            <td><Place span={*span} /></td>
        </tr>
    }
}
