//! Which hosts are in the middle of a task.

use std::collections::BTreeSet;
use std::time::Instant;

use parking_lot::Mutex;

/// A host that has not yet answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Busy {
    pub host: String,
    pub since: Instant,
}

#[derive(Default)]
pub(crate) struct Activity {
    pub(crate) busy: Mutex<Vec<Busy>>,
    pub(crate) cut_short: Mutex<BTreeSet<String>>,
}

impl Activity {
    pub(crate) fn during<T>(&self, host: &str, work: impl FnOnce() -> T) -> T {
        let entry = Busy { host: host.to_owned(), since: Instant::now() };
        self.busy.lock().push(entry.clone());
        let outcome = work();
        self.busy.lock().retain(|other| *other != entry);
        outcome
    }
}
