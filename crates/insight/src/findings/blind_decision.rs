//! A condition, loop, argument or template read a value that nobody measured.

use super::{About, Finding, Rule};
use crate::Run;
use crate::explanation::blind_read;
use crate::run::attempts;

pub(super) const ABOUT: About = About {
    name: "blind-decision",
    explanation: "Check mode does not run commands, yet each still registers a result, with `rc` 0 \
                  and empty output. Whatever reads it decides on evidence that does not exist, \
                  and the dry run can take another path than the real one.",
    fix: "If the command only reads, give it `check_mode: false` and `changed_when: false`. \
          Otherwise guard its readers with `is not skipped`, or, if it has `creates` or \
          `removes`, with `not ansible_check_mode`.",
};

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let mut found = Vec::new();
    for (step, cell) in run.cells() {
        for attempt in attempts(cell) {
            found.extend(attempt.blind_reads.iter().map(|read| {
                let message = blind_read(run, read, attempt.no_log);
                run.finding(Rule::BlindDecision, step, &cell.host, read.span, message)
            }));
        }
    }
    found
}
