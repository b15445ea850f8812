//! The kinds of value that a setting can have, and how each is read.

use std::str::FromStr;

use understudy_text::key_value::unquote;
use understudy_value::{Problem, Value};

use super::source::Written;

type Read<T> = Result<T, Problem>;

/// As in Ansible, whatever is not a yes is a no.
pub(super) fn flag(written: &Written<'_>) -> Read<bool> {
    Ok(Value::from(&written.text).to_flag() == Some(true))
}

pub(super) fn number<T: FromStr>(written: &Written<'_>) -> Read<T> {
    written.text.trim().parse().map_err(|_| written.invalid("a whole number"))
}

pub(super) fn text(written: &Written<'_>) -> Read<String> {
    Ok(written.text.clone())
}

pub(super) fn list(written: &Written<'_>) -> Read<Vec<String>> {
    let items = written.text.split(',').map(|item| unquote(item.trim()).to_owned());
    Ok(items.filter(|item| !item.is_empty()).collect())
}

pub(super) fn path(written: &Written<'_>) -> Read<String> {
    Ok(written.path(&written.text))
}

pub(super) fn comma_paths(written: &Written<'_>) -> Read<Vec<String>> {
    Ok(list(written)?.iter().map(|item| written.path(item)).collect())
}

pub(super) fn colon_paths(written: &Written<'_>) -> Read<Vec<String>> {
    Ok(written.text.split(':').map(|item| written.path(item)).collect())
}

macro_rules! choices {
    ($($(#[$doc:meta])* $kind:ident, $read:ident { $($choice:ident = $($word:literal)|+),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind { $($choice),* }

        pub(super) fn $read(written: &Written<'_>) -> Read<$kind> {
            match written.text.as_str() {
                $($($word)|+ => Ok($kind::$choice),)*
                _ => Err(written.invalid(&format!("one of {}", [$($($word),+),*].join(", ")))),
            }
        }

        impl From<$kind> for Value {
            fn from(choice: $kind) -> Self {
                match choice { $($kind::$choice => [$($word),+][0].into()),* }
            }
        }
    )*};
}

choices! {
    Gathering, gathering { Implicit = "implicit", Explicit = "explicit", Smart = "smart" }

    /// What happens to a mapping that is defined again.
    HashBehaviour, hash_behaviour { Replace = "replace", Merge = "merge" }

    Reaction, reaction { Error = "error", Warn = "warning" | "warn", Ignore = "ignore" }

    ResultFormat, result_format { Json = "json", Yaml = "yaml" }

    /// What is done about a group whose name could not be a variable's.
    GroupNames, group_names { Warn = "never", Keep = "ignore", WarnAndReplace = "always", Replace = "silently" }
}
