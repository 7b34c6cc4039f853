//! Turns, the names that hosts give them, and their summaries.

use super::Store;
use super::database::{ToSql, from_json, to_json};
use crate::{Error, Result};
use turnback_core::history::Turn;
use turnback_core::record::{Context, HostEvent};
use turnback_core::review::TurnChanges;

/// A turn silent for this long is taken to have died with its agent.
pub const RUNNING_MS: f64 = 30.0 * 60_000.0;

const BY_KEY: &str =
    "SELECT data FROM turns WHERE turn = (SELECT turn FROM turn_keys WHERE session = ?1 AND key = ?2)";
/// The latest that was recorded, not imported.
const LATEST: &str =
    "SELECT data FROM turns WHERE session = ?1 AND data ->> 'source' IS NULL ORDER BY turn DESC LIMIT 1";

fn running_since(slot: &str) -> String {
    format!("SELECT data FROM turns WHERE ended_at IS NULL AND active_at > {slot} ORDER BY active_at")
}

impl Store {
    pub fn next_turn(&self) -> Result<u32> {
        self.next_number("turns")
    }

    pub fn latest_turn_number(&self) -> Result<Option<u32>> {
        self.db.integer("SELECT max(turn) FROM turns", &[])
    }

    pub fn turn(&self, turn: u32) -> Result<Option<Turn>> {
        self.db.record("SELECT data FROM turns WHERE turn = ?", &[&turn])
    }

    /// The same, of a number that a request gave.
    pub fn existing_turn(&self, number: u32) -> Result<Turn> {
        self.turn(number)?.ok_or_else(|| self.missing_turn(number))
    }

    pub fn missing_turn(&self, number: u32) -> Error {
        match self.next_turn() {
            Ok(next) if (1..next).contains(&number) => {
                Error::bad_request(format!("Turn {number} is no longer in the history."))
            }
            Ok(_) => Error::bad_request(format!("There is no turn {number}.")),
            Err(error) => error,
        }
    }

    pub fn turn_by_key(&self, session: &str, key: &str) -> Result<Option<Turn>> {
        self.db.record(BY_KEY, &[&session, &key])
    }

    pub fn turns_of_session(&self, session: &str) -> Result<Vec<Turn>> {
        self.db.records("SELECT data FROM turns WHERE session = ?", &[&session])
    }

    /// In any session.
    pub fn turns_with_calls(&self, keys: &[String]) -> Result<Vec<Turn>> {
        let sql = format!(
            "SELECT data FROM turns WHERE turn IN (SELECT turn FROM calls WHERE key {})",
            super::edits::IN_LIST
        );
        self.db.records(&sql, &[&to_json(keys)])
    }

    /// Turns that have not reported their end, the longest silent first.
    pub fn running_turns(&self, now: f64) -> Result<Vec<Turn>> {
        self.db.records(&running_since("?"), &[&(now - RUNNING_MS)])
    }

    /// The session's latest recorded turn that began by `until`, and began from `earliest` on or was still
    /// running at `from`.
    pub fn turn_during(&self, session: &str, earliest: f64, from: f64, until: f64) -> Result<Option<Turn>> {
        let sql = "SELECT data FROM turns WHERE session = ? AND data ->> 'source' IS NULL
            AND data ->> 'startedAt' <= ? AND (data ->> 'startedAt' >= ? OR ended_at > ?) ORDER BY turn DESC LIMIT 1";
        self.db.record(sql, &[&session, &until, &earliest, &from])
    }

    /// The part of the record that an event can concern. An agent waits for it, so it is one statement.
    pub fn context_of(&self, event: Option<&HostEvent>, now: f64) -> Result<Context> {
        let next = |table| format!("ifnull((SELECT seq FROM sqlite_sequence WHERE name = '{table}'), 0) + 1");
        let list =
            |select: String| format!("(SELECT '[' || ifnull(group_concat(data), '') || ']' FROM ({select}))");
        let sql = format!(
            "SELECT ({BY_KEY}), ({LATEST}), (SELECT data FROM calls WHERE session = ?1 AND key = ?3), {}, {}, {}, {}",
            list(super::calls::live_since("?4")),
            list(running_since("?5")),
            next("turns"),
            next("calls"),
        );
        let call = event.and_then(|event| Some(&event.action.call()?.key));
        let (session, key) = (event.map(|event| &event.session), event.and_then(|event| event.turn.as_ref()));
        let values: [&dyn ToSql; 5] =
            [&session, &key, &call, &(now - super::calls::LIVE_MS), &(now - RUNNING_MS)];
        let context = self.db.row(&sql, &values, |row| {
            let json = |column| row.text(column).unwrap_or("null");
            Ok(Context {
                keyed: from_json(json(0))?,
                latest: from_json(json(1))?,
                call: from_json(json(2))?,
                live: from_json(json(3))?,
                running: from_json(json(4))?,
                next_turn: row.integer(5).unwrap_or(1),
                next_call: row.integer(6).unwrap_or(1),
            })
        })?;
        context.expect("a SELECT with no FROM gives a row")
    }

    /// A recorded turn is placed last in the log, whatever the clock says; an imported one by its time.
    pub fn save_turn(&self, turn: &Turn) -> Result<()> {
        let sql = "INSERT INTO turns (turn, data, active_at, place)
            VALUES (?1, ?2, ?3, iif(?4, min(?3, ?5), max(?3, ifnull((SELECT max(place) FROM turns), 0))))
            ON CONFLICT DO UPDATE SET data = excluded.data";
        let is_imported = turn.source.is_some();
        self.db.run(sql, &[&turn.turn, &to_json(turn), &turn.started_at, &is_imported, &self.world.now()])?;
        self.revise();
        Ok(())
    }

    /// Several of a host's keys can name one turn: a subagent's, or an automatic prompt's.
    pub fn name_turn(&self, turn: u32, session: &str, key: &str) -> Result<()> {
        let sql = "INSERT INTO turn_keys VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET turn = excluded.turn
            WHERE NOT EXISTS (SELECT 1 FROM turns WHERE turns.turn = turn_keys.turn)";
        self.db.run(sql, &[&session, &key, &turn]).map(drop)
    }

    pub fn note_activity(&self, turn: u32, now: f64) -> Result<()> {
        self.db.run("UPDATE turns SET active_at = ? WHERE turn = ?", &[&now, &turn]).map(drop)
    }

    /// Nothing is saved if the turn has changed since `serial` was read.
    pub fn save_summary(&self, turn: u32, serial: u32, changes: &TurnChanges) -> Result<()> {
        let sql = "UPDATE turns SET summary = ? WHERE turn = ? AND serial = ?";
        self.db.run(sql, &[&to_json(changes), &turn, &serial]).map(drop)
    }

    pub(super) fn outdate_summary(&self, turn: u32) -> Result<()> {
        self.db.run("UPDATE turns SET summary = NULL, serial = serial + 1 WHERE turn = ?", &[&turn]).map(drop)
    }
}
