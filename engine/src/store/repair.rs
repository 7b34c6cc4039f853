//! Making a new store out of all that can be read of a damaged one.

use super::DATABASE_FILE;
use super::connection::{connect, create_in_format, format_of};
use super::database::{Database, Values, to_json};
use crate::error::ErrorKind;
use crate::world::{IoFault, System};
use crate::{Result, local};
use turnback_core::sqlite;

/// Begins the name of a damaged database, in the store's folder.
pub const SET_ASIDE_PREFIX: &str = "damaged-";
/// The workspace is captured afresh, and the others are worked out again.
const REMADE_TABLES: [&str; 5] = ["tree", "tree_changes", "changed_folders", "timeline", "syntax"];
/// How far rows are looked for past the last that was read, where the table's end is not known.
const MAX_LOST_ROWS: u32 = 100_000;

const TIDY_UP: &str = "
    DELETE FROM calls WHERE turn NOT IN (SELECT turn FROM turns);
    DELETE FROM turn_keys WHERE turn NOT IN (SELECT turn FROM turns);
    UPDATE edits SET data = json_set(data, '$.turn', NULL, '$.call', NULL, '$.author', 'outside')
        WHERE turn NOT IN (SELECT turn FROM turns);
    DELETE FROM marks WHERE undo NOT IN (SELECT id FROM undos) OR data ->> 'edit' NOT IN (SELECT id FROM edits);
    DELETE FROM versions WHERE block NOT IN (SELECT id FROM blocks);
    DELETE FROM meta WHERE key = 'capturedAt';
    UPDATE turns SET summary = NULL";

pub struct Repaired {
    /// How many were kept.
    pub turns: u32,
    /// Where the damaged file is now.
    pub set_aside: String,
}

/// Damage ends a statement, and is no failure here. Returns whether the statement ran to its end.
fn despite_damage(result: Result<()>) -> Result<bool> {
    match result {
        Err(error) if matches!(error.kind, ErrorKind::Damaged | ErrorKind::Failure) => Ok(false),
        result => result.map(|()| true),
    }
}

struct TableCopy<'a> {
    from: &'a Database,
    to: &'a Database,
    table: &'a str,
    columns: Vec<String>,
}

impl TableCopy<'_> {
    fn copy_rows(&self, condition: &str, values: Values) -> Result<bool> {
        let TableCopy { from, to, table, columns } = self;
        let (names, slots) = (columns.join(", "), vec!["?"; columns.len()].join(", "));
        let insert = format!("INSERT OR IGNORE INTO {table} ({names}) VALUES ({slots})");
        let mut inserted = Ok(true);
        let read = from.each(&format!("SELECT {names} FROM {table} {condition}"), values, |row| {
            if inserted.is_ok() {
                inserted = despite_damage(to.run_with_row(&insert, row));
            }
        });
        inserted.and(despite_damage(read))
    }

    /// A bad page ends a scan, so the rows beyond it are then asked for a few at a time.
    fn copy(&self) -> Result<()> {
        if self.copy_rows("", &[])? {
            return Ok(());
        }
        let (table, key) = (self.table, &self.columns[0]);
        if self.to.run_script(&format!("SELECT rowid FROM {table} LIMIT 0")).is_ok() {
            let last = |db: &Database| db.integer(&format!("SELECT max(rowid) FROM {table}"), &[]);
            let first = last(self.to)?.unwrap_or(0) + 1;
            let last = last(self.from).ok().flatten().unwrap_or(u32::MAX).min(first + MAX_LOST_ROWS * 100);
            let mut last_found = first;
            for id in first..=last {
                match self.copy_rows("WHERE rowid = ?", &[&id])? {
                    true => last_found = id,
                    false if id - last_found > MAX_LOST_ROWS => break,
                    false => {}
                }
            }
            return Ok(());
        }
        // Most such tables are keyed by a hash.
        for prefix in (0..0x1000).map(|prefix| format!("{prefix:03x}")) {
            self.copy_rows(&format!("WHERE {key} BETWEEN ?1 AND ?1 || 'g'"), &[&prefix])?;
        }
        self.copy_rows(&format!("ORDER BY {key} DESC"), &[]).map(drop)
    }
}

