//! What the task returned.

use understudy_protocol::{Inspection, Write};
use yew::prelude::*;

use super::card;
use crate::widgets::{Place, empty, value};

pub(super) fn view(inspection: &Inspection, host: &str) -> Html {
    let Some(result) = &inspection.result else {
        return empty("The task has no result on this host, and registered nothing.");
    };
    let title = match &inspection.registered {
        Some(name) => html! { <>{"Registered as "}<code>{name}</code></> },
        None => html! { "What register would hold" },
    };
    html! {
        <>
            {card(title, html! { <div class="card-body">{value(result)}</div> })}
            if let (Some(name), [_, _, ..]) = (&inspection.registered, &inspection.history[..]) {
                {card(html! { <>{"Every write of "}<code>{name}</code>{format!(" on {host}")}</> }, history(&inspection.history))}
            }
        </>
    }
}

fn history(writes: &[Write]) -> Html {
    let rows = writes.iter().map(|Write { task, action, span }| {
        html! { <tr><th scope="row">{task}</th><td class="muted">{action}</td><td><Place span={*span} /></td></tr> }
    });
    html! { <table class="rows"><tbody>{for rows}</tbody></table> }
}
