//! Removing rows, and the versions that nothing names any more. All of it runs inside a transaction.

use super::Store;
use super::block::Block;
use super::checkpoints::PINNED_VERSIONS;
use super::database::{Values, to_json};
use super::edits::{IN_LIST, WITHIN_PATH};
use super::tree::TREE_PATH;
use super::versions::{PIECE_COLUMNS, piece_in};
use crate::Result;
use std::collections::BTreeSet;
use turnback_core::history::Edit;
use turnback_core::retention::TurnCost;

const TREE_VERSIONS: &str = "SELECT state ->> 'hash' AS hash FROM tree WHERE hash NOT NULL";
/// How much each block has shrunk.
const RATIOS: &str = "ratios AS (
    SELECT block, (SELECT length(data) FROM blocks WHERE id = block) * 1.0 / max(sum(length), 1) AS ratio
    FROM versions GROUP BY block
)";
/// An edit outside any turn goes with the turn that was the latest at its time.
const OWNER: &str = "coalesce(turn, era)";

/// It binds `chunk_owners`.
pub(super) fn named_versions() -> String {
    format!(
        "{TREE_VERSIONS} UNION SELECT before FROM edits WHERE before NOT NULL
        UNION SELECT after FROM edits WHERE after NOT NULL UNION SELECT version FROM comments
        UNION {PINNED_VERSIONS} UNION SELECT key FROM json_each(?)"
    )
}

/// Each `path` and `hash` that the edits or the tree pair up.
fn versions_by_path() -> String {
    format!(
        "SELECT path, before AS hash FROM edits UNION SELECT path, after FROM edits
        UNION SELECT path, version FROM comments UNION SELECT path, state ->> 'hash' FROM checkpoint_states
        UNION SELECT {TREE_PATH}, state ->> 'hash' FROM tree"
    )
}

/// What the history held of a file or folder.
pub struct Erased {
    pub edits: usize,
    pub paths: BTreeSet<String>,
    pub versions: BTreeSet<String>,
}

