//! The line diff. Equal ends are trimmed as bytes, the rest is split and interned, the ids are compared,
//! and the changes slide to where a reader expects them.

mod script;
mod sequence;
mod slide;
mod solve;

use crate::rows::Span;
use crate::scan::{common_prefix, common_suffix};
use crate::text::{LineStarts, Pieces, Units};
use script::Script;
pub(crate) use {sequence::equal_ends, slide::Placement};

/// Equal bytes kept around the changed part, for changes to slide into.
const MARGIN: usize = 2048;

/// Lines of `before` that gave way to lines of `after`. One side may be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub before: Span,
    pub after: Span,
}

impl Block {
    /// From the start of this block to the end of a later one.
    pub(crate) fn through(self, last: Self) -> Self {
        Self {
            before: Span::from(self.before.start..last.before.end()),
            after: Span::from(self.after.start..last.after.end()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diff {
    /// In order, with at least one equal line between any two.
    pub blocks: Vec<Block>,
    pub added: u32,
    pub removed: u32,
    /// No shorter diff exists. False when the search hit its bound: the diff is right, but coarser.
    pub exact: bool,
}

impl Diff {
    pub(crate) fn new(blocks: Vec<Block>, exact: bool) -> Self {
        let added = blocks.iter().map(|block| block.after.count).sum();
        let removed = blocks.iter().map(|block| block.before.count).sum();
        Self { blocks, added, removed, exact }
    }
}

/// Compares two texts by line. A line's end is part of it.
pub fn diff(before: &[u8], after: &[u8]) -> Diff {
    diff_in_units(before, after, [before, after].map(Units::of))
}

/// For texts whose units are known without a byte order mark.
pub fn diff_in_units(before: &[u8], after: &[u8], units: [Units; 2]) -> Diff {
    let (head, tail) = if units[0] == units[1] { far_ends(before, after, units[0]) } else { (0, 0) };
    let [old, new] = [before, after].map(|side| &side[head..side.len() - tail]);
    let starts = [LineStarts::new(old, units[0]), LineStarts::new(new, units[1])];
    let (old, new) = (starts[0].over(old), starts[1].over(new));
    let mut diff =
        if units[0] == units[1] { diff_pieces(old, new, Placement::Readable) } else { replace_all(old, new) };
    if !diff.blocks.is_empty() {
        let skipped = units[0].count_line_feeds(&before[..head]);
        for block in &mut diff.blocks {
            block.before.start += skipped;
            block.after.start += skipped;
        }
    }
    diff
}

/// The bytes of whole lines at each end that are too far from any change to matter.
fn far_ends(before: &[u8], after: &[u8], units: Units) -> (usize, usize) {
    let prefix = common_prefix(before, after);
    let suffix = common_suffix(&before[prefix..], &after[prefix..]);
    let head = units.line_ends(before, 0..prefix.saturating_sub(MARGIN)).next_back();
    let tail = units.line_ends(before, before.len() - suffix.saturating_sub(MARGIN)..before.len()).next();
    (head.unwrap_or(0), tail.map_or(0, |start| before.len() - start))
}

/// The diff of texts in different units, whose lines can be neither equal nor mixed.
pub(crate) fn replace_all(before: Pieces, after: Pieces) -> Diff {
    Diff::new(
        vec![Block { before: Span::from(0..before.count()), after: Span::from(0..after.count()) }],
        true,
    )
}

pub(crate) fn diff_pieces(before: Pieces, after: Pieces, placement: Placement) -> Diff {
    let (head, tail) = equal_ends(before, after);
    let [old, new] = [before, after].map(|side| side.slice(head as u32..side.count() - tail as u32));

    let Script { mut removed, mut added, exact } = solve::solve(old, new);
    removed.iter_mut().chain(&mut added).for_each(|run| run.start += head as u32);
    let removed = slide::slide(before, &removed, &added, placement);
    let added = slide::slide(after, &added, &removed, placement);
    Diff::new(script::pair_up(&removed, &added), exact)
}

/// Compares things that are known by their hashes.
pub(crate) fn diff_hashes(before: &[u64], after: &[u64]) -> Vec<Block> {
    let bytes =
        [before, after].map(|side| side.iter().flat_map(|hash| hash.to_le_bytes()).collect::<Vec<_>>());
    let starts: Vec<u32> = (0..=before.len().max(after.len()) as u32).map(|index| index * 8).collect();
    let [old, new] = bytes.each_ref().map(|bytes| Pieces { bytes, starts: &starts[..=bytes.len() / 8] });
    diff_pieces(old, new, Placement::Lowest).blocks
}
