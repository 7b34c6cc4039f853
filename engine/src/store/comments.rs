//! The user's comments, each tied to the version that it was written on.

use super::Store;
use super::database::to_json;
use super::edits::IN_LIST;
use crate::Result;
use turnback_core::rows::Span;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct StoredComment {
    pub id: u32,
    pub path: String,
    /// The hash of the version that `lines` count in.
    pub version: String,
    pub lines: Span,
    /// The path's edits after this one came after that version.
    pub edit: u32,
    pub text: String,
    pub at: f64,
    /// The turn that wrote the lines.
    pub turn: Option<u32>,
    pub told: bool,
}

impl Store {
    pub fn next_comment(&self) -> Result<u32> {
        self.next_number("comments")
    }

    /// Oldest first.
    pub fn comments(&self) -> Result<Vec<StoredComment>> {
        self.db.records("SELECT data FROM comments ORDER BY id", &[])
    }

    pub fn untold_comments(&self) -> Result<Vec<StoredComment>> {
        self.db.records("SELECT data FROM comments WHERE NOT told ORDER BY id", &[])
    }

    pub fn comment(&self, id: u32) -> Result<Option<StoredComment>> {
        self.db.record("SELECT data FROM comments WHERE id = ?", &[&id])
    }

    pub fn save_comment(&self, comment: &StoredComment) -> Result<()> {
        self.revise();
        let sql =
            "REPLACE INTO comments (id, data, era) VALUES (?, ?, ifnull((SELECT max(turn) FROM turns), 0))";
        self.db.run(sql, &[&comment.id, &to_json(comment)]).map(drop)
    }

    pub fn mark_comments_told(&self, ids: &[u32]) -> Result<()> {
        self.revise();
        let sql =
            format!("UPDATE comments SET data = json_set(data, '$.told', json('true')) WHERE id {IN_LIST}");
        self.db.run(&sql, &[&to_json(ids)]).map(drop)
    }

    pub fn remove_comment(&self, id: u32) -> Result<()> {
        self.revise();
        self.db.run("DELETE FROM comments WHERE id = ?", &[&id]).map(drop)
    }

    /// The last edit before the path's first later change to this version. Nothing if no edit names it.
    pub fn edit_leading_to(&self, path: &str, hash: &str) -> Result<Option<u32>> {
        let sql = "SELECT edit - NOT made FROM timeline WHERE path = ? AND hash = ? ORDER BY edit DESC, made DESC LIMIT 1";
        self.db.integer(sql, &[&path, &hash])
    }

    /// When its first turn began, and when it was last heard of.
    pub fn session_times(&self, session: &str) -> Result<(f64, f64)> {
        let sql = "SELECT (SELECT min(place) FROM turns WHERE session = ?1),
            (SELECT max(active_at, ifnull(ended_at, 0)) FROM turns WHERE session = ?1 ORDER BY place DESC LIMIT 1)";
        let times = self
            .db
            .row(sql, &[&session], |row| (row.number(0).unwrap_or(0.0), row.number(1).unwrap_or(0.0)))?;
        Ok(times.unwrap_or_default())
    }
}
