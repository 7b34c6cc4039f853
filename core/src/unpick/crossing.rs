//! Carries places across one edit.

use super::form::Text;
use super::moved::{repeats, reverses};
use super::nesting::{self, filled, has_substance, is_blank};
use super::place::{Clash, Place, Reach, are_apart, overlaps};
use super::split::{is_among, split, words};
use crate::diff::Block;
use crate::history::Author;
use std::ops::Range;

pub(super) struct Crossing<'a> {
    pub old: &'a Text,
    pub new: &'a Text,
    pub step: usize,
    pub author: Author,
    pub reach: Reach,
    /// The versions from which lines have been brought back, by age.
    pub earlier: &'a dyn Fn(usize) -> Option<Text>,
    /// Versions that may tell the order of lines, the surest first.
    pub witness: &'a dyn Fn(usize) -> Option<Text>,
}

/// The blocks that change these lines, or stand beside them with only blank lines between.
pub(super) fn surroundings<'a>(blocks: &'a [Block], lines: &Range<u32>, text: &Text) -> &'a [Block] {
    let blanks = |line: &u32| is_blank(text.lines().get(*line));
    let top = (0..lines.start).rev().take_while(blanks).last().unwrap_or(lines.start);
    let bottom = lines.end + (lines.end..text.lines().count()).take_while(blanks).count() as u32;
    let first = blocks.partition_point(|block| block.before.end() < top);
    &blocks[first..blocks.partition_point(|block| block.before.start <= bottom).max(first)]
}

/// Where the gap above a line is afterwards. Lines that were put in that gap are passed, or not.
fn position(pieces: &[Block], line: u32, passes_added: bool) -> u32 {
    let is_above = |piece: &Block| piece.before.end() <= line && (passes_added || piece.before.start < line);
    let passed = pieces.partition_point(is_above);
    match (pieces[..passed].last(), pieces.get(passed)) {
        (_, Some(next)) if next.before.start < line => next.after.start,
        (Some(last), _) => line - last.before.end() + last.after.end(),
        (None, _) => line,
    }
}

