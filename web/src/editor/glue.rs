//! The bindings to web/editor/editor.ts. Its side of the bargain is in web/editor/page.ts.

#![allow(unreachable_pub, reason = "wasm-bindgen exports only what is `pub`")]

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Promise;
use serde::Serialize;
use understudy_protocol::{Complete, Describe, Question};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::state::State;
use crate::workspace::Workspace;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    pub(super) type Editor;

    #[wasm_bindgen(constructor)]
    fn new(parent: &HtmlElement, page: Page) -> Editor;
    #[wasm_bindgen(method)]
    pub(super) fn show(this: &Editor, path: &str, text: &str);
    #[wasm_bindgen(method)]
    pub(super) fn forget(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn underline(this: &Editor, underlines: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn outcomes(this: &Editor, lines: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn spotlight(this: &Editor, line: u32);
    #[wasm_bindgen(method)]
    pub(super) fn reveal(this: &Editor, line: u32, column: u32, focus: bool);
    #[wasm_bindgen(method)]
    pub(super) fn destroy(this: &Editor);
}

pub(super) fn mount(parent: &HtmlElement, workspace: Rc<RefCell<Workspace>>) -> Editor {
    Editor::new(parent, Page(workspace))
}

/// What the editor calls.
#[wasm_bindgen]
pub struct Page(Rc<RefCell<Workspace>>);

#[wasm_bindgen]
impl Page {
    pub fn edited(&self, path: String, text: String) {
        self.update(move |state| state.project_mut().write(&path, &text));
    }

    pub fn moved(&self, path: String, line: u32) {
        self.update(move |state| state.select_line(&path, line));
    }

    pub fn picked(&self, row: usize, column: usize) {
        self.update(move |state| {
            if let Some(cell) = state.results.grid.reference(row, column) {
                state.go_to_cell(cell);
            }
        });
    }

    pub fn complete(&self, path: String, before: String) -> Promise {
        self.ask(self.cursor(path, before))
    }

    pub fn describe(&self, path: String, before: String) -> Promise {
        self.ask(Describe(self.cursor(path, before)))
    }
}

impl Page {
    fn update(&self, change: impl FnOnce(&mut State) + 'static) {
        let workspace = self.0.borrow().clone();
        workspace.update(change);
    }

    fn cursor(&self, path: String, before: String) -> Complete {
        Complete { path, before, cell: self.0.borrow().selection.clone() }
    }

    fn ask<Q: Question>(&self, question: Q) -> Promise {
        let engine = self.0.borrow().engine.clone();
        let mut question = Some(question);
        Promise::new(&mut |resolve, _| {
            if let Some(question) = question.take() {
                engine.ask(question, move |answer| {
                    _ = resolve.call1(&JsValue::NULL, &to_js(&answer))
                });
            }
        })
    }
}

pub(super) fn to_js(data: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(data).expect("what the editor is given is plain data")
}
