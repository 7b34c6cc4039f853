//! Edits. Every list of them is oldest first, unless it says otherwise.

use super::Meta;
use super::Store;
use super::database::{ToSql, Values, to_json};
use crate::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::history::{Call, Edit, State};
use turnback_core::undo::{Scope, with_cancelled};

/// For a JSON array that is bound as one value.
pub(super) const IN_LIST: &str = "IN (SELECT value FROM json_each(?))";
/// For one path, `?1`. "0" is the character after "/".
pub(super) const WITHIN_PATH: &str = "(path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0'))";
/// Both states were read from the disk, in the order of the edits' numbers.
pub(super) const FROM_SNAPSHOT: &str = "data ->> 'origin' IS NULL";

/// The latest edit that statuses take account of.
pub const FOLLOWED: Meta<u32> = Meta::new("statusesFollowed");

impl Store {
    pub fn next_edit(&self) -> Result<u32> {
        self.next_number("edits")
    }

    pub(super) fn edits_where(&self, condition: &str, values: Values) -> Result<Vec<Edit>> {
        self.db.records(&format!("SELECT data FROM edits WHERE {condition} ORDER BY id"), values)
    }

    pub fn edits_by_id(&self, ids: &[u32]) -> Result<Vec<Edit>> {
        self.edits_where(&format!("id {IN_LIST}"), &[&to_json(ids)])
    }

    pub fn edits_of_turn(&self, turn: u32) -> Result<Vec<Edit>> {
        self.edits_where("turn = ?", &[&turn])
    }

    pub fn edits_of_call(&self, call: u32) -> Result<Vec<Edit>> {
        self.edits_where("call = ?", &[&call])
    }

    /// What these undos wrote.
    pub fn edits_of_undos(&self, undos: &[u32]) -> Result<Vec<Edit>> {
        self.edits_where(&format!("undo {IN_LIST}"), &[&to_json(undos)])
    }

    pub fn edits_of_paths(&self, paths: &[String]) -> Result<Vec<Edit>> {
        self.edits_where(&format!("path {IN_LIST}"), &[&to_json(paths)])
    }

    /// The folders that these turns made, removed or gave another mode.
    pub fn folder_edits_of(&self, turns: &BTreeSet<u32>) -> Result<Vec<Edit>> {
        let condition =
            format!("turn {IN_LIST} AND 'folder' IN (data ->> '$.before.kind', data ->> '$.after.kind')");
        self.edits_where(&condition, &[&to_json(turns)])
    }

    /// The path's own versions, as snapshots found them after this edit.
    pub fn edits_after(&self, path: &str, edit: u32) -> Result<Vec<Edit>> {
        self.edits_where(&format!("path = ? AND id > ? AND {FROM_SNAPSHOT}"), &[&path, &edit])
    }

    /// The same going back, newest first.
    pub fn edits_before(&self, path: &str, edit: u32, limit: u32) -> Result<Vec<Edit>> {
        let sql = format!(
            "SELECT data FROM edits WHERE path = ? AND id < ? AND {FROM_SNAPSHOT} ORDER BY id DESC LIMIT ?"
        );
        self.db.records(&sql, &[&path, &edit, &limit])
    }

    /// Whether the path had this version before that edit.
    pub fn had_held(&self, path: &str, hash: &str, edit: u32) -> Result<bool> {
        let sql = "SELECT 1 FROM timeline WHERE path = ? AND hash = ? AND (edit, made) < (?, 1)";
        self.db.exists(sql, &[&path, &hash, &edit])
    }

    /// The newest so many of any path, after this one.
    pub fn latest_edits(&self, edit: u32, limit: u32) -> Result<Vec<Edit>> {
        let newest =
            format!("id IN (SELECT id FROM edits WHERE id > ? AND {FROM_SNAPSHOT} ORDER BY id DESC LIMIT ?)");
        self.edits_where(&newest, &[&edit, &limit])
    }

    /// The edits that one snapshot found together with this one.
    pub fn edits_found_with(&self, edit: u32) -> Result<Vec<Edit>> {
        self.edits_where("look = (SELECT look FROM edits WHERE id = ?)", &[&edit])
    }

    /// From that call's edits on, those that removed what was never stored, other than by a move.
    pub fn losses_since(&self, call: u32) -> Result<Vec<Edit>> {
        let condition = "id >= (SELECT min(id) FROM edits WHERE call = ?)
            AND (data ->> '$.before.kind' = 'uncaptured'
                OR (data ->> '$.after.kind' = 'uncaptured' AND data ->> '$.before.kind' = 'absent'))";
        let mut edits = self.edits_where(condition, &[&call])?;
        let identity = |edit: &Edit| edit.identity.map(f64::to_bits);
        // The halves of a move are numbered in either order, so they are counted.
        let mut balance: BTreeMap<Option<u64>, i32> = BTreeMap::new();
        for edit in &edits {
            *balance.entry(identity(edit)).or_default() +=
                i32::from(edit.before == State::Absent) - i32::from(edit.after == State::Absent);
        }
        edits.retain(|edit| {
            edit.after == State::Absent && (edit.identity.is_none() || balance[&identity(edit)] < 0)
        });
        Ok(edits)
    }

