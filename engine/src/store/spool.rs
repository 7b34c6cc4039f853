//! Holds what agents' logs said, off the heap, until the turns of all sessions can be stored in order of time.

use super::database::{Database, Row, to_json};
use crate::Result;
use crate::world::System;
use serde::{Deserialize, Serialize};
use turnback_core::history::Edit;
use turnback_core::import::{LoggedCall, LoggedTurn};

/// Temporary tables go to a file that has no name, so not even a crash leaves their contents behind.
const SCHEMA: &str = "
PRAGMA temp_store = FILE;
CREATE TEMP TABLE turns (
  id INTEGER PRIMARY KEY, session TEXT NOT NULL, started_at REAL NOT NULL, wanted INTEGER NOT NULL, data TEXT NOT NULL
);
CREATE TEMP TABLE names (name TEXT PRIMARY KEY, turn INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX turns_by_time ON turns (session, started_at);
CREATE TEMP TABLE calls (id INTEGER PRIMARY KEY, turn INTEGER NOT NULL, name TEXT NOT NULL, data TEXT, UNIQUE (turn, name));
CREATE TEMP TABLE edits (call INTEGER NOT NULL, path TEXT NOT NULL, at REAL NOT NULL, data TEXT NOT NULL);
CREATE INDEX edits_by_call ON edits (call);
CREATE INDEX edits_by_path ON edits (path, at);
CREATE TEMP TABLE texts (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);
PRAGMA temp.journal_mode = OFF;
BEGIN;";

#[derive(Serialize, Deserialize)]
pub struct SpooledTurn {
    pub logged: LoggedTurn,
    pub agent: String,
    pub session: String,
    pub unique_keys: bool,
    /// Those that stand in for its edits.
    pub commits: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct SpooledCall {
    /// Without its edits.
    pub logged: LoggedCall,
    pub subagent: Option<String>,
}

#[derive(Clone, Copy)]
pub struct SpoolSlot {
    pub id: u32,
    /// The calls of a turn that is not wanted are dropped.
    pub wanted: bool,
}

fn slot_in(row: Row) -> SpoolSlot {
    SpoolSlot { id: row.integer(0).unwrap_or(0), wanted: row.integer(1) == Some(1) }
}

pub struct Spool(Database);

impl Spool {
    pub fn open(system: &dyn System) -> Result<Spool> {
        let db = Database::new(system.open_database(":memory:")?);
        db.run_script(SCHEMA).map(|()| Spool(db))
    }

    pub fn add_turn(&self, names: &[&str], turn: &SpooledTurn, wanted: bool) -> Result<SpoolSlot> {
        let sql = "INSERT INTO turns (session, started_at, wanted, data) VALUES (?, ?, ?, ?)";
        self.0.run(sql, &[&turn.session, &turn.logged.started_at, &wanted, &to_json(turn)])?;
        let id = self.0.integer("SELECT last_insert_rowid()", &[])?;
        for name in names {
            self.0.run("INSERT OR IGNORE INTO names VALUES (?, ?)", &[name, &id])?;
        }
        Ok(SpoolSlot { id: id.unwrap_or(0), wanted })
    }

    pub fn update_turn(&self, id: u32, turn: &SpooledTurn, wanted: bool) -> Result<()> {
        self.0
            .run("UPDATE turns SET data = ?, wanted = ? WHERE id = ?", &[&to_json(turn), &wanted, &id])
            .map(drop)
    }

    pub fn turn(&self, id: u32) -> Result<SpooledTurn> {
        Ok(self.0.record("SELECT data FROM turns WHERE id = ?", &[&id])?.expect("the spool gave the number"))
    }

    pub fn named(&self, name: Option<&str>) -> Result<Option<SpoolSlot>> {
        self.0.row("SELECT id, wanted FROM names JOIN turns ON turn = id WHERE name = ?", &[&name], slot_in)
    }

    /// The session's latest turn at that time.
    pub fn during(&self, session: &str, at: f64) -> Result<Option<SpoolSlot>> {
        let sql = "SELECT id, wanted FROM turns WHERE session = ? AND started_at <= ? ORDER BY started_at DESC LIMIT 1";
        self.0.row(sql, &[&session, &at], slot_in)
    }

    /// Oldest first.
    pub fn wanted_turns(&self) -> Result<Vec<u32>> {
        self.0.records("SELECT id AS data FROM turns WHERE wanted ORDER BY started_at, id", &[])
    }

    /// Does nothing if the turn has a call of that name. Without `call`, the edits belong to none.
    pub fn add_call(&self, turn: u32, name: &str, call: Option<&SpooledCall>, edits: &[Edit]) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO calls (turn, name, data) VALUES (?, ?, ?)";
        if self.0.run(sql, &[&turn, &name, &call.map(to_json)])? == 0 {
            return Ok(());
        }
        let sql = "INSERT INTO edits VALUES ((SELECT max(id) FROM calls), ?, ?, ?)";
        edits.iter().try_for_each(|edit| self.0.run(sql, &[&edit.path, &edit.at, &to_json(edit)]).map(drop))
    }

    /// In the order in which they ended.
    pub fn calls_of(&self, turn: u32) -> Result<Vec<u32>> {
        let sql =
            "SELECT id AS data FROM calls WHERE turn = ? ORDER BY calls.data ->> '$.logged.endedAt', id";
        self.0.records(sql, &[&turn])
    }

    pub fn calls(&self, ids: &[u32]) -> Result<Vec<(Option<SpooledCall>, Vec<Edit>)>> {
        let sql = "SELECT format('[%s,[%s]]', ifnull(data, 'null'),
                (SELECT group_concat(data) FROM edits WHERE call = calls.id)) AS data
            FROM json_each(?) AS page JOIN calls ON calls.id = page.value ORDER BY page.key";
        self.0.records(sql, &[&to_json(ids)])
    }

    pub fn has_edits(&self, turn: u32) -> Result<bool> {
        self.0.exists("SELECT 1 FROM calls JOIN edits ON call = id WHERE turn = ?", &[&turn])
    }

    pub fn latest_edit(&self, path: &str, until: f64) -> Result<Option<Edit>> {
        let sql = "SELECT data FROM edits WHERE path = ? AND at <= ? ORDER BY at DESC, rowid DESC LIMIT 1";
        self.0.record(sql, &[&path, &until])
    }

    pub fn add_text(&self, hash: &str, bytes: &[u8]) -> Result<()> {
        self.0.run("INSERT OR IGNORE INTO texts VALUES (?, ?)", &[&hash, &bytes]).map(drop)
    }

    pub fn text(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        self.0.row("SELECT bytes FROM texts WHERE hash = ?", &[&hash], |row| {
            row.blob(0).unwrap_or_default().to_vec()
        })
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        // libsql keeps the connection, and so the file, until its statements are collected.
        let _ = self.0.run_script("COMMIT; PRAGMA temp_store = MEMORY");
    }
}
