//! One file's comparison: its counts, its hunks, and its rows by window.

mod highlight;
mod layout;
mod whitespace;
mod window;

use crate::diff::{Block, Diff, diff};
use crate::review::Counts;
use crate::rows::{LineEnding, Span};
use crate::text::{self, Decoder, LineStarts, Pieces, Units};
use std::{cell::OnceCell, ops::Range, rc::Rc};

/// Unchanged lines shown on each side of a change.
pub const CONTEXT: u32 = 3;

/// Nearby changes with their context, as git groups them.
#[derive(Clone, Debug, PartialEq)]
pub struct Hunk {
    pub before: Span,
    pub after: Span,
    blocks: Range<usize>,
}

struct Side {
    bytes: Rc<[u8]>,
    starts: OnceCell<LineStarts>,
    decoder: OnceCell<Decoder>,
    ends_in_returns: bool,
}

impl Side {
    fn lines(&self) -> Pieces<'_> {
        self.starts.get_or_init(|| LineStarts::of(&self.bytes)).over(&self.bytes)
    }

    fn contents(&self, lines: Span) -> impl Iterator<Item = &[u8]> {
        lines.range().map(|line| self.content(line).0)
    }

    fn content(&self, line: u32) -> (&[u8], LineEnding) {
        let line = self.lines().get(line);
        match line.strip_suffix(b"\r").filter(|_| self.ends_in_returns) {
            Some(content) => (content, LineEnding::Lf),
            None => Units::of(&self.bytes).content(line),
        }
    }
}

/// Only the diff itself is computed at once, so counts are cheap.
pub struct FileDiff {
    before: Side,
    after: Side,
    binary: bool,
    diff: Diff,
    hunks: OnceCell<Vec<Hunk>>,
    ignoring_whitespace: OnceCell<Vec<Vec<Block>>>,
}

impl FileDiff {
    pub fn new(before: Rc<[u8]>, after: Rc<[u8]>) -> Self {
        let binary = text::is_binary(&before) || text::is_binary(&after);
        let diff = if binary { Diff::new(Vec::new(), true) } else { diff(&before, &after) };
        let [before, after] = [before, after].map(|bytes| Side {
            bytes,
            starts: OnceCell::new(),
            decoder: OnceCell::new(),
            ends_in_returns: false,
        });
        Self { before, after, binary, diff, hunks: OnceCell::new(), ignoring_whitespace: OnceCell::new() }
    }

    /// Unlike git, this takes carriage returns for line ends in a file that has no line feed.
    pub fn for_people(before: Rc<[u8]>, after: Rc<[u8]>) -> Self {
        if ![&before, &after].iter().all(|bytes| Units::of(bytes) == Units::Bytes && !bytes.contains(&b'\n'))
        {
            return Self::new(before, after);
        }
        let fed = |bytes: &[u8]| bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
        let mut diff = Self::new(fed(&before), fed(&after));
        for (side, bytes) in [(&mut diff.before, before), (&mut diff.after, after)] {
            side.lines();
            (side.bytes, side.ends_in_returns) = (bytes, true);
        }
        diff
    }

    /// A binary file has no counts, hunks or rows.
    pub fn is_binary(&self) -> bool {
        self.binary
    }

    /// The bytes of both sides together.
    pub fn size(&self) -> usize {
        self.before.bytes.len() + self.after.bytes.len()
    }

    /// The sides differ, but only in how their lines end.
    pub fn only_line_endings(&self) -> bool {
        let all = |side: &Side| Span::from(0..side.lines().count());
        !self.diff.blocks.is_empty()
            && self.diff.added == self.diff.removed
            && self.before.contents(all(&self.before)).eq(self.after.contents(all(&self.after)))
    }

    /// One side ends its last line, and the other does not.
    pub fn changes_final_newline(&self) -> bool {
        let ends_last_line = |side: &Side| {
            let last = side.lines().count().checked_sub(1).map(|index| side.lines().get(index));
            last.map(|line| Units::of(&side.bytes).content(line).1 != LineEnding::None)
        };
        ends_last_line(&self.before) != ends_last_line(&self.after)
    }

    pub fn counts(&self) -> Counts {
        Counts { added: self.diff.added, removed: self.diff.removed, approximate: !self.diff.exact }
    }

    /// The changed lines, without context.
    pub fn blocks(&self) -> &[Block] {
        &self.diff.blocks
    }

    pub fn blocks_of(&self, hunk: &Hunk) -> &[Block] {
        &self.diff.blocks[hunk.blocks.clone()]
    }

    /// The lines of `before` and of `after`.
    pub fn lines(&self) -> (Pieces<'_>, Pieces<'_>) {
        (self.before.lines(), self.after.lines())
    }

    pub fn hunks(&self) -> &[Hunk] {
        self.hunks.get_or_init(|| {
            let mut first = 0;
            let groups = self.diff.blocks.chunk_by(|a, b| b.before.start - a.before.end() <= 2 * CONTEXT);
            let hunks = groups.map(|group| {
                let changed = group[0].through(group[group.len() - 1]);
                let above = CONTEXT.min(changed.before.start);
                let below = CONTEXT.min(self.after.lines().count() - changed.after.end());
                let widen = |span: Span| Span::from(span.start - above..span.end() + below);
                first += group.len();
                Hunk {
                    before: widen(changed.before),
                    after: widen(changed.after),
                    blocks: first - group.len()..first,
                }
            });
            hunks.collect()
        })
    }

    /// Both sides of a hunk, with its context. The index counts from 0.
    pub fn hunk_bytes(&self, index: usize) -> (&[u8], &[u8]) {
        let hunk = &self.hunks()[index];
        (self.before.lines().join(hunk.before.range()), self.after.lines().join(hunk.after.range()))
    }

    /// `before` with only the chosen hunks applied. Indices count from 0.
    pub fn with_hunks(&self, chosen: impl Fn(usize) -> bool) -> Vec<u8> {
        let (before, after) = self.lines();
        let mut bytes = Vec::with_capacity(self.before.bytes.len().max(self.after.bytes.len()));
        let mut copied = 0;
        for (_, hunk) in self.hunks().iter().enumerate().filter(|(index, _)| chosen(*index)) {
            bytes.extend_from_slice(before.join(copied..hunk.before.start));
            bytes.extend_from_slice(after.join(hunk.after.range()));
            copied = hunk.before.end();
        }
        bytes.extend_from_slice(before.join(copied..before.count()));
        bytes
    }
}
