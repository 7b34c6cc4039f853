//! The other folders that a turn reached.

use super::Store;
use crate::Result;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum PartState {
    Reached,
    Changed,
    Uncaptured,
    /// These two are of a path whose contents were never stored.
    ChangedUnstored,
    RemovedUnstored,
}

impl Store {
    /// A part's state never goes back.
    pub fn save_part(&self, turn: u32, root: &str, state: PartState) -> Result<()> {
        let sql = "INSERT INTO turn_parts VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET state = excluded.state WHERE state < excluded.state";
        if self.db.run(sql, &[&turn, &root, &(state as u32)])? == 0 {
            return Ok(());
        }
        self.revise();
        self.outdate_summary(turn)
    }

    /// Their roots.
    pub fn parts_of(&self, turn: u32, states: &[PartState]) -> Result<Vec<String>> {
        let sql = "SELECT json_quote(root) AS data FROM turn_parts WHERE turn = ? AND ? >> state & 1";
        self.db.records(sql, &[&turn, &states.iter().map(|&state| 1u32 << state as u32).sum::<u32>()])
    }

    /// Each turn and root, the latest turn first, and of its roots the longest.
    pub fn all_parts(&self) -> Result<Vec<(u32, String)>> {
        self.db.records(
            "SELECT json_array(turn, root) AS data FROM turn_parts ORDER BY turn DESC, root DESC",
            &[],
        )
    }

    /// Whether its calls changed any path, or anything of git's.
    pub fn has_changed_anything(&self, turn: u32) -> Result<bool> {
        let sql = "SELECT 1 FROM edits WHERE turn = ?1 AND data ->> 'author' != 'outside'
            UNION ALL SELECT 1 FROM turns WHERE turn = ?1 AND git NOTNULL
            UNION ALL SELECT 1 FROM turn_parts WHERE turn = ?1 AND state >= ?2";
        self.db.exists(sql, &[&turn, &(PartState::ChangedUnstored as u32)])
    }
}
