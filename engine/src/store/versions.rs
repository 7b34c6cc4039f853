//! File contents by sha256: whole or as deltas, in blocks.

use super::block::{Block, Piece, inflate};
use super::database::{Database, Row, ToSql};
use super::derived::Derived;
use crate::Result;
use crate::cache::ByteCache;
use crate::world::World;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use turnback_core::delta;
use turnback_core::history::State;
use turnback_core::versions::{Versions, hex};

const MIN_DELTA_BYTES: usize = 2048;
const SMALL_FILE_BYTES: usize = 32 << 10;
/// Compressed. A call's block is seldom larger, and a full one from a capture seldom smaller.
const SMALL_BLOCK_BYTES: u32 = 10 << 10;
/// A read replays the whole chain of deltas, so it is bounded in steps and in bytes copied.
const USUAL_DEPTH: u32 = 48;
/// What the format allows.
const MAX_DEPTH: u32 = 64;
const MAX_CHAIN_BYTES: usize = 128 << 20;
/// Recording comes back only to the files in hand, while a view reads a whole turn more than once.
const RECENT_WHILE_RECORDING: usize = 64;
const MAX_HELD_BYTES: usize = 64 << 20;

pub(super) const PIECE_COLUMNS: &str = "block, hash, size, start, length, base, depth";

/// A piece and its block, from `PIECE_COLUMNS`.
pub(super) fn piece_in(row: Row) -> (u32, Piece) {
    let [block, size, start, length, depth] = [0, 2, 3, 4, 6].map(|column| row.integer(column).unwrap_or(0));
    let (size, start, length) = (size as usize, start as usize, length as usize);
    (block, Piece { hash: row.string(1), size, start, length, base: row.text(5).map(str::to_owned), depth })
}

type Bytes = Rc<[u8]>;

pub struct VersionStore {
    world: World,
    db: Rc<Database>,
    open: RefCell<Block>,
    /// Apart from whole versions, which each step of a chain would otherwise have to inflate.
    open_deltas: RefCell<Block>,
    unflushed: RefCell<HashMap<String, Bytes>>,
    derived: RefCell<Derived>,
    recent: RefCell<ByteCache<String, Bytes>>,
    /// As far as each has been inflated.
    blocks: RefCell<ByteCache<u32, Rc<Vec<u8>>>>,
    /// Read whole from the database and verified, during `holding`.
    held: RefCell<Option<ByteCache<String, Bytes>>>,
}

impl Versions for VersionStore {
    fn read(&self, hash: &str) -> Option<Bytes> {
        self.db.defer(self.try_read(hash))?
    }

    fn offer(&self, bytes: &[u8]) -> String {
        let hash = self.hash_of(bytes);
        let base = self.derived.borrow().base_for(bytes.len());
        let base = base.and_then(|base| Some((self.db.defer(self.stored(&base))??, base)));
        self.derived.borrow_mut().add(&hash, bytes, base);
        hash
    }
}

impl VersionStore {
    pub(super) fn new(world: World, db: Rc<Database>) -> VersionStore {
        VersionStore {
            world,
            db,
            open: RefCell::default(),
            open_deltas: RefCell::default(),
            unflushed: RefCell::default(),
            derived: RefCell::default(),
            recent: RefCell::new(ByteCache::new(4 << 20)),
            blocks: RefCell::new(ByteCache::new(1 << 20)),
            held: RefCell::default(),
        }
    }

    pub fn hash_of(&self, bytes: &[u8]) -> String {
        hex(&self.world.sha256(bytes))
    }