impl Crossing<'_> {
    pub fn carry_by(&self, mut places: Vec<Place>, blocks: &[Block]) -> Vec<Place> {
        let mut blocks = blocks.to_vec();
        self.slide(&mut blocks, &places);
        self.slide_clear(&mut places, &blocks);
        let near = places.iter().flat_map(|place| surroundings(&blocks, &place.lines, self.old));
        let near: std::collections::HashSet<u32> = near.map(|block| block.before.start).collect();
        let pieces_of = |block: &Block| match near.contains(&block.before.start) {
            true => split(*block, self.old.lines(), self.new.lines()),
            false => vec![*block],
        };
        let pieces: Vec<Block> = blocks.iter().flat_map(pieces_of).collect();
        let places = places.into_iter().flat_map(|place| self.part_from_neighbours(place, &pieces));
        let places = self.widened(places, &pieces);

        let mut carried: Vec<(Place, Range<u32>)> = Vec::with_capacity(places.len());
        for mut place in places {
            let from = place.lines.clone();
            let (start, end) = (position(&pieces, from.start, true), position(&pieces, from.end, false));
            place.lines = start.min(end)..end;
            if !surroundings(&blocks, &from, self.old).is_empty() {
                place.touched = Some(self.step);
            }
            match start > end && place.written.is_empty() {
                true => carried
                    .extend(self.place_among(place, end..start).into_iter().map(|it| (it, from.clone()))),
                false => carried.push((place, from)),
            }
        }
        for index in 0..carried.len() {
            if carried[index].0.touched == Some(self.step) {
                let (mut place, from) = carried[index].clone();
                let others = || carried.iter().enumerate().filter(|it| it.0 != index).map(|it| &it.1.0.lines);
                let is_free = |lines: &Range<u32>| !others().any(|own| overlaps(own.clone().into(), lines));
                self.find_again(&mut place, &from, &blocks, &is_free);
                if !is_free(&place.lines) {
                    place = carried[index].0.clone();
                }
                self.take_in_dependents(&mut place, &from, &pieces, &is_free);
                self.note_clash(&mut place, &from);
                carried[index].0 = place;
            }
        }
        let mut places: Vec<Place> = carried.into_iter().map(|(place, _)| place).collect();
        if self.author == Author::Redo {
            self.follow_redo(&mut places, &blocks);
        }
        places.sort_by_key(|place| (place.lines.start, place.lines.end));
        debug_assert!(are_apart(&places));
        places
    }

    fn note_clash(&self, place: &mut Place, from: &Range<u32>) {
        let now = self.new.join(&place.lines);
        // An undo of an earlier change may have taken this one along.
        let is_older =
            || (0..).map_while(self.earlier).any(|text| memchr::memmem::find(&text.bytes, now).is_some());
        let is_taken_along = self.author == Author::Undo && now != self.old.join(from) && is_older();
        let is_reversed = || reverses([&place.wanted, &place.written], [self.old.join(from), now]);
        let stays_out = place.was_out
            && !(self.author == Author::Redo
                && repeats([&place.wanted, &place.written], [self.old.join(from), now]));
        place.was_out =
            now == place.wanted || (now != place.written && (stays_out || is_taken_along || is_reversed()));
        if has_substance(now) || self.author == Author::Undo {
            place.last_seen = None;
        } else if has_substance(self.old.join(from)) {
            place.last_seen = self.sighting(from);
        }
        if now == place.written && self.author != Author::Undo {
            place.clashes.clear();
        } else if now != self.old.join(from) {
            let earlier = self.old.join(from);
            let is_rewrite = !is_among(words(earlier), words(now));
            if is_rewrite && is_among(words(&place.written), words(earlier)) {
                place.last_whole = earlier.to_vec();
            }
            place.clashes.push(Clash { step: self.step, lines: place.lines.clone(), is_rewrite });
        }
    }

    /// Looks for the lines where a diff loses them: put back, reordered or moved.
    fn find_again(
        &self,
        place: &mut Place,
        from: &Range<u32>,
        blocks: &[Block],
        is_free: &dyn Fn(&Range<u32>) -> bool,
    ) {
        let sought = if place.written.is_empty() { &place.wanted } else { &place.written };
        if self.new.find_once(sought, &place.lines).is_some() {
            return;
        }
        let near = surroundings(blocks, from, self.old).iter().map(|block| block.after.range());
        let window =
            near.fold(place.lines.clone(), |all, next| all.start.min(next.start)..all.end.max(next.end));
        let is_added = |lines: &Range<u32>| blocks.iter().any(|block| overlaps(block.after, lines));
        let is_whole_block = |lines: &Range<u32>| *lines == window;
        let nearby =
            self.new.find_once(sought, &window).filter(|it| has_substance(sought) || is_whole_block(it));
        if let Some(lines) = nearby.filter(|lines| is_added(lines) && is_free(lines)) {
            place.lines = lines;
            return;
        }
        if self.old.join(from) == place.written {
            self.follow_move(place, from, &|lines| is_added(lines) && is_free(lines));
        }
        self.follow_words(place, from, &|lines| is_added(lines) && is_free(lines));
    }

    /// Takes in the new lines beside it that continue it.
    fn take_in_dependents(
        &self,
        place: &mut Place,
        from: &Range<u32>,
        pieces: &[Block],
        is_free: &dyn Fn(&Range<u32>) -> bool,
    ) {
        let lines = self.new.lines();
        if place.lines.is_empty() || self.new.join(&place.lines) == place.wanted {
            return;
        }
        let piece_at = |line: u32| {
            let piece = pieces.get(pieces.partition_point(|piece| piece.after.end() <= line))?;
            (piece.after.start <= line).then_some(piece)
        };
        while let Some(line) = (place.lines.end..lines.count()).find(|line| !is_blank(lines.get(*line))) {
            let is_title = line + 1 < lines.count() && nesting::is_underline(lines.get(line + 1));
            let Some(piece) = piece_at(line).filter(|_| !is_title) else { break };
            let earlier = self.old.join(&piece.before.range());
            let did_already = |line| nesting::continues(self.old.join(from), &place.wanted, line);
            let end = if earlier.is_empty() { line + 1 } else { piece.after.end() };
            if !nesting::continues(self.new.join(&place.lines), &place.wanted, lines.get(line))
                || filled(earlier).next().is_some_and(did_already)
                || (!earlier.is_empty() && piece.before.start < from.end)
                || !is_free(&(place.lines.start..end))
            {
                break;
            }
            let blanks = (place.lines.end..line).filter(|line| piece_at(*line).is_none());
            for text in blanks.map(|line| lines.get(line)).chain([earlier]) {
                place.written.extend_from_slice(text);
                place.wanted.extend_from_slice(text);
            }
            place.lines.end = end;
        }
        let own = self.new.join(&place.lines);
        while let Some(line) = place.lines.start.checked_sub(1)
            && piece_at(line).is_some_and(|piece| piece.before.count == 0)
            && nesting::leads_into(own, &place.wanted, lines.get(line))
            && is_free(&(line..place.lines.end))
        {
            place.lines.start = line;
        }
    }
}
