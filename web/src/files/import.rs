//! Files, a folder or a zip, dropped on the page or picked in a dialog.

use std::collections::BTreeMap;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use understudy_protocol::{File, Import, Mode, Zip};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::read::{self, Found};
use crate::state::{Focus, Opening};
use crate::storage::drafts::Draft;
use crate::workspace::{Workspace, use_workspace};

#[component]
pub(crate) fn DropZone() -> Html {
    let workspace = use_workspace();
    let hovering = use_state_eq(|| false);
    let hover = hovering.setter();
    use_effect_with((), move |()| {
        let listeners = ["dragover", "dragleave", "drop"].map(|kind| {
            let (workspace, hover) = (workspace.clone(), hover.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&window(), kind, options, move |event| {
                let event: &DragEvent = event.unchecked_ref();
                let transfer = event.data_transfer();
                let Some(transfer) = transfer.filter(|it| it.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                event.prevent_default();
                // Leaving one element for another is not leaving the page.
                hover.set(
                    kind == "dragover" || kind == "dragleave" && event.related_target().is_some(),
                );
                if kind == "drop" {
                    import(workspace.clone(), read::dropped(&transfer));
                }
            })
        });
        || drop(listeners)
    });
    html! {
        if *hovering { <div class="drop-hint">{"Drop a folder or a zip to open it, or files to add them"}</div> }
    }
}

/// Hidden inputs, which the menu clicks.
#[component]
pub(crate) fn Pickers() -> Html {
    let workspace = use_workspace();
    let onchange = Callback::from(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let found = read::picked(&input);
        // Picking the same thing again must count as a change.
        input.set_value("");
        import(workspace.clone(), async { Ok(found) });
    });
    html! {
        <>
            <input id={Pickers::FOLDER} type="file" hidden=true webkitdirectory=true onchange={&onchange} />
            <input id={Pickers::ZIP} type="file" hidden=true accept=".zip" {onchange} />
        </>
    }
}

impl Pickers {
    pub(crate) const FOLDER: &str = "pick-folder";
    pub(crate) const ZIP: &str = "pick-zip";
}

fn import(workspace: Workspace, found: impl Future<Output = Result<Found, String>> + 'static) {
    spawn_local(async move {
        match async { read::contents(found.await?).await }.await {
            Ok(files) => take(&workspace, files),
            Err(cause) => {
                workspace.update(move |state| state.complain(format!("Could not open it: {cause}")))
            }
        }
    });
}

/// A folder or a zip is a project of its own. Loose files join the one that is open.
fn take(workspace: &Workspace, files: BTreeMap<String, File>) {
    let Some((first, file)) = files.first_key_value() else { return };
    let folder = first.split_once('/').map(|(folder, _)| folder);
    match (first.strip_suffix(".zip").filter(|_| files.len() == 1), folder) {
        (Some(name), _) => {
            open(workspace, name.to_owned(), Import::Zip(Zip(file.bytes().to_vec())))
        }
        _ if files.keys().any(|path| path.contains('/')) => {
            open(workspace, folder.unwrap_or("Dropped files").to_owned(), Import::Folder(files));
        }
        _ => workspace.update(|state| state.add_files(files)),
    }
}

fn open(workspace: &Workspace, title: String, import: Import) {
    workspace.ask(import, |state, project| match project {
        Ok(project) => {
            let (title, draft) = (title.into(), Some(Draft::unsaved()));
            state.open(Opening { title, project, mode: Mode::Run, focus: Focus::Telling, draft });
            state.edited = true;
        }
        Err(cause) => state.complain(format!("Could not open {title}: {cause}")),
    });
}