    pub fn edits_since(&self, at: f64) -> Result<Vec<Edit>> {
        self.edits_where("id IN (SELECT id FROM edits WHERE data ->> 'at' >= ?)", &[&at])
    }

    /// What other turns have listed since the call began, apart from the edits of their file tools.
    pub fn edits_beside(&self, call: &Call) -> Result<Vec<Edit>> {
        let condition = "id IN (SELECT id FROM edits WHERE data ->> 'at' > ?) AND turn != ?
            AND (SELECT calls.data ->> 'reach' FROM calls WHERE calls.id = edits.call) IS NOT 'named'";
        self.edits_where(condition, &[&call.started_at, &call.turn])
    }

    pub fn pending_edits_of(&self, path: &str) -> Result<Vec<Edit>> {
        self.edits_where("path = ? AND +pending", &[&path])
    }

    /// No pending change was made before this.
    pub fn pending_since(&self) -> Result<Option<f64>> {
        let sql =
            "SELECT min(min(edits.data ->> 'at', ifnull(turns.data ->> 'startedAt', edits.data ->> 'at')))
            FROM edits LEFT JOIN turns USING (turn) WHERE pending";
        self.db.number(sql, &[])
    }

    /// Whether any edit is of this path, or of one under it.
    pub fn has_edits_within(&self, path: &str) -> Result<bool> {
        self.db.exists(&format!("SELECT 1 FROM edits WHERE {WITHIN_PATH}"), &[&path])
    }

    /// Every path that has a version.
    pub fn recorded_paths(&self) -> Result<Vec<String>> {
        self.db.records("SELECT DISTINCT json_quote(path) AS data FROM timeline", &[])
    }

