//! Three-way merge of text, on bytes. As in git, changes that touch count as overlapping: with no
//! unchanged line between them, nothing says in which order they belong.

use crate::diff::{Block, Placement, diff_pieces, equal_ends, replace_all};
use crate::rows::Span;
use crate::text::{self, Decoder, LineStarts, Units};
use crate::wire::{apply, wire};
use std::{cell::LazyCell, ops::Range};

/// How much of each side an overlap quotes.
const MAX_QUOTED_BYTES: usize = 4096;

#[apply(wire)]
pub struct Overlap {
    /// In `ours`.
    pub lines: Span,
    pub current: String,
    /// What `theirs` has there.
    pub wanted: String,
}

pub struct Merge {
    /// The merged text, in which `theirs` wins each overlap.
    pub bytes: Vec<u8>,
    pub overlaps: Vec<Overlap>,
}

/// Applies to `ours` what changed from `base` to `theirs`.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Merge {
    merge_decoded(base, ours, theirs, text::decoder_for)
}

/// For a host that has decoders of its own, and so need not carry their tables.
pub fn merge_decoded(
    base: &[u8],
    ours: &[u8],
    theirs: &[u8],
    decoder_for: impl Fn(&[u8]) -> Decoder,
) -> Merge {
    let decoders = LazyCell::new(|| [ours, theirs].map(&decoder_for));
    let same_units = Units::of(base) == Units::of(ours) && Units::of(base) == Units::of(theirs);
    let starts = [base, ours, theirs].map(LineStarts::of);
    let (base, ours, theirs) = (starts[0].over(base), starts[1].over(ours), starts[2].over(theirs));
    let diff = |side| match same_units {
        true => diff_pieces(base, side, Placement::Lowest),
        false => replace_all(base, side),
    };
    let [our_blocks, their_blocks] = [ours, theirs].map(|side| diff(side).blocks);
    let mut sides = [Cursor::new(&our_blocks), Cursor::new(&their_blocks)];

    let mut merge = Merge { bytes: Vec::with_capacity(ours.all().len()), overlaps: Vec::new() };
    let mut copied = 0;
    while let Some(Region { base: old, ours: current, theirs: wanted }) = next_region(&mut sides) {
        let (old, current_bytes, wanted_bytes) =
            (base.join(old), ours.join(current.clone()), theirs.join(wanted.clone()));
        if wanted_bytes == old || wanted_bytes == current_bytes {
            continue;
        }
        merge.bytes.extend_from_slice(ours.join(copied..current.start));
        merge.bytes.extend_from_slice(wanted_bytes);
        copied = current.end;
        if current_bytes != old {
            let (head, tail) = equal_ends(ours.slice(current.clone()), theirs.slice(wanted.clone()));
            let [current, wanted] =
                [current, wanted].map(|lines| lines.start + head as u32..lines.end - tail as u32);
            merge.overlaps.push(Overlap {
                lines: current.clone().into(),
                current: quote(ours.join(current), &decoders[0]),
                wanted: quote(theirs.join(wanted), &decoders[1]),
            });
        }
    }
    merge.bytes.extend_from_slice(ours.join(copied..ours.count()));
    merge
}

/// The same stretch of the three texts, with a line that nobody changed, or the file's end, on each side.
struct Region {
    base: Range<u32>,
    ours: Range<u32>,
    theirs: Range<u32>,
}

struct Cursor<'a> {
    blocks: &'a [Block],
    /// Where the last block passed ends, in the base and in this side.
    passed: (u32, u32),
}

impl<'a> Cursor<'a> {
    fn new(blocks: &'a [Block]) -> Self {
        Self { blocks, passed: (0, 0) }
    }

    /// This side's number for a base line that lies between the last block passed and the next.
    fn locate(&self, line: u32) -> u32 {
        line - self.passed.0 + self.passed.1
    }

    /// Passes the next block if it starts no later than `line`, and gives its end in the base.
    fn pass_block_at(&mut self, line: u32) -> Option<u32> {
        let (block, rest) = self.blocks.split_first().filter(|(block, _)| block.before.start <= line)?;
        *self = Self { blocks: rest, passed: (block.before.end(), block.after.end()) };
        Some(block.before.end())
    }
}

fn next_region([ours, theirs]: &mut [Cursor; 2]) -> Option<Region> {
    let start = ours.blocks.first().into_iter().chain(theirs.blocks.first()).map(|b| b.before.start).min()?;
    let (our_start, their_start) = (ours.locate(start), theirs.locate(start));
    let mut end = start;
    while let Some(block_end) = ours.pass_block_at(end).or_else(|| theirs.pass_block_at(end)) {
        end = end.max(block_end);
    }
    Some(Region {
        base: start..end,
        ours: our_start..ours.locate(end),
        theirs: their_start..theirs.locate(end),
    })
}

fn quote(bytes: &[u8], decode: &Decoder) -> String {
    let (mut text, cut) = text::decode_start(bytes, MAX_QUOTED_BYTES, decode);
    if cut > 0 {
        text.push('…');
    }
    text
}
