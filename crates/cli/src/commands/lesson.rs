//! `understudy lesson`

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use understudy_lesson::{Files, Lesson, MANIFEST};
use understudy_report::{Style, Text};
use understudy_scenario::{File, Link, MAX_FILES, Scenario};

use super::share::{Site, print_link};
use crate::console::Console;
use crate::failure::{Exit, Failure};

#[derive(clap::Subcommand)]
pub(crate) enum Arguments {
    /// Prove that each lesson's start and cheats fail its checks, and that its solutions pass
    Check {
        /// A lesson, or a folder of lessons
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Print a link that opens a lesson in the playground
    Share {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        site: Site,
    },
}

pub(crate) fn main(arguments: &Arguments, console: &Console) -> Exit {
    match arguments {
        Arguments::Check { folder } => check(folder, console),
        Arguments::Share { folder, site } => share(folder, site, console),
    }
}

fn check(top: &Path, console: &Console) -> Exit {
    let mut folders = vec![top.to_owned()];
    if !top.join(MANIFEST).is_file() {
        folders =
            entries(top)?.into_iter().filter(|folder| folder.join(MANIFEST).is_file()).collect();
    }
    if folders.is_empty() {
        return Err(Failure::new(format!(
            "there is no {MANIFEST} in '{}' or in its folders",
            top.display()
        )));
    }
    let mut failed = 0;
    for folder in &folders {
        let proofs = read(folder)?.0.prove();
        let is_sound = proofs.iter().all(|proof| proof.fault.is_none());
        failed += usize::from(!is_sound);
        let mut text = Text::default();
        text.push(
            if is_sound { Style::Ok } else { Style::Error },
            if is_sound { "ok    " } else { "FAIL  " },
        );
        text.plain(format!("{}\n", folder.display()));
        for proof in &proofs {
            text.plain(
                proof
                    .fault
                    .as_ref()
                    .map(|fault| format!("      {}: {fault}\n", proof.subject))
                    .unwrap_or_default(),
            );
        }
        console.out(text);
    }
    let mut summary = Text::default();
    summary.plain(format!("lessons: {} passed, {failed} failed\n", folders.len() - failed));
    console.out(summary);
    Ok(u8::from(failed > 0))
}

fn share(folder: &Path, site: &Site, console: &Console) -> Exit {
    let (lesson, mut files) = read(folder)?;
    let is_needed = |path: &str| {
        path.starts_with("lesson.")
            || ["start/", "solutions/", "unseen/"].iter().any(|part| path.starts_with(part))
    };
    files.retain(|path, _| is_needed(path));
    let mut notes = Text::default();
    notes.plain("Whoever has the link can read:\n");
    files.keys().for_each(|path| _ = notes.plain(format!("  {path}\n")));
    print_link(Link::new(Scenario { files, flags: lesson.start.flags }), notes, site, console)
}

fn read(folder: &Path) -> Result<(Lesson, Files), Failure> {
    let mut files = Files::new();
    add_files(folder, "", &mut files)?;
    Ok((Lesson::read(&std::path::absolute(folder)?.to_string_lossy(), &files)?, files))
}

/// Hidden files and links stay out: a lesson gets handed round.
fn add_files(folder: &Path, prefix: &str, files: &mut Files) -> Result<(), Failure> {
    for path in entries(folder)? {
        let (name, metadata) =
            (path.file_name().unwrap_or_default().to_string_lossy(), path.symlink_metadata()?);
        if files.len() > MAX_FILES {
            return Err(Failure::new(format!("a lesson may have at most {MAX_FILES} files")));
        } else if name.starts_with('.') {
            continue;
        } else if metadata.is_dir() {
            add_files(&path, &format!("{prefix}{name}/"), files)?;
        } else if metadata.is_file() {
            let executable = metadata.permissions().mode() & 0o100 != 0;
            files.insert(format!("{prefix}{name}"), File { content: fs::read(&path)?, executable });
        }
    }
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let paths: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths =
        paths.map_err(|error| Failure::new(format!("'{}': {error}", folder.display())))?;
    paths.sort();
    Ok(paths)
}
