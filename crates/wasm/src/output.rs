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
const MOST_DIFF_BYTES: usize = 50_000;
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
    let mut print = |event| {
        let Printed { stdout, mut stderr } = printer.print(event);
        stderr.append(stdout);
        stderr
    };
    let Some((last, before)) = events.split_last() else { return Text::default() };
    let mut text = opening(before.iter().map(&mut print), MOST_BYTES);
    text.append(opening([print(last)], MOST_BYTES));
    text
}

/// Each line of a diff is a block of its own, so fewer of them fit.
pub(crate) fn first_pieces(diffs: impl Iterator<Item = Text>) -> Vec<Piece> {
    pieces(opening(diffs, MOST_DIFF_BYTES))
}

/// Takes no more of `texts` than it keeps.
fn opening(texts: impl IntoIterator<Item = Text>, mut room: usize) -> Text {
    let mut kept = Text::default();
    for piece in texts.into_iter().flat_map(|text| text.pieces) {
        if piece.text.len() > room {
            kept.push(piece.style, &piece.text[..piece.text.floor_char_boundary(room)]);
            kept.push(Style::Faint, CUT);
            break;
        }
        room -= piece.text.len();
        kept.push(piece.style, piece.text);
    }
    kept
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

fn pieces(text: Text) -> Vec<Piece> {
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
