//! What a template needs from whoever runs it.

use std::sync::Arc;

use understudy_controller::Controller;
use understudy_value::{Map, Value};

use crate::{Error, Templar};

/// The variables that one task sees on one host. `hostvars`, `vars` and `omit` are added here.
pub trait Scope {
    /// As written, before templating.
    fn variable(&self, name: &str) -> Option<Value>;

    fn names(&self) -> Vec<Arc<str>>;

    /// The keys of `hostvars`.
    fn hosts(&self) -> Vec<Arc<str>>;

    /// What `hostvars[name]` holds. It is called at every such read, so it must be cheap.
    fn host(&self, name: &str) -> Option<Box<dyn Scope + '_>>;
}

/// Variables that belong to no host.
impl Scope for Map {
    fn variable(&self, name: &str) -> Option<Value> {
        self.get(name).cloned()
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.keys().filter_map(Value::as_str).map(Arc::from).collect()
    }

    fn hosts(&self) -> Vec<Arc<str>> {
        Vec::new()
    }

    fn host(&self, _: &str) -> Option<Box<dyn Scope + '_>> {
        None
    }
}

pub trait Services: Sync {
    fn controller(&self) -> &dyn Controller;

    /// The plain text of a `!vault` value, or why it cannot be had.
    fn decrypt(&self, ciphertext: &str) -> Result<String, String>;

    /// Runs a lookup on templated terms. `errors=` silences only [`crate::ErrorKind::Failed`].
    fn lookup(
        &self,
        name: &str,
        terms: &[Value],
        options: &Map,
        templar: &Templar<'_>,
    ) -> Result<Vec<Value>, Error>;
}
