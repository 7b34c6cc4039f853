//! The part of the tree that falls under the budget for ignored and large files.

use super::Store;
use super::database::from_json;
use super::tree::{TREE_PATH, Tree};
use crate::Result;
use turnback_core::history::{State, UncapturedReason};
use turnback_core::record::budget::Budget;
use turnback_core::wire::{apply, wire};

/// These match the partial indexes to the letter.
const NOT_YET: &str = r#"'{"kind":"uncaptured","reason":"notYet"}'"#;
const OVER_BUDGET: &str = r#"'{"kind":"uncaptured","reason":"overBudget"}'"#;
const IS_STORED: &str = "state ->> 'kind' != 'uncaptured'";

pub struct BudgetedFile {
    pub path: String,
    pub size: f64,
    pub is_stored: bool,
}

/// A file or folder that an undo could not bring back.
#[apply(wire)]
pub struct Unprotected {
    pub path: String,
    pub reason: UncapturedReason,
}

impl Tree {
    pub fn has_waiting_files(&self) -> Result<bool> {
        self.db.exists(&format!("SELECT 1 FROM tree INDEXED BY waiting_files WHERE state = {NOT_YET}"), &[])
    }

    /// All that could be stored: not those that are unreadable or were forgotten.
    pub fn budgeted_files(&self) -> Result<Vec<BudgetedFile>> {
        let sql = format!(
            "SELECT json_array({TREE_PATH}, charge, {IS_STORED}) AS data FROM tree
            WHERE charge NOT NULL AND ({IS_STORED} OR state IN ({NOT_YET}, {OVER_BUDGET}))"
        );
        let rows = self.db.records::<(String, f64, u8)>(&sql, &[])?.into_iter();
        Ok(rows
            .map(|(path, size, is_stored)| BudgetedFile { path, size, is_stored: is_stored == 1 })
            .collect())
    }

    pub fn budget_used(&self) -> Result<Budget> {
        let sql = format!("SELECT total(charge), count(*) FROM tree WHERE charge NOT NULL AND {IS_STORED}");
        let used = self.db.row(&sql, &[], |row| [0, 1].map(|column| row.number(column).unwrap_or(0.0)))?;
        let [bytes, files] = used.unwrap_or_default();
        Ok(Budget { bytes, files })
    }

    pub fn count_ignored(&self) -> Result<usize> {
        Ok(self.db.integer("SELECT count(*) FROM tree WHERE ignored", &[])?.unwrap_or(0) as usize)
    }

    /// Their stamps stay, so no listing changes.
    pub fn put_over_budget(&self, paths: &[&str]) -> Result<()> {
        let sql = format!(
            "UPDATE tree SET state = {OVER_BUDGET} WHERE folder = ? AND name = ? AND charge NOT NULL"
        );
        paths
            .iter()
            .map(|path| super::tree::key_of(path))
            .try_for_each(|(folder, name)| self.db.run(&sql, &[&folder, &name]).map(drop))
    }

    /// After the budget has changed: all that was past it waits for its turn again.
    pub fn reconsider_budget(&self) -> Result<()> {
        let sql =
            format!("UPDATE tree SET state = {NOT_YET} WHERE charge NOT NULL AND state = {OVER_BUDGET}");
        self.db.run(&sql, &[]).map(drop)
    }

    /// The folders below the root that have a repository of their own.
    pub fn work_trees(&self) -> Result<Vec<String>> {
        self.db
            .texts("SELECT folder FROM tree INDEXED BY work_trees WHERE name = '.git' AND folder != ''", &[])
    }
}

impl Store {
    /// What is past the budget, unreadable or not yet read, by path.
    pub fn unprotected(&self) -> Result<Vec<Unprotected>> {
        use UncapturedReason::{NotYet, OverBudget, TooLarge, Unreadable};
        let sql = format!(
            "SELECT {TREE_PATH}, state FROM tree WHERE name != '' AND (stamp = -1 OR state LIKE '{{\"kind\":\"uncaptured\"%')"
        );
        let mut found = Vec::new();
        for (path, state) in
            self.db.rows(&sql, &[], |row| (row.string(0), from_json(row.text(1).unwrap_or_default())))?
        {
            let reason = if let State::Uncaptured { reason } = state? { reason } else { NotYet };
            found.extend(
                matches!(reason, NotYet | OverBudget | TooLarge | Unreadable)
                    .then_some(Unprotected { path, reason }),
            );
        }
        found.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(found)
    }
}
