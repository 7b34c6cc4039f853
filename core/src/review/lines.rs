//! Where some lines of one version of a file are in another.

use super::compare::bytes_of;
use super::overlay::follow;
use crate::diff::{Block, diff};
use crate::history::{Edit, State};
use crate::rows::Span;
use crate::text::{self, LineStarts};
use crate::unpick::words;
use crate::versions::Versions;
use crate::wire::{apply, wire};

/// The search for who wrote some lines goes back through so many edits.
pub const MAX_EDITS_BACK: u32 = 200;
const MAX_READ_AHEAD: usize = 32;
const READ_AHEAD_BYTES: usize = 2 << 20;

#[apply(wire)]
#[derive(Copy)]
pub enum LineState {
    Unchanged,
    Changed,
    Removed,
}

/// A version's text with each line ended alike, so that a change of encoding or line ends is no change.
#[derive(Default)]
pub struct Lines(String);

impl Lines {
    /// Nothing if it is binary.
    pub fn of(bytes: &[u8]) -> Option<Lines> {
        let text = (!text::is_binary(bytes)).then(|| text::decoded(bytes))?;
        Some(Lines(match text.ends_with('\n') && !text.contains('\r') {
            true => text.into_owned(),
            false => text.lines().flat_map(|line| [line, "\n"]).collect(),
        }))
    }

    pub fn of_state(state: &State, versions: &dyn Versions) -> Option<Lines> {
        Lines::of(&bytes_of(state, versions)?)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn count(&self) -> u32 {
        self.0.lines().count() as u32
    }

    fn blocks_to(&self, other: &Lines) -> Vec<Block> {
        diff(self.0.as_bytes(), other.0.as_bytes()).blocks
    }

    /// Where these lines are in `other`, with whatever took the place of any of them.
    pub fn place_in(&self, other: &Lines, lines: Span) -> (Span, LineState) {
        let blocks = self.blocks_to(other);
        let alters = |block: &Block| block.before.start < lines.end() && lines.start < block.before.end();
        let place = Span::from(follow(&blocks, &lines.range()));
        match blocks.iter().any(alters) {
            false if lines.count > 0 => (place, LineState::Unchanged),
            _ if place.count == 0 => (place, LineState::Removed),
            _ => (place, LineState::Changed),
        }
    }

    /// Whether all that changed from `before` to `after` is in this text, whatever else has changed around it.
    /// A formatter may have laid it out anew.
    pub fn holds_change(&self, before: &Lines, after: &Lines) -> bool {
        self.holds_lines(before, after) || {
            let [own, before, after] = [self, before, after].map(Lines::word_by_word);
            before.0 != after.0 && own.0 != before.0 && own.holds_lines(&before, &after)
        }
    }

    fn word_by_word(&self) -> Lines {
        let lines =
            words(self.0.as_bytes()).flat_map(|word| [str::from_utf8(word).unwrap_or_default(), "\n"]);
        Lines(lines.collect())
    }

    fn holds_lines(&self, before: &Lines, after: &Lines) -> bool {
        let [old, new] = [before, after].map(|side| side.lines_kept_in(self));
        before.blocks_to(after).iter().all(|block| match block.after.count {
            0 => !old(block.before).contains(&true),
            _ => !new(block.after).contains(&false),
        })
    }

    /// Tells of each line in a span whether `other` has it. A brace or a blank line could as well be its
    /// neighbour's, so those count only where there are no others.
    fn lines_kept_in(&self, other: &Lines) -> impl Fn(Span) -> Vec<bool> {
        let (blocks, starts) = (self.blocks_to(other), LineStarts::of(self.0.as_bytes()));
        move |lines| {
            let has_words = |line: &u32| {
                starts
                    .over(self.0.as_bytes())
                    .get(*line)
                    .iter()
                    .any(|byte| !byte.is_ascii() || byte.is_ascii_alphanumeric())
            };
            let are_all_bare = !lines.range().any(|line| has_words(&line));
            let is_kept = |line: u32| {
                let next = blocks.get(blocks.partition_point(|block| block.before.end() <= line));
                next.is_none_or(|block| line < block.before.start)
            };
            lines.range().filter(|line| are_all_bare || has_words(line)).map(is_kept).collect()
        }
    }
}

/// Of a path's edits, newest first, those that wrote these lines of `text`, or removed what stood there.
pub fn writers_of<'a>(
    text: Lines,
    lines: Span,
    edits: &'a [Edit],
    versions: &'a dyn Versions,
) -> impl Iterator<Item = &'a Edit> {
    // Oldest first within a batch, since each version is stored as a change to the one before.
    let read = |batch: &'a [Edit]| {
        let texts = batch.iter().rev().map(|edit| (edit, Lines::of_state(&edit.before, versions)));
        texts.collect::<Vec<_>>().into_iter().rev()
    };
    let batch = (READ_AHEAD_BYTES / (text.0.len() + 1)).clamp(1, MAX_READ_AHEAD);
    let (latest, older) = edits.split_at(edits.len().min(1));
    let step = move |(text, lines): &mut (Lines, Span), (edit, earlier): (&'a Edit, Option<Lines>)| {
        let earlier = earlier?;
        let (place, state) = text.place_in(&earlier, *lines);
        let is_writer = if lines.count == 0 { place.count > 0 } else { state != LineState::Unchanged };
        (*text, *lines) = (earlier, place);
        Some((edit, is_writer, place.count == 0 && is_writer))
    };
    // Before the edit that added all of them, there is nothing left to follow.
    let mut is_over = false;
    let steps = ([latest].into_iter().chain(older.chunks(batch)))
        .flat_map(read)
        .scan((text, lines), step)
        .take_while(move |step| !std::mem::replace(&mut is_over, step.2));
    steps.filter_map(|(edit, is_writer, _)| is_writer.then_some(edit))
}

#[cfg(test)]
mod tests {
    use super::{LineState::*, *};

    fn lines(text: &str) -> Lines {
        Lines::of(text.replace(' ', "\n").as_bytes()).unwrap()
    }

    #[test]
    fn lines_are_followed() {
        let place = |later| {
            let (span, state) = lines("a b c d").place_in(&lines(later), Span::from(1..3));
            (span.range(), state)
        };
        assert_eq!(place("new a x b c y d"), (3..5, Unchanged));
        assert_eq!(place("a\r b\r c\r d"), (1..3, Unchanged));
        assert_eq!(place("a b new c d"), (1..4, Changed));
        assert_eq!(place("a B c d"), (1..3, Changed));
        assert_eq!(place("a d"), (1..1, Removed));
    }

    #[test]
    fn a_change_is_found_without_its_neighbour() {
        let (start, first, both) = (lines("top"), lines("top a{ }"), lines("top a{ } b{ }"));
        assert!(lines("top b{ }").holds_change(&first, &both));
        assert!(!lines("top b{ }").holds_change(&start, &first));
        assert!(both.holds_change(&start, &first));
        assert!(start.holds_change(&both, &first) && !both.holds_change(&both, &first));
    }
}
