//! Checking a store, and reading the little that is wanted of another's.

use super::database::to_json;
use super::sweep::named_versions;
use super::tree::TREE_PATH;
use super::{DATABASE_FILE, Store, connection};
use crate::Result;
use crate::world::System;
use turnback_core::wire::{apply, wire};

#[apply(wire)]
#[derive(Default)]
pub struct StoreReport {
    pub folder: String,
    pub bytes: f64,
    pub turns: u32,
    pub versions: u32,
    /// Empty if the store is sound.
    pub problems: Vec<String>,
}

/// The root whose history is in this folder, of any format. Nothing if that cannot be read.
pub fn root_of_store(system: &dyn System, folder: &str) -> Option<String> {
    let path = format!("{folder}/{DATABASE_FILE}");
    system.files().stat(&path).ok()?;
    connection::connect(system, &path).ok()?.record("SELECT value FROM meta WHERE key = 'root'", &[]).ok()?
}

impl Store {
    /// Checks the database, and every version in it against its hash.
    pub fn check(&self) -> StoreReport {
        let mut report = StoreReport { folder: self.folder.clone(), ..StoreReport::default() };
        self.versions.reset();
        if let Err(error) = self.reading(|| self.check_into(&mut report)) {
            report.problems.push(format!("The database is damaged: {error}"));
        }
        report
    }

    fn check_into(&self, report: &mut StoreReport) -> Result<()> {
        report.bytes = self.bytes_in_use()?;
        let verdict = self.db.text("PRAGMA quick_check(1)", &[])?.unwrap_or_default();
        if verdict != "ok" {
            report
                .problems
                .push(format!("The database is damaged: {}", verdict.lines().last().unwrap_or_default()));
        }
        report.turns = self.db.integer("SELECT count(*) FROM turns", &[])?.unwrap_or(0);
        report.versions = self.db.integer("SELECT count(*) FROM versions", &[])?.unwrap_or(0);

        // In the order they are stored, so that each block is inflated once.
        let sql = format!(
            "SELECT hash FROM ({}) LEFT JOIN versions USING (hash) ORDER BY block, start DESC",
            named_versions()
        );
        let mut damaged = std::collections::HashSet::new();
        for hash in self.db.texts(&sql, &[&self.chunk_owners()?])? {
            if !self.versions.is_intact(&hash)? {
                damaged.insert(hash);
            }
        }
        let lacks_chunk = |list: &str| {
            Ok::<_, crate::Error>(
                self.versions
                    .chunks_of(list)?
                    .is_some_and(|own| own.iter().any(|chunk| damaged.contains(chunk))),
            )
        };
        let mut torn = Vec::new();
        for (list, _) in if damaged.is_empty() { Vec::new() } else { self.chunk_lists()? } {
            torn.extend(lacks_chunk(&list)?.then_some(list));
        }
        damaged.extend(torn);
        const DAMAGED: &str = "IN (SELECT value FROM json_each(?1))";
        let damaged = to_json(&damaged);
        let in_edits =
            format!("SELECT DISTINCT path, turn FROM edits WHERE before {DAMAGED} OR after {DAMAGED}");
        self.db.each(&in_edits, &[&damaged], |row| {
            let turn = row.integer(1).map(|turn| format!(" in turn {turn}")).unwrap_or_default();
            report.problems.push(format!("A version of {}{turn} is missing or corrupt.", row.string(0)));
        })?;
        self.db.each(
            &format!("SELECT {TREE_PATH} FROM tree WHERE state ->> 'hash' {DAMAGED}"),
            &[&damaged],
            |row| {
                report.problems.push(format!("The stored copy of {} is missing or corrupt.", row.string(0)));
            },
        )
    }
}
