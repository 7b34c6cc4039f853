//! The undo of a conflict, made word by word. It is only ever offered: it can be wrong and still parse.

use super::layout::reindented;
use super::place::overlaps;
use crate::diff::{Block, Placement, diff_pieces};
use crate::text::Pieces;
use crate::words::word_starts;

const MAX_BYTES: usize = 1 << 20;

pub(super) fn suggest(written: &[u8], current: &[u8], wanted: &[u8]) -> Option<Vec<u8>> {
    fn unspaced(text: &[u8]) -> impl Iterator<Item = &u8> {
        text.iter().filter(|byte| !byte.is_ascii_whitespace())
    }
    if written.len() + current.len() + wanted.len() > MAX_BYTES {
        return None;
    }
    let respaced = || unspaced(written).eq(unspaced(current)).then(|| reindented(wanted, written, current));
    merge_words([written, current, wanted]).filter(|_| !wanted.is_empty()).or_else(respaced)
}

fn merge_words(texts: [&[u8]; 3]) -> Option<Vec<u8>> {
    let starts = texts.map(word_starts);
    let [written, current, wanted] =
        [0, 1, 2].map(|side| Pieces { bytes: texts[side], starts: &starts[side] });
    let changes = |side| diff_pieces(written, side, Placement::Lowest).blocks.into_iter();
    let mut all: Vec<(Block, Pieces)> = changes(wanted)
        .map(|block| (block, wanted))
        .chain(changes(current).map(|block| (block, current)))
        .collect();
    all.sort_by_key(|(block, _)| (block.before.start, block.before.end()));
    all.dedup_by(|(a, one), (b, other)| {
        a.before == b.before && one.join(a.after.range()) == other.join(b.after.range())
    });
    if all.windows(2).any(|pair| overlaps(pair[0].0.before, &pair[1].0.before.range())) {
        return None;
    }
    let (mut result, mut copied) = (Vec::new(), 0);
    for (block, side) in all {
        result.extend_from_slice(written.join(copied..block.before.start));
        result.extend_from_slice(side.join(block.after.range()));
        copied = block.before.end();
    }
    result.extend_from_slice(written.join(copied..written.count()));
    (result != texts[1] && result.last().is_none_or(|last| *last == b'\n')).then_some(result)
}
