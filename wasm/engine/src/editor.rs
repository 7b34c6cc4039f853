use crate::export;
use turnback_core::history::{Edit, Turn};
use turnback_core::review::commit_message::{self, Uncommitted};
use turnback_core::review::overlay::{self, Layer};
use wasm_bindgen::prelude::*;

export! {
    fn overlay as "overlay"(layers: Vec<Layer> as "Layer[]"; text: &str) -> "Overlay" {
        overlay::overlay(&layers, text)
    }
}

export! {
    fn commit_message as "commitMessage"(
        turns: Vec<Turn> as "Turn[]", edits: Vec<Edit> as "Edit[]", uncommitted: Vec<Uncommitted> as "Uncommitted[]"
    ) -> "string | undefined" {
        commit_message::commit_message(&turns, &edits, &uncommitted)
    }
}

export! {
    fn claim_for_user as "claimForUser"(edits: Vec<Edit> as "Edit[]"; began: f64, ended: f64) -> "Edit[]" {
        turnback_core::record::claim_for_user(edits, began, ended)
    }
}

#[wasm_bindgen(js_name = savedLine)]
pub fn saved_line(saved: &str, text: &str, line: u32) -> Option<u32> {
    overlay::saved_line(saved, text, line)
}
