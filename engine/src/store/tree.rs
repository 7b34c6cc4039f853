//! The workspace as it was last seen, with its stamps cached in memory.

use super::database::{Database, ToSql, from_json, to_json};
use super::listing::{LISTING, Listed, Listing};
use super::privacy;
use crate::Result;
use crate::disk::stamp::Stamp;
use crate::world::SqlValue;
use foldhash::HashMap;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use turnback_core::history::{State, UncapturedReason};
use turnback_core::paths;

pub(super) const UNLISTED_ROOT: &str =
    r#"REPLACE INTO tree VALUES ('.', '', -1, 1, 0, '{"kind":"folder","mode":0}', NULL, NULL)"#;
/// The path of a row, other than the root's.
pub(super) const TREE_PATH: &str = "(iif(folder IN ('', '/'), folder, folder || '/') || name)";
/// With no more than so many in memory, the tree is small or has not been read yet.
const FEW_LISTINGS: usize = 32;
/// A JavaScript host holds all of a statement's rows at once.
const LISTINGS_AT_ONCE: usize = 128;
/// The listing of a larger folder is not stored, since each change there would write it again.
const MAX_STORED_LISTING: usize = 400;

#[derive(Clone, Debug)]
pub struct Entry {
    pub stamp: Stamp,
    pub state: State,
    pub ignored: bool,
    /// Tells a move from a new file. Format 1 did not keep it.
    pub identity: Option<Stamp>,
    /// Its size, if it falls under the budget.
    pub charge: Option<f64>,
}

impl Entry {
    pub fn absent(ignored: bool) -> Entry {
        Entry { stamp: Stamp::UNTRUSTED, state: State::Absent, ignored, identity: None, charge: None }
    }

    pub fn is_folder(&self) -> bool {
        self.state.is_folder()
    }

    pub fn is_absent(&self) -> bool {
        self.state == State::Absent
    }

    /// For its share of the budget.
    pub fn is_waiting(&self) -> bool {
        self.state == State::Uncaptured { reason: UncapturedReason::NotYet }
    }
}

/// The root is filed under a folder that no path can have; absolute paths keep their slash apart from it.
pub(super) fn key_of(path: &str) -> (&str, &str) {
    match paths::parent(path) {
        _ if path.is_empty() => (".", ""),
        "" if paths::is_outside(path) => ("/", paths::name(path)),
        folder => (folder, paths::name(path)),
    }
}

pub struct Tree {
    pub(super) db: Rc<Database>,
    listings: RefCell<HashMap<String, Arc<Listing>>>,
    /// The folders that the open transaction has changed.
    touched: RefCell<BTreeSet<String>>,
    /// How far `changed_folders` has been taken in.
    serial: Cell<Option<f64>>,
}

impl Tree {
    pub(super) fn new(db: Rc<Database>) -> Tree {
        let (listings, touched, serial) = Default::default();
        Tree { db, listings, touched, serial }
    }

    pub fn get(&self, path: &str) -> Result<Option<Entry>> {
        let (folder, name) = key_of(path);
        let sql = "SELECT stamp, state, ignored, identity, charge FROM tree WHERE folder = ? AND name = ?";
        let entry = self.db.row(sql, &[&folder, &name], |row| {
            let stamp = |column| row.number(column).map(|stamp| Stamp(stamp as i64));
            Ok(Entry {
                stamp: stamp(0).unwrap_or(Stamp::UNTRUSTED),
                state: from_json(row.text(1).unwrap_or_default())?,
                ignored: row.integer(2) == Some(1),
                identity: stamp(3),
                charge: row.number(4),
            })
        })?;
        entry.transpose()
    }

    /// A path's stamp, from memory if its folder's listing is there.
    pub fn listed(&self, path: &str) -> Result<Option<Listed>> {
        let (folder, name) = key_of(path);
        if let Some(listing) = self.listings.borrow().get(folder) {
            return Ok(listing.get(name));
        }
        if path.is_empty() {
            return Ok(self.listing(folder)?.get(name));
        }
        Ok(self.get(path)?.map(|entry| Listed { stamp: entry.stamp, is_folder: entry.is_folder() }))
    }

