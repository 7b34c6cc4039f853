//! What every export returns.

use serde_json::json;
use turnback_engine::protocol::Reply;
use turnback_engine::{Error, Result, Workspace};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface Reply<Answer> {
    answer?: Answer | null;
    again?: Wait;
    error?: { kind: ErrorKind; message: string };
    /** In how many milliseconds to ask for a `tick`. */
    tickIn?: number;
    /** Work that was begun in the background is not in the store yet. */
    busy?: boolean;
}
"#;

pub fn text_of(reply: Result<Reply>, workspace: Option<&Workspace>) -> String {
    let (field, value) = match reply {
        Ok(Reply::Answer(answer)) => ("answer", answer),
        Ok(Reply::Again(wait)) => ("again", json!(wait).to_string()),
        Err(Error { kind, message }) => ("error", json!({ "kind": kind, "message": message }).to_string()),
    };
    let background = workspace.and_then(|Workspace { recorder, .. }| {
        Some(format!(r#","tickIn":{},"busy":{}"#, recorder.next_tick()?, recorder.is_busy()))
    });
    format!(r#"{{"{field}":{value}{}}}"#, background.unwrap_or_default())
}
