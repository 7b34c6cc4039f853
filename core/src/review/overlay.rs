//! Pending hunks, placed on the text of an editor. That text may have been typed in since, and has one kind
//! of line end. The host decodes every text alike, so nothing here knows of encodings.

mod undone;

use super::HunkView;
use crate::diff::{Block, diff, equal_ends};
use crate::file_diff::CONTEXT;
use crate::history::Status;
use crate::rows::Span;
use crate::text::{LineStarts, Units};
use crate::wire::{apply, wire};
use std::ops::Range;
use undone::Undone;

/// One change to the file, with its two sides as text.
#[apply(wire)]
pub struct Layer {
    pub before: String,
    pub after: String,
    pub hunks: Vec<HunkView>,
}

#[apply(wire)]
#[derive(Default)]
pub struct Overlay {
    /// From the top down.
    pub hunks: Vec<PlacedHunk>,
    /// Pending hunks of which the text holds nothing any more.
    pub reverted: Vec<HunkPlace>,
    /// The text as it would be with every pending hunk undone.
    pub baseline: String,
}

#[apply(wire)]
#[derive(Copy)]
pub struct HunkPlace {
    /// The index of its layer.
    pub layer: u32,
    /// Counted from 1, as a `Target` takes it.
    pub hunk: u32,
}

#[apply(wire)]
pub struct PlacedHunk {
    #[serde(flatten)]
    pub place: HunkPlace,
    /// From its first changed line to its last. Empty if it only removes.
    pub lines: Span,
    /// Without lines that were written later.
    pub added: Vec<Span>,
    pub removed: Vec<Removal>,
    /// Later changes that its undo would overwrite.
    pub conflicts: Vec<Span>,
}

#[apply(wire)]
pub struct Removal {
    /// The lines that stand in its place.
    pub lines: Span,
    pub count: u32,
    pub text: String,
}

/// `layers` are oldest first.
pub fn overlay(layers: &[Layer], text: &str) -> Overlay {
    let text = with_line_feeds(text).into_bytes();
    let mut overlay = Overlay::default();
    let mut baseline = text.clone();
    for (index, layer) in layers.iter().enumerate().rev() {
        let pending = Pending::of(layer);
        let undone = pending.undo_in(&text);
        pending.place(index as u32, &text, &undone, &mut overlay);
        baseline = if baseline == text { undone.bytes } else { pending.undo_in(&baseline).bytes };
    }
    overlay.hunks.sort_by_key(|hunk| hunk.lines.start);
    Overlay { baseline: String::from_utf8_lossy(&baseline).into_owned(), ..overlay }
}

/// The line of the saved text that a line of the editor's text is, unless it was typed since.
pub fn saved_line(saved: &str, text: &str, line: u32) -> Option<u32> {
    let typed = diff(with_line_feeds(text).as_bytes(), with_line_feeds(saved).as_bytes()).blocks;
    let is_typed = typed.iter().any(|block| block.before.range().contains(&line));
    (!is_typed).then(|| follow(&typed, &(line..line + 1)).start)
}

/// Editors take a lone CR for a line end too.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A layer in an editor's lines.
#[derive(Default)]
struct Pending {
    after: Vec<u8>,
    /// `after` without the pending hunks.
    undone: Vec<u8>,
    /// Each one's number, and its changed lines in `after`.
    hunks: Vec<(u32, Range<u32>)>,
}

impl Pending {
    fn of(layer: &Layer) -> Pending {
        let ending = if layer.before.contains('\n') || layer.after.contains('\n') { '\n' } else { '\r' };
        let [before, after] =
            [&layer.before, &layer.after].map(|text| text.split_inclusive(ending).collect::<Vec<_>>());
        let cut = |lines: &[&str], range: Range<u32>| {
            let lines = lines.iter().skip(range.start as usize).take(range.len());
            with_line_feeds(&lines.copied().collect::<String>()).into_bytes()
        };
        let mut pending = Pending::default();
        let (mut copied, mut line) = (0, 0);
        for (hunk, number) in layer.hunks.iter().zip(1..).filter(|(hunk, _)| hunk.status == Status::Pending) {
            let between = cut(&after, copied..hunk.after.start);
            let (old, new) = (cut(&before, hunk.before.range()), cut(&after, hunk.after.range()));
            line += Units::Bytes.count_line_feeds(&between);
            // A hunk that changes only line ends has nothing to show here.
            if old != new {
                let changed = without_context(&old, &new);
                pending.hunks.push((number, line + changed.start..line + changed.end));
            }
            line += Units::Bytes.count_line_feeds(&new);
            pending.append(&between, &between);
            pending.append(&old, &new);
            copied = hunk.after.end();
        }
        let rest = cut(&after, copied..u32::MAX);
        pending.append(&rest, &rest);
        pending
    }

