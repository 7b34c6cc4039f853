//! Merges and the like, which are stored only if an edit comes to name them. A long history of a large file
//! gives many, each nearly a stored version, so past a point they are held as deltas against those.

use crate::Result;
use crate::cache::ByteCache;
use std::collections::VecDeque;
use std::rc::Rc;
use turnback_core::delta;

const MAX_WHOLE_BYTES: usize = 16 << 20;
/// Between requests: a view asks for the rows of what an earlier answer named.
const MAX_KEPT_BYTES: usize = 64 << 20;
const MIN_DELTA_BYTES: usize = 4096;
const CANDIDATE_BASES: usize = 4;

#[derive(Clone)]
pub(super) struct DerivedVersion {
    /// With one, `bytes` are a delta against it.
    base: Option<String>,
    bytes: Rc<[u8]>,
}

impl DerivedVersion {
    pub fn bytes(self, read: impl FnOnce(&str) -> Result<Option<Rc<[u8]>>>) -> Result<Option<Rc<[u8]>>> {
        let Some(base) = self.base else { return Ok(Some(self.bytes)) };
        Ok(read(&base)?.and_then(|base| delta::apply(&base, &self.bytes).ok()).map(Rc::from))
    }
}

pub(super) struct Derived {
    versions: ByteCache<String, DerivedVersion>,
    /// The stored versions that were read last, with their sizes. What is derived next is made from them.
    sources: VecDeque<(String, usize)>,
}

impl Default for Derived {
    fn default() -> Derived {
        Derived { versions: ByteCache::new(usize::MAX), sources: VecDeque::new() }
    }
}

impl Derived {
    pub fn get(&mut self, hash: &str) -> Option<DerivedVersion> {
        self.versions.get(hash)
    }

    pub fn note_read(&mut self, hash: &str, size: usize) {
        if size >= MIN_DELTA_BYTES {
            self.sources.truncate(CANDIDATE_BASES - 1);
            self.sources.push_front((hash.to_owned(), size));
        }
    }

    /// The stored version to hold one of this size against, if memory calls for that.
    pub fn base_for(&self, size: usize) -> Option<String> {
        let is_needed = size >= MIN_DELTA_BYTES && self.versions.bytes() + size > MAX_WHOLE_BYTES;
        let nearest = self.sources.iter().min_by_key(|(_, own)| own.abs_diff(size));
        nearest.filter(|_| is_needed).map(|(hash, _)| hash.clone())
    }

    pub fn add(&mut self, hash: &str, bytes: &[u8], base: Option<(Rc<[u8]>, String)>) {
        let delta = base.map(|(base, name)| (delta::encode(&base, bytes), name));
        let version = match delta.filter(|(delta, _)| delta.len() < bytes.len() / 2) {
            Some((delta, base)) => DerivedVersion { base: Some(base), bytes: delta.into() },
            None => DerivedVersion { base: None, bytes: bytes.into() },
        };
        let size = version.bytes.len();
        self.versions.put(hash.to_owned(), version, size);
    }

    pub fn trim(&mut self) {
        self.versions.shrink_to(MAX_KEPT_BYTES);
    }
}
