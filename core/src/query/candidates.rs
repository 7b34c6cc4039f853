//! Tells which versions a search has to read. It lists a line with the newest version that has it, so
//! only the lines that the next version dropped need to be looked at.

use super::matcher::{FoundLine, Matcher};
use super::replay::{StoredVersion, replay};
use crate::scan::{common_prefix, common_suffix};
use crate::text;
use std::ops::Range;

/// Dropped lines are searched together, about this many bytes at a time.
const GROUP_BYTES: usize = 64 << 10;
/// Passing over a version takes about as long as searching this many bytes, and a share of its own.
const VERSION_COST: usize = 2 << 10;
const SHARE: usize = 8;

#[derive(Default)]
pub(super) struct Candidates {
    /// Ascending: the versions that may be the newest of those given to have some matching line.
    pub numbers: Vec<u32>,
    /// In bytes searched.
    pub cost: usize,
}

/// Whole lines of `before`, among them all that `after` lacks.
fn dropped(before: &[u8], after: &[u8]) -> Range<usize> {
    let head = common_prefix(before, after);
    let start = memchr::memrchr(b'\n', &before[..head]).map_or(0, |at| at + 1);
    let tail = before.len() - common_suffix(&before[start..], &after[start..]);
    start..memchr::memchr(b'\n', &before[tail..]).map_or(before.len(), |at| tail + at + 1)
}

/// If a match can span lines, every version is searched whole.
pub(super) fn candidates(versions: &[StoredVersion], matcher: &Matcher) -> Candidates {
    let mut candidates = Candidates::default();
    let is_by_line = matcher.is_by_line();
    let mut group = String::new();
    // Each version in the group, with how many lines the group has up to its end.
    let mut ends: Vec<(u32, u32)> = Vec::new();
    let mut pass = |number: u32, text: &str, next: Option<&str>| {
        let lines =
            next.filter(|_| is_by_line).map_or(text, |next| &text[dropped(text.as_bytes(), next.as_bytes())]);
        group.push_str(lines);
        let is_unended = !lines.is_empty() && !lines.ends_with('\n');
        let count = text::Units::Bytes.count_line_feeds(lines.as_bytes()) + u32::from(is_unended);
        ends.push((number, ends.last().map_or(0, |end| end.1) + count));
        candidates.cost = candidates.cost.saturating_add(VERSION_COST + text.len() / SHARE + lines.len());
        // A line with no end must stay the last.
        if is_unended || !is_by_line || next.is_none() || group.len() >= GROUP_BYTES {
            let found = matcher.find(group.as_bytes());
            let owner = |found: &FoundLine| ends[ends.partition_point(|end| end.1 < found.line)].0;
            candidates.numbers.extend(found.iter().map(owner));
            candidates.numbers.dedup();
            group.clear();
            ends.clear();
        }
    };

    let (mut last, mut last_text) = (None, String::new());
    replay(versions, |version| {
        let text = version.text().unwrap_or_default();
        if let Some(number) = last.replace(version.number) {
            pass(number, &last_text, Some(&text));
        }
        text.as_ref().clone_into(&mut last_text);
    });
    if let Some(number) = last {
        pass(number, &last_text, None);
    }
    candidates
}
