//! One workspace's history, in SQLite. Many processes may have it open; writes take turns, and reading takes
//! no lock. No other module knows SQL.

pub mod block;
mod budgeted;
mod calls;
mod checkpoints;
mod chunks;
mod comments;
mod connection;
mod database;
mod derived;
mod edits;
mod imported;
mod integrity;
pub mod listing;
mod log;
mod meta;
mod notices;
mod other_sessions;
mod parts;
mod privacy;
mod repair;
pub mod spool;
mod sweep;
mod timeline;
pub mod tree;
mod turns;
mod undos;
mod version_reader;
mod versions;

pub use budgeted::Unprotected;
pub use checkpoints::Checkpoint;
pub use chunks::ChunkList;
pub use comments::StoredComment;
pub use connection::DATABASE_FILE;
pub use edits::FOLLOWED;
pub use integrity::{StoreReport, root_of_store};
pub use log::{LogRequest, LogRow};
pub use meta::Meta;
pub use parts::PartState;
pub use repair::{Repaired, SET_ASIDE_PREFIX, repair};
pub use sweep::Erased;
pub use turns::RUNNING_MS;
pub use undos::StoredStatusChange;
pub use version_reader::VersionReader;
pub use versions::VersionStore;

use crate::error::ErrorKind;
use crate::world::World;
use crate::{Error, Result};
use connection::LOCK_WAIT_MS;
use database::Database;
use privacy::Fingerprinted;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tree::Tree;

/// The log's length is looked at after the first commit, and then after so many.
const COMMITS_PER_LOG_CHECK: u32 = 16;

pub struct Store {
    pub folder: String,
    pub versions: VersionStore,
    pub tree: Tree,
    world: World,
    db: Rc<Database>,
    root: String,
    /// Tells the file that is open from one made in its place. Nothing if it must be opened again.
    inode: Cell<Option<f64>>,
    activity: Cell<Activity>,
    /// The open transaction has changed something that views show.
    is_revised: Cell<bool>,
    commits: Cell<u32>,
    /// Every call that changes a file is held against them.
    fingerprinted: RefCell<Option<Fingerprinted>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Idle,
    Reading,
    Writing,
}

impl Store {
    pub fn open(world: &World, folder: &str, root: &str) -> Result<Store> {
        let (db, inode) = open_in(world, folder, root)?;
        let db = Rc::new(db);
        Ok(Store {
            folder: folder.to_owned(),
            versions: VersionStore::new(world.clone(), db.clone()),
            tree: Tree::new(db.clone()),
            world: world.clone(),
            db,
            root: root.to_owned(),
            inode: Cell::new(inode),
            activity: Cell::new(Activity::Idle),
            is_revised: Cell::new(false),
            commits: Cell::new(0),
            fingerprinted: RefCell::default(),
        })
    }

    fn path(&self) -> String {
        format!("{}/{DATABASE_FILE}", self.folder)
    }

    /// Starts afresh if the store was removed while it was open, or nothing recorded would be found again.
    /// Returns whether it was.
    pub fn reopen_if_replaced(&self) -> Result<bool> {
        let inode = self.world.files().stat(&self.path()).ok().map(|stat| stat.inode);
        if inode.is_some() && inode == self.inode.get() {
            return Ok(false);
        }
        // The old connection goes first: it may hold the lock.
        self.db.replace(Database::new(self.world.open_database(":memory:")?));
        self.inode.set(None);
        self.forget_caches();
        let (db, inode) = open_in(&self.world, &self.folder, &self.root)?;
        self.db.replace(db);
        self.inode.set(inode);
        Ok(true)
    }

