//! A diff's block says only that some lines gave way to others. Their words say which came of which.

use crate::diff::{Block, diff_hashes};
use crate::rows::Span;
use crate::text::Pieces;
use std::hash::BuildHasher;

/// Past this, a block is taken as one piece.
const MAX_BYTES: usize = 1 << 20;

pub(super) fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}

/// Without what formatters change. This only finds which lines belong together: a parser judges meaning.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = text.chunk_by(|one, next| is_word_byte(one) && is_word_byte(next));
    words.filter(|word| !word[0].is_ascii_whitespace() && !b"'\",;()".contains(&word[0]))
}

/// Whether all of the first come in the second, in order.
pub(super) fn is_among<'a>(
    mut some: impl Iterator<Item = &'a [u8]>,
    mut all: impl Iterator<Item = &'a [u8]>,
) -> bool {
    some.all(|one| all.any(|other| one == other))
}

#[derive(Default)]
struct Words {
    hashes: Vec<u64>,
    /// Each word's line and length.
    places: Vec<(u32, usize)>,
    /// The bytes in each line's words.
    sizes: Vec<usize>,
}

impl Words {
    fn of(lines: Pieces) -> Words {
        let mut all = Words::default();
        for (line, text) in (0..).zip(lines.iter()) {
            all.sizes.push(0);
            for word in words(text) {
                all.hashes.push(foldhash::fast::FixedState::default().hash_one(word));
                all.places.push((line, word.len()));
                all.sizes[line as usize] += word.len();
            }
        }
        all
    }

    fn on(&self, line: u32) -> std::ops::Range<usize> {
        let first = |line: u32| self.places.partition_point(|place| place.0 < line);
        first(line)..first(line + 1)
    }
}

/// Pairs of indices of equal hashes, in order.
pub(super) fn matches(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let ends = Block { before: Span::from(old.len() as u32..old.len() as u32), after: Span::from(0..0) };
    let (mut pairs, mut passed) = (Vec::new(), (0, 0));
    for block in diff_hashes(old, new).into_iter().chain([ends]) {
        pairs.extend((passed.0..block.before.start as usize).zip(passed.1..));
        passed = (block.before.end() as usize, block.after.end() as usize);
    }
    pairs
}

/// The pairs of lines that share at least half of the shorter one's words, and the bytes that they share.
fn links(old: &Words, new: &Words) -> Vec<(u32, u32, usize)> {
    let mut links: Vec<(u32, u32, usize)> = Vec::new();
    for (one, other) in matches(&old.hashes, &new.hashes) {
        let ((from, size), (to, _)) = (old.places[one], new.places[other]);
        match links.last_mut() {
            Some(last) if (last.0, last.1) == (from, to) => last.2 += size,
            _ => links.push((from, to, size)),
        }
    }
    links.retain(|&(from, to, size)| 2 * size >= old.sizes[from as usize].min(new.sizes[to as usize]));
    links
}

/// The bytes that are shared if each line came of the one in the same position.
fn shared_line_by_line(old: &Words, new: &Words) -> usize {
    let shared = |line: u32| {
        let others = &new.hashes[new.on(line)];
        let is_shared = |word: &usize| others.iter().take(200).any(|other| *other == old.hashes[*word]);
        old.on(line).filter(is_shared).map(|word| old.places[word].1).sum::<usize>()
    };
    (0..old.sizes.len() as u32).map(shared).sum()
}

/// The block as pieces that follow each other on both sides, each as small as can be told.
pub(super) fn split(block: Block, old: Pieces, new: Pieces) -> Vec<Block> {
    let (old, new) = (old.slice(block.before.range()), new.slice(block.after.range()));
    if old.count() == 0 || new.count() == 0 || old.count() + new.count() == 2 {
        return vec![block];
    }
    let mut linked: Vec<Block> = Vec::new();
    if old.all().len() + new.all().len() <= MAX_BYTES {
        let (old, new) = (Words::of(old), Words::of(new));
        let mut links = links(&old, &new);
        let shared = links.iter().map(|link| link.2).sum::<usize>();
        let is_rewrapped = old.hashes == new.hashes && old.sizes != new.sizes;
        if old.sizes.len() == new.sizes.len() && !is_rewrapped && shared <= shared_line_by_line(&old, &new) {
            links.clear();
        }
        for (from, to, _) in links {
            let link = Block { before: Span::from(from..from + 1), after: Span::from(to..to + 1) };
            match linked.last_mut() {
                Some(last) if from < last.before.end() || to < last.after.end() => *last = last.through(link),
                _ => linked.push(link),
            }
        }
    }
    close_brackets(&mut linked, [old, new]);

    let (mut pieces, mut passed) = (Vec::new(), (0, 0));
    let end =
        Block { before: Span::from(old.count()..old.count()), after: Span::from(new.count()..new.count()) };
    for next in linked.into_iter().chain([end]) {
        let (before, after) = (passed.0..next.before.start, passed.1..next.after.start);
        if before.len() == after.len() {
            let line = |start| Span { start, count: 1 };
            pieces.extend(before.zip(after).map(|(from, to)| Block { before: line(from), after: line(to) }));
        } else {
            pieces.push(Block { before: before.into(), after: after.into() });
        }
        pieces.push(next);
        passed = (next.before.end(), next.after.end());
    }
    pieces.pop();
    for piece in &mut pieces {
        piece.before.start += block.before.start;
        piece.after.start += block.after.start;
    }
    pieces
}

/// A line such as `);` has no words to link it. It belongs to the piece that lacks it.
fn close_brackets(linked: &mut [Block], sides: [Pieces; 2]) {
    for index in 0..linked.len() {
        let next = linked.get(index + 1);
        let limits =
            next.map_or(sides.map(|side| side.count()), |next| [next.before.start, next.after.start]);
        let Block { before, after } = &mut linked[index];
        let spans = [before, after];
        let open = [0, 1].map(|side| super::nesting::balance(sides[side].join(spans[side].range())));
        let side = usize::from(open[1] > open[0]);
        let mut lacking = open[0].abs_diff(open[1]);
        while lacking > 0 && spans[side].end() < limits[side] {
            let line = sides[side].get(spans[side].end());
            if words(line).next().is_some() || !line.contains(&b')') {
                break;
            }
            spans[side].count += 1;
            lacking = lacking.saturating_add_signed(super::nesting::balance(line));
        }
    }
}