    /// Whether the folder is in view and captured, so that what it lacks is known to be absent.
    pub fn is_listed(&self, folder: &str) -> Result<bool> {
        Ok(self.listed(folder)?.is_some_and(|listed| listed.is_folder && listed.stamp != Stamp::UNLISTED))
    }

    pub fn listing(&self, folder: &str) -> Result<Arc<Listing>> {
        if let Some(listing) = self.listings.borrow().get(folder) {
            return Ok(listing.clone());
        }
        let sql = format!("SELECT {LISTING} FROM tree WHERE folder = ?");
        let listing = self.db.row(&sql, &[&folder], |row| row.text(0).map(Listing::parse))?;
        let listing = Arc::new(listing.flatten().unwrap_or_default());
        self.listings.borrow_mut().insert(folder.to_owned(), listing.clone());
        Ok(listing)
    }

    /// Reads the stored listings in a few statements, ahead of a scan of the whole tree.
    pub fn load(&self) -> Result<()> {
        self.refresh()?;
        let mut listings = self.listings.borrow_mut();
        let sql = "SELECT folder, listing FROM changed_folders WHERE folder >= ? AND listing NOT NULL
            ORDER BY folder LIMIT ?";
        let mut next = (listings.len() < FEW_LISTINGS).then(String::new);
        while let Some(first) = next {
            let page = self.db.rows(sql, &[&first, &LISTINGS_AT_ONCE], |row| {
                (row.string(0), Arc::new(Listing::parse(row.text(1).unwrap_or_default())))
            })?;
            next = page.get(LISTINGS_AT_ONCE - 1).map(|(last, _)| last.clone());
            listings.extend(page);
        }
        self.touched.borrow().iter().for_each(|folder| drop(listings.remove(folder)));
        Ok(())
    }

    pub fn children(&self, folder: &str) -> Result<Vec<String>> {
        Ok(self.listing(folder)?.names().map(|name| paths::join(folder, name)).collect())
    }

    /// The folders that are in view and not captured yet, each with whether it is ignored.
    pub fn unlisted(&self) -> Result<Vec<(String, bool)>> {
        self.db.rows("SELECT folder, name, ignored FROM tree WHERE stamp = -1", &[], |row| {
            let name = row.text(1).unwrap_or_default();
            let path = if name.is_empty() {
                String::new()
            } else {
                paths::join(row.text(0).unwrap_or_default(), name)
            };
            (path, row.integer(2) == Some(1))
        })
    }

    /// So many paths from all over the tree, each with its hash.
    pub fn sample_files(&self, count: u32) -> Result<Vec<(String, String)>> {
        let sql = format!(
            "SELECT {TREE_PATH}, state ->> 'hash' AS hash FROM tree WHERE state ->> 'kind' = 'file' AND NOT ignored ORDER BY hash LIMIT ?"
        );
        self.db.rows(&sql, &[&count], |row| (row.string(0), row.string(1)))
    }

    pub fn put(&self, path: &str, entry: &Entry) -> Result<()> {
        privacy::notice(&self.db, path, entry.state.hash(), entry.ignored)?;
        self.db.insert_all("REPLACE INTO tree VALUES ...", &[row_of(path, entry, &to_json(&entry.state))])?;
        self.drop_listing(key_of(path).0);
        Ok(())
    }

    pub fn put_all(&self, mut entries: Vec<(String, Entry)>) -> Result<()> {
        entries.sort_unstable_by(|one, other| key_of(&one.0).cmp(&key_of(&other.0)));
        self.insert_all("REPLACE INTO tree VALUES ...", &entries)
    }

    /// Leaves the entries that are already there, but for one that says a folder was once absent.
    pub fn add_all(&self, entries: &[(String, Entry)]) -> Result<()> {
        let sql = "INSERT INTO tree VALUES ... ON CONFLICT DO UPDATE
            SET stamp = excluded.stamp, is_folder = 1, ignored = excluded.ignored, state = excluded.state,
                identity = excluded.identity
            WHERE excluded.is_folder AND state ->> 'kind' = 'absent'";
        self.insert_all(sql, entries)
    }

