//! Where the parts of the page go.

use yew::prelude::*;

use crate::browser;
use crate::editor::Source;
use crate::files::DropZone;
use crate::header::Header;
use crate::inspector::Inspector;
use crate::lessons::{LessonPane, Prediction};
use crate::results::Results;
use crate::state::{Pane, Panel};
use crate::widgets::{Direction, NoticeBar, Split, icon};
use crate::workspace::use_workspace;

#[component]
pub(crate) fn Layout() -> Html {
    let workspace = use_workspace();
    // The offline copy waits for the first grid, so as not to compete with it for the network.
    use_effect_with(workspace.results.revision > 0, |&ran| {
        if ran {
            browser::keep_offline();
        }
    });
    let pane = match workspace.pane {
        Pane::Lesson => "lesson",
        Pane::Source => "source",
        Pane::Results => "results",
    };
    let results = html! {
        if workspace.is_predicting() {
            <Prediction key={workspace.opened} />
        } else {
        <Split direction={Direction::Down} share=54 label="Height of the results"
            first={html! { <Results /> }} second={html! { <Inspector /> }} />
        }
    };
    html! {
        <div class={classes!("app", (workspace.panel != Panel::Grid).then_some("off-grid"))} data-pane={pane}>
            <Header />
            <main class="workspace">
                <LessonPane />
                <Split direction={Direction::Across} share=52 label="Width of the editor"
                    first={html! { <Source /> }} second={results} />
            </main>
            <PaneSwitch />
            <NoticeBar />
            <DropZone />
        </div>
    }
}

/// On a phone, the code and the results take turns.
#[component]
fn PaneSwitch() -> Html {
    let workspace = use_workspace();
    let button = |pane: Pane, name: &'static str, label: &'static str| {
        html! {
            <button aria-pressed={(workspace.pane == pane).to_string()}
                onclick={workspace.on(move |state, _| state.pane = pane)}>
                {icon(name)}{label}
            </button>
        }
    };
    let broken = workspace.results.broken.is_some();
    html! {
        <nav class="pane-switch" aria-label="Panes">
            if workspace.study.is_some() { {button(Pane::Lesson, "report", "Lesson")} }
            {button(Pane::Source, "code", "Code")}
            {button(Pane::Results, if broken { "error" } else { "grid" }, if workspace.is_predicting() { "Predict" } else { "Results" })}
        </nav>
    }
}
