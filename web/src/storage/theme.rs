//! Light or dark. Until the user chooses, it follows the system.

use gloo::storage::{LocalStorage, Storage};
use gloo::utils::{document_element, window};

const KEY: &str = "understudy.theme";

pub(crate) fn restore() {
    if super::is_available()
        && let Ok(theme) = LocalStorage::get::<String>(KEY)
    {
        apply(&theme);
    }
}

pub(crate) fn toggle() {
    let system = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let dark = match document_element().get_attribute("data-theme") {
        Some(theme) => theme == "dark",
        None => system.is_some_and(|query| query.matches()),
    };
    let theme = if dark { "light" } else { "dark" };
    apply(theme);
    if super::is_available() {
        // With no room to keep it, the choice lasts for this visit.
        LocalStorage::set(KEY, theme).ok();
    }
}

fn apply(theme: &str) {
    document_element().set_attribute("data-theme", theme).expect("the attribute's name is valid");
}