    fn insert_all(&self, sql: &str, entries: &[(String, Entry)]) -> Result<()> {
        let states: Vec<String> = entries.iter().map(|(_, entry)| to_json(&entry.state)).collect();
        let rows: Vec<_> =
            entries.iter().zip(&states).map(|((path, entry), state)| row_of(path, entry, state)).collect();
        self.db.insert_all(sql, &rows)?;
        for siblings in entries.chunk_by(|one, next| key_of(&one.0).0 == key_of(&next.0).0) {
            self.drop_listing(key_of(&siblings[0].0).0);
        }
        entries
            .iter()
            .try_for_each(|(path, entry)| privacy::notice(&self.db, path, entry.state.hash(), entry.ignored))
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        let (folder, name) = key_of(path);
        self.db.run("DELETE FROM tree WHERE folder = ? AND name = ?", &[&folder, &name])?;
        self.drop_listing(folder);
        Ok(())
    }

    pub fn remove_under(&self, folder: &str) -> Result<()> {
        let within = "folder = ?1 OR (folder > ?1 || '/' AND folder < ?1 || '0')";
        for own in self.db.texts(&format!("SELECT DISTINCT folder FROM tree WHERE {within}"), &[&folder])? {
            self.drop_listing(&own);
        }
        self.db.run(&format!("DELETE FROM tree WHERE {within}"), &[&folder]).map(drop)
    }

    /// Back to how it was before the first capture.
    pub fn clear(&self) -> Result<()> {
        for folder in self.db.texts("SELECT DISTINCT folder FROM tree", &[])? {
            self.drop_listing(&folder);
        }
        self.db.run_script(&format!("DELETE FROM tree; {UNLISTED_ROOT}"))
    }

    fn drop_listing(&self, folder: &str) {
        self.listings.borrow_mut().remove(folder);
        self.touched.borrow_mut().insert(folder.to_owned());
    }

    /// Drops the listings that other processes have changed.
    pub fn refresh(&self) -> Result<()> {
        let Some(mut latest) = self.serial.get() else {
            self.listings.take();
            self.serial
                .set(Some(self.db.number("SELECT max(serial) FROM changed_folders", &[])?.unwrap_or(0.0)));
            return Ok(());
        };
        let mut listings = self.listings.borrow_mut();
        self.db.each(
            "SELECT folder, serial FROM changed_folders WHERE serial > ?",
            &[&{ latest }],
            |row| {
                listings.remove(row.text(0).unwrap_or_default());
                latest = latest.max(row.number(1).unwrap_or(0.0));
            },
        )?;
        self.serial.set(Some(latest));
        Ok(())
    }

    /// Stores the listings that this transaction changed, which tells other processes too.
    pub(super) fn flush(&self) -> Result<()> {
        let touched = self.touched.take();
        if !touched.is_empty() {
            let serial = self.serial.get().unwrap_or(0.0) + 1.0;
            self.serial.set(Some(serial));
            let sql = format!(
                "REPLACE INTO changed_folders SELECT touched.value, ?2, (
                    SELECT iif(count(*) <= {MAX_STORED_LISTING}, {LISTING}, NULL) FROM (
                        SELECT is_folder, stamp, name FROM tree WHERE folder = touched.value LIMIT {MAX_STORED_LISTING} + 1
                    )
                ) FROM json_each(?1) AS touched"
            );
            self.db.run(&sql, &[&to_json(&touched), &serial])?;
        }
        Ok(())
    }

    pub(super) fn reset(&self) {
        self.listings.take();
        self.touched.take();
        self.serial.take();
    }
}

fn row_of<'a>(path: &'a str, entry: &Entry, state: &'a str) -> [SqlValue<'a>; 8] {
    let (folder, name) = key_of(path);
    let flag = |is_set| SqlValue::Number(if is_set { 1.0 } else { 0.0 });
    let number = |number: Option<f64>| number.map_or(SqlValue::Null, SqlValue::Number);
    let stamp = SqlValue::Number(entry.stamp.0 as f64);
    [
        folder.to_sql(),
        name.to_sql(),
        stamp,
        flag(entry.is_folder()),
        flag(entry.ignored),
        state.to_sql(),
        number(entry.identity.map(|it| it.0 as f64)),
        number(entry.charge),
    ]
}
