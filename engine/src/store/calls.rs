//! Tool calls.

use super::Store;
use super::database::to_json;
use crate::Result;
use turnback_core::history::Call;

/// After this long a call can no longer come back to claim anything.
pub(super) const LIVE_MS: f64 = 24.0 * 3_600_000.0;

pub(super) fn live_since(slot: &str) -> String {
    format!(
        "SELECT data FROM calls INDEXED BY live_calls WHERE live AND data ->> 'startedAt' > {slot} ORDER BY id"
    )
}

impl Store {
    pub fn next_call(&self) -> Result<u32> {
        self.next_number("calls")
    }

    pub fn call(&self, id: u32) -> Result<Option<Call>> {
        self.db.record("SELECT data FROM calls WHERE id = ?", &[&id])
    }

    pub fn call_by_key(&self, session: &str, key: &str) -> Result<Option<Call>> {
        self.db.record("SELECT data FROM calls WHERE session = ? AND key = ?", &[&session, &key])
    }

    /// Every session's open and lapsed calls, oldest first.
    pub fn live_calls(&self, now: f64) -> Result<Vec<Call>> {
        self.db.records(&live_since("?"), &[&(now - LIVE_MS)])
    }

    /// The latest that are over, newest first.
    pub fn recent_calls(&self) -> Result<Vec<Call>> {
        self.db.records("SELECT data FROM calls WHERE NOT live ORDER BY id DESC LIMIT 1000", &[])
    }

    /// In order.
    pub fn calls_of(&self, turn: u32) -> Result<Vec<Call>> {
        self.db.records("SELECT data FROM calls WHERE turn = ? ORDER BY id", &[&turn])
    }

    /// A turn's calls that changed something, in order.
    pub fn calls_with_edits(&self, turn: u32) -> Result<Vec<Call>> {
        self.db.records(
            "SELECT data FROM calls WHERE id IN (SELECT call FROM edits WHERE turn = ?) ORDER BY id",
            &[&turn],
        )
    }

    /// A key names one call, so an earlier call that had this key gets another.
    pub fn save_call(&self, call: &Call) -> Result<()> {
        let rename = "UPDATE calls SET data = json_set(data, '$.key', key || '#' || id)
            WHERE session = ? AND key = ? AND id < ?";
        self.db.run(rename, &[&call.session, &call.key, &call.id])?;
        self.db.run("REPLACE INTO calls (id, data) VALUES (?, ?)", &[&call.id, &to_json(call)])?;
        self.revise();
        Ok(())
    }
}
