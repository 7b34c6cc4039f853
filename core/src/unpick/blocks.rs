//! The diff that lines are followed by. A shortest diff may match one function's braces with another's;
//! this one keeps distinct lines in their place, and blocks whole.

use super::form::{Text, lines_of};
use super::nesting::{balance, filled, first_depth, has_substance, holds_parent, is_blank, is_prefix};
use super::slide::{shifted, shifts};
use super::split::{matches, words};
use crate::diff::{Block, Placement, diff_in_units, diff_pieces};
use crate::rows::Span;
use crate::scan::{common_prefix, common_suffix};
use crate::text::Units;
use foldhash::{HashMap, HashSet};
use std::hash::BuildHasher;

const MAX_REALIGNED: usize = 64;

pub(super) fn blocks_between(old: &Text, new: &Text) -> Vec<Block> {
    let mut blocks = diff_in_units(&old.bytes, &new.bytes, [Units::Bytes; 2]).blocks;
    if let [first, .., last] = blocks[..]
        && rewrites_a_line_as_it_was(&blocks, old, new)
    {
        blocks = anchored(first.through(last), old, new);
    }
    let mut blocks = realigned(&blocks, old, new);
    let mut index = 0;
    while index < blocks.len() {
        let block = blocks[index];
        let parts = parted(block, old, new);
        let (count, own) =
            (parts.len(), parts.iter().position(|it| it.before.count == 0 || it.after.count == 0));
        let top = index.checked_sub(1).map(|above| blocks[above]);
        let mut around: Vec<Block> =
            top.into_iter().chain(parts).chain(blocks.get(index + 1).copied()).collect();
        let first = usize::from(top.is_some());
        match own.and_then(|own| Some((first + own, made_whole(&around, first + own, old, new)?))) {
            Some((own, whole)) => {
                around[own] = whole;
                blocks.splice(index..=index, around.drain(first..first + count));
                index += count;
            }
            None if count == 2 && is_set_apart(&around[first..first + 2], old, new) => {
                blocks.splice(index..=index, around.drain(first..first + count));
                index += count;
            }
            None => index += 1,
        }
    }
    blocks
}

/// Where a formatter changes most lines, the few that match, such as `}`, may be the wrong ones. Blocks that
/// together keep every word, and apart do not, become one.
fn realigned(mut blocks: &[Block], old: &Text, new: &Text) -> Vec<Block> {
    let mut joined = Vec::with_capacity(blocks.len());
    while let Some(&first) = blocks.first() {
        let count = relaid_count(&blocks[..blocks.len().min(MAX_REALIGNED)], old, new).unwrap_or(1);
        joined.push(first.through(blocks[count - 1]));
        blocks = &blocks[count..];
    }
    joined
}

/// The fewest of the first blocks that have the same words on both sides, with the lines between them.
fn relaid_count(blocks: &[Block], old: &Text, new: &Text) -> Option<usize> {
    let all = blocks[0].through(*blocks.last()?);
    let mut pairs = words(old.join(&all.before.range())).zip(words(new.join(&all.after.range())));
    let (mut passed, mut counts, mut compared) = ((all.before.start, all.after.start), (0, 0), 0);
    for (index, Block { before, after }) in blocks.iter().enumerate() {
        counts.0 += words(old.join(&(passed.0..before.end()))).count();
        counts.1 += words(new.join(&(passed.1..after.end()))).count();
        passed = (before.end(), after.end());
        let common = counts.0.min(counts.1);
        if !pairs.by_ref().take(common - compared).all(|(one, other)| one == other) {
            return None;
        }
        if counts.0 == counts.1 {
            return Some(index + 1);
        }
        compared = common;
    }
    None
}

/// A block that changes some lines and adds or removes others, as the two.
fn parted(block: Block, old: &Text, new: &Text) -> Vec<Block> {
    let Block { before, after } = block;
    let common = before.count.min(after.count);
    if common == 0 || before.count == after.count {
        return vec![block];
    }
    let likeness = |from: u32, to: u32| {
        let (one, other) = (old.lines().get(from), new.lines().get(to));
        common_prefix(one, other) + common_suffix(one, other)
    };
    let is_head_changed = likeness(before.start, after.start) >= likeness(before.end() - 1, after.end() - 1);
    let [from, to] =
        [before, after].map(|span| if is_head_changed { span.start + common } else { span.end() - common });
    vec![
        Block { before: Span::from(before.start..from), after: Span::from(after.start..to) },
        Block { before: Span::from(from..before.end()), after: Span::from(to..after.end()) },
    ]
}

