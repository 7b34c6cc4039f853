//! Tells which versions a search has to read. It lists a line with the newest version that has it, so
//! only the lines that the next version dropped need to be looked at.

use super::FoundLine;
use crate::scan::{common_prefix, common_suffix};
use crate::{delta, text};
use std::ops::Range;

/// Dropped lines are searched together, about this many bytes at a time.
const GROUP_BYTES: usize = 64 << 10;
/// Passing over a version takes about as long as searching this many bytes, and a share of its own.
const VERSION_COST: usize = 2 << 10;
const SHARE: usize = 8;

/// Successive versions of a path as the store keeps them, oldest first, and not checked against their hashes.
#[derive(Default)]
pub struct Run {
    /// For each version: its number, its length in `bytes`, and 1 if it is a delta against the one before.
    pub entries: Vec<u32>,
    /// A version with no contents has none here.
    pub bytes: Vec<u8>,
}

impl Run {
    pub(super) fn oldest(&self) -> Option<u32> {
        self.entries.first().copied()
    }

    pub(super) fn count(&self) -> u32 {
        self.entries.len() as u32 / 3
    }
}

#[derive(Default)]
pub(super) struct Sifted {
    /// Ascending: the versions that may be the newest in the run to have some matching line.
    pub numbers: Vec<u32>,
    /// In bytes searched.
    pub cost: usize,
}

#[derive(Default)]
struct Contents {
    number: u32,
    bytes: Vec<u8>,
    /// Missing where the bytes are the text.
    decoded: Option<String>,
}

impl Contents {
    fn new(number: u32, bytes: Vec<u8>) -> Contents {
        let decoded = match text::is_binary(&bytes) {
            true => Some(String::new()),
            false => (!bytes.is_ascii()).then(|| text::decode(&bytes)),
        };
        Contents { number, bytes, decoded }
    }

    fn text(&self) -> &[u8] {
        self.decoded.as_ref().map_or(&self.bytes, |text| text.as_bytes())
    }
}

/// Whole lines of `before`, among them all that `after` lacks.
fn dropped(before: &[u8], after: &[u8]) -> Range<usize> {
    let head = common_prefix(before, after);
    let start = memchr::memrchr(b'\n', &before[..head]).map_or(0, |at| at + 1);
    let tail = before.len() - common_suffix(&before[start..], &after[start..]);
    start..memchr::memchr(b'\n', &before[tail..]).map_or(before.len(), |at| tail + at + 1)
}

/// Unless `is_by_line`, every version is searched whole.
pub(super) fn sift(run: &Run, is_by_line: bool, find: impl Fn(&str) -> Vec<FoundLine>) -> Sifted {
    let mut sifted = Sifted::default();
    let mut group = Vec::new();
    // Each version in the group, with how many lines the group has up to its end.
    let mut ends: Vec<(u32, u32)> = Vec::new();
    let mut pass = |version: &Contents, next: Option<&Contents>| {
        let text = version.text();
        let lines = next.filter(|_| is_by_line).map_or(text, |next| &text[dropped(text, next.text())]);
        group.extend_from_slice(lines);
        let is_unended = lines.last().is_some_and(|last| *last != b'\n');
        let count = text::Units::Bytes.count_line_feeds(lines) + u32::from(is_unended);
        ends.push((version.number, ends.last().map_or(0, |end| end.1) + count));
        sifted.cost = sifted.cost.saturating_add(VERSION_COST + text.len() / SHARE + lines.len());
        // A line with no end must stay the last.
        if is_unended || !is_by_line || next.is_none() || group.len() >= GROUP_BYTES {
            let found = find(str::from_utf8(&group).expect("whole lines of a text are text"));
            let owner = |found: &FoundLine| ends[ends.partition_point(|end| end.1 < found.line)].0;
            sifted.numbers.extend(found.iter().map(owner));
            sifted.numbers.dedup();
            group.clear();
            ends.clear();
        }
    };

    let mut rest = run.bytes.as_slice();
    let mut last: Option<Contents> = None;
    for &[number, length, is_delta] in run.entries.as_chunks().0 {
        let piece = rest.split_off(..length as usize).unwrap_or_default();
        let bytes = match &last {
            Some(base) if is_delta == 1 => delta::apply(&base.bytes, piece).unwrap_or_default(),
            _ => piece.to_vec(),
        };
        let version = Contents::new(number, bytes);
        if let Some(last) = &last {
            pass(last, Some(&version));
        }
        last = Some(version);
    }
    if let Some(last) = &last {
        pass(last, None);
    }
    sifted
}
