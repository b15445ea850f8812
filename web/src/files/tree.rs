//! The tree of files and folders, where they are opened, added, renamed and deleted.

use std::collections::BTreeSet;

use understudy_protocol::path_of;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::widgets::{icon, icon_button, text_of};
use crate::workspace::{Workspace, use_workspace};

/// A project with more files than this opens with its folders closed.
const FEW_FILES: usize = 40;

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    pub onopen: Callback<()>,
}

struct Entry<'a> {
    path: &'a str,
    is_folder: bool,
}

/// What a name is being typed for.
#[derive(Clone, PartialEq)]
enum Naming {
    NewFile,
    Existing(String),
}

struct Tree {
    workspace: Workspace,
    /// The folders that are not as they started.
    toggled: UseStateHandle<BTreeSet<String>>,
    naming: UseStateHandle<Option<Naming>>,
    onopen: Callback<()>,
}

#[component]
pub(crate) fn FileTree(props: &Props) -> Html {
    let tree = Tree {
        workspace: use_workspace(),
        toggled: use_state(BTreeSet::new),
        naming: use_state(|| None),
        onopen: props.onopen.clone(),
    };
    html! {
        <nav class="files" aria-label="Files">
            <div class="bar">
                <h2 class="caption">{"Files"}</h2>
                <span class="push">{icon_button("plus", "New file", tree.start(Naming::NewFile))}</span>
            </div>
            <ul class="scroll">
                {for tree.entries().iter().map(|entry| tree.row(entry))}
                if *tree.naming == Some(Naming::NewFile) {
                    <li class="file-row">{tree.name_field("", |state, _, path| state.add_file(path))}</li>
                }
            </ul>
        </nav>
    }
}

impl Tree {
    /// The files at the top come first, and then each folder with what shows of it.
    fn entries(&self) -> Vec<Entry<'_>> {
        let paths = self.workspace.project.files.keys();
        let (nested, top): (Vec<_>, Vec<_>) = paths.partition(|path| path.contains('/'));
        let mut listed = BTreeSet::new();
        let mut entries = Vec::new();
        'files: for path in top.into_iter().chain(nested) {
            for folder in path.match_indices('/').map(|(end, _)| &path[..end]) {
                if listed.insert(folder) {
                    entries.push(Entry { path: folder, is_folder: true });
                }
                if !self.is_open(folder) {
                    continue 'files;
                }
            }
            entries.push(Entry { path, is_folder: false });
        }
        entries
    }

    fn is_open(&self, folder: &str) -> bool {
        (self.workspace.project.files.len() <= FEW_FILES) != self.toggled.contains(folder)
    }

    fn row(&self, &Entry { path, is_folder }: &Entry<'_>) -> Html {
        if matches!(&*self.naming, Some(Naming::Existing(named)) if named == path) {
            let field = self.name_field(path, |state, old, new| state.rename(old, new));
            return html! { <li class="file-row">{field}</li> };
        }
        let current = self.workspace.file == path;
        let faulty = self.workspace.results.errors().any(|problem| path_of(problem.span) == path);
        let (name, onclick) = match (is_folder, faulty) {
            (true, _) => ("chevron", self.toggle(path)),
            (false, true) => ("error", self.open(path)),
            (false, false) => ("file", self.open(path)),
        };
        html! {
            <li class={classes!("file-row", current.then_some("current"), faulty.then_some("tone-bad"))}>
                <button class="file-name" style={format!("--depth: {}", path.matches('/').count())}
                    title={path.to_owned()} aria-current={current.then_some("true")}
                    aria-expanded={is_folder.then(|| self.is_open(path).to_string())} {onclick}>
                    {icon(name)}<span class="clipped">{path.rsplit('/').next()}</span>
                </button>
                {icon_button("pencil", format!("Rename {path}"), self.start(Naming::Existing(path.into())))}
                {icon_button("trash", format!("Delete {path}"), self.delete(path))}
            </li>
        }
    }

    fn name_field(&self, old: &str, apply: fn(&mut crate::state::State, &str, &str)) -> Html {
        let (workspace, naming, before) =
            (self.workspace.clone(), self.naming.setter(), old.to_owned());
        let ondone = Callback::from(move |typed: Option<String>| {
            naming.set(None);
            let old = before.clone();
            if let Some(new) = typed.filter(|new| !new.is_empty() && *new != old) {
                workspace.update(move |state| apply(state, &old, &new));
            }
        });
        html! { <NameField start={old.to_owned()} {ondone} /> }
    }

    fn start(&self, naming: Naming) -> Callback<MouseEvent> {
        let setter = self.naming.setter();
        Callback::from(move |_| setter.set(Some(naming.clone())))
    }

    fn open(&self, path: &str) -> Callback<MouseEvent> {
        let (path, onopen) = (AttrValue::from(path.to_owned()), self.onopen.clone());
        self.workspace.on(|state, ()| state.file = path).reform(move |_| onopen.emit(()))
    }

    fn toggle(&self, folder: &str) -> Callback<MouseEvent> {
        let (toggled, folder) = (self.toggled.clone(), BTreeSet::from([folder.to_owned()]));
        Callback::from(move |_| toggled.set(&*toggled ^ &folder))
    }

    fn delete(&self, path: &str) -> Callback<MouseEvent> {
        let (workspace, path) = (self.workspace.clone(), path.to_owned());
        Callback::from(move |_| {
            let path = path.clone();
            if gloo::dialogs::confirm(&format!("Delete {path}?")) {
                workspace.update(move |state| state.delete(&path));
            }
        })
    }
}

#[derive(PartialEq, Properties)]
struct NameProps {
    start: AttrValue,
    /// With the path on Enter, and without on Escape or on leaving the field.
    ondone: Callback<Option<String>>,
}

#[component]
fn NameField(NameProps { start, ondone }: &NameProps) -> Html {
    let field = use_node_ref();
    use_effect_with((field.clone(), start.clone()), |(field, start)| {
        if let Some(field) = field.cast::<HtmlInputElement>() {
            field.set_value(start);
            field.focus().ok();
            field.select();
        }
    });
    let onkeydown = {
        let ondone = ondone.clone();
        move |event: KeyboardEvent| match event.key().as_str() {
            "Enter" => {
                // The focus moves to the editor, which must not get this key.
                event.prevent_default();
                ondone.emit(Some(text_of(&event).trim().to_owned()));
            }
            "Escape" => ondone.emit(None),
            _ => {}
        }
    };
    html! {
        <input ref={field} class="field" aria-label="Path" placeholder="group_vars/web.yml"
            spellcheck="false" {onkeydown} onblur={ondone.reform(|_| None)} />
    }
}
