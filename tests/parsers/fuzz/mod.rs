//! Seeded damage to good input gives a result or an error, and never a panic or a hang.

mod harness;
mod inventories;
mod mutation;
mod packed;
mod projects;
mod regex;
mod shell;
mod templates;
mod words;
mod yaml;

use understudy_value::Problem;

/// Whether it is a success. An error must point into the text.
fn is_accepted<T>(result: Result<T, Problem>, text: &str) -> bool {
    if let Err(Problem { span, message, .. }) = &result {
        let lines = understudy_text::lines::split(text).count() as u32 + 1;
        assert!(span.is_known() && span.line <= lines + 1, "{span}: {message}");
    }
    result.is_ok()
}
