//! The paths whose contents must reach no export and no agent, and the versions that those have held.

use super::Store;
use super::database::{Database, to_json};
use super::edits::IN_LIST;
use crate::Result;
use std::collections::HashSet;
use turnback_core::history::Edit;
use turnback_core::paths;
use turnback_core::query::privacy::{Exposure, newly_private};

/// Call it for whatever is seen on disk.
pub(super) fn notice(db: &Database, path: &str, hash: Option<&str>, ignored: bool) -> Result<()> {
    if ignored {
        add(db, path)?;
    }
    if hash.is_some() && (ignored || paths::is_private_by_name(path)) {
        db.run("INSERT OR IGNORE INTO private_versions VALUES (?)", &[&hash])?;
    }
    Ok(())
}

fn add(db: &Database, path: &str) -> Result<()> {
    db.run("INSERT OR IGNORE INTO private_paths VALUES (?)", &[&path]).map(drop)
}

impl Store {
    /// By what is recorded. `WorkspaceContext::is_private` also knows of ignore rules that are newer.
    pub fn is_private(&self, path: &str) -> Result<bool> {
        let own: Vec<&str> = paths::ancestors(path).chain([path]).collect();
        let sql = format!("SELECT 1 FROM private_paths WHERE path {IN_LIST}");
        Ok(paths::is_private_by_name(path) || self.db.exists(&sql, &[&to_json(&own)])?)
    }

    pub fn make_private(&self, path: &str) -> Result<()> {
        add(&self.db, path)
    }

    /// For edits that were found together, before they are stored: copies and renames stay private.
    pub(super) fn pass_on_privacy(&self, edits: &[&Edit]) -> Result<()> {
        let hashes: Vec<&str> =
            edits.iter().flat_map(|edit| [edit.before.hash(), edit.after.hash()]).flatten().collect();
        if hashes.is_empty() {
            return Ok(());
        }
        let sql = format!("SELECT hash FROM private_versions WHERE hash {IN_LIST}");
        let secret: HashSet<String> = self.db.texts(&sql, &[&to_json(&hashes)])?.into_iter().collect();
        if secret.is_empty() {
            return Ok(());
        }
        let exposure = |&edit: &&Edit| {
            let after = edit.after.hash().filter(|hash| secret.contains(*hash));
            let had_it = "SELECT 1 FROM timeline WHERE path = ? AND hash = ?";
            let received = after.is_some() && !self.db.exists(had_it, &[&edit.path, &after])?;
            Ok(Exposure { edit: edit.clone(), private: self.is_private(&edit.path)?, received })
        };
        let exposures = edits.iter().map(exposure).collect::<Result<Vec<_>>>()?;
        newly_private(&exposures, &self.versions).iter().try_for_each(|path| self.make_private(path))
    }
}
