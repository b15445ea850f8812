//! Why the grid is an older run's, or stops short.

use understudy_protocol::{Edit, Tone};
use yew::prelude::*;

use crate::engine::{Halt, SILENCE_SECONDS};
use crate::state::{Broken, Panel};
use crate::widgets::{ProblemCallout, callout, problem_text};
use crate::workspace::{Workspace, use_workspace};

const PROBLEMS_SHOWN: usize = 20;
/// As Chromium and Safari word it, and as Firefox does.
const STACK_OVERFLOWS: [&str; 2] = ["call stack size", "too much recursion"];

#[component]
pub(super) fn Trouble() -> Html {
    let workspace = use_workspace();
    let content = match workspace.results.broken.as_deref() {
        None => match cut_short(&workspace) {
            Some(content) => content,
            None => return html! {},
        },
        Some(Broken::Project { bare_tasks: Some(path), .. }) => {
            offer_play(&workspace, path.clone())
        }
        Some(Broken::Project { problems, .. }) => html! {
            for problem in problems.iter().take(PROBLEMS_SHOWN) { <ProblemCallout problem={problem.clone()} /> }
        },
        Some(Broken::Halted(halt)) => halted(&workspace, halt),
    };
    html! { <div class="overlay" role="alert" tabindex="0">{content}</div> }
}

/// What no cell can show: a fault outside any task, or a run in which there was no task.
fn cut_short(workspace: &Workspace) -> Option<Html> {
    let summary = workspace.results.summary.as_ref().filter(|_| workspace.panel == Panel::Grid)?;
    if let Some((problem, _)) = summary.errors.iter().find(|(_, cell)| cell.is_none()) {
        return Some(html! { <ProblemCallout problem={problem.clone()} /> });
    }
    let body = html! {
        <>
            <strong>{"No task ran on any host."}</strong>
            for warning in summary.warnings.iter().take(PROBLEMS_SHOWN) { {problem_text(warning)} }
        </>
    };
    (summary.rows == 0).then(|| callout(Tone::Skip, "info", body))
}

fn offer_play(workspace: &Workspace, path: String) -> Html {
    let text = format!("{path} is a list of tasks. To run, it needs a play around it, and hosts.");
    let onclick = workspace.edit(move |_| Edit::WrapTasks { path: path.clone() });
    let body = html! { <><p>{text}</p><button class="button compact primary" {onclick}>{"Add a play"}</button></> };
    callout(Tone::Skip, "info", body)
}

fn halted(workspace: &Workspace, halt: &Halt) -> Html {
    let text = match halt {
        Halt::Stopped => "You stopped the run.".to_owned(),
        Halt::Silent => {
            format!("The run was stopped: one task took more than {SILENCE_SECONDS} seconds.")
        }
        Halt::Crashed(cause) if STACK_OVERFLOWS.iter().any(|words| cause.contains(words)) => {
            "The run was stopped: its includes and templates nest deeper than this browser's stack allows.".to_owned()
        }
        Halt::Crashed(cause) => format!("The engine stopped: {cause}"),
    };
    let workspace = workspace.clone();
    let onclick =
        move |_| workspace.run().into_iter().for_each(|(_, run)| workspace.engine.run(run));
    let body =
        html! { <><p>{text}</p><button class="button compact" {onclick}>{"Try again"}</button></> };
    callout(Tone::Change, "stop", body)
}