    fn append(&mut self, undone: &[u8], after: &[u8]) {
        self.undone.extend_from_slice(undone);
        self.after.extend_from_slice(after);
    }

    fn undo_in(&self, text: &[u8]) -> Undone {
        Undone::of(&self.undone, &self.after, text)
    }

    fn place(&self, layer: u32, text: &[u8], undone: &Undone, overlay: &mut Overlay) {
        let later = diff(&self.after, text).blocks;
        let homes: Vec<Range<u32>> = self.hunks.iter().map(|(_, lines)| follow(&later, lines)).collect();
        let origins: Vec<Range<u32>> = self.hunks.iter().map(|(_, lines)| lines.clone()).collect();
        let mut placed: Vec<Option<PlacedHunk>> = vec![None; homes.len()];
        let place_of = |index: usize| HunkPlace { layer, hunk: self.hunks[index].0 };
        let starts = LineStarts::of(&undone.bytes);

        for block in diff(&undone.bytes, text).blocks {
            let owners = owners(&homes, block.after);
            for index in owners.clone() {
                let hunk = placed[index].get_or_insert_with(|| PlacedHunk {
                    place: place_of(index),
                    lines: block.after,
                    added: Vec::new(),
                    removed: Vec::new(),
                    conflicts: Vec::new(),
                });
                hunk.lines = Span::from(hunk.lines.start..block.after.end());
                if index != owners.start {
                    continue;
                }
                hunk.added.extend(untouched(block.after, &later));
                if block.before.count > 0 {
                    let old = starts.over(&undone.bytes).join(block.before.range());
                    let text = String::from_utf8_lossy(old).into_owned();
                    hunk.removed.push(Removal { lines: block.after, count: block.before.count, text });
                }
            }
        }
        for &(origin, lines) in &undone.conflicts {
            for hunk in placed[owners(&origins, origin)].iter_mut().flatten() {
                if !hunk.conflicts.contains(&lines) {
                    hunk.conflicts.push(lines);
                }
            }
        }
        for (index, hunk) in placed.into_iter().enumerate() {
            match hunk {
                Some(hunk) => overlay.hunks.push(hunk),
                None => overlay.reverted.push(place_of(index)),
            }
        }
    }
}

fn without_context(old: &[u8], new: &[u8]) -> Range<u32> {
    let starts = [old, new].map(LineStarts::of);
    let (old, new) = (starts[0].over(old), starts[1].over(new));
    let (head, tail) = equal_ends(old, new);
    CONTEXT.min(head as u32)..new.count() - CONTEXT.min(tail as u32)
}

/// Where lines have gone after later changes, with whatever replaced either end of them.
pub(super) fn follow(later: &[Block], lines: &Range<u32>) -> Range<u32> {
    let shifted = |line: u32, passed: usize| match later[..passed].last() {
        Some(block) => line.saturating_sub(block.before.end()) + block.after.end(),
        None => line,
    };
    let above = later.partition_point(|block| block.before.end() <= lines.start);
    let start = match later.get(above) {
        Some(block) if block.before.start <= lines.start => block.after.start,
        _ => shifted(lines.start, above),
    };
    let end = shifted(lines.end, later.partition_point(|block| block.before.start < lines.end));
    start.min(end)..end.max(start)
}

/// The hunks that these lines touch, or else the nearest one.
fn owners(homes: &[Range<u32>], lines: Span) -> Range<usize> {
    let first = homes.partition_point(|home| home.end < lines.start);
    let end = homes.partition_point(|home| home.start <= lines.end());
    if first < end || homes.is_empty() {
        return first..end;
    }
    let above = first.checked_sub(1).map(|index| lines.start - homes[index].end);
    let below = homes.get(first).map(|home| home.start - lines.end());
    if above.unwrap_or(u32::MAX) <= below.unwrap_or(u32::MAX) { first - 1..first } else { first..first + 1 }
}

/// The parts of these lines that no later change wrote.
fn untouched(lines: Span, later: &[Block]) -> Vec<Span> {
    let first = later.partition_point(|block| block.after.end() <= lines.start);
    let mut parts = Vec::new();
    let mut start = lines.start;
    for block in later[first..].iter().take_while(|block| block.after.start < lines.end()) {
        parts.push(start..block.after.start);
        start = block.after.end();
    }
    parts.push(start..lines.end());
    parts.into_iter().filter(|part| !part.is_empty()).map(Span::from).collect()
}
