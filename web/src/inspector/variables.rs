//! Every variable that the task could see, and where one of them came from.

use understudy_insight::Kind;
use understudy_protocol::{
    Definition, Inspect, ListVariables, TraceVariable, Variable, VariableName,
};
use yew::prelude::*;

use super::card;
use crate::widgets::{Place, empty, prose, text_of, value};
use crate::workspace::{Workspace, use_answer, use_workspace};

const NAMES_SHOWN: usize = 300;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub at: Inspect,
}

#[component]
pub(super) fn Variables(Props { at }: &Props) -> Html {
    let workspace = use_workspace();
    let search = use_state(String::new);
    let names = use_answer(Some(ListVariables(at.clone())));
    let all = names.as_deref().map_or(&[][..], Vec::as_slice);
    let found: Vec<_> =
        all.iter().filter(|variable| variable.name.contains(search.trim())).collect();
    let chosen = found.iter().find(|variable| Some(&variable.name) == workspace.variable.as_ref());
    let chosen = chosen.or(found.first()).map(|variable| variable.name.clone());
    let traced = use_answer(chosen.clone().map(|name| TraceVariable { at: at.clone(), name }));
    let trace = match (&chosen, traced.as_deref()) {
        (Some(_), Some(Some(traced))) => trace(traced),
        (None, _) if names.is_some() && all.is_empty() => {
            return empty("The task never ran on this host, so it saw no variables.");
        }
        (None, _) if names.is_some() => empty("No variable has that in its name."),
        _ => html! {},
    };
    html! {
        <div class="variables">
            <div class="variable-list pane">
                <input type="search" class="field" placeholder="Search" aria-label="Search the variables"
                    value={(*search).clone()} oninput={move |event: InputEvent| search.set(text_of(&event))} />
                <ul class="scroll" aria-label="Variables">
                    for variable in found.iter().take(NAMES_SHOWN) { {name(&workspace, variable, chosen.as_deref())} }
                    if found.len() > NAMES_SHOWN { <li class="type">{format!("{} more", found.len() - NAMES_SHOWN)}</li> }
                </ul>
            </div>
            <div class="scroll padded stack" tabindex="0" role="group" aria-label="Where it came from">{trace}</div>
        </div>
    }
}

fn name(workspace: &Workspace, variable: &VariableName, chosen: Option<&str>) -> Html {
    let name = variable.name.clone();
    html! {
        <li>
            <button aria-current={(chosen == Some(&name)).then_some("true")}
                onclick={workspace.on(|state, _| state.go_to_variable(name))}>
                <code class="clipped">{&variable.name}</code>
                if variable.read { <span class="type push" title="This task read it">{"read"}</span> }
            </button>
        </li>
    }
}

/// A variable's ladder, and then that of each variable that its template reads.
fn trace(variable: &Variable) -> Html {
    let value = html! { <div class="card-body">{value(&variable.value)}</div> };
    let ladder = html! {
        <ol class="ladder">{for variable.definitions.iter().map(definition)}</ol>
    };
    // A long value would push the ladder out of sight.
    let body = match variable.value.kind {
        Kind::List | Kind::Mapping => html! { <>{ladder}{value}</> },
        _ => html! { <>{value}{ladder}</> },
    };
    html! {
        <>
            {card(html! { <code>{&variable.name}</code> }, body)}
            for reason in &variable.reasons { <p class="muted">{prose(reason)}</p> }
            {for variable.reads.iter().map(trace)}
        </>
    }
}

fn definition(Definition { level, source, span, written, wins }: &Definition) -> Html {
    html! {
        <li class={classes!("rung", if *wins { "winner" } else { "struck" })}>
            <span class="level" title="Its rank among Ansible's 22 levels">{level.map(|level| format!("level {level}"))}</span>
            <div class="two-lines">{value(written)}</div>
            <span class="cluster">
                <span class="type">{source}</span>
                <span class="unseen">{if *wins { "wins" } else { "loses" }}</span>
                <Place span={*span} />
            </span>
        </li>
    }
}
