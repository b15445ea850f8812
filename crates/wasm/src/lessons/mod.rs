//! Opening lessons, and judging a learner's project.

mod markup;
mod quiz;

use include_dir::{Dir, DirEntry, include_dir};
use understudy_lesson::{Files, Opens};
use understudy_protocol::{JudgeLesson, Lesson, LessonEntry, LessonSource, Miss, Mode};
use understudy_scenario::{File, Scenario};

use crate::projects::{take_mode, to_files, to_project};

static COURSE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../web/lessons");

pub(crate) fn list() -> Vec<LessonEntry> {
    let ids = COURSE.dirs().map(|folder| folder.path().to_string_lossy().into_owned());
    let mut entries: Vec<_> = ids
        .filter_map(|id| Some(entry(&read(&LessonSource::Course(id.clone())).ok()?, id)))
        .collect();
    entries.sort_by(|a, b| a.id.cmp(&b.id));
    entries
}

pub(crate) fn open(source: LessonSource) -> Result<Lesson, String> {
    let lesson = read(&source)?;
    let (id, next) = match &source {
        LessonSource::Course(id) => (id.clone(), list().into_iter().find(|other| other.id > *id)),
        LessonSource::Given(_) => (format!("{}: {}", lesson.chapter, lesson.title), None),
    };
    let with = |files| to_project(Scenario { files, flags: lesson.start.flags.clone() });
    Ok(Lesson {
        source,
        entry: entry(&lesson, id),
        text: markup::parse(&lesson.text),
        hints: lesson.hints.clone(),
        goals: lesson.goals().map(str::to_owned).collect(),
        start: with(lesson.start.files.clone()),
        solution: lesson
            .solutions
            .values()
            .next()
            .map(|changes| with(lesson.started_with(changes))),
        mode: match lesson.opens {
            Opens::Run => Mode::Run,
            Opens::Check => Mode::Check,
            Opens::Compare => Mode::Compare,
        },
        quiz: lesson.predict.then(|| quiz::of(&lesson)).flatten(),
        next,
    })
}

pub(crate) fn judge(question: &JudgeLesson) -> Result<Vec<Option<Miss>>, String> {
    let verdicts = read(&question.source)?.judge(&to_files(&question.project.files));
    let show = |mut miss: understudy_lesson::Miss| {
        let mode = take_mode(&mut miss.scenario, miss.compares);
        Miss { why: miss.why, project: to_project(miss.scenario), mode, cell: miss.cell }
    };
    Ok(verdicts.into_iter().map(|verdict| verdict.miss.map(show)).collect())
}

fn read(source: &LessonSource) -> Result<understudy_lesson::Lesson, String> {
    let files = match source {
        LessonSource::Given(folder) => to_files(&folder.files),
        LessonSource::Course(id) => {
            let folder =
                COURSE.get_dir(id).ok_or_else(|| format!("the course has no lesson '{id}'"))?;
            let mut files = Files::new();
            add_files(&mut files, folder, folder);
            files
        }
    };
    understudy_lesson::Lesson::read("", &files).map_err(|problem| problem.to_string())
}

fn add_files(files: &mut Files, top: &Dir<'_>, folder: &Dir<'_>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => add_files(files, top, inner),
            DirEntry::File(file) => {
                let path = file.path().strip_prefix(top.path()).unwrap_or(file.path());
                files.insert(
                    path.to_string_lossy().into_owned(),
                    File { content: file.contents().to_vec(), executable: false },
                );
            }
        }
    }
}

fn entry(lesson: &understudy_lesson::Lesson, id: String) -> LessonEntry {
    LessonEntry { id, chapter: lesson.chapter.clone(), title: lesson.title.clone() }
}