impl Store {
    /// In order. A version takes its share of its block, and is charged to the last turn that names it.
    pub fn turn_costs(&self) -> Result<Vec<TurnCost>> {
        let sql = format!(
            "WITH {RATIOS}, owners AS (
                SELECT hash, max(owner) AS owner FROM (
                    SELECT before AS hash, {OWNER} AS owner FROM edits UNION ALL SELECT after, {OWNER} FROM edits
                ) WHERE hash NOT IN ({TREE_VERSIONS} UNION {PINNED_VERSIONS}) GROUP BY hash
                UNION ALL SELECT key, value FROM json_each(?) WHERE value NOT NULL
            ), costs AS (
                SELECT owner, length * ratio AS bytes FROM owners JOIN versions USING (hash) JOIN ratios USING (block)
                UNION ALL SELECT {OWNER}, length(data) FROM edits
                UNION ALL SELECT turn, length(data) FROM calls
                UNION ALL SELECT turn, length(data) FROM turns
            )
            SELECT json_object('turn', owner, 'bytes', sum(bytes)) AS data FROM costs GROUP BY owner ORDER BY owner"
        );
        self.db.records(&sql, &[&self.chunk_owners()?])
    }

    /// What the checkpoints hold in place of dropped turns, or only the one named.
    pub fn pinned_bytes(&self, checkpoint: Option<&str>) -> Result<f64> {
        if !self.db.exists(PINNED_VERSIONS, &[])? {
            return Ok(0.0);
        }
        let sql = format!(
            "WITH {RATIOS}, pinned AS (
                SELECT DISTINCT state ->> 'hash' AS hash, state ->> 'size' AS large FROM checkpoint_states
                WHERE name = ifnull(?, name) AND hash NOT IN ({TREE_VERSIONS})
            ) SELECT sum(ifnull(large, length * ratio)) FROM pinned JOIN versions USING (hash) JOIN ratios USING (block)"
        );
        Ok(self.db.number(&sql, &[&checkpoint])?.unwrap_or(0.0))
    }

    /// Oldest first.
    pub fn imported_turns(&self) -> Result<Vec<u32>> {
        self.db.records(
            "SELECT turn AS data FROM turns WHERE turns.data ->> 'source' NOT NULL ORDER BY place, turn",
            &[],
        )
    }

    /// Gives up the contents of ignored files that changed before this turn with no call naming them, as a
    /// server's log does. Such a change is still listed. Returns whether there were any.
    pub fn drop_bystanders_before(&self, turn: u32) -> Result<bool> {
        let is_early = format!("data ->> 'aside' NOT NULL AND {OWNER} < ?");
        let removed =
            self.remove_edits(&format!("{is_early} AND data ->> 'author' = 'outside'"), &[&turn])?;
        let is_bystander = format!(
            "{is_early} AND (before NOT NULL OR after NOT NULL) AND data ->> 'aside' = 'left'
            AND look NOT IN (SELECT look FROM edits WHERE data ->> '$.after.kind' = 'absent' AND data ->> 'aside' IS NOT 'left')"
        );
        let by_name = |side| {
            format!(
                r#"'$.{side}', iif({side} IS NULL, data -> '{side}', json('{{"kind":"uncaptured","reason":"overBudget"}}'))"#
            )
        };
        self.db.run(&format!("UPDATE turns SET summary = NULL, serial = serial + 1 WHERE turn IN (SELECT turn FROM edits WHERE {is_bystander})"), &[&turn])?;
        let sql = format!(
            "UPDATE edits SET data = json_set(data, {}, {}) WHERE {is_bystander}",
            by_name("before"),
            by_name("after")
        );
        Ok(removed + self.db.run(&sql, &[&turn])? > 0)
    }

    /// Their keys stay, so that no import brings them back.
    pub fn drop_turns(&self, turns: &[u32]) -> Result<()> {
        let condition = format!("turn {IN_LIST}");
        self.remove_edits(&condition, &[&to_json(turns)])?;
        self.remove_turns(&condition, &[&to_json(turns)])
    }

    /// Drops this turn and all before it, with the changes made between them.
    pub fn drop_turns_through(&self, turn: u32) -> Result<()> {
        self.pin_states(&format!("{OWNER} <= ?"), &[&turn])?;
        self.remove_edits(&format!("{OWNER} <= ?"), &[&turn])?;
        self.remove_turns("turn <= ?", &[&turn])?;
        self.db.run("DELETE FROM comments WHERE told AND era <= ?", &[&turn])?;
        self.set_dropped_through(turn)
    }

    /// For edits whose changes others now hold.
    pub fn drop_edits(&self, ids: &[u32]) -> Result<()> {
        if ids.is_empty() {
            Ok(())
        } else {
            self.remove_edits(&format!("id {IN_LIST}"), &[&to_json(ids)]).map(drop)
        }
    }

    fn remove_turns(&self, condition: &str, values: Values) -> Result<()> {
        self.db.run(&format!("DELETE FROM calls WHERE {condition}"), values)?;
        self.db.run(&format!("DELETE FROM turns WHERE {condition}"), values).map(drop)
    }

    /// The edits of a file or folder.
    pub fn edits_within(&self, path: &str) -> Result<Vec<Edit>> {
        self.edits_where(WITHIN_PATH, &[&path])
    }

    /// Removes the edits of a file or folder, and these others. Entries in the tree are left to the caller.
    pub fn erase_edits_within(&self, path: &str, others: &[Edit]) -> Result<Erased> {
        let sql = format!("SELECT * FROM ({}) WHERE hash NOT NULL AND {WITHIN_PATH}", versions_by_path());
        let (paths, mut versions): (_, BTreeSet<String>) =
            self.db.rows(&sql, &[&path], |row| (row.string(0), row.string(1)))?.into_iter().unzip();
        for table in ["comments", "checkpoint_states"] {
            self.db.run(&format!("DELETE FROM {table} WHERE {WITHIN_PATH}"), &[&path])?;
        }
        versions.extend(
            others
                .iter()
                .flat_map(|edit| [edit.before.hash(), edit.after.hash()])
                .flatten()
                .map(str::to_owned),
        );
        let ids = to_json(&others.iter().map(|edit| edit.id).collect::<Vec<_>>());
        let condition = format!("({WITHIN_PATH} OR id {IN_LIST})");
        // A command line may spell out what it wrote.
        let calls = format!("SELECT call FROM edits WHERE {condition}");
        self.db.run(
            &format!("UPDATE calls SET data = json_remove(data, '$.command') WHERE id IN ({calls})"),
            &[&path, &ids],
        )?;
        Ok(Erased { edits: self.remove_edits(&condition, &[&path, &ids])?, paths, versions })
    }

    /// The paths that hold, or have held, one of these versions.
    pub fn paths_holding(&self, versions: &BTreeSet<String>) -> Result<Vec<String>> {
        let sql = format!("SELECT DISTINCT path FROM ({}) WHERE hash {IN_LIST}", versions_by_path());
        self.db.texts(&sql, &[&to_json(versions)])
    }

    /// Returns how many met the condition.
    fn remove_edits(&self, condition: &str, values: Values) -> Result<usize> {
        let outdate = "UPDATE turns SET summary = NULL, serial = serial + 1";
        self.db
            .run(&format!("{outdate} WHERE turn IN (SELECT turn FROM edits WHERE {condition})"), values)?;
        let count = self.db.run(&format!("DELETE FROM edits WHERE {condition}"), values)?;
        self.db.run_script(
            "DELETE FROM marks WHERE data ->> 'edit' NOT IN (SELECT id FROM edits);
            DELETE FROM undos
            WHERE id NOT IN (SELECT undo FROM marks) AND id NOT IN (SELECT undo FROM edits WHERE undo NOT NULL)",
        )?;
        self.revise();
        Ok(count)
    }

    pub fn remove_unnamed_versions(&self) -> Result<()> {
        let Store { db, versions, .. } = self;
        versions.flush()?;
        let hash_and_block =
            |sql: &str, values: Values| db.rows(sql, values, |row| (row.string(0), row.integer(1)));
        let unnamed = format!("SELECT hash, block FROM versions WHERE hash NOT IN ({})", named_versions());
        let (dead, mut thinned): (Vec<_>, BTreeSet<_>) =
            hash_and_block(&unnamed, &[&self.chunk_owners()?])?.into_iter().unzip();
        let dead = to_json(&dead);

        // A delta must not outlive its base.
        let orphans = format!("SELECT hash, block FROM versions WHERE base {IN_LIST} AND hash NOT {IN_LIST}");
        for (hash, block) in hash_and_block(&orphans, &[&dead, &dead])? {
            let bytes = versions.load(&hash, false)?;
            db.run("DELETE FROM versions WHERE hash = ?", &[&hash])?;
            if let Some(bytes) = bytes {
                versions.put(&hash, &bytes, None)?;
            }
            versions.flush()?;
            thinned.insert(block);
        }
        for table in ["versions", "private_versions"] {
            db.run(&format!("DELETE FROM {table} WHERE hash {IN_LIST}"), &[&dead])?;
        }

        let survivors =
            format!("SELECT {PIECE_COLUMNS} FROM versions WHERE block {IN_LIST} ORDER BY block, start");
        for pieces in
            db.rows(&survivors, &[&to_json(&thinned)], piece_in)?.chunk_by(|one, next| one.0 == next.0)
        {
            let mut repacked = Block::default();
            for (block, piece) in pieces {
                if let Some(bytes) = versions.read_piece(*block, piece)? {
                    repacked.add(piece.clone(), &bytes);
                }
                db.run("DELETE FROM versions WHERE hash = ?", &[&piece.hash])?;
            }
            versions.insert(&repacked)?;
        }
        db.run("DELETE FROM blocks WHERE id NOT IN (SELECT block FROM versions)", &[])?;
        versions.reset();
        Ok(())
    }
}
