//! One version written as its difference from another. This is part of the store format.
//!
//! A delta is the base's length, the target's length, and then instructions until it ends. Every number
//! is unsigned LEB128. An instruction starts with `length << 1 | is_copy`:
//!
//! - An insert is followed by `length` bytes, which it appends.
//! - A copy is followed by a distance, and appends `length` bytes of the base. They start that far from
//!   where the last copy ended, or from 0. The distance is zigzag-coded: 0, -1, 1, -2 are 0, 1, 2, 3.

use crate::scan::{common_prefix, common_suffix};

/// The base is indexed in blocks of this size, and shorter matches are not looked for.
const BLOCK: usize = 16;
const LONG_ENOUGH: usize = 256;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DeltaError {
    #[error("the delta was made for another base")]
    WrongBase,
    #[error("the delta is damaged")]
    Damaged,
}

pub fn encode(base: &[u8], target: &[u8]) -> Vec<u8> {
    let mut delta = Writer::default();
    delta.number(base.len() as u64);
    delta.number(target.len() as u64);
    let head = common_prefix(base, target);
    let tail = common_suffix(&base[head..], &target[head..]);
    delta.copy(0, head);
    encode_middle(base, &target[head..target.len() - tail], &mut delta);
    delta.copy(base.len() - tail, tail);
    delta.bytes
}

fn encode_middle(base: &[u8], mut rest: &[u8], delta: &mut Writer) {
    if rest.len() >= 4 * BLOCK {
        let index = Index::new(base);
        let mut position = 0;
        while position + BLOCK <= rest.len() {
            let found_at = |position: usize| {
                let block = rest.get(position..)?.first_chunk()?;
                // Bytes replaced in place leave the rest where it was, however often it occurs elsewhere.
                let places = [delta.copied + position, index.place_of(block)].into_iter();
                let holding =
                    places.filter(|place| base.get(*place..).and_then(<[u8]>::first_chunk) == Some(block));
                holding
                    .map(|place| Match::around(base, place, rest, position))
                    .max_by_key(|found| found.length)
            };
            let Some(mut best) = found_at(position) else {
                // Hurry through bytes that match nothing. An odd step still meets every alignment.
                position += 1 + 2 * (position >> 12).min(16);
                continue;
            };
            // A short match may be a phrase that the base repeats, with the right place just ahead.
            for ahead in position + 1..position + 2 * BLOCK {
                if best.length >= LONG_ENOUGH {
                    break;
                }
                let covers_more =
                    |found: &Match| found.length > best.length + found.target.saturating_sub(best.target);
                best = found_at(ahead).filter(covers_more).unwrap_or(best);
            }
            delta.insert(&rest[..best.target]);
            delta.copy(best.base, best.length);
            (rest, position) = (&rest[best.target + best.length..], 0);
        }
    }
    delta.insert(rest);
}

#[derive(Clone, Copy)]
struct Match {
    base: usize,
    target: usize,
    length: usize,
}

impl Match {
    fn around(base: &[u8], place: usize, target: &[u8], position: usize) -> Self {
        let back = common_suffix(&base[..place], &target[..position]);
        let length = back + common_prefix(&base[place..], &target[position..]);
        Self { base: place - back, target: position - back, length }
    }
}

/// Where in the base a block may be found.
struct Index(Vec<u32>);

impl Index {
    fn new(base: &[u8]) -> Self {
        let blocks = base.as_chunks::<BLOCK>().0;
        let mut index = Self(vec![0; (blocks.len() * 2).next_power_of_two()]);
        // The first of equal blocks wins: it has the most after it to match.
        for (number, block) in blocks.iter().enumerate().rev() {
            let slot = index.slot(block);
            index.0[slot] = number as u32;
        }
        index
    }

    fn slot(&self, block: &[u8; BLOCK]) -> usize {
        use std::hash::BuildHasher;
        foldhash::fast::FixedState::default().hash_one(u128::from_le_bytes(*block)) as usize
            & (self.0.len() - 1)
    }

    fn place_of(&self, block: &[u8; BLOCK]) -> usize {
        self.0[self.slot(block)] as usize * BLOCK
    }
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    /// Where the last copy ended in the base.
    copied: usize,
}

impl Writer {
    fn number(&mut self, value: u64) {
        leb128::write::unsigned(&mut self.bytes, value).expect("a Vec takes every write");
    }

    fn insert(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.number((bytes.len() as u64) << 1);
            self.bytes.extend_from_slice(bytes);
        }
    }

    fn copy(&mut self, start: usize, length: usize) {
        if length > 0 {
            let distance = start as i64 - self.copied as i64;
            self.number((length as u64) << 1 | 1);
            self.number((distance << 1 ^ distance >> 63) as u64);
            self.copied = start + length;
        }
    }
}

pub fn apply(base: &[u8], mut delta: &[u8]) -> Result<Vec<u8>, DeltaError> {
    if read_number(&mut delta) != Some(base.len() as u64) {
        return Err(DeltaError::WrongBase);
    }
    read_parts(base, delta).map(|parts| parts.concat()).ok_or(DeltaError::Damaged)
}

/// Checks the whole delta before any room is taken for the target.
fn read_parts<'a>(base: &'a [u8], mut delta: &'a [u8]) -> Option<Vec<&'a [u8]>> {
    let mut missing = read_number(&mut delta)?;
    let mut parts = Vec::new();
    let mut copied: usize = 0;
    while !delta.is_empty() {
        let instruction = read_number(&mut delta)?;
        missing = missing.checked_sub(instruction >> 1)?;
        let length = usize::try_from(instruction >> 1).ok()?;
        if instruction & 1 == 0 {
            parts.push(delta.split_off(..length)?);
        } else {
            let zigzag = read_number(&mut delta)?;
            let distance = (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64);
            let start = copied.checked_add_signed(distance.try_into().ok()?)?;
            copied = start.checked_add(length)?;
            parts.push(base.get(start..copied)?);
        }
    }
    (missing == 0).then_some(parts)
}

fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    leb128::read::unsigned(bytes).ok()
}
