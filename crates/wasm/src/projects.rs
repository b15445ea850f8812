//! Between the page's project and a scenario, and so to links, zips and reports.

use std::collections::BTreeMap;

use understudy_protocol::{CellRef, Export, File, Import, Mode, Opened, Project, Share, Zip};
use understudy_scenario::{self as scenario, Flags, Link, Scenario, Selected};
use understudy_text::shell;

use crate::output;
use crate::session::Last;

pub(crate) fn share(question: &Share) -> Result<String, String> {
    let Share { project, mode, cell } = question;
    let link = Link {
        compare: *mode == Mode::Compare,
        cell: cell.clone().map(|CellRef { row, host }| Selected { row, host }),
        ..Link::new(to_scenario(project, *mode)?)
    };
    link.to_fragment()
}

/// The output in it is what its own files and command give, whatever "Run again" has done.
pub(crate) fn report(last: Option<&Last>, question: &Share, site: &str) -> Result<String, String> {
    let scenario = to_scenario(&question.project, question.mode)?;
    let is_the_same =
        |last: &&Last| last.request.project == question.project && last.request.earlier.is_empty();
    let printed = match last.filter(is_the_same) {
        Some(last) => output::text(&last.shown.rehearsal, &last.events).to_string(),
        None => output::afresh(&scenario),
    };
    Ok(scenario.to_markdown(&format!("{site}#{}", share(question)?), &printed))
}

pub(crate) fn open_link(text: &str) -> Result<Opened, String> {
    let mut link = Link::open(text)?;
    let mode = take_mode(&mut link.scenario, link.compare);
    Ok(Opened {
        is_lesson: [understudy_lesson::MANIFEST, understudy_lesson::TEXT]
            .iter()
            .all(|name| link.scenario.files.contains_key(*name)),
        other_version: link.other_engine().map(str::to_owned),
        mode,
        cell: link.cell.map(|Selected { row, host }| CellRef { row, host }),
        project: to_project(link.scenario),
    })
}

pub(crate) fn export(question: &Export) -> Result<Zip, String> {
    to_scenario(&question.project, question.mode)?.to_zip().map(Zip)
}

pub(crate) fn import(question: Import) -> Result<Project, String> {
    match question {
        Import::Folder(files) => Scenario::from_folder(to_files(&files)),
        Import::Zip(zip) => Scenario::from_zip(&zip.0),
    }
    .map(to_project)
}

pub(crate) fn to_scenario(project: &Project, mode: Mode) -> Result<Scenario, String> {
    let words = shell::split(&project.command).map_err(|error| error.to_string())?;
    // Clap follows its error with a usage line and advice that suit only a terminal.
    let brief = |error: String| {
        error
            .split("\nUsage:")
            .next()
            .unwrap_or_default()
            .trim()
            .trim_start_matches("error: ")
            .to_owned()
    };
    let mut flags = Flags::from_arguments(words).map_err(brief)?;
    flags.check |= mode == Mode::Check;
    Ok(Scenario { files: to_files(&project.files), flags })
}

/// The page shows `--check` as a mode, and not in the command line.
pub(crate) fn take_mode(scenario: &mut Scenario, compares: bool) -> Mode {
    match (compares, std::mem::take(&mut scenario.flags.check)) {
        (true, _) => Mode::Compare,
        (false, true) => Mode::Check,
        (false, false) => Mode::Run,
    }
}

pub(crate) fn to_project(scenario: Scenario) -> Project {
    let files = scenario
        .files
        .into_iter()
        .map(|(path, file)| (path, File::new(file.content, file.executable)));
    Project { files: files.collect(), command: shell::join(scenario.flags.to_arguments()) }
}

pub(crate) fn to_files(files: &BTreeMap<String, File>) -> BTreeMap<String, scenario::File> {
    let convert = |file: &File| scenario::File {
        content: file.bytes().to_vec(),
        executable: file.executable,
    };
    files.iter().map(|(path, file)| (path.clone(), convert(file))).collect()
}
