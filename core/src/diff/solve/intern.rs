//! Gives equal pieces equal numbers, so that the search compares integers.

use crate::{scan::equal, text::Pieces};
use std::hash::{BuildHasher, Hasher};

/// The id of every piece of `after` that `before` lacks.
pub const NEW: u32 = u32::MAX;

/// A piece's id is the index of its first occurrence in `before`.
pub fn intern(before: Pieces, after: Pieces) -> (Vec<u32>, Vec<u32>) {
    let mut table =
        Table { pieces: before, slots: vec![0; (before.count() as usize * 2).next_power_of_two()] };
    let old: Vec<u32> = before.iter().zip(0..).map(|(piece, index)| table.insert(piece, index)).collect();

    // Most pieces follow the one that matched last, and then need no hashing.
    let mut expected = 0;
    let new = after.iter().map(|piece| {
        if expected < before.count() && equal(before.get(expected), piece) {
            expected += 1;
            return old[expected as usize - 1];
        }
        let id = table.find(piece).unwrap_or(NEW);
        if id != NEW {
            expected = id + 1;
        }
        id
    });
    let new = new.collect();
    (old, new)
}

/// Open addressing. A slot holds an index plus one in the bits that address the table, and the rest of
/// the hash above them; at four bytes a slot, a long file's table still fits the cache.
struct Table<'a> {
    pieces: Pieces<'a>,
    slots: Vec<u32>,
}

impl Table<'_> {
    /// The piece's id, or else the free slot for it and its share of the hash.
    #[inline]
    fn find(&self, piece: &[u8]) -> Result<u32, (usize, u32)> {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        hasher.write(piece);
        let hash = hasher.finish();
        let mask = self.slots.len() as u32 - 1;
        let (mut place, tag) = (hash as u32 & mask, (hash >> 32) as u32 & !mask);
        loop {
            let slot = self.slots[place as usize];
            if slot == 0 {
                return Err((place as usize, tag));
            }
            if slot & !mask == tag && equal(self.pieces.get((slot & mask) - 1), piece) {
                return Ok((slot & mask) - 1);
            }
            place = (place + 1) & mask;
        }
    }

    fn insert(&mut self, piece: &[u8], index: u32) -> u32 {
        self.find(piece).unwrap_or_else(|(place, tag)| {
            self.slots[place] = tag | (index + 1);
            index
        })
    }
}
