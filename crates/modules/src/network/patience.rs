//! Trying again until time runs out.

use std::time::Duration;

use chrono::{DateTime, FixedOffset};

use crate::framework::*;

/// On a virtual clock waiting is free, so a long wait must not mean endless tries.
const MAX_TRIES: u32 = 10_000;
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Patience {
    start: DateTime<FixedOffset>,
    limit: Duration,
    pause: Duration,
}

impl Patience {
    pub(super) fn new(start: DateTime<FixedOffset>, limit: Duration, pause: Duration) -> Self {
        Self { start, limit, pause: pause.max(SHORTEST_PAUSE).max(limit / MAX_TRIES) }
    }

    /// How long to wait before the next try. `None` if time is up.
    pub(super) fn pause(&self, now: DateTime<FixedOffset>) -> Option<Duration> {
        let left = self.limit.checked_sub((now - self.start).to_std().unwrap_or_default())?;
        Some(self.pause.min(left)).filter(|pause| !pause.is_zero())
    }

    pub(super) fn elapsed(&self, now: DateTime<FixedOffset>) -> i64 {
        (now - self.start).num_seconds()
    }
}

/// A parameter in seconds, from none to ten years.
pub(super) fn seconds(args: &Args, name: &str) -> Duration {
    Duration::from_secs(args.int(name).unwrap_or_default().clamp(0, 315_360_000).unsigned_abs())
}
