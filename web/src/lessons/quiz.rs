//! Predicting the grid before it runs. Afterwards only the wrong guesses are shown.

use std::collections::BTreeMap;

use understudy_insight::Mark;
use understudy_protocol::{Quiz, Tone};
use yew::prelude::*;

use crate::widgets::{Look, callout, prose};
use crate::workspace::use_workspace;

const CHOICES: [Mark; 5] = [Mark::Ok, Mark::Changed, Mark::Skipped, Mark::Failed, Mark::NotStarted];

/// By row and column: an index into `CHOICES`. Every cell starts as `ok`.
type Guesses = BTreeMap<(usize, usize), usize>;

#[component]
pub(crate) fn Prediction() -> Html {
    let workspace = use_workspace();
    let (guesses, is_revealed) = (use_state(Guesses::new), use_state(|| false));
    let Some(quiz) = workspace.study.as_ref().and_then(|study| study.lesson.quiz.as_ref()) else {
        return html! {};
    };
    let go_on = workspace.on(|state, _| state.stop_predicting());
    let reveal = Callback::from({
        let is_revealed = is_revealed.setter();
        move |_| is_revealed.set(true)
    });
    html! {
        <section class="pane prediction" aria-label="Prediction">
            <div class="bar"><strong>{"Predict the grid"}</strong></div>
            <div class="scroll padded stack">
                if *is_revealed {
                    {mistakes(quiz, &guesses)}
                    <div class="lesson-actions"><button class="button primary" onclick={go_on}>{"Show the run"}</button></div>
                } else {
                    <p class="muted">{"Press a cell until it says what you expect."}</p>
                    {table(quiz, &guesses)}
                    <div class="lesson-actions">
                        <button class="button primary" onclick={reveal}>{"See how I did"}</button>
                        <button class="button quiet" onclick={go_on}>{"Skip"}</button>
                    </div>
                }
            </div>
        </section>
    }
}

fn table(quiz: &Quiz, guesses: &UseStateHandle<Guesses>) -> Html {
    let cell = |place: (usize, usize)| {
        let (chosen, guesses) = (guesses.get(&place).copied().unwrap_or(0), guesses.clone());
        let onclick = Callback::from(move |_| {
            let mut changed = (*guesses).clone();
            changed.insert(place, (chosen + 1) % CHOICES.len());
            guesses.set(changed);
        });
        html! { <td><button class="button" {onclick}>{look(CHOICES[chosen]).view()}</button></td> }
    };
    html! {
        <table class="quiz">
            <thead><tr><td />for host in &quiz.hosts { <th scope="col">{host}</th> }</tr></thead>
            <tbody>
                for (row, (task, cells)) in quiz.rows.iter().enumerate() {
                    <tr><th scope="row">{task}</th>{for (0..cells.len()).map(|column| cell((row, column)))}</tr>
                }
            </tbody>
        </table>
    }
}

fn mistakes(quiz: &Quiz, guesses: &Guesses) -> Html {
    let mut wrong = Vec::new();
    for (row, (task, cells)) in quiz.rows.iter().enumerate() {
        for (column, (cell, host)) in cells.iter().zip(&quiz.hosts).enumerate() {
            let guess = CHOICES[guesses.get(&(row, column)).copied().unwrap_or(0)];
            if guess != cell.answer {
                let heading = format!(
                    "{task} on {host}: {}, not {}",
                    look(cell.answer).word,
                    look(guess).word
                );
                wrong.push(callout(
                    Tone::Change,
                    "differs",
                    html! { <><strong>{heading}</strong><p>{prose(&cell.why)}</p></> },
                ));
            }
        }
    }
    match wrong.is_empty() {
        true => callout(Tone::Good, "check", html! { <p>{"Every cell is right."}</p> }),
        false => wrong.into_iter().collect(),
    }
}

fn look(mark: Mark) -> Look {
    let look = Look::of(Some(mark));
    if mark == Mark::NotStarted { Look { word: "not run", ..look } } else { look }
}
