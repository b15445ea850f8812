//! `understudy unpack`

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use understudy_report::Text;
use understudy_scenario::{File, Link, MAX_BYTES};
use understudy_text::shell;

use crate::console::Console;
use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A link, or `-` to read one from standard input
    link: String,
    /// It is made if need be. Nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(crate) fn main(Arguments { link, folder }: &Arguments, console: &Console) -> Exit {
    let scenario = open(link)?.scenario;
    if let Some(taken) = scenario.files.keys().find_map(|name| obstacle(folder, name)) {
        return Err(Failure::new(format!(
            "'{}' is in the way, so nothing was written",
            taken.display()
        )));
    }
    let mut notes = Text::default();
    for (name, file) in &scenario.files {
        let path = folder.join(name);
        create(&path, file).map_err(|it| {
            Failure::new(format!("'{}' could not be written: {it}", path.display()))
        })?;
        notes.plain(format!("  {}\n", path.display()));
    }
    let words = shell::join(scenario.flags.to_arguments());
    notes.plain(format!(
        "In {}, this runs it as the link does: understudy simulate {words}\n",
        folder.display()
    ));
    console.err(notes);
    Ok(0)
}

pub(crate) fn open(link: &str) -> Result<Link, Failure> {
    let text = if link == "-" {
        io::read_to_string(io::stdin().take(2 * MAX_BYTES as u64))?
    } else {
        link.to_owned()
    };
    Link::open(text.trim()).map_err(Failure::new)
}

/// Whatever is at the file's path, or is above it and no plain folder: a link could lead anywhere.
fn obstacle(folder: &Path, name: &str) -> Option<PathBuf> {
    let steps = Path::new(name).ancestors().filter(|step| *step != "").enumerate();
    let mut paths = steps.map(|(index, step)| (index == 0, folder.join(step)));
    let found = paths
        .find(|(is_file, path)| path.symlink_metadata().is_ok_and(|it| *is_file || !it.is_dir()));
    found.map(|(_, path)| path)
}

fn create(path: &Path, file: &File) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mode = if file.executable { 0o777 } else { 0o666 };
    OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?.write_all(&file.content)
}
