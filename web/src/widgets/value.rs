//! A value with its type, as most surprises in a playbook are a matter of type.

use understudy_insight::{Kind, count};
use understudy_protocol::{Blindness, Shown};
use yew::prelude::*;

/// A list or dictionary shows this many entries at a time.
const PAGE: usize = 200;

/// A tree if it has entries, and otherwise a line.
pub(crate) fn value(shown: &Shown) -> Html {
    if shown.size > 0 {
        html! { <Tree shown={shown.clone()} nested=false /> }
    } else {
        line(shown)
    }
}

fn line(shown: &Shown) -> Html {
    let Shown { kind, text, .. } = shown;
    let class = match kind {
        Kind::Undefined => return html! { <span class="badge tone-bad">{kind.word()}</span> },
        Kind::Error => return html! { <span class="toned tone-bad">{text}</span> },
        Kind::NotEvaluated | Kind::Secret | Kind::Omit => {
            return html! { <span class="badge">{kind.word()}</span> };
        }
        Kind::Text => "syntax-string",
        Kind::List | Kind::Mapping => "",
        _ => "syntax-number",
    };
    html! {
        <span class="value">
            <code {class}>{text}</code>
            if *kind != Kind::Null { <span class="type">{kind.word()}</span> }
            {shown.blindness.map(blind_badge)}
        </span>
    }
}

fn blind_badge(blindness: Blindness) -> Html {
    let word = if blindness == Blindness::Assumed { "assumed" } else { "made up" };
    html! { <span class="badge tone-blind">{word}</span> }
}

#[derive(PartialEq, Properties)]
struct Props {
    shown: Shown,
    /// Entries below the top unfold on demand.
    nested: bool,
}

#[component]
fn Tree(Props { shown, nested }: &Props) -> Html {
    let limit = use_state(|| if *nested { 0 } else { PAGE });
    let show_more = {
        let limit = limit.clone();
        Callback::from(move |_| limit.set(*limit + PAGE))
    };
    let drawn = shown.entries.len().min(*limit);
    let list = html! {
        <>
            <dl class="entries">
                for (key, item) in &shown.entries[..drawn] {
                    <dt><code>{key}</code></dt>
                    <dd>if item.size > 0 { <Tree shown={item.clone()} nested=true /> } else { {line(item)} }</dd>
                }
            </dl>
            if (1..shown.entries.len()).contains(&drawn) {
                <button class="link" onclick={&show_more}>{format!("{} more", shown.size - drawn)}</button>
            } else if (1..shown.size).contains(&drawn) {
                <p class="type">{format!("{} more, which the page leaves out", shown.size - drawn)}</p>
            }
        </>
    };
    if !nested {
        return list;
    }
    let noun = if shown.kind == Kind::List { "item" } else { "key" };
    html! {
        <details class="nested">
            <summary onclick={(*limit == 0).then_some(show_more)}>
                {format!("{} of {} ", shown.kind.word(), count(shown.size, noun))}
                {shown.blindness.map(blind_badge)}
            </summary>
            {list}
        </details>
    }
}
