//! The rows of one window. Only these are decoded and highlighted.

use super::{FileDiff, Side, highlight::highlight, layout::Stretch};
use crate::diff::Block;
use crate::rows::{Layout, Line, Row, RowRequest, RowWindow, Span};
use crate::text::{self, Decoder};
use std::ops::Range;

/// A longer line is cut here.
const MAX_LINE_BYTES: usize = 10_000;
/// A block up to this size has its words compared as a whole, so they may move between its lines.
const MAX_WHOLE_BLOCK_BYTES: usize = 16 * 1024;

impl FileDiff {
    pub fn rows(&self, request: &RowRequest) -> RowWindow {
        self.rows_decoded(request, text::decoder_for)
    }

    /// For a host that has decoders of its own, and so need not carry their tables.
    pub fn rows_decoded(&self, request: &RowRequest, decoder_for: impl Fn(&[u8]) -> Decoder) -> RowWindow {
        let [before, after] = [&self.before, &self.after]
            .map(|side| Reader { side, decode: side.decoder.get_or_init(|| decoder_for(&side.bytes)) });
        let narrowed =
            request.ignore_whitespace.then(|| self.blocks_ignoring_whitespace([before.decode, after.decode]));
        let sides = Sides { before, after };
        let everything = [Span::from(0..u32::MAX)];
        let wanted = Span { start: request.start, count: request.count };
        let mut window = RowWindow { total: 0, start: wanted.start, rows: Vec::new(), hunk_rows: Vec::new() };
        let expanded = if request.expand_all { &everything[..] } else { &request.expanded };
        for stretch in self.stretches(expanded, narrowed) {
            let (first, count) = (window.total, stretch.rows(request.layout));
            window.total += count;
            if let Stretch::Hunk(_) = stretch {
                window.hunk_rows.push(first);
            }
            let shown = wanted.start.saturating_sub(first)..wanted.end().saturating_sub(first).min(count);
            match stretch {
                _ if shown.is_empty() => {}
                Stretch::Hunk(hunk) => window.rows.push(Row::Hunk { hunk }),
                Stretch::Fold(lines) => window.rows.push(Row::Fold { lines }),
                Stretch::Same(block) => window.rows.extend(shown.map(|offset| Row::Same {
                    before: sides.before.line(block.before.start + offset),
                    after: sides.after.line(block.after.start + offset),
                })),
                Stretch::Changed(block) => sides.push_changed(block, request.layout, shown, &mut window.rows),
            }
        }
        window.start = window.start.min(window.total);
        window
    }
}

struct Reader<'a> {
    side: &'a Side,
    decode: &'a Decoder,
}

impl Reader<'_> {
    fn line(&self, index: u32) -> Line {
        let (content, ending) = self.side.content(index);
        let (text, cut) = text::decode_start(content, MAX_LINE_BYTES, self.decode);
        Line { number: index + 1, text, words: Vec::new(), cut: cut as u32, ending }
    }

    fn size(&self, lines: Span) -> usize {
        self.side.lines().join(lines.range()).len()
    }
}

struct Sides<'a> {
    before: Reader<'a>,
    after: Reader<'a>,
}

impl Sides<'_> {
    /// The lines at these offsets into the block, on each side that has them.
    fn highlighted(&self, block: Block, offsets: Range<u32>) -> (Vec<Line>, Vec<Line>) {
        let read = |reader: &Reader, lines: Span| -> Vec<Line> {
            (offsets.start..offsets.end.min(lines.count))
                .map(|offset| reader.line(lines.start + offset))
                .collect()
        };
        let (mut before, mut after) = (read(&self.before, block.before), read(&self.after, block.after));
        highlight(&mut before, &mut after);
        (before, after)
    }

    fn push_changed(&self, block: Block, layout: Layout, shown: Range<u32>, rows: &mut Vec<Row>) {
        let small = self.before.size(block.before) + self.after.size(block.after) <= MAX_WHOLE_BLOCK_BYTES;
        let whole = small.then(|| self.highlighted(block, 0..u32::MAX));
        let pair = |offset: u32| match &whole {
            Some((before, after)) => {
                (before.get(offset as usize).cloned(), after.get(offset as usize).cloned())
            }
            None => {
                let (mut before, mut after) = self.highlighted(block, offset..offset + 1);
                (before.pop(), after.pop())
            }
        };
        rows.extend(shown.map(|row| {
            let (before, after) = match (layout, row.checked_sub(block.before.count)) {
                (Layout::Split, _) => pair(row),
                (Layout::Unified, None) => (pair(row).0, None),
                (Layout::Unified, Some(offset)) => (None, pair(offset).1),
            };
            Row::Changed { before, after }
        }));
    }
}
