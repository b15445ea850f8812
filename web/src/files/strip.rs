//! The files in a row, for where there is no room for the tree.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::workspace::use_workspace;

/// With more files than this, only the open one is named.
const MOST: usize = 12;

#[component]
pub(crate) fn FileStrip() -> Html {
    let workspace = use_workspace();
    let files = &workspace.project.files;
    let paths = files.keys().filter(|path| files.len() <= MOST || workspace.file == **path);
    let mut paths: Vec<&String> = paths.collect();
    paths.sort_by_key(|path| path.contains('/'));
    // The open file may lie beyond the edge.
    let strip = use_node_ref();
    use_effect_with((workspace.file.clone(), workspace.pane, strip.clone()), |(.., strip)| {
        scroll_to_current(strip);
    });
    let button = |path: &String| {
        let path = AttrValue::from(path.clone());
        let (current, label) = (workspace.file == path, path.clone());
        let onclick = workspace.on(|state, _| state.file = path);
        html! { <button aria-current={current.then_some("true")} {onclick}>{label}</button> }
    };
    html! { <nav ref={strip} class="file-strip" aria-label="Open a file">{for paths.into_iter().map(button)}</nav> }
}

fn scroll_to_current(strip: &NodeRef) -> Option<()> {
    let strip = strip.cast::<HtmlElement>()?;
    let current: HtmlElement = strip.query_selector("[aria-current]").ok()??.unchecked_into();
    strip.set_scroll_left(current.offset_left() + current.offset_width() - strip.client_width());
    Some(())
}
