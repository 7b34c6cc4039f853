//! Reads successive versions of a path as they are stored, for the core to replay.

use super::Store;
use super::block::inflate;
use super::database::{Row, to_json};
use super::edits::IN_LIST;
use crate::cache::ByteCache;
use crate::{Result, parallel};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use turnback_core::query::StoredVersion;
use turnback_core::versions::Versions;

/// One read holds no more than about this, and replays no more than about that.
const MAX_STORED_BYTES: usize = 16 << 20;
const MAX_FULL_BYTES: usize = 256 << 20;
const BLOCKS_AT_ONCE: usize = 128;
const KEPT_BLOCK_BYTES: usize = 48 << 20;
/// Versions are found by hash, so all over their table, which SQLite's usual cache cannot hold.
const PAGE_CACHE_KIB: u32 = 32 << 10;

/// The numbers are 0 for a version that the store does not have.
#[derive(serde::Deserialize)]
struct Located {
    number: u32,
    hash: String,
    base: String,
    block: u32,
    start: usize,
    length: usize,
    size: usize,
}

pub struct VersionReader<'a> {
    store: &'a Store,
    /// A block holds versions of many files, so a search comes back to it once for each.
    blocks: ByteCache<u32, Rc<Vec<u8>>>,
    /// No block is kept until a second path shows that the question is about many.
    first_path: Option<String>,
    usual_page_cache: Option<f64>,
}

impl<'a> VersionReader<'a> {
    pub fn new(store: &'a Store) -> Self {
        VersionReader {
            store,
            blocks: ByteCache::new(KEPT_BLOCK_BYTES),
            first_path: None,
            usual_page_cache: None,
        }
    }

    /// From number `from` towards `to`, which may be lower. They come oldest first.
    pub fn read(&mut self, path: &str, from: u32, to: u32) -> Result<Vec<StoredVersion>> {
        let rows = self.locate(path, from, to)?;
        let keeps_blocks = !rows.is_empty() && self.first_path.get_or_insert_with(|| path.to_owned()) != path;
        let mut versions = Vec::with_capacity(rows.len());
        let mut awaited: BTreeMap<u32, Vec<(usize, Range<usize>)>> = BTreeMap::new();
        let cut = |block: &[u8], range: Range<usize>| block.get(range).unwrap_or_default().to_vec();
        for (place, row) in rows.iter().enumerate() {
            let range = row.start..row.start.saturating_add(row.length);
            let is_delta = !row.base.is_empty() && place > 0 && rows[place - 1].hash == row.base;
            let piece = if !is_delta && !row.base.is_empty() {
                self.store.versions.read(&row.hash).unwrap_or_default().to_vec()
            } else if let Some(block) = self.blocks.get(&row.block) {
                cut(&block, range)
            } else {
                awaited.entry(row.block).or_default().push((place, range));
                Vec::new()
            };
            versions.push(StoredVersion { number: row.number, piece, is_delta });
        }
        for ids in awaited.keys().collect::<Vec<_>>().chunks(BLOCKS_AT_ONCE) {
            let sql = format!("SELECT id, data FROM blocks WHERE id {IN_LIST}");
            let read = |row: Row| (row.integer(0).unwrap_or(0), row.blob(1).unwrap_or_default().to_vec());
            let streams = self.store.db.rows(&sql, &[&to_json(ids)], read)?;
            let blocks = parallel::map(&*self.store.world, &streams, |(id, stream)| {
                let last_end = awaited[id].iter().map(|(_, range)| range.end).max().unwrap_or(0);
                inflate(stream, if keeps_blocks { usize::MAX } else { last_end }).unwrap_or_default()
            });
            for ((id, _), block) in streams.iter().zip(blocks) {
                for (place, range) in &awaited[id] {
                    versions[*place].piece = cut(&block, range.clone());
                }
                if keeps_blocks {
                    let bytes = block.capacity();
                    self.blocks.put(*id, Rc::new(block), bytes);
                }
            }
        }
        Ok(versions)
    }

    fn locate(&mut self, path: &str, from: u32, to: u32) -> Result<Vec<Located>> {
        let db = &self.store.db;
        if self.usual_page_cache.is_none() {
            self.usual_page_cache = db.number("PRAGMA cache_size", &[])?;
            db.run_script(&format!("PRAGMA cache_size = -{PAGE_CACHE_KIB}"))?;
        }
        let (low, high, order) = if from < to { (from, to, "ASC") } else { (to, from, "DESC") };
        let sql = format!(
            r#"SELECT format('[%d,"%s","%s",%d,%d,%d,%d]', number, hash, base, block, start, length, size) AS data
            FROM timeline LEFT JOIN versions USING (hash) WHERE path = ? AND number BETWEEN ? AND ?
            ORDER BY edit {order}, made {order} LIMIT ?"#
        );
        let mut rows: Vec<Located> = db.records(&sql, &[&path, &low, &high, &(high - low + 1)])?;
        let (mut stored, mut full) = (0, 0);
        let last = rows.iter().enumerate().position(|(place, row)| {
            let older = rows.get(if from < to { place.wrapping_sub(1) } else { place + 1 });
            stored += if older.is_some_and(|older| older.hash == row.base) { row.length } else { row.size };
            full += row.size;
            stored > MAX_STORED_BYTES || full > MAX_FULL_BYTES
        });
        rows.truncate(last.map_or(usize::MAX, |last| last + 1));
        if from >= to {
            rows.reverse();
        }
        Ok(rows)
    }
}

impl Drop for VersionReader<'_> {
    fn drop(&mut self) {
        if let Some(usual) = self.usual_page_cache {
            let _ = self.store.db.run_script(&format!("PRAGMA cache_size = {usual}"));
        }
    }
}
