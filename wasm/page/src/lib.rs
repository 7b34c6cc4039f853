//! The review service for pages that have no server: a history in memory, on the core's own rules.

mod answers;
mod decisions;
mod memory;

use memory::Memory;
use turnback_core::history::{Author, State};
use turnback_core::review::Comparisons;
use turnback_core::versions::Versions;
use turnback_core::{patch, text};
use turnback_engine::protocol::Request;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct History {
    memory: Memory,
    comparisons: Comparisons,
}

#[wasm_bindgen]
impl History {
    #[wasm_bindgen(constructor)]
    pub fn new() -> History {
        History::default()
    }

    /// Gives its hash.
    #[wasm_bindgen(js_name = addVersion)]
    pub fn add_version(&self, bytes: &[u8]) -> String {
        self.memory.offer(bytes)
    }

    /// Takes a `Turn` as JSON. What is written from now on belongs to it.
    #[wasm_bindgen(js_name = startTurn)]
    pub fn start_turn(&mut self, turn: &str) -> Result<(), JsError> {
        self.memory.turns.push(serde_json::from_str(turn)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = startCall)]
    pub fn start_call(&mut self, tool: String) {
        self.memory.tools.push(tool);
    }

    /// With no bytes it deletes the file. Before the first turn, it only sets what the file starts as.
    pub fn write(&mut self, path: &str, bytes: Option<Vec<u8>>, by_hand: bool) {
        let file = |bytes: Vec<u8>| State::File { hash: self.memory.offer(&bytes), mode: 0o644 };
        let after = bytes.map_or(State::Absent, file);
        self.memory.record(path, after, if by_hand { Author::Outside } else { Author::Agent });
    }

    /// One request of the review protocol, with JSON in and out.
    pub fn ask(&mut self, method: &str, json: &str, now: f64) -> Result<String, JsError> {
        Ok(self.answer(Request { method, json }, now)?)
    }
}

/// Gives `ParsedFile[]` as JSON.
#[wasm_bindgen(js_name = parsePatch)]
pub fn parse_patch(bytes: &[u8]) -> Result<String, JsError> {
    Ok(serde_json::to_string(&patch::parse_any(&text::decode(bytes))?)?)
}
