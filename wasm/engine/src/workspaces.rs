//! The workspaces that the host has open, by its numbers.

use crate::files::{FilesAdapter, JsFiles};
use crate::{reply, system};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use turnback_engine::protocol::{Reply, Request};
use turnback_engine::recorder::RecorderOptions;
use turnback_engine::snapshot::OnProgress;
use turnback_engine::{Error, Result, Workspace, WorkspaceOptions};
use wasm_bindgen::JsValue;

thread_local! {
    static OPEN: RefCell<HashMap<u32, Rc<Workspace>>> = RefCell::default();
}

#[derive(serde::Deserialize)]
struct Options {
    folder: String,
    home: Option<String>,
    exact: Option<bool>,
    resident: Option<bool>,
    patience: Option<f64>,
}

pub fn open(
    number: u32,
    request: Request,
    files: FilesAdapter,
    on_progress: Option<js_sys::Function>,
) -> Result<String> {
    let Options { folder, home, exact, resident, patience } = request.parse()?;
    let on_progress = on_progress.map(|callback| -> OnProgress {
        Box::new(move |done, total| drop(callback.call2(&JsValue::NULL, &done.into(), &total.into())))
    });
    let usual = RecorderOptions::default();
    let recorder = RecorderOptions {
        resident: resident == Some(true),
        patience: patience.unwrap_or(usual.patience),
        on_progress,
    };
    let options = WorkspaceOptions {
        home,
        exact: exact == Some(true),
        files: Some(Arc::new(JsFiles(files))),
        recorder,
    };
    let workspace = Workspace::open(&system::world(), &folder, options)?;
    let answer = serde_json::json!({ "root": workspace.root(), "home": workspace.context.home });
    OPEN.with_borrow_mut(|open| open.insert(number, Rc::new(workspace)));
    Ok(answer.to_string())
}

pub fn with(number: u32, work: impl FnOnce(&Workspace) -> Result<Reply>) -> String {
    let workspace = OPEN.with_borrow(|open| open.get(&number).cloned());
    let closed = || Error::bad_request("The workspace is closed.");
    reply::text_of(workspace.as_deref().ok_or_else(closed).and_then(work), workspace.as_deref())
}

pub fn close(number: u32) {
    OPEN.with_borrow_mut(|open| open.remove(&number));
}
