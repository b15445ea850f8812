//! What the playground's page and its worker say to each other.
//!
//! The page sends one [`Request`] at a time. A [`Run`] is answered by a stream of [`Progress`],
//! and any other [`Question`] by one message. Nothing here depends on the engine, which keeps it
//! out of the page's download.

mod assist;
mod grid;
mod hosts;
mod inspect;
mod lessons;
mod project;
mod run;
mod share;
mod shown;
mod views;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use assist::{Complete, Describe, Description, Suggestion};
pub use grid::{Cell, CellRef, Column, Row, RowKind};
pub use hosts::{
    Apply, Change, Edit, HostCard, Hosts, ListHosts, ListRecords, Offer, Record, Records, Section,
};
pub use inspect::{
    Comparison, Inspect, Inspection, ListVariables, Script, ShowDiff, TraceVariable, VariableName,
};
pub use lessons::{
    Element, JudgeLesson, Lesson, LessonEntry, LessonSource, ListLessons, Markup, Miss, OpenLesson,
    Quiz, QuizCell,
};
pub use project::{Content, File, Mode, Project, files_in, is_within, path_of};
pub use run::{Coverage, Finding, Output, Piece, Print, Progress, Run, Summary, Tone};
pub use share::{Export, Import, OpenLink, Opened, Report, Share, Zip};
pub use shown::{Blindness, Shown};
pub use views::{Argument, Clause, Condition, Definition, Node, Variable, Write, convert, span_of};

pub trait Question: Into<Request> {
    type Answer: Serialize + DeserializeOwned;
}

macro_rules! questions {
    ($($question:ident => $answer:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Request {
            $($question($question),)*
        }

        $(
            impl Question for $question {
                type Answer = $answer;
            }

            impl From<$question> for Request {
                fn from(question: $question) -> Self {
                    Self::$question(question)
                }
            }
        )*
    };
}

questions! {
    Run => Progress,
    // These are about the last run that loaded.
    Print => Output,
    Inspect => Option<Inspection>,
    ShowDiff => Option<Vec<Piece>>,
    ListVariables => Vec<VariableName>,
    TraceVariable => Option<Variable>,
    ListHosts => Hosts,
    ListRecords => Records,
    Complete => Vec<Suggestion>,
    Describe => Option<Description>,
    // These carry all that they need.
    Apply => Result<Project, String>,
    Share => Result<String, String>,
    Report => Result<String, String>,
    OpenLink => Result<Opened, String>,
    Export => Result<Zip, String>,
    Import => Result<Project, String>,
    ListLessons => Vec<LessonEntry>,
    OpenLesson => Result<Lesson, String>,
    JudgeLesson => Result<Vec<Option<Miss>>, String>,
}
