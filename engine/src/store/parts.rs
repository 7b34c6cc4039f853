//! The other folders that a turn reached.

use super::Store;
use crate::Result;

impl Store {
    pub fn add_part(&self, turn: u32, root: &str) -> Result<()> {
        self.db.run("INSERT OR IGNORE INTO turn_parts VALUES (?, ?)", &[&turn, &root]).map(drop)
    }

    pub fn parts_of(&self, turn: u32) -> Result<Vec<String>> {
        self.db.records("SELECT json_quote(root) AS data FROM turn_parts WHERE turn = ?", &[&turn])
    }
}
