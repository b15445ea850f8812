//! Sends a long run's rows to the page while it is still going.

use understudy_insight::Run;
use understudy_protocol::{Column, Progress};
use understudy_sim::Simulation;

use crate::sheet::{Pair, Sheet};

/// A run shorter than this sends its grid once, whole.
const INTERVAL_MS: f64 = 60.0;
/// No one message is so large that reading it holds up the page.
const ROWS_PER_MESSAGE: usize = 500;

/// The way to the page, and its clock.
#[derive(Clone, Copy)]
pub(crate) struct Outlet {
    pub send: fn(Progress),
    pub milliseconds: fn() -> f64,
}

pub(crate) struct Stream {
    outlet: Outlet,
    last_sent: f64,
    /// A first draft of the grid, and how many of the run's rows it holds. The last word is sent
    /// when the run ends.
    draft: Option<(Sheet, usize)>,
}

impl Outlet {
    pub(crate) fn send_rows(self, sheet: &Sheet, first: usize, simulation: &Simulation) {
        let columns = sheet
            .hosts
            .iter()
            .map(|host| Column { host: host.to_string(), os: simulation.os_of(host) });
        let columns: Vec<_> = columns.collect();
        // Even with no rows there is one message, for the columns.
        for from in (first..sheet.rows.len().max(first + 1)).step_by(ROWS_PER_MESSAGE) {
            let rows = sheet.rows.iter().skip(from).take(ROWS_PER_MESSAGE).cloned().collect();
            (self.send)(Progress::Rows { columns: columns.clone(), from, rows });
        }
    }
}

impl Stream {
    pub(crate) fn of_rows(outlet: Outlet) -> Self {
        Self { draft: Some(Default::default()), ..Self::quiet(outlet) }
    }

    /// It only lets the page know that the run has not run away.
    pub(crate) fn quiet(outlet: Outlet) -> Self {
        Self { outlet, last_sent: (outlet.milliseconds)(), draft: None }
    }

    pub(crate) fn advance(&mut self, run: &Run, simulation: &Simulation) {
        let now = (self.outlet.milliseconds)();
        if now - self.last_sent < INTERVAL_MS {
            return;
        }
        self.last_sent = now;
        let ended = run.rows().split_last().map_or(&[][..], |(_, ended)| ended);
        let Some((sheet, done)) = self.draft.as_mut().filter(|(_, done)| *done < ended.len())
        else {
            return (self.outlet.send)(Progress::Working);
        };
        let first = sheet.rows.len();
        ended[*done..].iter().for_each(|row| sheet.add(&Pair::single(run, row), None));
        *done = ended.len();
        self.outlet.send_rows(sheet, first, simulation);
    }
}
