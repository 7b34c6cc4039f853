//! Which lines a place has as it enters an edit: it is cut at neighbours, and grows over what clashes.

use super::crossing::{Crossing, surroundings};
use super::form::lines_of;
use super::homes::keeps_most_words;
use super::moved::find_words_once;
use super::nesting::{self, filled, first_depth, has_substance, indentation, is_blank, is_import};
use super::place::{Place, Reach, overlaps};
use super::split::words;
use crate::diff::Block;
use crate::history::Author;
use std::ops::Range;

impl Crossing<'_> {
    /// Cuts a place where lines were put among its own that owe nothing to them.
    pub fn part_from_neighbours(&self, mut place: Place, pieces: &[Block]) -> Vec<Place> {
        let mut places = Vec::new();
        for piece in surroundings(pieces, &place.lines, self.old) {
            let line = piece.before.start;
            let is_added_inside = piece.before.count == 0 && overlaps(piece.before, &place.lines);
            if !is_added_inside || self.old.join(&place.lines) != place.written {
                continue;
            }
            let (above, below) =
                (self.old.join(&(place.lines.start..line)), self.old.join(&(line..place.lines.end)));
            let is_among_imports = || {
                let around = filled(above).next_back().into_iter().chain(filled(below).next());
                around.chain(filled(self.new.join(&piece.after.range()))).all(is_import)
            };
            let is_line_by_line = lines_of(&place.wanted).count() == place.lines.len();
            let wanted = match () {
                _ if place.wanted.is_empty()
                    && (is_blank(above) || is_blank(below) || is_among_imports()) =>
                {
                    0
                }
                _ if is_line_by_line && (self.author == Author::Undo || is_among_imports()) => {
                    lines_of(&place.wanted).take((line - place.lines.start) as usize).map(<[u8]>::len).sum()
                }
                _ => continue,
            };
            let rest = place.cut(line, above.len(), wanted);
            places.push(std::mem::replace(&mut place, rest));
        }
        places.push(place);
        places
    }

    fn changes_words(&self, piece: &Block) -> bool {
        !words(self.old.join(&piece.before.range())).eq(words(self.new.join(&piece.after.range())))
    }

    fn is_reindented(&self, piece: &Block) -> bool {
        let [old, new] = [self.old.join(&piece.before.range()), self.new.join(&piece.after.range())];
        filled(old).zip(filled(new)).next().is_some_and(|(old, new)| indentation(old) != indentation(new))
            && !self.changes_words(piece)
    }

    /// Lines that were last in their function have no place in the one above it.
    fn removes_parent(&self, piece: &Block, place: &Place) -> bool {
        let [old, new] = [self.old.join(&piece.before.range()), self.new.join(&piece.after.range())];
        piece.before.end() <= place.lines.start
            && nesting::holds_parent(old, &place.wanted)
            && (new.is_empty() || (piece.before.count > 1 && !keeps_most_words(old, new)))
    }

    /// Lines that were first or last in a body belong with it, not beside the call that has taken its place.
    fn extracts_siblings(&self, piece: &Block, place: &Place) -> bool {
        let (old, gap, own) =
            (self.old.join(&piece.before.range()), place.lines.start, first_depth(&place.wanted));
        let beyond = match piece.before.start < gap {
            true => filled(self.old.join(&(gap..self.old.lines().count()))).next(),
            false => filled(self.old.join(&(0..gap))).next_back(),
        };
        own > Some(0)
            && beyond.and_then(first_depth) < own
            && first_depth(old) >= own
            && has_substance(old)
            && piece.after.count > 0
            && !keeps_most_words(old, self.new.join(&piece.after.range()))
            && find_words_once(self.new, old).is_some()
            && find_words_once(self.old, old).is_some()
    }

    /// The lines of the old version that can no longer be told apart from the place.
    fn extent(&self, place: &Place, pieces: &[Block]) -> Range<u32> {
        let (mut extent, lines) = (place.lines.clone(), &place.lines);
        let is_gap = lines.is_empty() && place.written.is_empty();
        let near = surroundings(pieces, lines, self.old);
        for piece in near {
            let is_taken_in = match overlaps(piece.before, lines) {
                true if piece.after.count > 0 => true,
                true if is_gap => {
                    nesting::holds_parent(self.old.join(&(piece.before.start..lines.start)), &place.wanted)
                }
                true => self.reach == Reach::Hunks && !place.wanted.is_empty(),
                false
                    if is_gap
                        && (self.removes_parent(piece, place) || self.extracts_siblings(piece, place)) =>
                {
                    true
                }
                // Lines that are to go back between these need the same indentation.
                false => {
                    let is_past_block = piece.before.start >= lines.end
                        && first_depth(self.old.join(&piece.before.range())) < first_depth(&place.wanted);
                    is_gap && !is_blank(&place.wanted) && !is_past_block && self.is_reindented(piece)
                }
            };
            if !is_taken_in {
                continue;
            }
            let mut range = piece.before.range();
            if self.reach == Reach::Hunks && self.changes_words(piece) {
                let index = pieces.element_offset(piece).unwrap_or_default();
                for above in pieces[..index].iter().rev() {
                    if above.before.end() != range.start || !self.changes_words(above) {
                        break;
                    }
                    range.start = above.before.start;
                }
                for below in &pieces[index + 1..] {
                    if below.before.start != range.end || !self.changes_words(below) {
                        break;
                    }
                    range.end = below.before.end();
                }
            }
            extent = extent.start.min(range.start)..extent.end.max(range.end);
        }
        extent
    }

    /// Each place grown to its extent. Those that then share lines become one.
    pub fn widened(&self, places: impl Iterator<Item = Place>, pieces: &[Block]) -> Vec<Place> {
        let mut groups: Vec<(Place, Range<u32>)> = Vec::new();
        for mut place in places {
            let mut extent = self.extent(&place, pieces);
            while let Some((mut last, own)) = groups.pop_if(|last| last.1.end > extent.start) {
                last.join(place, self.old);
                (place, extent) = (last, own.start.min(extent.start)..own.end.max(extent.end));
            }
            groups.push((place, extent));
        }
        let widen = |(mut place, extent): (Place, Range<u32>)| {
            place.widen(extent, self.old);
            place
        };
        groups.into_iter().map(widen).collect()
    }
}
