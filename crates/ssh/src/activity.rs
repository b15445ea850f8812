//! Which hosts are being waited for.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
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
    connecting: AtomicUsize,
    busy: Mutex<Vec<Busy>>,
    pub(crate) cut_short: Mutex<BTreeSet<String>>,
}

impl Activity {
    pub(crate) fn connecting<T>(&self, work: impl FnOnce() -> T) -> T {
        self.connecting.fetch_add(1, Relaxed);
        let outcome = work();
        self.connecting.fetch_sub(1, Relaxed);
        outcome
    }

    pub(crate) fn running<T>(&self, host: &str, work: impl FnOnce() -> T) -> T {
        let entry = Busy { host: host.to_owned(), since: Instant::now() };
        self.busy.lock().push(entry.clone());
        let outcome = work();
        self.busy.lock().retain(|other| *other != entry);
        outcome
    }

    pub(crate) fn busy(&self) -> Vec<Busy> {
        if self.connecting.load(Relaxed) > 0 { Vec::new() } else { self.busy.lock().clone() }
    }
}
