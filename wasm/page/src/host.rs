//! The lookups that the core asks of its caller.

use crate::from_js;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::rc::Rc;
use turnback_core::history::{Edit, State, UncapturedReason};
use turnback_core::undo::Workspace;
use turnback_core::versions::Versions;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface VersionHost {
    read(hash: string): Uint8Array | undefined;
    offer(bytes: Uint8Array): string;
}

export interface PlanHost extends VersionHost {
    state(path: string): State;
    names(folder: string): string[];
    isIntact(hash: string): boolean;
    editsAfter(path: string, edit: number): Edit[];
    siblings(edit: number): Edit[];
    isImported(turn: number): boolean;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "VersionHost")]
    pub type VersionHost;
    #[wasm_bindgen(method, catch)]
    fn read(this: &VersionHost, hash: &str) -> Result<Option<js_sys::Uint8Array>, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn offer(this: &VersionHost, bytes: Vec<u8>) -> Result<String, JsValue>;

    #[wasm_bindgen(extends = VersionHost, typescript_type = "PlanHost")]
    pub type PlanHost;
    #[wasm_bindgen(method, catch)]
    fn state(this: &PlanHost, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn names(this: &PlanHost, folder: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = isIntact)]
    fn is_intact(this: &PlanHost, hash: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(method, catch, js_name = editsAfter)]
    fn edits_after(this: &PlanHost, path: &str, edit: u32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn siblings(this: &PlanHost, edit: u32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = isImported)]
    fn is_imported(this: &PlanHost, turn: u32) -> Result<bool, JsValue>;
}

/// An exception must not unwind through wasm, so the first one is held until the core has returned.
pub struct Guarded<'a> {
    host: &'a VersionHost,
    failure: RefCell<Option<JsValue>>,
}

/// Runs `work` with the host's lookups. If any of them threw, so does this, and the result is dropped.
pub fn asking<T>(host: &VersionHost, work: impl FnOnce(&Guarded) -> T) -> Result<T, JsValue> {
    let guarded = Guarded { host, failure: RefCell::new(None) };
    let result = work(&guarded);
    guarded.failure.into_inner().map_or(Ok(result), Err)
}

impl Guarded<'_> {
    pub(crate) fn ask<T>(&self, question: impl FnOnce(&PlanHost) -> Result<T, JsValue>) -> Option<T> {
        if self.failure.borrow().is_some() {
            return None;
        }
        question(self.host.unchecked_ref()).map_err(|error| self.failure.replace(Some(error))).ok()
    }

    pub(crate) fn ask_data<T: DeserializeOwned>(
        &self,
        question: impl FnOnce(&PlanHost) -> Result<JsValue, JsValue>,
    ) -> Option<T> {
        self.ask(|host| Ok(from_js(question(host)?, "record")?))
    }
}

impl Versions for Guarded<'_> {
    fn read(&self, hash: &str) -> Option<Rc<[u8]>> {
        self.ask(|host| host.read(hash))?.map(|bytes| bytes.to_vec().into())
    }

    fn offer(&self, bytes: &[u8]) -> String {
        self.ask(|host| host.offer(bytes.to_vec())).unwrap_or_default()
    }
}

impl Workspace for Guarded<'_> {
    fn state(&self, path: &str) -> State {
        self.ask_data(|host| host.state(path))
            .unwrap_or(State::Uncaptured { reason: UncapturedReason::Unreadable })
    }

    fn names(&self, folder: &str) -> Vec<String> {
        self.ask_data(|host| host.names(folder)).unwrap_or_default()
    }

    fn is_intact(&self, hash: &str) -> bool {
        self.ask(|host| host.is_intact(hash)).unwrap_or_default()
    }

    fn edits_after(&self, path: &str, edit: u32) -> Vec<Edit> {
        self.ask_data(|host| host.edits_after(path, edit)).unwrap_or_default()
    }

    fn siblings(&self, edit: &Edit) -> Vec<Edit> {
        self.ask_data(|host| host.siblings(edit.id)).unwrap_or_default()
    }

    fn is_imported(&self, turn: u32) -> bool {
        self.ask(|host| host.is_imported(turn)).unwrap_or_default()
    }
}