/// Whether the lines that are only added or only removed are a block of their own, past a blank line.
fn is_set_apart(parts: &[Block], old: &Text, new: &Text) -> bool {
    let own = |block: &Block| match (block.before.count, block.after.count) {
        (0, _) => Some(new.join(&block.after.range())),
        (_, 0) => Some(old.join(&block.before.range())),
        _ => None,
    };
    let (lines, border) = match parts.iter().map(own).collect::<Vec<_>>()[..] {
        [None, Some(lines)] => (lines, lines_of(lines).next()),
        [Some(lines), None] => (lines, lines_of(lines).next_back()),
        _ => return false,
    };
    border.is_some_and(is_blank) && first_depth(lines) == Some(0) && balance(lines) == 0 && !is_torn(lines)
}

/// A torn block that only adds or only removes, slid to where it is whole, if there is such a place.
fn made_whole(blocks: &[Block], index: usize, old: &Text, new: &Text) -> Option<Block> {
    let is_whole = |by: &i32| {
        let block = shifted(blocks[index], *by);
        !is_torn(if block.before.count == 0 {
            new.join(&block.after.range())
        } else {
            old.join(&block.before.range())
        })
    };
    let mut shifts =
        Some(shifts(blocks, index, old, new)).filter(|shifts| shifts.len() > 1 && !is_whole(&0))?;
    shifts.sort_by_key(|by| by.abs());
    shifts.into_iter().find(is_whole).map(|by| shifted(blocks[index], by))
}

/// Whether it starts inside something that it leaves, or ends in a line that describes the next.
fn is_torn(lines: &[u8]) -> bool {
    let mut open = lines_of(lines).scan(0, |open, line| {
        *open += balance(line);
        Some(*open)
    });
    open.any(|open| open < 0)
        || holds_parent(lines, lines)
        || filled(lines).next_back().is_some_and(is_prefix)
}

pub(super) fn rewrites_a_line_as_it_was(blocks: &[Block], old: &Text, new: &Text) -> bool {
    let removed: HashSet<&[u8]> =
        blocks.iter().flat_map(|block| lines_of(old.join(&block.before.range()))).collect();
    let mut added = blocks.iter().flat_map(|block| lines_of(new.join(&block.after.range())));
    !removed.is_empty() && added.any(|line| removed.contains(line) && has_substance(line))
}

/// The diff of a stretch, between the lines that each version has just once.
fn anchored(stretch: Block, old: &Text, new: &Text) -> Vec<Block> {
    let sides = [(old.lines(), stretch.before), (new.lines(), stretch.after)];
    let mut counts: HashMap<&[u8], [u32; 2]> = HashMap::default();
    for (side, (lines, _)) in sides.iter().enumerate() {
        lines.iter().for_each(|line| counts.entry(line).or_default()[side] += 1);
    }
    let [above, below]: [(Vec<u32>, Vec<u64>); 2] = sides.map(|(lines, span)| {
        let distinct =
            span.range().filter(|line| counts[lines.get(*line)] == [1, 1] && has_substance(lines.get(*line)));
        distinct.map(|line| (line, foldhash::fast::FixedState::default().hash_one(lines.get(line)))).unzip()
    });
    let anchors = matches(&above.1, &below.1).into_iter().map(|(from, to)| (above.0[from], below.0[to]));
    let (mut blocks, mut passed) = (Vec::new(), (stretch.before.start, stretch.after.start));
    for (from, to) in anchors.chain([(stretch.before.end(), stretch.after.end())]) {
        if passed != (from, to) {
            let between = diff_pieces(
                old.lines().slice(passed.0..from),
                new.lines().slice(passed.1..to),
                Placement::Readable,
            );
            let moved = |span: Span, by: u32| Span { start: span.start + by, ..span };
            let placed = |block: Block| Block {
                before: moved(block.before, passed.0),
                after: moved(block.after, passed.1),
            };
            blocks.extend(between.blocks.into_iter().map(placed));
        }
        passed = (from + 1, to + 1);
    }
    blocks
}
