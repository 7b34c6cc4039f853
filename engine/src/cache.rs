//! A cache bounded by the bytes that it holds.

use lru::LruCache;
use std::borrow::Borrow;
use std::hash::Hash;

/// What an entry takes besides its contents.
const ENTRY_BYTES: usize = 200;

pub struct ByteCache<Key, Value> {
    entries: LruCache<Key, (Value, usize)>,
    bytes: usize,
    max_bytes: usize,
}

impl<Key: Hash + Eq, Value: Clone> ByteCache<Key, Value> {
    pub fn new(max_bytes: usize) -> Self {
        ByteCache { entries: LruCache::unbounded(), bytes: 0, max_bytes }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get<Name: Hash + Eq + ?Sized>(&mut self, key: &Name) -> Option<Value>
    where
        Key: Borrow<Name>,
    {
        self.entries.get(key).map(|(value, _)| value.clone())
    }

    /// A value larger than the whole cache is not kept.
    pub fn put(&mut self, key: Key, value: Value, bytes: usize) {
        let bytes = bytes + ENTRY_BYTES;
        if bytes <= self.max_bytes {
            self.bytes += bytes;
            self.bytes -= self.entries.put(key, (value, bytes)).map_or(0, |(_, replaced)| replaced);
            self.shrink_to(self.max_bytes);
        }
    }

    /// Drops the entries that were used longest ago.
    pub fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes {
            self.drop_oldest();
        }
    }

    pub fn keep_newest(&mut self, count: usize) {
        (count..self.entries.len()).for_each(|_| self.drop_oldest());
    }

    fn drop_oldest(&mut self) {
        self.bytes -= self.entries.pop_lru().map_or(self.bytes, |(_, (_, freed))| freed);
    }

    pub fn clear(&mut self) {
        self.shrink_to(0);
    }
}
