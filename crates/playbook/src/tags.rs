//! Reading tags, and choosing tasks by them.

use std::sync::Arc;

use understudy_trace::Tag;
use understudy_value::{Problem, Span, Value};

use crate::{Heritage, Loader};

/// `--tags` and `--skip-tags`.
#[derive(Clone, Debug, Default)]
pub struct TagSelection {
    pub only: Vec<String>,
    pub skip: Vec<String>,
}

impl TagSelection {
    /// Handlers are chosen by notification alone.
    pub fn selects_task(&self, task: &crate::Task) -> bool {
        task.heritage.is_handler || self.selects(&task.heritage.tags)
    }

    pub fn selects(&self, tags: &[Tag]) -> bool {
        let has = |name: &str| {
            tags.iter().any(|tag| *tag.name == *name) || (tags.is_empty() && name == "untagged")
        };
        let wanted = |name: &str| match name {
            "all" => !has("never"),
            "tagged" => !tags.is_empty() && !has("never"),
            name => has(name),
        };
        let unwanted = |name: &str| match name {
            "all" => !has("always"),
            "tagged" => !tags.is_empty(),
            name => has(name),
        };
        let is_wanted = has("always")
            || self.only.iter().any(|name| wanted(name))
            || (self.only.is_empty() && wanted("all"));
        is_wanted && !self.skip.iter().any(|name| unwanted(name))
    }
}

impl Loader<'_> {
    pub(crate) fn tag_names(
        &self,
        written: &Value,
        heritage: &Heritage,
    ) -> Result<Vec<(Arc<str>, Span)>, Problem> {
        if written.as_map().is_some() {
            return Err(Problem::new(written.span, "`tags` must be a name or a list of names"));
        }
        let mut names = Vec::new();
        for tag in written.listed() {
            let resolved = self.resolve(tag, heritage)?;
            match resolved.as_str() {
                Some(text) if written.as_list().is_none() => {
                    names.extend(text.split(',').map(|name| (name.trim().into(), tag.span)));
                }
                _ => names.extend(
                    resolved.listed().iter().map(|name| (name.to_string().into(), tag.span)),
                ),
            }
        }
        Ok(names)
    }
}
