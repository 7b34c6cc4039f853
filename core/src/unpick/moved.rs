//! To a diff, lines that were moved are gone, and others are new.

use super::crossing::Crossing;
use super::form::{Text, lines_of};
use super::nesting::{balance, filled, first_depth, has_substance, is_blank, is_import};
use super::place::{Place, Sighting, overlaps};
use super::split::words;
use crate::diff::Block;
use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// So many lines together are the same lines, wherever they turn up.
const LINES_TO_RECOGNISE: usize = 3;
const BYTES_TO_RECOGNISE: usize = 20;
const MAX_LINES_AROUND: u32 = 8;

fn is_telling(text: &[u8]) -> bool {
    filled(text).filter(|line| has_substance(line)).count() >= LINES_TO_RECOGNISE
        || (has_substance(text) && first_depth(text) == Some(0))
}

fn find_once(text: &Text, sought: &[u8]) -> Option<Range<u32>> {
    text.find_once(sought, &(0..text.lines().count()))
}

/// The lines that hold just these words, in any layout, if that is in exactly one place.
pub(super) fn find_words_once(text: &Text, sought: &[u8]) -> Option<Range<u32>> {
    let (lines, count) = (text.lines(), words(sought).count());
    let span_from = |start: u32| {
        let own = words(lines.get(start)).next().and(Some(words(text.join(&(start..lines.count())))))?;
        own.take(count).eq(words(sought)).then_some(())?;
        let mut totals = (start..lines.count()).scan(0, |total, line| {
            *total += words(lines.get(line)).count();
            Some((*total, line + 1))
        });
        totals.find(|(total, _)| *total >= count).filter(|it| it.0 == count).map(|(_, end)| start..end)
    };
    let mut found = (0..lines.count()).filter_map(span_from);
    let mut span = found.next().filter(|_| found.next().is_none())?;
    // A line such as `);` has no words.
    while balance(text.join(&span)) > balance(sought)
        && span.end < lines.count()
        && words(lines.get(span.end)).next().is_none()
    {
        span.end += 1;
    }
    Some(span)
}

/// How many more of each word the second text has.
pub(crate) fn surplus<'a>(old: &'a [u8], new: &'a [u8]) -> BTreeMap<&'a [u8], i32> {
    let mut counts = BTreeMap::new();
    for (word, step) in words(old).map(|word| (word, -1)).chain(words(new).map(|word| (word, 1))) {
        *counts.entry(word).or_default() += step;
    }
    counts.retain(|_, count| *count != 0);
    counts
}

/// Whether the second change adds and removes all the words that the first does.
pub(super) fn repeats([before, after]: [&[u8]; 2], [old, new]: [&[u8]; 2]) -> bool {
    let step = surplus(old, new);
    old != new
        && surplus(before, after)
            .iter()
            .all(|(word, count)| step.get(word).is_some_and(|own| own * count > 0))
}

/// Whether the second change is the first one's reverse, word for word. One of its words must tell it from others.
pub(super) fn reverses([before, after]: [&[u8]; 2], [old, new]: [&[u8]; 2]) -> bool {
    let change = surplus(before, after);
    let is_own = |(word, count): (&&[u8], &i32)| {
        let lacks = |text: &[u8]| words(text).all(|own| own != *word);
        has_substance(word)
            && if *count > 0 { lacks(before) && lacks(new) } else { lacks(after) && lacks(old) }
    };
    change == surplus(new, old) && change.iter().any(is_own)
}

/// An import that the change removed, and that is back in another spot, is not to come back twice.
pub(super) fn drop_returned_imports(places: &mut [Place], [after, current]: [&Text; 2]) {
    let [then, now] = [after, current].map(|text| {
        LazyCell::new(move || text.lines().iter().filter(|line| is_import(line)).collect::<HashSet<_>>())
    });
    for place in places {
        let own = current.join(&place.lines);
        let is_back = |line: &[u8]| {
            is_import(line)
                && now.contains(line)
                && !then.contains(line)
                && lines_of(own).all(|it| it != line)
        };
        if lines_of(&place.wanted).any(is_back) {
            place.wanted = lines_of(&place.wanted).filter(|line| !is_back(line)).flatten().copied().collect();
            (place.was_out, place.has_moved) = (place.was_out || filled(own).eq(filled(&place.wanted)), true);
        }
    }
}

