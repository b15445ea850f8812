//! The menu of examples and drafts.

use js_sys::{Date, Object, Reflect};
use yew::prelude::*;

use crate::examples;
use crate::files::Pickers;
use crate::storage::drafts::{self, Listed};
use crate::widgets::{Menu, MenuItem, icon, icon_button};
use crate::workspace::{Workspace, use_workspace};
use crate::{browser, state::Opening};

const MENU: &str = "projects";

#[component]
pub(super) fn ProjectMenu() -> Html {
    html! {
        <>
            <button class="button quiet" popovertarget={MENU} title="Examples and drafts">
                {"Examples"}{icon("chevron")}
            </button>
            <Menu id={MENU} label="Examples and drafts"><Projects /></Menu>
            <Pickers />
        </>
    }
}

#[component]
fn Projects() -> Html {
    let workspace = use_workspace();
    let drafts = use_state(drafts::list);
    let is_draft = workspace.draft.as_ref().is_some_and(|draft| draft.is_saved());
    let pick = |id: &'static str| {
        Callback::from(move |_| browser::element(id).iter().for_each(|input| input.click()))
    };
    html! {
        <>
            <h2 class="caption">{"Examples"}</h2>
            for example in &examples::ALL {
                <MenuItem menu={MENU} title={example.title} detail={example.blurb}
                    current={!is_draft && workspace.title == example.title}
                    onclick={open(&workspace, || Some(example.opening()))} />
            }
            <hr />
            <MenuItem menu={MENU} icon="plus" title="New playbook"
                onclick={open(&workspace, || Some(examples::BLANK.opening()))} />
            <MenuItem menu={MENU} icon="folder" title="Open a folder…" onclick={pick(Pickers::FOLDER)} />
            <MenuItem menu={MENU} icon="upload" title="Open a zip…" onclick={pick(Pickers::ZIP)} />
            if !drafts.is_empty() {
                <hr />
                <h2 class="caption">{"Your drafts, kept in this browser"}</h2>
                <ul>{for drafts.iter().map(|draft| draft_item(&workspace, draft, drafts.setter()))}</ul>
            }
        </>
    }
}

fn draft_item(workspace: &Workspace, draft: &Listed, list: UseStateSetter<Vec<Listed>>) -> Html {
    let Listed { key, title, saved } = draft;
    let current = workspace.draft.as_ref().is_some_and(|draft| draft.has_key(key));
    let onclick = open(workspace, {
        let key = key.clone();
        move || drafts::open(&key)
    });
    let delete = Callback::from({
        let (key, question) = (key.clone(), format!("Delete the draft “{title}”?"));
        move |_| {
            if gloo::dialogs::confirm(&question) {
                drafts::delete(&key);
                list.set(drafts::list());
            }
        }
    });
    html! {
        <li key={key.clone()}>
            <MenuItem menu={MENU} title={title.clone()} detail={local_time(*saved)} {current} {onclick} />
            {icon_button("trash", format!("Delete the draft {title}"), delete)}
        </li>
    }
}

fn open(
    workspace: &Workspace,
    opening: impl Fn() -> Option<Opening> + Clone + 'static,
) -> Callback<MouseEvent> {
    workspace.on(move |state, _| {
        browser::clear_fragment();
        match opening() {
            Some(opening) => state.open(opening),
            None => state.complain("That draft is no longer in this browser."),
        }
    })
}

fn local_time(milliseconds: f64) -> String {
    let style = Object::new();
    for (part, length) in [("dateStyle", "medium"), ("timeStyle", "short")] {
        Reflect::set(&style, &part.into(), &length.into()).expect("a new object takes any key");
    }
    Date::new(&milliseconds.into()).to_locale_string("default", &style).into()
}
