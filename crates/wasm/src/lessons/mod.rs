//! Opening lessons, and judging a learner's project.

mod markup;
mod quiz;

use include_dir::{Dir, include_dir};
use understudy_lesson::Opens;
use understudy_protocol::{JudgeLesson, Lesson, LessonEntry, LessonSource, Miss, Mode, files_in};
use understudy_scenario::Scenario;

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
    let (id, course) = match &source {
        LessonSource::Course(id) => (id.clone(), list()),
        LessonSource::Given(_) => (format!("{}: {}", lesson.chapter, lesson.title), Vec::new()),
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
        course,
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
            to_files(&files_in(folder))
        }
    };
    understudy_lesson::Lesson::read("", &files).map_err(|problem| problem.to_string())
}

fn entry(lesson: &understudy_lesson::Lesson, id: String) -> LessonEntry {
    LessonEntry { id, chapter: lesson.chapter.clone(), title: lesson.title.clone() }
}
