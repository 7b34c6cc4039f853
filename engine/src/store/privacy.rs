//! The paths whose contents must reach no export and no agent, and the versions that those have held.

use super::Store;
use super::database::{Database, Row, from_json, to_json};
use super::edits::IN_LIST;
use crate::Result;
use std::collections::{BTreeSet, HashSet};
use turnback_core::history::{Author, Edit};
use turnback_core::paths;
use turnback_core::query::privacy::{Exposure, edited_copies, newly_private};
use turnback_core::secrets::{Fingerprints, fingerprint};
use turnback_core::versions::Versions;

/// Copies are looked for of so many private files: those with a secret's name, then those nearest the root.
const MAX_FINGERPRINTS: u32 = 64;
const MAX_FINGERPRINTED_BYTES: u32 = 256 << 10;

/// Call it for whatever is seen on disk.
pub(super) fn notice(db: &Database, path: &str, hash: Option<&str>, ignored: bool) -> Result<()> {
    if ignored {
        add(db, path)?;
    }
    let is_named_so = hash.is_some() && paths::is_private_by_name(path);
    if let Some(hash) = hash.filter(|_| ignored || is_named_so) {
        db.run("INSERT OR IGNORE INTO private_versions VALUES (?)", &[&hash])?;
        note_file(db, path, hash, if is_named_so && !paths::is_outside(path) { 0 } else { path.len() })?;
    }
    Ok(())
}

fn note_file(db: &Database, path: &str, hash: &str, rank: usize) -> Result<()> {
    let sql = "INSERT INTO private_files VALUES (?1, ?2, ?3, NULL)
        ON CONFLICT DO UPDATE SET hash = ?2, lines = NULL WHERE hash != ?2";
    db.run(sql, &[&path, &hash, &rank]).map(drop)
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

    /// Runs `erase`, which may remove versions. What was private is still known in a later copy.
    pub fn remembering_privacy<T>(
        &self,
        versions: &BTreeSet<String>,
        erase: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.fingerprints(&HashSet::new())?;
        let private = self.db.texts(
            &format!("SELECT hash FROM private_versions WHERE hash {IN_LIST}"),
            &[&to_json(versions)],
        )?;
        let erased = erase()?;
        let sql = "INSERT OR IGNORE INTO private_versions SELECT value FROM json_each(?)";
        self.db.run(sql, &[&to_json(&private)]).map(|_| erased)
    }

    /// Each is worked out once. The ignored files among `changed` are passed over, since they may be the copies.
    fn fingerprints(&self, changed: &HashSet<&str>) -> Result<Fingerprints> {
        let sql = format!(
            "SELECT path, hash, lines, rank, (SELECT size FROM versions WHERE versions.hash = private_files.hash)
            FROM private_files ORDER BY rank LIMIT {MAX_FINGERPRINTS}"
        );
        let read = |row: Row| {
            (row.string(0), row.string(1), row.text(2).map(from_json), row.integer(3), row.integer(4))
        };
        let mut files = Vec::new();
        for (path, hash, known, rank, size) in self.db.rows(&sql, &[], read)? {
            if rank != Some(0) && changed.contains(&*path) {
                continue;
            }
            let lines = match known {
                Some(lines) => lines?,
                None => {
                    let bytes =
                        (size <= Some(MAX_FINGERPRINTED_BYTES)).then(|| self.versions.read(&hash)).flatten();
                    let lines = fingerprint(&bytes.unwrap_or_default());
                    self.db.run(
                        "UPDATE private_files SET lines = ? WHERE path = ?",
                        &[&to_json(&lines), &path],
                    )?;
                    lines
                }
            };
            files.push(lines);
        }
        Ok(Fingerprints::new(files))
    }

    /// For edits that were found together, before they are stored: copies and renames stay private.
    pub(super) fn pass_on_privacy(&self, edits: &[&Edit]) -> Result<()> {
        self.pass_to_exact_copies(edits)?;
        // What an undo puts back was there before.
        let mut written = edits.to_vec();
        written.retain(|edit| {
            edit.after.hash().is_some() && !matches!(edit.author, Author::Undo | Author::Redo)
        });
        if written.iter().all(|edit| edit.ignored) {
            return Ok(());
        }
        let private = self.fingerprints(&written.iter().map(|edit| &*edit.path).collect())?;
        let copies =
            if private.is_empty() { Vec::new() } else { edited_copies(&written, &private, &self.versions) };
        copies
            .into_iter()
            .filter(|path| !paths::is_private_by_name(path))
            .try_for_each(|path| self.make_private(path))
    }

    fn pass_to_exact_copies(&self, edits: &[&Edit]) -> Result<()> {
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