/// Returns how many turns it found.
fn salvage(system: &dyn System, damaged: &str, fresh: &str, root: &str) -> Result<u32> {
    let from = connect(system, damaged)?;
    // With this, SQLite reads a file that has been cut short.
    despite_damage(from.run_script("PRAGMA writable_schema = ON"))?;
    let format = match format_of(&from) {
        Err(error) if error.kind == ErrorKind::Damaged => None,
        format => Some(format?).filter(|&format| format > 0),
    };
    let to = create_in_format(system, fresh, format)?;
    to.run_script("BEGIN")?;
    to.run("REPLACE INTO meta VALUES ('root', ?)", &[&to_json(root)])?;
    let tables =
        to.texts("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'", &[])?;
    for table in tables.iter().filter(|table| format.is_some() && !REMADE_TABLES.contains(&table.as_str())) {
        let columns = to.texts("SELECT name FROM pragma_table_info(?)", &[table])?;
        TableCopy { from: &from, to: &to, table, columns }.copy()?;
    }
    // The numbers of lost turns are not used again.
    let mut numbers = Vec::new();
    despite_damage(from.each("SELECT name, seq FROM sqlite_sequence", &[], |row| {
        numbers.push((row.string(0), row.number(1)))
    }))?;
    for (table, last) in numbers {
        to.run(
            "INSERT INTO sqlite_sequence SELECT ?1, 0 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)",
            &[&table],
        )?;
        to.run("UPDATE sqlite_sequence SET seq = max(seq, ifnull(?, 0)) WHERE name = ?", &[&last, &table])?;
    }
    to.run_script(&format!("{TIDY_UP}; {}; COMMIT", super::tree::UNLISTED_ROOT))?;
    Ok(to.integer("SELECT count(*) FROM turns", &[])?.unwrap_or(0))
}

/// SQLite reads nothing of a file that does not begin as it should. Gives a copy that does, if one is needed.
fn with_sound_header(system: &dyn System, path: &str, workshop: &str) -> Result<Option<String>> {
    let (files, mut start) = (system.files(), Vec::new());
    files.read(path, 0, sqlite::HEADER.len(), &mut start)?;
    if start.len() < sqlite::HEADER.len() || sqlite::is_database(&start) {
        return Ok(None);
    }
    let (copy, mut bytes) = (format!("{workshop}/mended.db"), local::read(system, path)?);
    bytes.splice(..sqlite::HEADER.len().min(bytes.len()), sqlite::HEADER.iter().copied());
    local::make_folders(system, workshop, 0o700)?;
    files.create(&copy, &bytes)?;
    if let Ok(log) = local::read(system, &format!("{path}{}", sqlite::LOG)) {
        files.create(&format!("{copy}{}", sqlite::LOG), &log)?;
    }
    Ok(Some(copy))
}

/// The damaged file is read, and then moved aside as it is. Until the last step it stays in place.
pub fn repair(system: &dyn System, folder: &str, root: &str) -> Result<Repaired> {
    let (files, workshop) = (system.files(), format!("{folder}/repair"));
    let (path, fresh) = (format!("{folder}/{DATABASE_FILE}"), format!("{workshop}/{DATABASE_FILE}"));
    local::remove_all(system, &workshop)?;
    let turns = with_sound_header(system, &path, &workshop)
        .and_then(|copy| salvage(system, copy.as_ref().unwrap_or(&path), &workshop, root))
        .map_err(|error| error.while_doing("Cannot repair the history"))?;
    let set_aside = system.platform().resolve(folder, &format!("{SET_ASIDE_PREFIX}{}.db", system.now()));
    for ending in ["-wal", "-shm", "-journal", ""] {
        match files.rename(&format!("{path}{ending}"), &format!("{set_aside}{ending}")) {
            Err(error) if error.fault == IoFault::Missing => {}
            moved => moved?,
        }
    }
    files.rename(&fresh, &path)?;
    local::remove_all(system, &workshop)?;
    Ok(Repaired { turns, set_aside })
}