    /// Runs `work` on the history as it is at one moment. It waits for no writer, and must not write.
    pub fn reading<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.activity.get() != Activity::Idle {
            return work();
        }
        self.db.run_script("BEGIN")?;
        self.activity.set(Activity::Reading);
        let result = work();
        self.activity.set(Activity::Idle);
        let ended = self.db.run_script("ROLLBACK");
        self.db.check_deferred().and(result).and_then(|value| ended.map(|()| value))
    }

    /// Runs `work` as the only writer. Its changes are stored whole or not at all.
    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.activity.get() {
            Activity::Writing => return work(),
            Activity::Reading => return Err(Error::failure("a read of the history tried to write to it")),
            Activity::Idle => {}
        }
        let value = self.commit(work)?;
        if self.commits.replace(self.commits.get().wrapping_add(1)).is_multiple_of(COMMITS_PER_LOG_CHECK) {
            self.shorten_log(1.0);
        }
        Ok(value)
    }

    fn commit<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.db.run_script("BEGIN IMMEDIATE")?;
        self.activity.set(Activity::Writing);
        self.is_revised.set(false);
        let result = self.tree.refresh().and_then(|()| work());
        let result = self.db.check_deferred().and(result).and_then(|value| {
            self.versions.flush()?;
            self.tree.flush()?;
            if self.is_revised.get() {
                self.raise_revision()?;
            }
            self.db.run_script("COMMIT").map(|()| value)
        });
        self.activity.set(Activity::Idle);
        if result.is_err() {
            self.forget_caches();
            // After a full disk or an IO error, SQLite has rolled back already.
            let _ = self.db.run_script("ROLLBACK");
        }
        result
    }

    /// A transaction that a reader can do without, so it gives up at once if another process is writing, and
    /// on a full disk. Nothing if it did.
    pub fn transaction_if_free<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        match self.without_waiting(|| self.transaction(work)) {
            Err(error) if matches!(error.kind, ErrorKind::Busy | ErrorKind::DiskFull) => Ok(None),
            result => result.map(Some),
        }
    }

    /// Each transaction in `work` fails as busy at once, if another process is writing.
    pub fn without_waiting<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.with_pragma("busy_timeout", "0", &LOCK_WAIT_MS.to_string(), work)
    }

    /// A transaction that is on the disk itself when this returns, not only in the system's cache.
    pub fn durably<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.with_pragma("synchronous", "FULL", "NORMAL", || self.transaction(work))
    }

    /// One of many large ones. They rewrite the same pages, so the log is copied back less often.
    pub fn in_bulk<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.commit(work).inspect(|_| self.shorten_log(16.0))
    }

    fn with_pragma<T>(
        &self,
        name: &str,
        value: &str,
        usual: &str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.db.run_script(&format!("PRAGMA {name} = {value}"))?;
        let result = work();
        self.db.run_script(&format!("PRAGMA {name} = {usual}")).and(result)
    }

    /// Copies the log back if it is so many times its usual length. What fails here is tried again later.
    pub fn shorten_log(&self, times_usual: f64) {
        if connection::is_log_long(&*self.world, &self.path(), times_usual) {
            let _ = connection::checkpoint(&*self.world, &self.db, &self.path());
        }
    }

    fn forget_caches(&self) {
        self.versions.reset();
        self.tree.reset();
    }

    /// For the core's lookups, which cannot fail: the transaction or read fails once the core has returned.
    pub fn defer<T>(&self, result: Result<T>) -> Option<T> {
        self.db.defer(result)
    }

    /// Tells views, once this transaction commits, that they must ask again.
    pub fn revise(&self) {
        self.is_revised.set(true);
    }

    pub fn bytes_in_use(&self) -> Result<f64> {
        let sql = "SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        Ok(self.db.number(sql, &[])?.unwrap_or_default())
    }

    /// Gives free pages back to the file system.
    pub fn release_free_pages(&self) -> Result<()> {
        self.db.run_script("PRAGMA incremental_vacuum").inspect(|()| self.shorten_log(0.0))
    }

    /// Rewrites the database, so that nothing removed from it lingers in free pages or in its log.
    pub fn compact(&self) -> Result<()> {
        self.db.run_script("VACUUM")?;
        if self.db.integer("PRAGMA wal_checkpoint(TRUNCATE)", &[])? != Some(0) {
            let message =
                "Another process kept the history busy, so removed data may linger. Run `turnback gc`.";
            return Err(Error::new(ErrorKind::Busy, message));
        }
        Ok(())
    }
}

fn open_in(world: &World, folder: &str, root: &str) -> Result<(Database, Option<f64>)> {
    let opened = connection::open(&**world, folder, root)
        .map_err(|error| error.while_doing(format_args!("Cannot open the history in {folder}")))?;
    let inode = world.files().stat(&format!("{folder}/{DATABASE_FILE}"))?.inode;
    Ok((opened.db, (!opened.is_exclusive).then_some(inode)))
}
