//! Opening the database: its journal, its format, and keeping its log short.

use super::database::{Database, to_json};
use crate::error::ErrorKind;
use crate::world::{IoFault, Platform, System};
use crate::{Error, Result, local};

pub const DATABASE_FILE: &str = "history.db";
pub(super) const LOCK_WAIT_MS: f64 = 30_000.0;

/// docs/store.md describes these. Once a format is released, changing it takes a new script.
const FORMATS: [&str; 2] = [include_str!("format-1.sql"), include_str!("format-2.sql")];
const FORMAT: u32 = FORMATS.len() as u32;

/// SQLite cuts the log back to this when it starts it afresh, so a longer one has not been copied back yet.
const LOG_BYTES: f64 = 1_048_576.0;
/// NFS, SMB, CIFS, SMB2, AFS, kAFS, Ceph, Lustre, GPFS, GFS2, OCFS2, BeeGFS and 9P.
const NETWORK_FILE_SYSTEMS: [u32; 13] = [
    0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x6b414653, 0xc36400, 0xbd00bd0, 0x47504653,
    0x1161970, 0x7461636f, 0x19830326, 0x1021997,
];

pub(super) struct Opened {
    pub db: Database,
    /// It shuts other processes out, so it must not stay open for long.
    pub is_exclusive: bool,
}

/// Opens the database, or makes it, and brings it to this release's format.
pub(super) fn open(system: &dyn System, folder: &str, root: &str) -> Result<Opened> {
    let path = make_file(system, folder)?;
    let attempt = |is_exclusive: bool| {
        let db = connect(system, &path)?;
        if is_exclusive {
            db.run_script("PRAGMA locking_mode = EXCLUSIVE")?;
        }
        prepare(system, &db, folder, root).map(|()| Opened { db, is_exclusive })
    };
    match attempt(false) {
        // Sharing the log takes a file for its index. Alone, SQLite keeps that in memory.
        Err(error) if error.kind == ErrorKind::DiskFull => attempt(true),
        opened => opened,
    }
}

/// Gives the database's path.
fn make_file(system: &dyn System, folder: &str) -> Result<String> {
    let path = format!("{folder}/{DATABASE_FILE}");
    if system.files().stat(&path).is_err() {
        local::make_folders(system, folder, 0o700)?;
        // SQLite gives its side files the mode of this one.
        match system.files().create(&path, &[]) {
            Err(error) if error.fault != IoFault::Exists => return Err(error.into()),
            _ => {}
        }
    }
    Ok(path)
}

/// Empty tables, of this release's format unless another is given.
pub(super) fn create_in_format(system: &dyn System, folder: &str, format: Option<u32>) -> Result<Database> {
    let (db, format) = (connect(system, &make_file(system, folder)?)?, format.unwrap_or(FORMAT));
    choose_journal(system, &db, folder)?;
    FORMATS[..format as usize].iter().try_for_each(|script| db.run_script(script))?;
    db.run_script(&format!("PRAGMA user_version = {format}")).map(|()| db)
}

pub(super) fn connect(system: &dyn System, path: &str) -> Result<Database> {
    let db = Database::new(system.open_database(path)?);
    db.run_script(&format!("PRAGMA busy_timeout = {LOCK_WAIT_MS}"))?;
    Ok(db)
}

pub(super) fn format_of(db: &Database) -> Result<u32> {
    let format = db.integer("PRAGMA user_version", &[])?.unwrap_or(0);
    if format > FORMAT {
        let message =
            format!("it has format {format}, and this release reads up to {FORMAT}. Update Turnback.");
        return Err(Error::new(ErrorKind::NewerFormat, message));
    }
    Ok(format)
}

fn prepare(system: &dyn System, db: &Database, folder: &str, root: &str) -> Result<()> {
    let format = format_of(db)?;
    db.run_script(&format!(
        "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {LOG_BYTES}"
    ))?;
    if format == FORMAT {
        return Ok(());
    }
    choose_journal(system, db, folder)?;
    db.run_script("BEGIN IMMEDIATE")?;
    let format = format_of(db)?;
    for script in &FORMATS[format as usize..] {
        db.run_script(script)?;
    }
    if format == 0 {
        db.run("INSERT INTO meta VALUES ('root', ?)", &[&to_json(root)])?;
        db.run_script(super::tree::UNLISTED_ROOT)?;
    }
    db.run_script(&format!("PRAGMA user_version = {FORMAT}; COMMIT"))
}

/// A write-ahead log needs all its users on one host.
fn choose_journal(system: &dyn System, db: &Database, folder: &str) -> Result<()> {
    let is_remote = match system.platform() {
        Platform::Windows => folder.starts_with(r"\\") && !folder.starts_with(r"\\?\"),
        _ => system.files().file_system_type(folder).is_some_and(|kind| NETWORK_FILE_SYSTEMS.contains(&kind)),
    };
    let journal = if is_remote { "DELETE" } else { "WAL" };
    let pragmas =
        format!("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = {journal}");
    // SQLite does not wait for the lock that this needs, and other processes may be creating the store too.
    let deadline = system.now() + LOCK_WAIT_MS;
    loop {
        match db.run_script(&pragmas) {
            Err(error) if error.kind == ErrorKind::Busy && system.now() < deadline => system.sleep(5.0),
            result => return result,
        }
    }
}

pub(super) fn log_bytes(system: &dyn System, path: &str) -> f64 {
    system.files().stat(&format!("{path}-wal")).map_or(0.0, |log| log.size)
}

pub(super) fn is_log_long(system: &dyn System, path: &str, times_usual: f64) -> bool {
    log_bytes(system, path) > LOG_BYTES * times_usual
}

/// Copies the log back into the database. Before 3.51.3, SQLite can corrupt a database if another connection
/// restarts the log as this begins, so a second connection holds the write lock meanwhile. If another process
/// has it, that one will do this.
pub(super) fn checkpoint(system: &dyn System, db: &Database, path: &str) -> Result<()> {
    let guard = Database::new(system.open_database(path)?);
    guard.run_script("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE")?;
    let copied = db.run_script("PRAGMA wal_checkpoint(PASSIVE)");
    guard.run_script("ROLLBACK").and(copied)
}
