//! The page's end of the worker: a queue of questions, of which one at a time is out.

mod connection;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use understudy_protocol::{Apply, Edit, Progress, Project, Question, Request, Run};
use wasm_bindgen::JsValue;
use yew::Callback;

use self::connection::{Connection, Signal};

/// A worker that says nothing for this long has run away.
pub(crate) const SILENCE_SECONDS: u32 = 10;
/// How long a newer run waits for the one before it. A new worker costs about a fifth of this.
const PATIENCE_MS: u32 = 1000;

/// News of the latest run.
pub(crate) enum Update {
    Started,
    Progress(Progress),
    Halted(Halt),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Halt {
    Stopped,
    Silent,
    Crashed(String),
}

#[derive(Clone)]
pub(crate) struct Engine(Rc<RefCell<Queue>>);

/// A question that has been asked.
#[derive(Clone, Default)]
pub(crate) struct Asked {
    withdrawn: Rc<Cell<bool>>,
}

struct Queue {
    on_update: Callback<Update>,
    /// `None` after a worker has been ended, until there is work for another.
    connection: Option<Connection>,
    ready: bool,
    out: Option<Job>,
    waiting: VecDeque<Job>,
    /// As of the last run or edit, so that two quick edits build on each other.
    project: Rc<Project>,
    watchdog: Option<Timeout>,
    impatience: Option<Timeout>,
}

enum Job {
    Run(Run),
    Edit(Edit, Callback<Result<Project, String>>),
    Ask(Rc<Request>, Asked, Box<dyn FnOnce(JsValue)>),
}

impl Asked {
    pub(crate) fn withdraw(&self) {
        self.withdrawn.set(true);
    }
}

impl Engine {
    pub(crate) fn start(on_update: Callback<Update>) -> Self {
        Self(Rc::new(RefCell::new(Queue {
            on_update,
            connection: None,
            ready: false,
            out: None,
            waiting: VecDeque::new(),
            project: Rc::default(),
            watchdog: None,
            impatience: None,
        })))
    }

    /// Replaces any run that has not finished.
    pub(crate) fn run(&self, run: Run) {
        let mut queue = self.0.borrow_mut();
        queue.project = run.project.clone();
        queue.waiting.retain(|job| !matches!(job, Job::Run(_)));
        queue.waiting.push_front(Job::Run(run));
        if matches!(queue.out, Some(Job::Run(_))) && queue.impatience.is_none() {
            let engine = self.clone();
            queue.impatience = Some(Timeout::new(PATIENCE_MS, move || engine.end_worker(None)));
        }
        drop(queue);
        self.send_next();
    }

    pub(crate) fn stop(&self) {
        self.0.borrow_mut().waiting.retain(|job| !matches!(job, Job::Run(_)));
        self.end_worker(Some(Halt::Stopped));
    }

    pub(crate) fn edit(&self, edit: Edit, done: Callback<Result<Project, String>>) {
        self.enqueue(Job::Edit(edit, done));
    }

    pub(crate) fn ask<Q: Question>(
        &self,
        question: Q,
        then: impl FnOnce(Q::Answer) + 'static,
    ) -> Asked {
        let asked = Asked::default();
        let then = Box::new(|message| then(decode(message)));
        self.enqueue(Job::Ask(Rc::new(question.into()), asked.clone(), then));
        asked
    }

    fn enqueue(&self, job: Job) {
        self.0.borrow_mut().waiting.push_back(job);
        self.send_next();
    }

    fn send_next(&self) {
        let mut queue = self.0.borrow_mut();
        queue.waiting.retain(|job| !matches!(job, Job::Ask(_, asked, _) if asked.withdrawn.get()));
        if queue.connection.is_none() && !queue.waiting.is_empty() {
            let engine = self.clone();
            queue.connection = Some(Connection::open(move |signal| engine.hear(signal)));
        }
        if !queue.ready || queue.out.is_some() {
            return;
        }
        let Some(job) = queue.waiting.pop_front() else { return };
        let request = match &job {
            Job::Run(run) => Rc::new(run.clone().into()),
            Job::Edit(edit, _) => {
                Rc::new(Apply { project: queue.project.clone(), edit: edit.clone() }.into())
            }
            Job::Ask(request, ..) => request.clone(),
        };
        queue.connection.iter().for_each(|connection| connection.send(&request));
        let is_run = matches!(job, Job::Run(_));
        queue.out = Some(job);
        queue.watchdog = Some(self.watchdog());
        drop(queue);
        if is_run {
            self.report(Update::Started);
        }
    }

    fn hear(&self, signal: Signal) {
        match signal {
            Signal::Ready => self.0.borrow_mut().ready = true,
            Signal::Message(message) => self.deliver(message),
            Signal::Crashed(cause) => return self.end_worker(Some(Halt::Crashed(cause))),
        }
        self.send_next();
    }

    /// The queue is never borrowed across a callback, as that may render and ask again.
    fn deliver(&self, message: JsValue) {
        let job = self.0.borrow_mut().out.take();
        self.0.borrow_mut().watchdog = None;
        match job {
            Some(Job::Run(run)) => self.deliver_progress(run, decode(message)),
            Some(Job::Edit(_, done)) => {
                let edited: Result<Project, String> = decode(message);
                if let Ok(project) = &edited {
                    self.0.borrow_mut().project = Rc::new(project.clone());
                }
                done.emit(edited);
            }
            Some(Job::Ask(_, asked, then)) if !asked.withdrawn.get() => then(message),
            _ => {}
        }
    }

    fn deliver_progress(&self, run: Run, progress: Progress) {
        let mut queue = self.0.borrow_mut();
        // What an earlier project comes to must not settle the selection in the one now open.
        let superseded = matches!(queue.waiting.front(), Some(Job::Run(next)) if !next.after_edit);
        if matches!(progress, Progress::Rows { .. } | Progress::Working) {
            queue.out = Some(Job::Run(run));
            queue.watchdog = Some(self.watchdog());
        } else {
            queue.impatience = None;
        }
        drop(queue);
        if !superseded {
            self.report(Update::Progress(progress));
        }
    }

    fn watchdog(&self) -> Timeout {
        let engine = self.clone();
        Timeout::new(SILENCE_SECONDS * 1000, move || engine.end_worker(Some(Halt::Silent)))
    }

    /// Ending the worker is the only way to stop it. The job that it had is dropped.
    fn end_worker(&self, halt: Option<Halt>) {
        let mut queue = self.0.borrow_mut();
        if !queue.ready && matches!(halt, Some(Halt::Crashed(_))) {
            // One that cannot start would fail every job in turn.
            queue.waiting.clear();
        }
        (queue.connection, queue.ready, queue.out) = (None, false, None);
        (queue.watchdog, queue.impatience) = (None, None);
        drop(queue);
        if let Some(halt) = halt {
            self.report(Update::Halted(halt));
        }
        self.send_next();
    }

    fn report(&self, update: Update) {
        let on_update = self.0.borrow().on_update.clone();
        on_update.emit(update);
    }
}

fn decode<T: serde::de::DeserializeOwned>(message: JsValue) -> T {
    serde_wasm_bindgen::from_value(message).expect("the page and the worker share one protocol")
}
