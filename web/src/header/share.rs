//! A link, a report, an embed or a zip of what is in the workspace.

use understudy_protocol::{Export, Report, Share, Tone};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::browser;
use crate::widgets::{Menu, MenuItem, callout, icon};
use crate::workspace::{Workspace, use_answer, use_workspace};

const MENU: &str = "share";

#[component]
pub(super) fn ShareMenu() -> Html {
    html! {
        <>
            <button class="button primary" popovertarget={MENU}>{icon("link")}{"Share"}</button>
            <Menu id={MENU} label="Share" right=true><Ways /></Menu>
        </>
    }
}

/// The link is made as the menu opens: browsers let a page copy only straight after a click.
#[component]
fn Ways() -> Html {
    let workspace = use_workspace();
    let fragment = use_answer(Some(question(&workspace)));
    let report = use_answer(Some(Report { share: question(&workspace), site: browser::site() }));
    let ways = match fragment.as_deref() {
        Some(Ok(fragment)) => {
            ways(&workspace, fragment, report.as_deref().and_then(|it| it.as_ref().ok()))
        }
        Some(Err(cause)) => callout(Tone::Bad, "error", html! { <p>{cause}</p> }),
        None => return html! { <p class="menu-note">{"Making the link…"}</p> },
    };
    html! {
        <>
            {ways}
            <hr />
            <MenuItem menu={MENU} icon="download" title="Download a zip" onclick={export(&workspace)}
                detail="Runs under real ansible-playbook, which changes real machines" />
        </>
    }
}

fn ways(workspace: &Workspace, fragment: &str, report: Option<&String>) -> Html {
    let link = format!("{}#{fragment}", browser::site());
    let embed = format!(
        r#"<iframe src="{}?embed#{fragment}" title="Ansible playground" width="100%" height="560"></iframe>"#,
        browser::site()
    );
    let warning = "A link holds everything that you typed, secrets included. No server stores it.";
    html! {
        <>
            {callout(Tone::Change, "warning", html! { <p>{warning}</p> })}
            <input class="field code menu-field" readonly=true aria-label="Link" value={link.clone()} />
            <MenuItem menu={MENU} icon="link" title="Copy the link" detail="Opens on the selected cell"
                onclick={copy(workspace, "Link", link)} />
            if let Some(report) = report {
                <MenuItem menu={MENU} icon="report" title="Copy a Markdown report"
                    detail="The files, the command and its output, for an issue"
                    onclick={copy(workspace, "Report", report.clone())} />
            }
            <MenuItem menu={MENU} icon="code" title="Copy an embed" detail="A compact view for slides and posts"
                onclick={copy(workspace, "Embed", embed)} />
        </>
    }
}

#[component]
pub(super) fn ExportButton() -> Html {
    let onclick = export(&use_workspace());
    html! {
        <button class="button wide-only" title="Download a zip that real ansible-playbook runs" {onclick}>
            {icon("download")}{"Export"}
        </button>
    }
}

/// From an embed to the whole page, edits included.
#[component]
pub(super) fn OpenInPlayground() -> Html {
    let workspace = use_workspace();
    let shared = use_answer((workspace.opened > 0).then(|| question(&workspace)));
    let fragment = shared.as_deref().and_then(|shared| shared.as_deref().ok());
    let href = format!("{}#{}", browser::site(), fragment.unwrap_or_default());
    html! { <a class="button push" {href} target="_blank">{icon("external")}{"Open"}</a> }
}

fn question(workspace: &Workspace) -> Share {
    Share {
        project: workspace.project.clone(),
        mode: workspace.mode,
        cell: workspace.selection.clone(),
    }
}

fn copy(workspace: &Workspace, what: &'static str, text: String) -> Callback<MouseEvent> {
    let done = workspace.on(move |state, copied| match copied {
        true => state.inform(format!("{what} copied.")),
        false => {
            state.complain("The browser did not allow copying. Share shows the link to select.")
        }
    });
    Callback::from(move |_| {
        let (text, done) = (text.clone(), done.clone());
        spawn_local(async move { done.emit(browser::copy(&text).await) });
    })
}

fn export(workspace: &Workspace) -> Callback<MouseEvent> {
    let workspace = workspace.clone();
    Callback::from(move |_| {
        let question = Export { project: workspace.project.clone(), mode: workspace.mode };
        workspace.ask(question, |state, zip| {
            match zip.map(|zip| browser::download("playbook.zip", &zip.0)) {
                Ok(Ok(())) => {
                    state.inform("Exported. Under ansible-playbook, it changes real machines.")
                }
                Ok(Err(_)) => state.complain("The browser did not allow the download."),
                Err(cause) => state.complain(format!("Could not export: {cause}")),
            }
        });
    })
}
