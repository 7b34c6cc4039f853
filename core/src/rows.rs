//! The rows of a unified or side-by-side view, handed out by window.

use crate::wire::{apply, wire, wire_union};
use std::ops::Range;

#[apply(wire)]
#[derive(Copy, Default)]
pub enum Layout {
    #[default]
    Unified,
    Split,
}

/// Lines `start..start + count`, counted from 0.
#[apply(wire)]
#[derive(Copy)]
pub struct Span {
    pub start: u32,
    pub count: u32,
}

impl Span {
    pub fn end(self) -> u32 {
        self.start.saturating_add(self.count)
    }

    pub fn range(self) -> Range<u32> {
        self.start..self.end()
    }
}

impl From<Range<u32>> for Span {
    fn from(range: Range<u32>) -> Self {
        Self { start: range.start, count: range.end - range.start }
    }
}

#[apply(wire)]
#[derive(Default)]
pub struct RowRequest {
    #[serde(default)]
    pub layout: Layout,
    /// Unchanged lines of `after` to show although they are far from a change.
    #[serde(default)]
    pub expanded: Vec<Span>,
    #[serde(default)]
    pub expand_all: bool,
    /// Lines that differ only in whitespace count as unchanged. Hunks keep their numbers.
    #[serde(default)]
    pub ignore_whitespace: bool,
    pub start: u32,
    pub count: u32,
}

#[apply(wire)]
pub struct RowWindow {
    /// Rows in the whole view.
    pub total: u32,
    pub start: u32,
    pub rows: Vec<Row>,
    /// The row at which each hunk begins.
    pub hunk_rows: Vec<u32>,
}

#[apply(wire_union)]
pub enum Row {
    /// Heads the hunk with this number, counted from 1.
    Hunk {
        hunk: u32,
    },
    /// Hidden unchanged lines of `after`. Add the span, or part of it, to `expanded` to show them.
    Fold {
        lines: Span,
    },
    Same {
        before: Line,
        after: Line,
    },
    /// Unified rows have one side; split rows may have both.
    Changed {
        before: Option<Line>,
        after: Option<Line>,
    },
}

#[apply(wire)]
pub struct Line {
    /// Counted from 1.
    pub number: u32,
    /// Decoded for display, without its line end.
    pub text: String,
    /// The changed words, in UTF-16 units of `text`.
    pub words: Vec<Span>,
    /// Bytes left off the end of a very long line.
    pub cut: u32,
    pub ending: LineEnding,
}

#[apply(wire)]
#[derive(Copy)]
pub enum LineEnding {
    Lf,
    Crlf,
    None,
}

/// How many rows a view has before any fold is opened.
#[apply(wire)]
#[derive(Copy, Default)]
pub struct RowCounts {
    pub unified: u32,
    pub split: u32,
}
