//! The root component, which ties the state to the engine, the address and the drafts.

use gloo::events::EventListener;
use gloo::utils::window;
use understudy_protocol::{LessonSource, OpenLesson, OpenLink};
use yew::prelude::*;

use crate::engine::Engine;
use crate::layout::Layout;
use crate::state::{Change, Focus, Opening, State};
use crate::storage::drafts::{self, Draft};
use crate::workspace::Workspace;
use crate::{browser, examples, lessons};

#[component]
pub(crate) fn App() -> Html {
    let state = use_reducer(State::default);
    let dispatcher = state.dispatcher();
    let engine = use_memo((), |()| {
        Engine::start(Callback::from(move |update| {
            dispatcher.dispatch(Change::new(|state| state.receive(update)));
        }))
    });
    let workspace = Workspace::new(&state, (*engine).clone());
    use_address(&workspace);
    use_live_run(&workspace);
    use_saved_draft(&workspace);
    html! {
        <ContextProvider<Workspace> context={workspace}>
            <Layout />
        </ContextProvider<Workspace>>
    }
}

/// Opens what the address names: at the start, and when a link is pasted over it.
#[hook]
fn use_address(workspace: &Workspace) {
    let workspace = workspace.clone();
    use_effect_with((), move |()| {
        match browser::fragment() {
            Some(link) => open_link(&workspace, link),
            None => workspace.update(|state| state.open(home())),
        }
        let listener = EventListener::new(&window(), "hashchange", move |_| {
            if let Some(link) = browser::fragment() {
                open_link(&workspace, link);
            }
        });
        || drop(listener)
    });
}

pub(crate) fn home() -> Opening {
    let draft = if browser::is_embedded() { None } else { drafts::latest() };
    draft.unwrap_or_else(|| examples::ALL[0].opening())
}

fn open_link(workspace: &Workspace, link: String) {
    if let Some(id) = link.strip_prefix(lessons::ADDRESS) {
        return workspace.ask(OpenLesson(LessonSource::Course(id.to_owned())), State::open_lesson);
    }
    let asker = workspace.clone();
    workspace.ask(OpenLink(link), move |state, answer| match answer {
        Ok(opened) if opened.is_lesson => {
            asker.ask(OpenLesson(LessonSource::Given(opened.project.into())), State::open_lesson)
        }
        Ok(opened) => {
            state.open(Opening {
                title: "Shared playbook".into(),
                project: opened.project,
                mode: opened.mode,
                focus: opened.cell.map_or(Focus::Telling, Focus::Cell),
                draft: Some(Draft::unsaved()),
            });
            if let Some(version) = opened.other_version {
                state.inform(format!(
                    "Understudy {version} made this link. This is {}, whose results may differ.",
                    env!("CARGO_PKG_VERSION")
                ));
            }
        }
        Err(cause) => state.fail_to_open(format!("Could not open the link: {cause}")),
    });
}

#[hook]
fn use_live_run(workspace: &Workspace) {
    let engine = workspace.engine.clone();
    use_effect_with(workspace.run(), move |run| {
        if let Some((_, run)) = run {
            engine.run(run.clone());
        }
    });
}

/// An example or a link becomes a draft of its own at the first edit, and not before.
#[hook]
fn use_saved_draft(workspace: &Workspace) {
    let workspace = workspace.clone();
    use_effect_with((workspace.project.clone(), workspace.mode), move |(project, mode)| {
        let Some(draft) = &workspace.draft else { return };
        if browser::is_embedded() || !(workspace.edited || draft.is_saved()) {
            return;
        }
        match draft.save(&workspace.title, project, *mode) {
            Ok(()) => browser::clear_fragment(),
            Err(_) => workspace.update(|state| {
                state
                    .complain("This browser has no room to keep your draft. Export it to keep it.");
            }),
        }
    });
}
