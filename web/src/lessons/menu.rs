//! The course's table of contents.

use gloo::utils::window;
use understudy_protocol::{LessonEntry, ListLessons};
use yew::prelude::*;

use crate::storage::progress::Progress;
use crate::widgets::{Menu, MenuItem, icon};
use crate::workspace::{use_answer, use_workspace};

/// A lesson of the course is at `#lesson/ID`.
pub(crate) const ADDRESS: &str = "lesson/";
const MENU: &str = "lessons";

#[component]
pub(crate) fn LessonMenu() -> Html {
    html! {
        <>
            <button class="button quiet" popovertarget={MENU}>{"Lessons"}{icon("chevron")}</button>
            <Menu id={MENU} label="Lessons"><div class="course"><Contents /></div></Menu>
        </>
    }
}

#[component]
fn Contents() -> Html {
    let workspace = use_workspace();
    let lessons = use_answer(Some(ListLessons)).unwrap_or_default();
    let open = workspace.study.as_ref().map(|study| &study.lesson.entry.id);
    let item = |lesson: &LessonEntry| {
        let address = format!("{ADDRESS}{}", lesson.id);
        let is_done = Progress::of(&lesson.id).done;
        html! {
            <MenuItem menu={MENU} title={lesson.title.clone()} current={open == Some(&lesson.id)}
                icon={if is_done { "check" } else { "circle" }} detail={is_done.then_some(AttrValue::from("Complete"))}
                onclick={Callback::from(move |_| drop(window().location().set_hash(&address)))} />
        }
    };
    html! {
        for chapter in lessons.chunk_by(|a, b| a.chapter == b.chapter) {
            <div class="chapter">
                <h2 class="caption">{&chapter[0].chapter}</h2>
                {for chapter.iter().map(item)}
            </div>
        }
    }
}
