//! Single values of the store: facts, bookmarks and work under way.

use super::Store;
use super::database::to_json;
use crate::Result;
use serde::{Serialize, de::DeserializeOwned};
use std::marker::PhantomData;

/// A key, with the type of its value. Each module declares the ones that it keeps.
pub struct Meta<Value>(&'static str, PhantomData<Value>);

impl<Value> Meta<Value> {
    pub const fn new(key: &'static str) -> Self {
        Meta(key, PhantomData)
    }
}

const REVISION: Meta<u32> = Meta::new("revision");
const DROPPED_THROUGH: Meta<u32> = Meta::new("droppedThrough");

impl Store {
    pub fn meta<Value: DeserializeOwned>(&self, key: &Meta<Value>) -> Result<Option<Value>> {
        self.db.record("SELECT value FROM meta WHERE key = ?", &[&key.0])
    }

    pub fn set_meta<Value: Serialize>(&self, key: &Meta<Value>, value: &Value) -> Result<()> {
        self.db.run("REPLACE INTO meta VALUES (?, ?)", &[&key.0, &to_json(value)]).map(drop)
    }

    pub fn clear_meta<Value>(&self, key: &Meta<Value>) -> Result<()> {
        self.db.run("DELETE FROM meta WHERE key = ?", &[&key.0]).map(drop)
    }

    /// Rises with every change to the history, whichever process made it.
    pub fn revision(&self) -> Result<u32> {
        Ok(self.meta(&REVISION)?.unwrap_or(0))
    }

    pub(super) fn raise_revision(&self) -> Result<()> {
        let sql = "INSERT INTO meta VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1";
        self.db.run(sql, &[&REVISION.0]).map(drop)
    }

    /// Turns up to this number were dropped to keep the store under its cap.
    pub fn dropped_through(&self) -> Result<u32> {
        Ok(self.meta(&DROPPED_THROUGH)?.unwrap_or(0))
    }

    pub(super) fn set_dropped_through(&self, turn: u32) -> Result<()> {
        self.set_meta(&DROPPED_THROUGH, &turn)
    }

    /// Numbers are never used twice, even once their rows are gone.
    pub(super) fn next_number(&self, table: &str) -> Result<u32> {
        Ok(self.db.integer("SELECT seq FROM sqlite_sequence WHERE name = ?", &[&table])?.unwrap_or(0) + 1)
    }
}
