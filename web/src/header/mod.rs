//! The bar at the top: what is open, how it runs, and the ways out.

mod projects;
mod share;

use understudy_protocol::Mode;
use yew::prelude::*;

use self::projects::ProjectMenu;
use self::share::{ExportButton, OpenInPlayground, ShareMenu};
use crate::browser;
use crate::lessons::LessonMenu;
use crate::state::State;
use crate::storage::theme;
use crate::widgets::{icon_button, segments, text_of};
use crate::workspace::use_workspace;

const MODES: [(Mode, &str, &str); 3] = [
    (Mode::Run, "Run", "Run the playbook on the simulated hosts"),
    (Mode::Check, "Check", "A dry run, as with --check"),
    (Mode::Compare, "Compare", "A dry run beside a real run, from the same start"),
];

#[component]
pub(crate) fn Header() -> Html {
    let embedded = browser::is_embedded();
    html! {
        <header class="header">
            <div class="header-start">
                <h1 class="brand">{"Understudy"}</h1>
                if !embedded { <LessonMenu /><ProjectMenu /><Title /> }
            </div>
            <RunControls />
            <div class="header-end">
                if embedded {
                    <OpenInPlayground />
                } else {
                    <ExportButton />
                    <ShareMenu />
                    {icon_button("theme", "Switch between light and dark", Callback::from(|_| theme::toggle()))}
                }
            </div>
        </header>
    }
}

#[component]
fn Title() -> Html {
    let workspace = use_workspace();
    let is_draft =
        workspace.draft.as_ref().is_some_and(|draft| workspace.edited || draft.is_saved());
    html! {
        <p class="title wide-only">
            <span class="clipped">{&workspace.title}</span>
            if is_draft { <span class="badge" title="Your edits are kept in this browser">{"draft"}</span> }
        </p>
    }
}

#[component]
fn RunControls() -> Html {
    let workspace = use_workspace();
    let oninput = workspace
        .on(|state, command| state.project_mut().command = command)
        .reform(|event: InputEvent| text_of(&event));
    html! {
        <div class="run-controls">
            {segments("Mode", &MODES, workspace.mode, &workspace.on(State::set_mode))}
            <label class="command field code" title="Add flags such as -e name=value, -l web1 or -t config">
                <span class="muted">{"ansible-playbook"}</span>
                <input aria-label="Arguments of ansible-playbook" spellcheck="false" autocomplete="off"
                    autocapitalize="off" value={workspace.project.command.clone()} {oninput} />
            </label>
        </div>
    }
}
