//! Named moments, and what the history tells of any moment.

use super::Store;
use super::edits::FROM_SNAPSHOT;
use crate::Result;
use turnback_core::history::{Edit, State};
use turnback_core::wire::{apply, wire};

/// The versions that only a checkpoint may still name.
pub(super) const PINNED_VERSIONS: &str =
    "SELECT state ->> 'hash' AS hash FROM checkpoint_states WHERE hash NOT NULL";

#[apply(wire)]
pub struct Checkpoint {
    pub name: String,
    pub at: f64,
    /// The last edit before it.
    pub edit: u32,
    /// The text of git's `HEAD` then.
    pub head: Option<String>,
    /// The size cap has taken its files, so it can no longer be restored.
    pub dropped: bool,
}

/// The snapshots around a time.
pub struct Surroundings {
    /// Missing if the history does not reach back that far.
    pub before: Option<f64>,
    pub after: Option<f64>,
}

fn in_root() -> String {
    format!("{FROM_SNAPSHOT} AND path NOT GLOB '/*'")
}

impl Store {
    /// Oldest first.
    pub fn checkpoints(&self) -> Result<Vec<Checkpoint>> {
        self.db.rows("SELECT name, at, edit, head, dropped FROM checkpoints ORDER BY edit, at", &[], |row| {
            Checkpoint {
                name: row.string(0),
                at: row.number(1).unwrap_or(0.0),
                edit: row.integer(2).unwrap_or(0),
                head: row.text(3).map(str::to_owned),
                dropped: row.integer(4) == Some(1),
            }
        })
    }

    /// It replaces one of the same name.
    pub fn save_checkpoint(&self, Checkpoint { name, at, edit, head, dropped }: &Checkpoint) -> Result<()> {
        self.remove_checkpoint(name)?;
        self.db
            .run("INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?)", &[name, at, edit, head, dropped])
            .map(drop)
    }

    /// Returns whether there was one.
    pub fn remove_checkpoint(&self, name: &str) -> Result<bool> {
        self.revise();
        self.db.run("DELETE FROM checkpoint_states WHERE name = ?", &[&name])?;
        Ok(self.db.run("DELETE FROM checkpoints WHERE name = ?", &[&name])? > 0)
    }

    /// Before the edits that meet the condition go, each checkpoint takes over what it needs of them.
    pub(super) fn pin_states(&self, condition: &str, values: super::database::Values) -> Result<()> {
        let sql = format!(
            "INSERT OR IGNORE INTO checkpoint_states SELECT name, path, state FROM (
                SELECT name, path, min(id), data -> 'before' AS state
                FROM checkpoints JOIN edits ON id > edit
                WHERE NOT dropped AND {} AND NOT data ->> 'ignored'
                AND path IN (SELECT path FROM edits WHERE {condition}) GROUP BY name, path
            )",
            in_root()
        );
        self.db.run(&sql, values).map(drop)
    }

    pub fn pinned_states(&self, checkpoint: &str) -> Result<Vec<(String, State)>> {
        self.db.records(
            "SELECT json_array(path, json(state)) AS data FROM checkpoint_states WHERE name = ?",
            &[&checkpoint],
        )
    }

    pub fn edits_in_root_after(&self, edit: u32) -> Result<Vec<Edit>> {
        self.edits_where(&format!("id > ? AND {}", in_root()), &[&edit])
    }

    pub fn edits_in_root_since(&self, at: f64) -> Result<Vec<Edit>> {
        self.edits_where(
            &format!("id IN (SELECT id FROM edits WHERE data ->> 'at' > ?) AND {}", in_root()),
            &[&at],
        )
    }

    pub fn undos_since(&self, at: f64) -> Result<Vec<u32>> {
        self.db.records("SELECT id AS data FROM undos WHERE at > ?", &[&at])
    }

    pub fn snapshots_around(&self, at: f64) -> Result<Surroundings> {
        let sql = "WITH recorded AS NOT MATERIALIZED (SELECT * FROM turns WHERE data ->> 'source' IS NULL),
            latest AS (SELECT * FROM recorded WHERE place <= ?1 ORDER BY place DESC LIMIT 1),
            times (at) AS (
                SELECT place FROM latest UNION ALL SELECT ended_at FROM latest
                UNION ALL SELECT (SELECT place FROM recorded WHERE place > ?1 ORDER BY place LIMIT 1)
                UNION ALL SELECT calls.data ->> 'startedAt' FROM latest JOIN calls USING (turn)
                UNION ALL SELECT calls.data ->> 'endedAt' FROM latest JOIN calls USING (turn)
                UNION ALL SELECT at FROM undos WHERE EXISTS (SELECT 1 FROM latest)
                UNION ALL SELECT at FROM checkpoints WHERE EXISTS (SELECT 1 FROM latest) OR NOT ?2
            )
            SELECT (SELECT max(at) FROM times WHERE at <= ?1), (SELECT min(at) FROM times WHERE at > ?1)";
        let has_dropped = self.dropped_through()? > 0;
        let found = self.db.row(sql, &[&at, &has_dropped], |row| Surroundings {
            before: row.number(0),
            after: row.number(1),
        })?;
        Ok(found.expect("a SELECT with no FROM gives a row"))
    }
}
