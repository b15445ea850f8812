//! The projects in web/examples, which the page opens with and offers in its menu.

use include_dir::{Dir, include_dir};
use understudy_protocol::{Mode, Project, files_in};

use crate::state::{Focus, Opening};
use crate::storage::drafts::Draft;

static FOLDERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples");

pub(crate) struct Example {
    folder: &'static str,
    pub title: &'static str,
    pub blurb: &'static str,
    mode: Mode,
    /// The task and the host of the cell that makes its point.
    cell: (&'static str, &'static str),
}

pub(crate) static ALL: [Example; 6] = [
    Example {
        folder: "mixed-fleet",
        title: "A mixed fleet",
        blurb: "Why one host skipped a task that the others ran",
        mode: Mode::Run,
        cell: ("Install nginx with apt", "web3"),
    },
    Example {
        folder: "dry-run",
        title: "A dry run that misleads",
        blurb: "Check mode makes up rc: 0, and a task believes it",
        mode: Mode::Compare,
        cell: ("Migrate the database", "app2"),
    },
    Example {
        folder: "precedence",
        title: "Which value wins",
        blurb: "One variable, set in four places",
        mode: Mode::Run,
        cell: ("Warn about short retention", "web2"),
    },
    Example {
        folder: "text-as-boolean",
        title: "It says false",
        blurb: "An INI inventory hands over text, not a boolean",
        mode: Mode::Run,
        cell: ("Purge the cache", "prod1"),
    },
    Example {
        folder: "lost-handler",
        title: "The restart that never came",
        blurb: "A failure drops a handler, and the retry is green",
        mode: Mode::Run,
        cell: ("Check the disk", "web2"),
    },
    Example {
        folder: "import-include",
        title: "Import or include",
        blurb: "A condition that changes halfway through a file",
        mode: Mode::Run,
        cell: ("Write the settings", "app1"),
    },
];

pub(crate) static BLANK: Example = Example {
    folder: "blank",
    title: "New playbook",
    blurb: "",
    mode: Mode::Run,
    cell: ("Say hello", "web1"),
};

impl Example {
    pub(crate) fn opening(&self) -> Opening {
        let files = FOLDERS.get_dir(self.folder).map(files_in).unwrap_or_default();
        let project = Project { files, command: "-i inventory.ini site.yml".to_owned() };
        Opening {
            title: self.title.into(),
            project,
            mode: self.mode,
            focus: Focus::Task { name: self.cell.0.to_owned(), host: self.cell.1.to_owned() },
            draft: Some(Draft::unsaved()),
        }
    }
}
