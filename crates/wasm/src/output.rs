//! What `ansible-playbook` would have printed.

use parking_lot::Mutex;
use understudy_protocol::{Output, Piece, Tone};
use understudy_report::{Printed, Severity, Sources, Style, Text};
use understudy_scenario::{Rehearsal, Scenario, Simulator};
use understudy_text::shell;
use understudy_trace::Event;

use crate::session::Last;

const COLUMNS: usize = 80;
/// More than this is slow to lay out. The recap is always shown.
const MOST_BYTES: usize = 300_000;
const CUT: &str = "\n… The page shows no more. `understudy simulate LINK` prints it all.\n";

pub(crate) fn print(last: &Last) -> Output {
    let arguments = shell::join(last.shown.rehearsal.launch.flags.to_arguments());
    Output {
        command: format!("ansible-playbook {arguments}"),
        pieces: pieces(text(&last.shown.rehearsal, &last.events)),
    }
}

pub(crate) fn text(rehearsal: &Rehearsal, events: &[Event]) -> Text {
    let mut printer = rehearsal.launch.printer(COLUMNS);
    let (mut text, mut bytes) = (Text::default(), 0);
    for (index, event) in events.iter().enumerate() {
        if bytes > MOST_BYTES {
            if index + 1 < events.len() {
                continue;
            }
            text.push(Style::Faint, CUT);
        }
        let Printed { stdout, stderr } = printer.print(event);
        bytes +=
            stdout.pieces.iter().chain(&stderr.pieces).map(|piece| piece.text.len()).sum::<usize>();
        text.append(stderr).append(stdout);
    }
    text
}

/// For a scenario that the last run was not of. It may not even load, which is worth reporting.
pub(crate) fn afresh(scenario: &Scenario) -> String {
    let simulator = Simulator::of(scenario);
    match simulator.load(false) {
        Ok(rehearsal) => {
            let events = Mutex::new(Vec::new());
            rehearsal.run(&|event| events.lock().push(event));
            text(&rehearsal, &events.into_inner()).to_string()
        }
        Err(refusal) => {
            let mut sources = Sources::new(simulator.files());
            refusal
                .problems
                .iter()
                .map(|problem| sources.problem(Severity::Error, problem).to_string())
                .collect()
        }
    }
}

pub(crate) fn pieces(text: Text) -> Vec<Piece> {
    text.pieces
        .into_iter()
        .map(|piece| Piece { tone: tone(piece.style), text: piece.text })
        .collect()
}

fn tone(style: Style) -> Option<Tone> {
    Some(match style {
        Style::Plain | Style::Strong => return None,
        Style::Faint => Tone::Quiet,
        Style::Ok | Style::Added => Tone::Good,
        Style::Changed => Tone::Change,
        Style::Skipped | Style::Place => Tone::Skip,
        Style::Error | Style::Unreachable | Style::Removed => Tone::Bad,
        Style::Warning | Style::Deprecation => Tone::Blind,
    })
}
