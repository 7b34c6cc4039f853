//! The paths whose contents must reach no export and no agent, and the versions that those have held.

use super::database::{Database, to_json};
use super::edits::IN_LIST;
use super::{Activity, Store};
use crate::Result;
use std::collections::HashSet;
use std::rc::Rc;
use turnback_core::history::{Author, Edit, State};
use turnback_core::paths;
use turnback_core::query::privacy::{
    Exposure, MAX_FINGERPRINTED_BYTES, MAX_FINGERPRINTS, edited_copies, moved_in, newly_private,
};
use turnback_core::secrets::{Fingerprints, fingerprint};
use turnback_core::versions::Versions;

/// Of a forgotten version's hash. Many short texts share so few, so they give none away.
const KEPT_DIGITS: usize = 6;

/// Its path, hash and rank.
type PrivateFile = (String, String, u32);

pub(super) struct Fingerprinted {
    files: Vec<PrivateFile>,
    prints: Rc<Fingerprints>,
}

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

    /// Call it before the path's versions are erased. Of a private file that is `present`, enough stays to know a
    /// later copy by: the start of its hash, and its fingerprint.
    pub fn forget_private_file(&self, path: &str, present: bool) -> Result<()> {
        if !present {
            return self.db.run("DELETE FROM private_files WHERE path = ?", &[&path]).map(drop);
        }
        if self.db.exists("SELECT 1 FROM private_files WHERE path = ? AND lines IS NULL", &[&path])? {
            self.fingerprinted.take();
            self.fingerprints(&[])?;
        }
        self.db.run(
            &format!("UPDATE private_files SET hash = substr(hash, 1, {KEPT_DIGITS}) WHERE path = ?"),
            &[&path],
        )?;
        self.db
            .run(
                "INSERT OR IGNORE INTO private_versions SELECT hash FROM private_files WHERE path = ?",
                &[&path],
            )
            .map(drop)
    }

    /// Of those with a secret's name, then those nearest the root.
    /// Each is worked out once. An ignored file that has `changed` too, or is the backup of one that has, may
    /// itself be the copy, and is passed over.
    fn fingerprints(&self, changed: &[&Edit]) -> Result<Rc<Fingerprints>> {
        let sql = format!(
            "SELECT json_array(path, hash, rank) AS data FROM private_files ORDER BY rank LIMIT {MAX_FINGERPRINTS}"
        );
        let mut files: Vec<PrivateFile> = self.db.records(&sql, &[])?;
        files
            .retain(|(path, _, rank)| *rank == 0 || !changed.iter().any(|edit| path.starts_with(&edit.path)));
        if let Some(known) = self.fingerprinted.borrow().as_ref().filter(|known| known.files == files) {
            return Ok(known.prints.clone());
        }
        let lines = files.iter().map(|(path, hash, _)| self.fingerprint_of(path, hash));
        let prints = Rc::new(Fingerprints::new(lines.collect::<Result<_>>()?));
        self.fingerprinted.replace(Some(Fingerprinted { files, prints: prints.clone() }));
        Ok(prints)
    }

    fn fingerprint_of(&self, path: &str, hash: &str) -> Result<Vec<u32>> {
        if let Some(known) = self.db.record("SELECT lines FROM private_files WHERE path = ?", &[&path])? {
            return Ok(known);
        }
        let size = self.db.integer("SELECT size FROM versions WHERE hash = ?", &[&hash])?;
        let bytes = (size <= Some(MAX_FINGERPRINTED_BYTES)).then(|| self.versions.read(hash)).flatten();
        let lines = fingerprint(&bytes.unwrap_or_default());
        if self.activity.get() != Activity::Reading {
            self.db.run("UPDATE private_files SET lines = ? WHERE path = ?", &[&to_json(&lines), &path])?;
        }
        Ok(lines)
    }

    /// Whether it is this edit that put another, private file's contents into its own.
    pub fn brings_private_contents(&self, edit: &Edit) -> Result<bool> {
        let path = &*edit.path;
        let Some(hash) = edit.after.hash().filter(|_| !paths::is_private_by_name(path)) else {
            return Ok(false);
        };
        let is_exact = || -> Result<bool> {
            let sql = "SELECT 1 FROM private_files AS source WHERE path != ?1 AND (hash = ?2
                OR EXISTS (SELECT 1 FROM timeline WHERE path = source.path AND hash = ?2))";
            Ok(self.db.exists(sql, &[&path, &hash])? && !self.had_held(path, hash, edit.id)?)
        };
        Ok(self.is_private(path)?
            && (is_exact()?
                || !edited_copies(&[edit], &*self.fingerprints(&[edit])?, &self.versions).is_empty()))
    }

    /// For edits that were found together, before they are stored: copies and renames stay private.
    pub(super) fn pass_on_privacy(&self, edits: &[&Edit]) -> Result<()> {
        self.pass_to_exact_copies(edits)?;
        self.pass_to_earlier_copies(edits)?;
        // What an undo puts back was there before.
        let is_public = |edit: &&Edit| !edit.ignored && !paths::is_private_by_name(&edit.path);
        let public: Vec<&Edit> = edits
            .iter()
            .copied()
            .filter(|edit| !matches!(edit.author, Author::Undo | Author::Redo))
            .filter(is_public)
            .collect();
        if public.iter().all(|edit| edit.after.hash().is_none()) {
            return Ok(());
        }
        let mut changed = edits.to_vec();
        changed.retain(|edit| edit.after.hash().is_some());
        edited_copies(&public, &*self.fingerprints(&changed)?, &self.versions)
            .into_iter()
            .try_for_each(|path| self.make_private(path))
    }

    /// An outside file may be first seen as it is removed, after an earlier call of the turn has copied it.
    fn pass_to_earlier_copies(&self, edits: &[&Edit]) -> Result<()> {
        let is_removal = |edit: &&&Edit| paths::is_outside(&edit.path) && edit.after == State::Absent;
        let Some(turn) = edits.iter().filter(is_removal).find_map(|edit| edit.turn) else { return Ok(()) };
        let mut all = self.edits_of_turn(turn)?;
        all.extend(edits.iter().map(|&edit| Edit { id: u32::MAX, ..edit.clone() }));
        moved_in(all.iter(), &self.versions).into_iter().try_for_each(|path| self.make_private(path))
    }

    fn pass_to_exact_copies(&self, edits: &[&Edit]) -> Result<()> {
        let hashes: Vec<&str> =
            edits.iter().flat_map(|edit| [edit.before.hash(), edit.after.hash()]).flatten().collect();
        if hashes.is_empty() {
            return Ok(());
        }
        let sql = format!(
            "SELECT value FROM json_each(?) WHERE value IN private_versions OR substr(value, 1, {KEPT_DIGITS}) IN private_versions"
        );
        let secret: HashSet<String> = self.db.texts(&sql, &[&to_json(&hashes)])?.into_iter().collect();
        if secret.is_empty() {
            return Ok(());
        }
        let exposure = |&edit: &&Edit| {
            let after = edit.after.hash().filter(|hash| secret.contains(*hash));
            let received = !after.map_or(Ok(true), |hash| self.had_held(&edit.path, hash, u32::MAX))?;
            Ok(Exposure { edit: edit.clone(), private: self.is_private(&edit.path)?, received })
        };
        let exposures = edits.iter().map(exposure).collect::<Result<Vec<_>>>()?;
        newly_private(&exposures, &self.versions).iter().try_for_each(|path| self.make_private(path))
    }
}
