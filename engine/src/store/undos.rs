//! The undos that can still be redone, and the statuses that each one changed.

use super::Store;
use super::database::{ToSql, to_json};
use super::edits::IN_LIST;
use crate::Result;
use turnback_core::history::Edit;
use turnback_core::undo::StatusChange;

#[derive(serde::Deserialize)]
pub struct StoredStatusChange {
    pub id: u32,
    pub change: StatusChange,
}

impl Store {
    /// Returns its identity.
    pub fn add_undo(&self, at: f64, changes: &[StatusChange]) -> Result<u32> {
        let undo = self.next_number("undos")?;
        self.db.run("INSERT INTO undos VALUES (?, ?)", &[&undo, &at])?;
        self.add_to_undo(undo, changes).map(|()| undo)
    }

    pub fn add_to_undo(&self, undo: u32, changes: &[StatusChange]) -> Result<()> {
        let changes: Vec<String> = changes.iter().map(to_json).collect();
        let rows: Vec<_> = changes.iter().map(|change| [undo.to_sql(), change.to_sql()]).collect();
        self.db.insert_all("INSERT INTO marks (undo, data) VALUES ...", &rows).map(drop)
    }

    /// The latest undo, if it wrote one of these paths for one of these turns.
    pub fn latest_undo_of(&self, changes: &[StatusChange]) -> Result<Option<u32>> {
        let turns: Vec<_> = changes.iter().map(|change| change.turn).collect();
        let paths: Vec<_> = changes.iter().flat_map(|change| &change.paths).collect();
        let sql = format!(
            "SELECT id FROM (SELECT max(id) AS id FROM undos) AS latest
            WHERE EXISTS (SELECT 1 FROM marks WHERE undo = latest.id AND turn {IN_LIST})
            AND EXISTS (SELECT 1 FROM edits WHERE undo = latest.id AND path {IN_LIST})"
        );
        self.db.integer(&sql, &[&to_json(&turns), &to_json(&paths)])
    }

    pub fn has_undos(&self) -> Result<bool> {
        self.db.exists("SELECT 1 FROM undos", &[])
    }

    pub fn undos_newest_first(&self) -> Result<Vec<u32>> {
        self.db.records("SELECT id AS data FROM undos ORDER BY id DESC", &[])
    }

    pub fn undos_of_turn(&self, turn: u32) -> Result<Vec<u32>> {
        self.db.records("SELECT DISTINCT undo AS data FROM marks WHERE turn = ? AND undo > 0", &[&turn])
    }

    pub fn status_changes(&self, undos: &[u32]) -> Result<Vec<StoredStatusChange>> {
        let sql = format!(
            "SELECT json_object('id', id, 'change', json(data)) AS data FROM marks WHERE undo {IN_LIST} ORDER BY id"
        );
        self.db.records(&sql, &[&to_json(undos)])
    }

    /// Removes redone status changes, and each of these undos that has nothing left to redo.
    pub fn lift_status_changes(&self, ids: &[u32], undos: &[u32]) -> Result<()> {
        self.db.run(&format!("DELETE FROM marks WHERE id {IN_LIST}"), &[&to_json(ids)])?;
        let sql = format!(
            "DELETE FROM undos WHERE id {IN_LIST} AND NOT EXISTS (SELECT 1 FROM marks WHERE undo = undos.id)
            AND NOT EXISTS (SELECT 1 FROM edits WHERE undo = undos.id AND data ->> '$.review.status' != 'undone'
                AND 'folder' NOT IN (data ->> '$.before.kind', data ->> '$.after.kind'))"
        );
        self.db.run(&sql, &[&to_json(undos)]).map(drop)
    }

    /// What the undos from that time on did to these turns.
    pub fn status_changes_since(&self, at: f64, turns: &[u32]) -> Result<Vec<StatusChange>> {
        let sql = format!(
            "SELECT data FROM marks WHERE turn {IN_LIST}
            AND ifnull(data ->> 'redoneAt', (SELECT at FROM undos WHERE undos.id = marks.undo)) >= ? ORDER BY id"
        );
        self.db.records(&sql, &[&to_json(turns), &at])
    }

    /// What undos have done to these edits.
    pub fn marks_of_edits<'a>(
        &self,
        edits: impl Iterator<Item = &'a Edit>,
    ) -> Result<Vec<StoredStatusChange>> {
        let (turns, ids): (Vec<_>, Vec<_>) = edits.map(|edit| (edit.turn, edit.id)).unzip();
        let sql = format!(
            "SELECT json_object('id', id, 'change', json(data)) AS data FROM marks
            WHERE turn {IN_LIST} AND undo > 0 AND marks.data ->> 'edit' {IN_LIST} ORDER BY id"
        );
        self.db.records(&sql, &[&to_json(&turns), &to_json(&ids)])
    }

    /// These no longer hold. An agent that has heard of them is to hear of that too, by marks of no undo.
    pub fn announce_return(&self, changes: &[StoredStatusChange], at: f64) -> Result<()> {
        let ids = to_json(&changes.iter().map(|own| own.id).collect::<Vec<_>>());
        let sql = format!(
            "INSERT INTO marks (undo, told, data)
            SELECT 0, told != 1, json_set(data, '$.redoneAt', ?) FROM marks WHERE id {IN_LIST} AND told != 2"
        );
        self.db.run(&sql, &[&at, &ids])?;
        self.db.run(&format!("UPDATE marks SET told = 2 WHERE id {IN_LIST}"), &[&ids]).map(drop)
    }

    /// Those on a session's turns that its agent has not been told of. Each is returned once.
    pub fn take_untold(&self, session: &str) -> Result<Vec<StatusChange>> {
        const UNTOLD: &str = "NOT told AND (SELECT session FROM turns WHERE turns.turn = marks.turn) = ?";
        let changes =
            self.db.records(&format!("SELECT data FROM marks WHERE {UNTOLD} ORDER BY id"), &[&session])?;
        if !changes.is_empty() {
            self.db.run(&format!("UPDATE marks SET told = 1 WHERE {UNTOLD}"), &[&session])?;
        }
        Ok(changes)
    }
}
