//! The check run beside the real run.

use indexmap::IndexMap;
use itertools::Itertools;
use understudy_insight::{Compared, Coverage, Verdict};
use understudy_report::{Style, Text};
use understudy_trace::Status;

use super::{findings, hosts, paragraph, place, table};

/// A task, with all the hosts on which it came to the same.
type Alike<'a> = (&'a Compared, Vec<&'a str>);

pub(crate) fn report(coverage: &Coverage) -> Text {
    let mut out = Text::default();
    let tasks = alike(&coverage.tasks);
    let heading = ["verdict", "check", "real", "task", "", "hosts"];
    let heading = heading.map(|title| (Style::Faint, title.to_owned())).to_vec();
    table(&mut out, 0, &[heading].into_iter().chain(tasks.iter().map(row)).collect_vec());
    differences(&mut out, &tasks);
    out.append(findings::by_rule(&coverage.findings)).plain("\n");
    legend(&mut out, &coverage.tasks);
    out.plain("\n").line(Style::Strong, coverage.summary());
    let share = coverage.on_hosts;
    if share != coverage.all && share.executed > 0 {
        let figure = format!("{} of {} ({}%)", share.covered, share.executed, share.percent());
        out.line(Style::Plain, format!("Of those that contact a host, it covers {figure}."));
    }
    if !coverage.complete {
        let warning = "The real run stopped at an error or at something that is not simulated, so \
                       the tasks after it are not counted. `understudy simulate` shows why.";
        paragraph(&mut out, "", Style::Error, warning);
    }
    out
}

/// What neither run ran is only counted.
fn alike(tasks: &[Compared]) -> Vec<Alike<'_>> {
    let mut groups = IndexMap::<_, Alike<'_>>::new();
    for task in tasks.iter().filter(|task| task.verdict != Verdict::Skipped) {
        let outcome = (task.verdict, task.check, task.real, &task.difference, &task.cause);
        let key = (task.real_step, task.check_step, outcome);
        groups.entry(key).or_insert_with(|| (task, Vec::new())).1.push(&task.host);
    }
    groups.into_values().collect()
}

fn row((task, names): &Alike<'_>) -> Vec<(Style, String)> {
    let status = |status: Option<Status>| match status {
        Some(status) => (status.into(), status.word().to_owned()),
        None => (Style::Faint, "-".to_owned()),
    };
    vec![
        (style(task.verdict), task.verdict.word().to_owned()),
        status(task.check),
        status(task.real),
        (Style::Plain, task.task.clone()),
        place(Some(&task.place)),
        (Style::Faint, hosts(names)),
    ]
}

fn differences(out: &mut Text, tasks: &[Alike<'_>]) {
    // The table has said all that there is to say of an unsupported task.
    let differing = tasks.iter().filter(|(task, _)| task.verdict != Verdict::Unsupported);
    let differing = differing.filter_map(|it| Some((it, it.0.difference.as_ref()?)));
    // What follows from a failure says the same of every task: once is enough.
    let chunks = differing.chunk_by(|((task, names), text)| (*text, &task.cause, names));
    for (index, ((text, cause, names), mut chunk)) in chunks.into_iter().enumerate() {
        let Some(((task, _), _)) = chunk.next() else { continue };
        if index == 0 {
            out.plain("\n").line(Style::Strong, "Where the runs differ");
        }
        let more = match chunk.count() {
            0 => String::new(),
            more => format!(" and {more} more,"),
        };
        out.plain("  ").push(Style::Place, task.place.to_string()).plain("  ");
        out.push(Style::Strong, &task.task)
            .line(Style::Faint, format!(" {more} on {}", hosts(names)));
        paragraph(out, "    ", Style::Plain, text);

        if let Some(cause) = cause {
            let source = match cause.place == task.place {
                true => "this task".to_owned(),
                false => format!("\"{}\" ({})", cause.task, cause.place),
            };
            paragraph(out, "    Cause: ", Style::Plain, &format!("{source}: {}.", cause.message));
        }
    }
}

fn legend(out: &mut Text, tasks: &[Compared]) {
    let counts = tasks.iter().counts_by(|task| task.verdict);
    let rows = counts.into_iter().sorted().rev().map(|(verdict, count)| {
        let word = (style(verdict), verdict.word().to_owned());
        vec![(Style::Plain, format!("{count:>4}")), word, (Style::Faint, verdict.meaning().into())]
    });
    table(out, 0, &rows.collect_vec());
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Predicted => Style::Ok,
        Verdict::Forced => Style::Changed,
        Verdict::Skipped => Style::Faint,
        Verdict::Unknown | Verdict::Unsupported => Style::Warning,
        Verdict::Phantom | Verdict::Missed | Verdict::Mispredicted => Style::Error,
    }
}
