//! Virtual time, which passes only when something waits.

use std::time::Duration;

use chrono::{DateTime, FixedOffset};

/// 2026-01-01T00:00:00Z.
const START: i64 = 1_767_225_600;
const LONGEST: Duration = Duration::from_secs(1000 * 365 * 86_400);

/// The time since the simulation began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clock(Duration);

impl Clock {
    pub fn advance(&mut self, duration: Duration) {
        self.0 = self.0.saturating_add(duration).min(LONGEST);
    }

    /// Keeps one task's files apart in time from the next one's.
    pub(crate) fn tick(&mut self) {
        self.advance(Duration::from_millis(1));
    }

    /// Seconds since the epoch.
    pub fn timestamp(self) -> f64 {
        START as f64 + self.0.as_secs_f64()
    }

    pub fn now(self) -> DateTime<FixedOffset> {
        DateTime::from_timestamp(START + self.0.as_secs() as i64, self.0.subsec_nanos())
            .unwrap_or_default()
            .fixed_offset()
    }
}
