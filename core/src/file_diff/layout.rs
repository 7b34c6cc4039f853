//! A view as stretches of like rows. There are a few for each change, however long the file is.

use super::{CONTEXT, FileDiff};
use crate::diff::Block;
use crate::rows::{Layout, RowCounts, Span};

#[derive(Clone, Copy)]
pub enum Stretch {
    Hunk(u32),
    Fold(Span),
    Same(Block),
    Changed(Block),
}

impl Stretch {
    pub fn rows(self, layout: Layout) -> u32 {
        match (self, layout) {
            (Self::Hunk(_) | Self::Fold(_), _) => 1,
            (Self::Changed(block), Layout::Unified) => block.before.count + block.after.count,
            (Self::Changed(block) | Self::Same(block), _) => block.before.count.max(block.after.count),
        }
    }
}

impl FileDiff {
    pub fn row_counts(&self) -> RowCounts {
        let stretches = self.stretches(&[], None);
        let total = |layout| stretches.iter().map(|stretch| stretch.rows(layout)).sum();
        RowCounts { unified: total(Layout::Unified), split: total(Layout::Split) }
    }

    /// `narrowed` gives each hunk other blocks to show than its own.
    pub(super) fn stretches(&self, expanded: &[Span], narrowed: Option<&[Vec<Block>]>) -> Vec<Stretch> {
        if self.binary {
            return Vec::new();
        }
        let mut expanded = expanded.to_vec();
        expanded.sort_unstable_by_key(|span| span.start);
        let mut view = Builder { stretches: Vec::new(), before: 0, after: 0, expanded: &expanded };
        for (hunk, number) in self.hunks().iter().zip(1..) {
            view.fold_until(hunk.after.start);
            view.stretches.push(Stretch::Hunk(number));
            let blocks = narrowed.map_or(self.blocks_of(hunk), |narrowed| &narrowed[number as usize - 1]);
            for (index, &block) in blocks.iter().enumerate() {
                view.fold_until(block.after.start.saturating_sub(CONTEXT));
                view.show_until(block.after.start);
                view.stretches.push(Stretch::Changed(block));
                (view.before, view.after) = (block.before.end(), block.after.end());
                let next = blocks.get(index + 1).map_or(hunk.after.end(), |next| next.after.start);
                view.show_until(next.min(block.after.end() + CONTEXT));
            }
        }
        view.fold_until(self.after.lines().count());
        view.stretches
    }
}

struct Builder<'a> {
    stretches: Vec<Stretch>,
    /// The next line of each side.
    before: u32,
    after: u32,
    expanded: &'a [Span],
}

impl Builder<'_> {
    fn pass_until(&mut self, end: u32, stretch: impl Fn(Block) -> Stretch) {
        if end > self.after {
            let after = Span::from(self.after..end);
            self.stretches.push(stretch(Block { before: Span { start: self.before, ..after }, after }));
            (self.before, self.after) = (self.before + after.count, end);
        }
    }

    fn show_until(&mut self, end: u32) {
        self.pass_until(end, Stretch::Same);
    }

    /// Hides the lines up to `end`, except the expanded ones.
    fn fold_until(&mut self, end: u32) {
        let fold = |block: Block| Stretch::Fold(block.after);
        while let Some((span, rest)) = self.expanded.split_first().filter(|(span, _)| span.start < end) {
            if span.count > 0 {
                self.pass_until(span.start, fold);
                self.show_until(span.end().min(end));
            }
            if span.end() > end {
                break;
            }
            self.expanded = rest;
        }
        self.pass_until(end, fold);
    }
}
