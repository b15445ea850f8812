//! A host failed while a notified handler was still waiting.

use rustc_hash::FxHashMap;
use understudy_trace::Step;

use super::{About, Finding, Rule};
use crate::{Entry, Run, words};

pub(super) const ABOUT: About = About {
    name: "handler-lost",
    explanation: "Handlers wait for the end of a section, and a host that fails first never runs \
                  them. On the next run the task that notified has nothing to change, so it \
                  does not notify again, and the service keeps its old settings.",
    fix: "Set `force_handlers: true` on the play, or put `meta: flush_handlers` straight after \
          the task that notifies.",
};

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let mut failures = FxHashMap::<(usize, &str), &Step>::default();
    for row in run.rows() {
        let cells = row.entries.values().filter_map(Entry::cell);
        let fatal = cells.filter(|it| it.outcome.status.is_failure() && !it.ignored && !it.rescued);
        fatal.for_each(|cell| _ = failures.entry((row.play, &cell.host)).or_insert(&row.step));
    }
    let found = run.lost_handlers.iter().filter_map(|lost| {
        let failure = failures.get(&(lost.play, &*lost.host)).copied();
        let step = failure.or_else(|| Some(&*run.row(*lost.notified_by.first()?)?.step))?;
        let message = format!(
            "The host stopped before the handler \"{}\" could run. {} had notified it.",
            lost.name,
            words::list(lost.notified_by.iter().map(|step| run.task(*step))),
        );
        Some(run.finding(Rule::HandlerLost, step, &lost.host, lost.span, message))
    });
    found.collect()
}