impl Crossing<'_> {
    /// What these lines of the old version can be known by elsewhere.
    pub fn sighting(&self, lines: &Range<u32>) -> Option<Sighting> {
        let grown = |[up, down]: [u32; 2]| {
            let reach = |by: u32| {
                lines.start.saturating_sub(by * up)..self.old.lines().count().min(lines.end + by * down)
            };
            let mut texts = (0..=MAX_LINES_AROUND).map(|by| self.old.join(&reach(by)));
            texts.find(|text| words(text).map(<[u8]>::len).sum::<usize>() >= BYTES_TO_RECOGNISE)
        };
        // Either end may be that of what moved.
        let mut in_context: Vec<Vec<u8>> =
            [[1, 0], [1, 1], [0, 1]].into_iter().filter_map(grown).map(<[u8]>::to_vec).collect();
        in_context.dedup();
        let own = self.old.join(lines);
        // Many files gain the same import, and none has it from another.
        (!filled(own).all(is_import)).then(|| Sighting { step: self.step, lines: own.to_vec(), in_context })
    }

    /// A redo may put lines back among other neighbours than they had, and so with other separators.
    pub fn follow_redo(&self, places: &mut [Place], blocks: &[Block]) {
        for index in 0..places.len() {
            let place = &places[index];
            let change = surplus(&place.wanted, &place.written);
            let sides =
                |block: &Block| (self.old.join(&block.before.range()), self.new.join(&block.after.range()));
            let is_same = |block: &&Block| {
                let is_taken = |other: &Place| overlaps(block.after, &other.lines) && !other.was_out;
                surplus(sides(block).0, sides(block).1) == change && !places.iter().any(is_taken)
            };
            if place.was_out
                && !change.is_empty()
                && let Some(block) =
                    blocks.iter().filter(is_same).min_by_key(|it| it.after.start.abs_diff(place.lines.start))
            {
                let (wanted, written) = (sides(block).0.to_vec(), sides(block).1.to_vec());
                let (lines, touched) = (block.after.range(), Some(self.step));
                places[index] = Place {
                    lines,
                    wanted,
                    written,
                    touched,
                    was_out: false,
                    has_moved: true,
                    ..place.clone()
                };
            }
        }
    }

    /// Added lines that seem to be gone may have been laid out anew, in the same place or another.
    pub fn follow_words(&self, place: &mut Place, from: &Range<u32>, is_new: &dyn Fn(&Range<u32>) -> bool) {
        let sought = self.old.join(from);
        let seems_gone = !has_substance(&place.wanted) && !has_substance(self.new.join(&place.lines));
        if seems_gone
            && has_substance(sought)
            && let Some(lines) = find_words_once(self.new, sought).filter(is_new)
            && find_words_once(self.old, sought).is_some()
        {
            (place.lines, place.has_moved) = (lines, true);
        }
    }

    /// `from` holds the place's lines as they were written. `is_new` tells where they may have gone.
    pub fn follow_move(&self, place: &mut Place, from: &Range<u32>, is_new: &dyn Fn(&Range<u32>) -> bool) {
        // The blank lines that set a new block apart need not move with it.
        let is_filled = |line: &u32| !place.wanted.is_empty() || !is_blank(self.old.lines().get(*line));
        let start = from.clone().find(is_filled).unwrap_or(from.end);
        let end = (start..from.end).rfind(is_filled).map_or(start, |last| last + 1);
        if start == end && place.wanted.is_empty() {
            return;
        }
        // Lines that say little are known by those above them.
        let mut tops = (start.saturating_sub(MAX_LINES_AROUND)..=start).rev();
        let Some(top) = tops.find(|top| is_telling(self.old.join(&(*top..end)))) else { return };
        let sought = self.old.join(&(top..end));
        let found = find_once(self.old, sought).and_then(|_| find_once(self.new, sought));
        let Some(mut lines) = found.filter(is_new) else { return };
        lines.start += start - top;

        let is_spare = |line: u32| {
            line < self.new.lines().count()
                && is_blank(self.new.lines().get(line))
                && is_new(&(line..line + 1))
        };
        for _ in 0..from.len() - (start..end).len() {
            match lines.start.checked_sub(1) {
                Some(above) if is_spare(above) && is_new(&(above..lines.end)) => lines.start = above,
                _ if is_spare(lines.end) && is_new(&(lines.start..lines.end + 1)) => lines.end += 1,
                _ => break,
            }
        }
        (place.written, place.lines, place.has_moved) = (self.new.join(&lines).to_vec(), lines, true);
    }
}
