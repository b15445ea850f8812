//! One worker, from its start until it is dropped.

use std::rc::Rc;

use gloo::events::EventListener;
use understudy_protocol::Request;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Url, Worker};

#[wasm_bindgen]
extern "C" {
    /// The address of the page's own script, which the worker's lies beside.
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static SCRIPT_URL: String;
}

pub(super) enum Signal {
    Ready,
    Message(JsValue),
    Crashed(String),
}

pub(super) struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Connection {
    pub(super) fn open(hear: impl Fn(Signal) + 'static) -> Self {
        let worker = SCRIPT_URL
            .with(|script| Url::new_with_base("worker_loader.js", script))
            .and_then(|url| Worker::new(&url.href()))
            .expect("the worker's script is on this origin");
        let hear = Rc::new(hear);
        let on_message = EventListener::new(&worker, "message", {
            let hear = hear.clone();
            move |event| {
                // An answer is wrapped in an array, as it may itself be null.
                let data = event.unchecked_ref::<MessageEvent>().data();
                hear(match data.dyn_into::<js_sys::Array>() {
                    Ok(wrapped) => Signal::Message(wrapped.get(0)),
                    Err(data) => data.as_string().map_or(Signal::Ready, Signal::Crashed),
                });
            }
        });
        let on_error = EventListener::new(&worker, "error", move |event| {
            let cause = event.dyn_ref().map(ErrorEvent::message);
            hear(Signal::Crashed(cause.unwrap_or_else(|| "it could not be loaded".to_owned())));
        });
        Self { worker, _listeners: [on_message, on_error] }
    }

    pub(super) fn send(&self, request: &Request) {
        let message = serde_wasm_bindgen::to_value(request).expect("a request is plain data");
        self.worker.post_message(&message).expect("plain data can be cloned");
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
