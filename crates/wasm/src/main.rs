//! The playground's worker: it runs the engine off the page's thread, and answers its questions.
//!
//! This file is all that knows of JavaScript. The messages are those of `understudy-protocol`.

mod assist;
mod edits;
mod hosts;
mod inspect;
mod lessons;
mod offers;
mod output;
mod projects;
mod session;
mod sheet;
mod stream;
mod summary;

use js_sys::{Array, Date};
use understudy_protocol::{Question, Request, Run};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::session::Session;
use crate::stream::Outlet;

const ROOM_BYTES: usize = 32 << 20;

fn main() {
    // Bare text is the cause of a crash, and a bare null says that the worker is ready.
    std::panic::set_hook(Box::new(|panic| post(&panic.to_string().into())));
    let mut session = Session::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let request = serde_wasm_bindgen::from_value(event.data());
        handle(&mut session, request.expect("the page and the worker share one protocol"));
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&JsValue::NULL);
}

fn handle(session: &mut Session, request: Request) {
    let last = session.last();
    match request {
        Request::Run(run) => session
            .run(run, Outlet { send: |progress| send::<Run>(&progress), milliseconds: Date::now }),
        Request::Print(it) => answer(it, |_| last.map(output::print).unwrap_or_default()),
        Request::Inspect(it) => answer(it, |it| inspect::cell(last?, &it)),
        Request::ShowDiff(it) => answer(it, |it| inspect::diff(last, &it.0)),
        Request::ListVariables(it) => {
            answer(it, |it| last.and_then(|last| inspect::names(last, &it.0)).unwrap_or_default())
        }
        Request::TraceVariable(it) => answer(it, |it| inspect::variable(last?, &it)),
        Request::ListHosts(it) => answer(it, |_| last.map(hosts::cards).unwrap_or_default()),
        Request::ListRecords(it) => {
            answer(it, |it| last.and_then(|last| hosts::records(last, &it)).unwrap_or_default())
        }
        Request::Complete(it) => answer(it, |it| assist::complete(last, &it)),
        Request::Describe(it) => answer(it, |it| assist::describe(last, &it.0)),
        Request::Apply(it) => answer(it, |it| edits::apply(last, it)),
        Request::Share(it) => answer(it, |it| projects::share(&it)),
        Request::Report(it) => answer(it, |it| projects::report(last, &it.share, &it.site)),
        Request::OpenLink(it) => answer(it, |it| projects::open_link(&it.0)),
        Request::Export(it) => answer(it, |it| projects::export(&it)),
        Request::ListLessons(it) => answer(it, |_| lessons::list()),
        Request::OpenLesson(it) => answer(it, |it| lessons::open(it.0)),
        Request::JudgeLesson(it) => answer(it, |it| lessons::judge(&it)),
        Request::Import(it) => answer(it, projects::import),
    }
}

fn answer<Q: Question>(question: Q, work: impl FnOnce(Q) -> Q::Answer) {
    send::<Q>(&work(question));
}

fn send<Q: Question>(answer: &Q::Answer) {
    post(&Array::of1(&serde_wasm_bindgen::to_value(answer).expect("an answer is plain data")));
}

fn post(message: &JsValue) {
    scope().post_message(message).expect("plain data can be cloned");
    make_room();
}

/// The allocator grows the memory 64 kB at a time, and each step is slow: more than half of a
/// large run's time. What it is made to take at once, it keeps.
fn make_room() {
    let mut room = Vec::<u8>::new();
    room.try_reserve_exact(ROOM_BYTES).ok();
    std::hint::black_box(room);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
