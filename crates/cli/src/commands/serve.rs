//! `understudy serve`

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;
use understudy_report::Text;
use understudy_scenario::Flags;

use super::share;
use crate::console::Console;
use crate::failure::{Exit, Failure};
use crate::site::Site;

#[derive(clap::Args)]
#[command(mut_arg("playbooks", |playbooks| playbooks.required(false)))]
pub(crate) struct Arguments {
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The built playground, if it is not beside the binary
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

/// The project travels in the address's fragment, so the server has nothing of the user's to give.
pub(crate) fn main(arguments: Arguments, console: &Console) -> Exit {
    let site = Site::open(arguments.site, arguments.port)?;
    let mut address = site.address();
    if !arguments.flags.playbooks.is_empty() {
        let (link, notes) = share::link_of(arguments.flags)?;
        address = format!("{address}#{}", link.to_fragment().map_err(Failure::new)?);
        console.err(notes);
    }
    console.out(line(&address));
    console.err(line("Serving the playground. Press Ctrl+C to stop."));
    if !arguments.no_open && open(&address).is_err() {
        console.err(line("No browser could be started: open the address above."));
    }
    console.flush();
    site.serve();
    Ok(0)
}

/// By way of a private file: other users can read a command's arguments, and a link may be longer
/// than one can be. The file goes once the browser has had time to read it.
fn open(address: &str) -> io::Result<()> {
    let mut page = NamedTempFile::with_suffix(".html")?;
    write!(page, r#"<!doctype html><meta http-equiv="refresh" content="0; url={address}">"#)?;
    open::that_detached(page.path())?;
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(20));
        drop(page);
    });
    Ok(())
}

fn line(words: &str) -> Text {
    let mut text = Text::default();
    text.plain(words).plain("\n");
    text
}
