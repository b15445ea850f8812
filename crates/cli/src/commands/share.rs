//! `understudy share`

use std::sync::Arc;

use understudy_local::LocalController;
use understudy_report::{Style, Text};
use understudy_scenario::{Flags, Gathered, Link, gather};
use understudy_text::vault;

use crate::console::Console;
use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub(crate) struct Site {
    /// The playground that the link opens in
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base_url: String,
}

pub(crate) fn main(Arguments { site, flags }: Arguments, console: &Console) -> Exit {
    let (link, notes) = link_of(flags)?;
    print_link(link, notes, &site, console)
}

/// With a list of what it holds.
pub(super) fn link_of(flags: Flags) -> Result<(Link, Text), Failure> {
    let gathered = gather(Arc::new(LocalController::default()), flags).map_err(Failure::new)?;
    let notes = contents(&gathered);
    Ok((Link::new(gathered.scenario), notes))
}

/// The link goes alone to stdout, and `notes` on what it holds to stderr.
pub(super) fn print_link(
    link: Link,
    notes: Text,
    Site { base_url }: &Site,
    console: &Console,
) -> Exit {
    if base_url.contains('#') || !base_url.contains("://") {
        return Err(Failure::new(
            "--base-url must be an address with no '#', such as https://example.org/understudy/",
        ));
    }
    let fragment = link.to_fragment().map_err(Failure::new)?;
    console.err(notes);
    let mut line = Text::default();
    line.plain(format!("{base_url}#{fragment}\n"));
    console.out(line);
    Ok(0)
}

fn contents(Gathered { scenario, withheld }: &Gathered) -> Text {
    let mut text = Text::default();
    text.plain("Whoever has the link can read:\n");
    for (path, file) in &scenario.files {
        let note = if vault::is_encrypted(&file.content) { " (still encrypted)" } else { "" };
        text.plain(format!("  {path}{note}\n"));
    }
    for variables in &scenario.flags.extra_vars {
        text.plain(format!("  -e {variables}\n"));
    }
    for (path, why) in withheld {
        text.line(Style::Warning, format!("{path}: {why}"));
    }
    text
}
