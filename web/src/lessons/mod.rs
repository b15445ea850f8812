//! A lesson, beside the workspace.

mod goals;
mod markup;
mod menu;
mod quiz;

use understudy_protocol::{Lesson, Project};
use yew::prelude::*;

use self::goals::Goals;
pub(crate) use self::menu::{ADDRESS, LessonMenu};
pub(crate) use self::quiz::Prediction;
use crate::browser;
use crate::state::Focus;
use crate::storage::progress::Progress;
use crate::widgets::{icon, icon_button, prose};
use crate::workspace::{Workspace, use_workspace};

#[component]
pub(crate) fn LessonPane() -> Html {
    let workspace = use_workspace();
    use_saved_work(&workspace);
    let Some(study) = &workspace.study else { return html! {} };
    let lesson = &study.lesson;
    let leave = workspace.on(|state, _| {
        browser::clear_fragment();
        state.open(crate::app::home());
    });
    html! {
        <aside class="lesson" aria-label="Lesson">
            <div class="bar">
                <span class="muted clipped">{&lesson.entry.chapter}</span>
                if !browser::is_embedded() {
                    <span class="cluster push">
                        {pager(lesson)}
                        {icon_button("close", "Leave the lesson", leave)}
                    </span>
                }
            </div>
            // Keyed, so that the next lesson starts at its top with its hints closed.
            <div class="scroll lesson-body" tabindex="0" key={lesson.entry.id.clone()}>
                <h2>{&lesson.entry.title}</h2>
                if study.is_predicting {
                    <p>{"Before you read on, look at the files and predict what each host will do."}</p>
                } else {
                    {markup::view(&lesson.text)}
                    <Goals />
                    {help(&workspace, lesson)}
                }
            </div>
        </aside>
    }
}

fn pager(lesson: &Lesson) -> Option<Html> {
    let arrow = |step, class: &'static str, word| {
        let Some(other) = lesson.neighbour(step) else {
            return html! { <span class={classes!("icon-button", class)}>{icon("chevron")}</span> };
        };
        let label = AttrValue::from(format!("{word}: {}", other.title));
        html! {
            <a class={classes!("icon-button", class)} href={format!("#{ADDRESS}{}", other.id)}
                aria-label={&label} title={label}>{icon("chevron")}</a>
        }
    };
    Some(html! {
        <nav class="pager" aria-label="Course">
            {arrow(-1, "back", "Before this")}
            <span class="type">{format!("{} of {}", lesson.index()? + 1, lesson.course.len())}</span>
            {arrow(1, "on", "After this")}
        </nav>
    })
}

fn help(workspace: &Workspace, lesson: &Lesson) -> Html {
    let replace = |question: &'static str, project: &Project| {
        let (project, start, mode) = (project.clone(), lesson.start.clone(), lesson.mode);
        workspace.on(move |state, _| {
            if *state.own_project() == start || gloo::dialogs::confirm(question) {
                state.study_project(project, mode, Focus::Telling);
                state.edited = true;
            }
        })
    };
    html! {
        <div class="lesson-help">
            for (index, hint) in lesson.hints.iter().enumerate() {
                <details><summary>{format!("Hint {}", index + 1)}</summary><p>{prose(hint)}</p></details>
            }
            <div class="lesson-actions">
                if let Some(solution) = &lesson.solution {
                    <button class="button" onclick={replace("Replace your work with the solution?", solution)}>{"Show a solution"}</button>
                }
                <button class="button quiet" onclick={replace("Discard your work on this lesson?", &lesson.start)}>{"Start over"}</button>
            </div>
        </div>
    }
}

#[hook]
fn use_saved_work(workspace: &Workspace) {
    let workspace = workspace.clone();
    use_effect_with(workspace.project.clone(), move |_| {
        let Some(study) = workspace.study.as_ref().filter(|_| workspace.edited) else { return };
        let keep =
            |progress: &mut Progress| progress.keep_work(&workspace.own_project(), workspace.mode);
        if !Progress::update(&study.lesson.entry.id, keep) && !browser::is_embedded() {
            workspace.update(|state| {
                state.complain("This browser cannot keep your work. Export it to keep it.")
            });
        }
    });
}
