//! The source pane: the file tree and CodeMirror.

mod annotations;
mod glue;

use std::cell::RefCell;
use std::rc::Rc;

use understudy_protocol::path_of;
use web_sys::HtmlElement;
use yew::prelude::*;

use self::glue::{Editor, to_js};
use crate::browser;
use crate::files::{FileStrip, FileTree};
use crate::widgets::{empty, icon_button};
use crate::workspace::use_workspace;

#[component]
pub(crate) fn Source() -> Html {
    let workspace = use_workspace();
    let chosen = use_state(|| None);
    let show_tree = {
        let chosen = chosen.setter();
        Callback::from(move |show| chosen.set(Some(show)))
    };
    let has_room = !browser::is_phone() && !browser::is_embedded() && workspace.study.is_none();
    let shown = chosen.unwrap_or(has_room);
    let toggle = icon_button(
        "sidebar",
        if shown { "Hide the files" } else { "Show the files" },
        show_tree.reform(move |_| !shown),
    );
    // On a phone the tree covers the editor, so it makes way for the file that it opens.
    let onopen = Callback::from(move |()| {
        if browser::is_phone() {
            show_tree.emit(false);
        }
    });
    let absent = match workspace.project.files.get(&*workspace.file) {
        _ if workspace.opened == 0 || workspace.project.text(&workspace.file).is_some() => None,
        Some(file) => Some(format!("A binary file of {} bytes.", file.bytes().len())),
        None => Some("Add a file to begin.".to_owned()),
    };
    html! {
        <section class="source" aria-label="Source">
            if shown { <FileTree key={workspace.opened} {onopen} /> }
            <div class="pane">
                <div class="bar">
                    {toggle}
                    if !shown { <FileStrip /> } else if !workspace.file.is_empty() { <h2 class="clipped">{&workspace.file}</h2> }
                </div>
                {absent.map(empty)}
                <CodeMirror />
            </div>
        </section>
    }
}

#[component]
fn CodeMirror() -> Html {
    let workspace = use_workspace();
    let parent = use_node_ref();
    // The editor's callbacks outlive a render, so they read the workspace through this.
    let latest = use_mut_ref(|| workspace.clone());
    latest.replace(workspace.clone());
    let editor = use_mut_ref(|| None::<Editor>);
    use_effect_with((), {
        let (editor, parent) = (editor.clone(), parent.clone());
        move |()| {
            editor.replace(parent.cast::<HtmlElement>().map(|parent| glue::mount(&parent, latest)));
            move || editor.take().iter().for_each(Editor::destroy)
        }
    });

    let (opened, file) = (workspace.opened, workspace.file.clone());
    let text = workspace.project.text(&file).cloned();
    let results = &workspace.results;
    let selected =
        workspace.selected_row().map(|row| row.span).filter(|span| path_of(*span) == &*file);
    // After a broken edit, the line may hold something else.
    let selected = selected.filter(|_| results.broken.is_none());
    let hidden = text.is_none();

    use_editor(&editor, opened, |editor, _| editor.forget());
    use_editor(&editor, (opened, file.clone(), text), |editor, (_, file, text)| {
        editor.show(file, text.as_deref().unwrap_or_default());
    });
    use_editor(&editor, (opened, file.clone(), results.revision, results.broken.clone()), {
        let results = results.clone();
        move |editor, (_, file, ..)| {
            editor.underline(to_js(&annotations::underlines(&results, file)));
            // An older run's marks have moved with the edits since, which its positions have not.
            if results.broken.is_none() {
                editor.outcomes(to_js(&annotations::outcomes(&results.grid, file)));
            }
        }
    });
    use_editor(&editor, (file, selected), |editor, (_, span)| {
        editor.spotlight(span.map_or(0, |span| span.line))
    });
    use_editor(&editor, workspace.reveal, |editor, reveal| {
        if reveal.serial > 0 {
            editor.reveal(reveal.line, reveal.column, reveal.take_focus);
        }
    });
    html! { <div class="editor" ref={parent} {hidden} /> }
}

/// Tells the editor of something whenever it changes.
#[hook]
fn use_editor<T, F>(editor: &Rc<RefCell<Option<Editor>>>, value: T, tell: F)
where
    T: PartialEq + 'static,
    F: FnOnce(&Editor, &T) + 'static,
{
    let editor = editor.clone();
    use_effect_with(value, move |value| {
        if let Some(editor) = &*editor.borrow() {
            tell(editor, value);
        }
    });
}
