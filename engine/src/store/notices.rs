//! What turns did in git, and whether the user has been told what their undo leaves.

use super::database::to_json;
use super::{Meta, Store};
use crate::Result;
use turnback_core::notice::{GitChanges, GitFacts};

const GIT_FACTS: Meta<GitFacts> = Meta::new("gitFacts");

impl Store {
    /// As they were last seen. Nothing if there was no repository.
    pub fn git_facts(&self) -> Result<Option<GitFacts>> {
        self.meta(&GIT_FACTS)
    }

    pub fn save_git_facts(&self, facts: Option<&GitFacts>) -> Result<()> {
        facts.map_or_else(|| self.clear_meta(&GIT_FACTS), |facts| self.set_meta(&GIT_FACTS, facts))
    }

    pub fn git_changes(&self, turn: u32) -> Result<GitChanges> {
        Ok(self.db.record("SELECT git FROM turns WHERE turn = ?", &[&turn])?.unwrap_or_default())
    }

    pub fn save_git_changes(&self, turn: u32, changes: &GitChanges) -> Result<()> {
        self.db
            .run("UPDATE turns SET git = ?, noticed = FALSE WHERE turn = ?", &[&to_json(changes), &turn])?;
        self.revise();
        self.outdate_summary(turn)
    }

    pub fn was_noticed(&self, turn: u32) -> Result<bool> {
        self.db.exists("SELECT 1 FROM turns WHERE turn = ? AND noticed", &[&turn])
    }

    pub fn mark_noticed(&self, turn: u32) -> Result<()> {
        self.db.run("UPDATE turns SET noticed = TRUE WHERE turn = ?", &[&turn]).map(drop)
    }
}
