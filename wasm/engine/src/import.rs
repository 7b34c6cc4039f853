use crate::convert::to_js;
use crate::export;
use crate::host::{VersionHost, asking};
use turnback_core::history::Edit;
use turnback_core::import::{self, Commit, CommitFile, FoundLog};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct LogReader(import::LogReader);

#[wasm_bindgen]
impl LogReader {
    #[wasm_bindgen(constructor)]
    pub fn new() -> LogReader {
        LogReader::default()
    }

    #[wasm_bindgen(unchecked_return_type = "LogEntry[]")]
    pub fn feed(&mut self, chunk: &[u8], versions: &VersionHost) -> Result<JsValue, JsValue> {
        Ok(to_js(&asking(versions, |versions| self.0.feed(chunk, versions))?)?)
    }

    #[wasm_bindgen(unchecked_return_type = "LogEntry[]")]
    pub fn gap(&mut self, problem: &str) -> Result<JsValue, JsError> {
        to_js(&self.0.gap(problem))
    }

    #[wasm_bindgen(unchecked_return_type = "LogEntry[]")]
    pub fn finish(&mut self, versions: &VersionHost) -> Result<JsValue, JsValue> {
        Ok(to_js(&asking(versions, |versions| self.0.finish(versions))?)?)
    }
}

export! {
    fn commit_edit as "commitEdit"(file: CommitFile as "CommitFile"; at: f64, versions: &VersionHost) -> "Edit" {
        asking(versions, |versions| import::commit_edit(file, at, versions))?
    }
}

export! {
    fn holds_edit as "holdsEdit"(edit: Edit as "Edit"; parent: Option<Vec<u8>>, written: Option<Vec<u8>>) -> "boolean" {
        import::holds_edit(parent.as_deref(), &edit, written.as_deref())
    }
}

export! {
    fn session_logs as "sessionLogs"(logs: Vec<FoundLog> as "FoundLog[]") -> "SessionLog[]" { import::session_logs(&logs) }
}

export! {
    fn commits_of_turns as "commitsOfTurns"(
        turns: Vec<[f64; 2]> as "[number, number][]", commits: Vec<Commit> as "Commit[]"; user: &str
    ) -> "number[][]" {
        import::commits_of_turns(&turns, &commits, user)
    }
}
