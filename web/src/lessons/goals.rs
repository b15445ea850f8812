//! A lesson's checks, and how the learner's project fared.

use understudy_protocol::{JudgeLesson, Tone};
use yew::prelude::*;

use super::menu::ADDRESS;
use crate::state::Misses;
use crate::widgets::{callout, icon, prose, tone_class};
use crate::workspace::{Workspace, use_workspace};

#[component]
pub(super) fn Goals() -> Html {
    let workspace = use_workspace();
    let Some(study) = &workspace.study else { return html! {} };
    let (lesson, project) = (&study.lesson, workspace.own_project());
    // A verdict holds only for the files that it was given.
    let misses = study
        .checked
        .as_ref()
        .filter(|(checked, _)| checked.files == project.files)
        .map(|(_, misses)| misses);
    let is_done = misses.is_some_and(|misses| misses.iter().all(Option::is_none));
    let check = Callback::from({
        let (workspace, source) = (workspace.clone(), lesson.source.clone());
        move |_| {
            let project = project.clone();
            workspace.ask(
                JudgeLesson { source: source.clone(), project: project.clone() },
                |state, misses| match misses {
                    Ok(misses) => state.take_verdicts(project, misses),
                    Err(cause) => state.complain(cause),
                },
            );
        }
    });
    html! {
        <section class="goals" aria-label="Goals">
            <ul aria-live="polite">
                for (index, text) in lesson.goals.iter().enumerate() {
                    {goal(&workspace, text, misses, index)}
                }
            </ul>
            if study.shows_a_check() {
                {callout(Tone::Change, "warning", html! {
                    <p>
                        {"This run has the hosts and flags of the check. "}
                        <button class="lesson-link" onclick={workspace.on(|state, _| state.return_to_own_project())}>{"Back to yours"}</button>
                    </p>
                })}
            }
            <div class="lesson-actions">
                if !is_done {
                    <button class="button primary" onclick={check}>{"Check my work"}</button>
                } else {
                    <strong class="toned tone-good" role="status">{"Lesson complete"}</strong>
                    if let Some(next) = lesson.neighbour(1) {
                        <a class="button primary push" href={format!("#{ADDRESS}{}", next.id)} title={next.title.clone()}>{"Next lesson"}</a>
                    }
                }
            </div>
        </section>
    }
}

fn goal(workspace: &Workspace, text: &str, misses: Option<&Misses>, index: usize) -> Html {
    let verdict = misses.and_then(|misses| misses.get(index));
    let (tone, name, word) = match verdict {
        None => (Tone::Quiet, "circle", "Not checked: "),
        Some(None) => (Tone::Good, "check", "Met: "),
        Some(Some(_)) => (Tone::Bad, "close", "Not met: "),
    };
    let misses = misses.cloned().unwrap_or_default();
    let show = workspace.on(move |state, _| {
        misses.get(index).into_iter().flatten().for_each(|miss| state.show_miss(miss))
    });
    html! {
        <li>
            <span class={classes!("toned", tone_class(tone))}>{icon(name)}</span>
            <div>
                <span class="unseen">{word}</span>{prose(text)}
                if let Some(Some(miss)) = verdict {
                    <p class="muted">{prose(&miss.why)}{" "}<button class="lesson-link" onclick={show}>{"Show me"}</button></p>
                }
            </div>
        </li>
    }
}
