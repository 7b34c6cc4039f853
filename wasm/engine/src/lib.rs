//! The engine, for JavaScript hosts. A request goes in by name with its JSON, and a `Reply` comes back as JSON.
//! The engine calls back only for IO, through the adapters of `system`, `files` and `sql`.

mod compression;
mod files;
mod reply;
mod sql;
mod system;
mod workspaces;

use turnback_engine::protocol::{self, Reply, Request};
use wasm_bindgen::prelude::*;

/// Call it once for each instance, before anything else.
#[wasm_bindgen]
pub fn start(adapter: system::SystemAdapter) {
    system::install(adapter);
}

/// Opens a workspace under a number of the host's choice, and answers with its root and home.
#[wasm_bindgen]
pub fn open(
    workspace: u32,
    options: &str,
    files: files::FilesAdapter,
    on_progress: Option<js_sys::Function>,
) -> String {
    let opened = workspaces::open(workspace, Request { method: "open", json: options }, files, on_progress);
    reply::text_of(opened.map(Reply::Answer), None)
}

/// Answers at once. With no workspace, it is one of the requests that need none.
#[wasm_bindgen]
pub fn ask(workspace: Option<u32>, method: &str, json: &str) -> String {
    let request = Request { method, json };
    match workspace {
        Some(number) => {
            workspaces::with(number, |workspace| protocol::answer(workspace, request).map(Reply::Answer))
        }
        None => reply::text_of(protocol::answer_alone(&system::world(), request).map(Reply::Answer), None),
    }
}

/// Answers, or does a bounded part of the work and says what to wait for before asking again.
#[wasm_bindgen]
pub fn step(workspace: u32, method: &str, json: &str) -> String {
    workspaces::with(workspace, |workspace| protocol::step(workspace, Request { method, json }))
}

#[wasm_bindgen]
pub fn close(workspace: u32) {
    workspaces::close(workspace);
}
