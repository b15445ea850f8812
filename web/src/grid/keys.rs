//! The grid's keyboard.

use yew::KeyboardEvent;

pub(super) enum Key {
    Move(Step),
    /// Open or close a loop's items.
    Fold,
    /// Go to the task in the editor.
    Source,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Lines(isize),
    Pages(isize),
    Columns(isize),
}

impl Key {
    pub(super) fn of(event: &KeyboardEvent) -> Option<Self> {
        if event.alt_key() {
            return None;
        }
        let along = if event.ctrl_key() || event.meta_key() { Step::Lines } else { Step::Columns };
        Some(match event.key().as_str() {
            "ArrowUp" => Self::Move(Step::Lines(-1)),
            "ArrowDown" => Self::Move(Step::Lines(1)),
            "ArrowLeft" => Self::Move(Step::Columns(-1)),
            "ArrowRight" => Self::Move(Step::Columns(1)),
            "PageUp" => Self::Move(Step::Pages(-1)),
            "PageDown" => Self::Move(Step::Pages(1)),
            "Home" => Self::Move(along(isize::MIN)),
            "End" => Self::Move(along(isize::MAX)),
            " " => Self::Fold,
            "Enter" => Self::Source,
            _ => return None,
        })
    }
}