    /// For work that comes back to many versions, each of which can cost the inflating of a block.
    pub fn holding<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.held.borrow().is_some() {
            return work();
        }
        self.held.replace(Some(ByteCache::new(MAX_HELD_BYTES)));
        let result = work();
        self.held.take();
        result
    }

    pub fn has(&self, hash: &str) -> Result<bool> {
        Ok(self.unflushed.borrow().contains_key(hash) || self.locate(hash)?.is_some())
    }

    fn locate(&self, hash: &str) -> Result<Option<(u32, Piece)>> {
        self.db.row(&format!("SELECT {PIECE_COLUMNS} FROM versions WHERE hash = ?"), &[&hash], piece_in)
    }

    /// The version, its base, and so on, in one statement.
    fn locate_chain(&self, hash: &str) -> Result<Vec<(u32, Piece)>> {
        let sql = format!(
            "WITH RECURSIVE chain AS (
                SELECT * FROM versions WHERE hash = ?
                UNION ALL SELECT versions.* FROM chain JOIN versions ON versions.hash = chain.base LIMIT {MAX_DEPTH}
            ) SELECT {PIECE_COLUMNS} FROM chain"
        );
        self.db.rows(&sql, &[&hash], piece_in)
    }

    /// Nothing if the version is missing or does not match its hash.
    pub fn try_read(&self, hash: &str) -> Result<Option<Bytes>> {
        let derived = self.derived.borrow_mut().get(hash);
        let bytes = match derived {
            Some(derived) => derived.bytes(|base| self.stored(base))?,
            None => None,
        };
        if bytes.is_some() {
            return Ok(bytes);
        }
        let bytes = self.stored(hash)?;
        self.derived.borrow_mut().note_read(hash, bytes.as_ref().map_or(0, |bytes| bytes.len()));
        Ok(bytes)
    }

    fn stored(&self, hash: &str) -> Result<Option<Bytes>> {
        let known = self.unflushed.borrow().get(hash).cloned().or_else(|| self.recent.borrow_mut().get(hash));
        if known.is_some() { Ok(known) } else { self.load(hash, true) }
    }

    /// Whether the database itself gives the version back whole.
    pub fn is_intact(&self, hash: &str) -> Result<bool> {
        Ok(self.unflushed.borrow().contains_key(hash) || self.load(hash, false)?.is_some())
    }

    /// Reads from the database; with `from_recent`, only back to a version that was read before.
    pub(super) fn load(&self, hash: &str, from_recent: bool) -> Result<Option<Bytes>> {
        let held = |hash: &str| self.held.borrow_mut().as_mut()?.get(hash);
        if let Some(bytes) = held(hash) {
            return Ok(Some(bytes));
        }
        let (mut deltas, mut bases) = (Vec::new(), None);
        let (mut located, mut is_all_stored) = (self.locate(hash)?, true);
        let whole: Bytes = loop {
            let Some((block, piece)) = located else { return Ok(None) };
            let Some(bytes) = self.read_piece(block, &piece)? else { return Ok(None) };
            let Some(base) = piece.base else { break bytes };
            deltas.push(bytes);
            if let Some(bytes) = held(&base) {
                break bytes;
            }
            if let Some(bytes) = self.recent.borrow_mut().get(&base).filter(|_| from_recent) {
                is_all_stored = false;
                break bytes;
            }
            if bases.is_none() {
                bases = Some(self.locate_chain(&base)?.into_iter());
            }
            located = bases.as_mut().and_then(Iterator::next);
        };
        let bytes = match deltas.pop() {
            None => Some(whole),
            Some(first) => (deltas.iter().rev())
                .fold(delta::apply(&whole, &first), |base, next| delta::apply(&base?, next))
                .map(Bytes::from)
                .ok(),
        };
        let Some(bytes) = bytes.filter(|bytes| self.hash_of(bytes) == hash) else { return Ok(None) };
        if let Some(held) = self.held.borrow_mut().as_mut().filter(|_| is_all_stored) {
            held.put(hash.to_owned(), bytes.clone(), bytes.len());
        }
        self.recent.borrow_mut().put(hash.to_owned(), bytes.clone(), bytes.len());
        Ok(Some(bytes))
    }

    /// Nothing if its block is missing or corrupt. A block is inflated only as far as the piece at first, and
    /// whole if it is wanted again.
    pub(super) fn read_piece(&self, block: u32, piece: &Piece) -> Result<Option<Bytes>> {
        let range = piece.start..piece.start.saturating_add(piece.length);
        let known = self.blocks.borrow_mut().get(&block);
        if let Some(bytes) = known.as_ref().and_then(|bytes| bytes.get(range.clone())) {
            return Ok(Some(bytes.into()));
        }
        let wanted = if known.is_some() { usize::MAX } else { range.end };
        let inflated = self.db.row("SELECT data FROM blocks WHERE id = ?", &[&block], |row| {
            inflate(row.blob(0)?, wanted).or_else(|| inflate(row.blob(0)?, range.end))
        })?;
        let Some(bytes) = inflated.flatten().map(Rc::new) else { return Ok(None) };
        self.blocks.borrow_mut().put(block, bytes.clone(), bytes.len());
        Ok(bytes.get(range).map(Bytes::from))
    }

    /// Call it between requests, never during one.
    pub fn trim_derived(&self) {
        self.derived.borrow_mut().trim();
    }

    /// Stores the state's version if it was only offered so far.
    pub fn keep_derived(&self, state: &State, base: Option<&str>) -> Result<()> {
        let Some(hash) = state.hash().filter(|hash| self.derived.borrow_mut().get(hash).is_some()) else {
            return Ok(());
        };
        self.try_read(hash)?.map_or(Ok(()), |bytes| self.repair(hash, &bytes, base))
    }

    /// Like `put`, but does not trust a copy that is already there.
    pub fn repair(&self, hash: &str, bytes: &[u8], base: Option<&str>) -> Result<()> {
        if self.is_intact(hash)? {
            return Ok(());
        }
        let was_damaged = self.db.run("DELETE FROM versions WHERE hash = ?", &[&hash])? > 0;
        self.put(hash, bytes, base.filter(|_| !was_damaged)).map(drop)
    }

    /// `base` is the path's previous version, against which this one may be kept as a delta. Returns whether
    /// the store lacked it.
    pub fn put(&self, hash: &str, bytes: &[u8], base: Option<&str>) -> Result<bool> {
        if self.has(hash)? {
            return Ok(false);
        }
        match base.map(|base| self.delta_against(base, bytes)).transpose()?.flatten() {
            Some((depth, delta)) => {
                let (hash, base) = (hash.to_owned(), base.map(str::to_owned));
                self.open_deltas
                    .borrow_mut()
                    .add(Piece { hash, size: bytes.len(), start: 0, length: 0, base, depth }, &delta);
            }
            None => self.open.borrow_mut().add_whole(hash, bytes),
        }
        if self.open.borrow().is_full() || self.open_deltas.borrow().is_full() || bytes.len() > 1 << 20 {
            self.flush()?;
        } else {
            let bytes = Bytes::from(bytes);
            self.unflushed.borrow_mut().insert(hash.to_owned(), bytes.clone());
            let mut recent = self.recent.borrow_mut();
            recent.keep_newest(RECENT_WHILE_RECORDING);
            recent.put(hash.to_owned(), bytes.clone(), bytes.len());
        }
        Ok(true)
    }

    /// Like `put`, for a piece of a large file, which no cache should hold.
    pub fn put_chunk(&self, hash: &str, bytes: &[u8]) -> Result<()> {
        if !self.open.borrow().pieces.iter().any(|piece| piece.hash == hash) && !self.has(hash)? {
            self.open.borrow_mut().add_whole(hash, bytes);
        }
        if self.open.borrow().is_full() { self.flush() } else { Ok(()) }
    }

    /// With its depth. Nothing unless it saves enough.
    fn delta_against(&self, base: &str, bytes: &[u8]) -> Result<Option<(u32, Vec<u8>)>> {
        let size = bytes.len();
        let located = if size < MIN_DELTA_BYTES { None } else { self.locate(base)? };
        let Some((block, Piece { depth, .. })) = located else { return Ok(None) };
        if depth >= USUAL_DEPTH || (depth as usize + 1).saturating_mul(size) > MAX_CHAIN_BYTES {
            return Ok(None);
        }
        // Reading a base inflates its block, which a small file's delta repays only if that is small too.
        let is_at_hand = self.recent.borrow_mut().get(base).is_some();
        let block_size = || self.db.integer("SELECT length(data) FROM blocks WHERE id = ?", &[&block]);
        if !is_at_hand && size < SMALL_FILE_BYTES && block_size()? >= Some(SMALL_BLOCK_BYTES) {
            return Ok(None);
        }
        let delta = self.stored(base)?.map(|base| delta::encode(&base, bytes));
        Ok(delta.filter(|delta| delta.len() < size / 2).map(|delta| (depth + 1, delta)))
    }

    pub(super) fn flush(&self) -> Result<()> {
        self.unflushed.borrow_mut().clear();
        self.insert(&self.open.take())?;
        self.insert(&self.open_deltas.take())
    }

    pub(super) fn insert(&self, block: &Block) -> Result<()> {
        if block.pieces.is_empty() {
            Ok(())
        } else {
            self.insert_compressed(&self.world.compress(&block.bytes), &block.pieces)
        }
    }

    /// Versions that the store has already are left out.
    pub fn insert_compressed(&self, data: &[u8], pieces: &[Piece]) -> Result<()> {
        let block = self
            .db
            .run("INSERT INTO blocks (data) VALUES (?)", &[&data])
            .and_then(|_| self.db.integer("SELECT last_insert_rowid()", &[]))?;
        let rows: Vec<_> = (pieces.iter())
            .map(|Piece { hash, size, start, length, base, depth }| {
                [
                    hash.to_sql(),
                    size.to_sql(),
                    block.to_sql(),
                    start.to_sql(),
                    length.to_sql(),
                    base.to_sql(),
                    depth.to_sql(),
                ]
            })
            .collect();
        if self.db.insert_all("INSERT OR IGNORE INTO versions VALUES ...", &rows)? == 0 {
            self.db.run("DELETE FROM blocks WHERE id = ?", &[&block])?;
        }
        Ok(())
    }

    /// Forgets what is held in memory, after a rollback or once versions were removed.
    pub(super) fn reset(&self) {
        self.open.take();
        self.open_deltas.take();
        self.unflushed.take();
        self.recent.borrow_mut().clear();
        self.blocks.borrow_mut().clear();
        self.held.borrow_mut().iter_mut().for_each(ByteCache::clear);
    }
}