    /// The files in view that the latest so many edits changed, and as many of the latest pending ones.
    pub fn lately_edited_files(&self, limit: u32) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT json_quote(path) AS data FROM edits WHERE id IN (
                SELECT * FROM (SELECT id FROM edits ORDER BY id DESC LIMIT ?1)
                UNION SELECT * FROM (SELECT id FROM edits WHERE pending ORDER BY id DESC LIMIT ?1))
            AND ifnull(before, after) NOTNULL AND NOT edits.data ->> 'ignored' AND edits.data ->> 'origin' IS NULL";
        self.db.records(sql, &[&limit])
    }

    /// The paths where an edit after this one may bear on the status of an earlier one.
    pub fn paths_edited_again(&self, edit: u32) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT json_quote(path) AS data FROM edits AS new WHERE id > ? AND EXISTS (
            SELECT 1 FROM edits AS old WHERE old.path = new.path AND old.id < new.id AND old.undo IS NULL
            AND (new.undo IS NULL OR old.data ->> '$.review.status' != 'undone'
                OR old.data ->> '$.review.departure.by[0]' NOTNULL))";
        self.db.records(sql, &[&edit])
    }

    /// The turns that a scope takes whole, if it is one of turns.
    pub fn whole_turns_in(&self, scope: &Scope) -> Result<Vec<u32>> {
        match scope {
            Scope::Turn { turn } => Ok(vec![*turn]),
            Scope::Turns { turns } => Ok(turns.clone()),
            Scope::Since { turn, forks } => {
                let sessions = [&[self.existing_turn(*turn)?.session], &forks[..]].concat();
                let sql = format!(
                    "SELECT turn AS data FROM turns WHERE session {IN_LIST}
                    AND (place, turn) >= (SELECT place, turn FROM turns WHERE turn = ?) ORDER BY place, turn"
                );
                self.db.records(&sql, &[&to_json(&sessions), turn])
            }
            _ => Ok(Vec::new()),
        }
    }

    /// At least the scope's edits; the core narrows them.
    pub fn edits_in(&self, scope: &Scope) -> Result<Vec<Edit>> {
        let mut edits = self.own_edits_of(scope)?;
        if let Scope::Pending { .. } = scope {
            let paths: BTreeSet<&str> = edits.iter().map(|edit| &*edit.path).collect();
            let condition =
                format!("path {IN_LIST} AND NOT +pending AND data ->> '$.review.departure.by[0]' NOTNULL");
            edits.extend(self.edits_where(&condition, &[&to_json(&paths)])?);
        }
        Ok(with_cancelled(edits))
    }

    fn own_edits_of(&self, scope: &Scope) -> Result<Vec<Edit>> {
        const OF_SESSION: &str =
            "turn IN (SELECT turn FROM turns WHERE session = ? UNION ALL SELECT value FROM json_each(?))";
        match scope {
            Scope::Turn { turn } => self.edits_of_turn(self.existing_turn(*turn)?.turn),
            Scope::Turns { turns } => {
                turns.iter().try_for_each(|turn| self.existing_turn(*turn).map(drop))?;
                self.edits_where(&format!("turn {IN_LIST}"), &[&to_json(turns)])
            }
            Scope::Since { .. } => {
                self.edits_where(&format!("turn {IN_LIST}"), &[&to_json(&self.whole_turns_in(scope)?)])
            }
            Scope::Session { session, inherited } => {
                self.edits_where(OF_SESSION, &[session, &to_json(inherited)])
            }
            Scope::Call { session, key } => {
                self.edits_of_call(self.call_by_key(session, key)?.map_or(0, |call| call.id))
            }
            Scope::Pending { session: Some(session), inherited } => {
                self.edits_where(&format!("pending AND {OF_SESSION}"), &[session, &to_json(inherited)])
            }
            Scope::Pending { session: None, .. } => self.edits_where("pending", &[]),
            Scope::Change { id } => {
                self.edits_by_id(&id.split(',').filter_map(|id| id.parse().ok()).collect::<Vec<_>>())
            }
            Scope::Edit { edit } => {
                let mut together = self.edits_found_with(*edit)?;
                let own = together.iter().find(|own| own.id == *edit);
                let call = own.ok_or_else(|| Error::bad_request(format!("There is no edit {edit}.")))?.call;
                together.retain(|other| other.call == call);
                Ok(together)
            }
        }
    }

    /// Adds the edits whose id is zero, as found together, and replaces the others.
    pub fn save_edits(&self, edits: &[Edit]) -> Result<()> {
        self.save_edits_of(edits, None)
    }

    /// The same, of edits that have been given their authors. One that an agent gets late may have gone since.
    pub fn save_attributed(&self, edits: &[Edit]) -> Result<()> {
        if let Some(oldest) = edits.iter().map(|edit| edit.id).filter(|id| *id != 0).min()
            && self.meta(&FOLLOWED)?.is_some_and(|followed| followed > oldest)
        {
            self.set_meta(&FOLLOWED, &oldest)?;
        }
        self.save_edits(edits)
    }

    /// The same, of what an undo wrote.
    pub fn save_edits_of(&self, edits: &[Edit], undo: Option<u32>) -> Result<()> {
        if edits.is_empty() {
            return Ok(());
        }
        let (new, changed): (Vec<&Edit>, Vec<&Edit>) = edits.iter().partition(|edit| edit.id == 0);
        let mut turns: BTreeSet<u32> = edits.iter().filter_map(|edit| edit.turn).collect();
        self.pass_on_privacy(&new)?;
        for edit in edits {
            // A state that the core derived, as by splitting an edit, is stored once an edit names it.
            self.versions.keep_derived(&edit.before, None)?;
            self.versions.keep_derived(&edit.after, edit.before.hash())?;
        }
        if !changed.is_empty() {
            // A turn that loses an edit is summed up again too.
            let ids: Vec<u32> = changed.iter().map(|edit| edit.id).collect();
            let sql = format!("SELECT DISTINCT turn AS data FROM edits WHERE id {IN_LIST}");
            turns.extend(self.db.records::<u32>(&sql, &[&to_json(&ids)])?);
        }
        for edit in changed {
            self.db.run("UPDATE edits SET data = ? WHERE id = ?", &[&to_json(edit), &edit.id])?;
        }
        self.insert_edits(&new, undo)?;
        self.revise();
        turns.into_iter().try_for_each(|turn| self.outdate_summary(turn))
    }

    fn insert_edits(&self, edits: &[&Edit], undo: Option<u32>) -> Result<()> {
        if edits.is_empty() {
            return Ok(());
        }
        let (first, era) = (self.next_edit()?, self.next_turn()? - 1);
        let numbered: Vec<(u32, String)> =
            (first..).zip(edits).map(|(id, &edit)| (id, to_json(&Edit { id, ..edit.clone() }))).collect();
        let rows: Vec<_> = (numbered.iter())
            .map(|(id, data)| [id.to_sql(), data.to_sql(), first.to_sql(), era.to_sql(), undo.to_sql()])
            .collect();
        self.db.insert_all("INSERT INTO edits (id, data, look, era, undo) VALUES ...", &rows).map(drop)
    }
}
