//! A value with its type, as most surprises in a playbook are a matter of type.

use understudy_insight::{Kind, count};
use understudy_protocol::Shown;
use understudy_value::json::{self, Style};
use understudy_value::{Data, Marks, Value};
use yew::prelude::*;

/// Longer text is cut where a value must fit a line, and in a tree.
const LINE_CHARACTERS: usize = 160;
const TREE_CHARACTERS: usize = 20_000;
/// A list or dictionary shows this many entries at a time.
const PAGE: usize = 200;

pub(crate) fn value_line(shown: &Shown) -> Html {
    line(&shown.value, shown.kind, shown.made_up, LINE_CHARACTERS)
}

/// A list or a mapping as a tree, and anything else as a line.
pub(crate) fn value_tree(shown: &Shown) -> Html {
    match shown.kind {
        Kind::List | Kind::Mapping => html! { <ValueTree value={shown.value.clone()} /> },
        kind => line(&shown.value, kind, shown.made_up, TREE_CHARACTERS),
    }
}

fn line(value: &Value, kind: Kind, made_up: bool, limit: usize) -> Html {
    let class = match kind {
        Kind::Undefined => return html! { <span class="badge tone-bad">{kind.word()}</span> },
        Kind::Error => return html! { <span class="toned tone-bad">{value.to_string()}</span> },
        Kind::NotEvaluated | Kind::Secret | Kind::Omit => {
            return html! { <span class="badge">{kind.word()}</span> };
        }
        Kind::Text => "syntax-string",
        Kind::List | Kind::Mapping => "",
        _ => "syntax-number",
    };
    let mut text = json::dump(value, Style::default());
    if let Some((end, _)) = text.char_indices().nth(limit) {
        text.replace_range(end.., "…");
    }
    html! {
        <span class="value">
            <code {class}>{text}</code>
            if kind != Kind::Null { <span class="type">{kind.word()}</span> }
            if made_up { {blind_badge(value)} }
        </span>
    }
}

fn blind_badge(value: &Value) -> Html {
    let word = if value.marks.contains(Marks::ASSUMED) { "assumed" } else { "made up" };
    html! { <span class="badge tone-blind">{word}</span> }
}

#[derive(Properties)]
pub(crate) struct Props {
    pub value: Value,
    /// Entries below the top unfold on demand.
    #[prop_or_default]
    pub nested: bool,
}

/// Values are equal whatever their marks, and `1` equals `true`, so a tree is always redrawn.
impl PartialEq for Props {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[component]
pub(crate) fn ValueTree(Props { value, nested }: &Props) -> Html {
    let limit = use_state(|| if *nested { 0 } else { PAGE });
    let (size, entries): (usize, Vec<(String, &Value)>) = match &value.data {
        Data::List(items) => (
            items.len(),
            items.iter().take(*limit).enumerate().map(|(n, item)| (n.to_string(), item)).collect(),
        ),
        Data::Map(map) => (
            map.len(),
            map.iter().take(*limit).map(|(key, item)| (key.to_string(), item)).collect(),
        ),
        _ => (0, Vec::new()),
    };
    let (kind, made_up) = (Kind::of(value), value.marks.intersects(Marks::BLIND));
    if size == 0 {
        return line(value, kind, made_up, TREE_CHARACTERS);
    }
    let show_more = {
        let limit = limit.clone();
        Callback::from(move |_| limit.set(*limit + PAGE))
    };
    let list = html! {
        <>
            <dl class="entries">
                for (key, item) in entries {
                    <dt><code>{key}</code></dt>
                    <dd><ValueTree value={item.clone()} nested=true /></dd>
                }
            </dl>
            if (1..size).contains(&*limit) {
                <button class="link" onclick={&show_more}>{format!("{} more", size - *limit)}</button>
            }
        </>
    };
    if !nested {
        return list;
    }
    let noun = if value.as_list().is_some() { "item" } else { "key" };
    html! {
        <details class="nested">
            <summary onclick={(*limit == 0).then_some(show_more)}>
                {format!("{} of {} ", kind.word(), count(size, noun))}
                if made_up { {blind_badge(value)} }
            </summary>
            {list}
        </details>
    }
}
