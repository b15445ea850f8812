//! What the browser keeps between visits.

pub(crate) mod drafts;
pub(crate) mod progress;
pub(crate) mod theme;

/// A browser may deny storage to a page, above all in a frame, and gloo would then throw.
pub(crate) fn is_available() -> bool {
    matches!(gloo::utils::window().local_storage(), Ok(Some(_)))
}
