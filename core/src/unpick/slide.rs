//! Among equal lines, a later edit's block can sit in several places with the same effect. This picks the
//! one that leaves the target's blocks whole.

use super::crossing::{Crossing, surroundings};
use super::form::Text;
use super::place::{Place, overlaps};
use crate::diff::Block;
use crate::history::Author;
use crate::rows::Span;
use crate::text::{LineStarts, Pieces, Units};
use std::ops::Range;

const MAX_SHIFT: usize = 200;

pub(super) fn shifted(block: Block, by: i32) -> Block {
    let shift = |span: Span| Span { start: span.start.saturating_add_signed(by), ..span };
    Block { before: shift(block.before), after: shift(block.after) }
}

impl Crossing<'_> {
    /// Lower is better.
    fn harm(&self, block: Block, places: &[Place]) -> i32 {
        let first = places.partition_point(|place| place.lines.end < block.before.start);
        let near = places[first..].iter().take_while(|place| place.lines.start <= block.before.end());
        let new = self.new.join(&block.after.range());
        let harm = |place: &Place| match block.before.range() {
            old if old == place.lines
                && (new == place.written || (new == place.wanted && self.author != Author::Undo)) =>
            {
                -1
            }
            // Only in the same gap can lines that come back be put in their order.
            old if old == place.lines && old.is_empty() && self.author != Author::Agent => -1,
            _ if !overlaps(block.before, &place.lines) => 0,
            old if old.start <= place.lines.start && place.lines.end <= old.end => 1,
            _ => 2,
        };
        near.map(harm).sum()
    }

    pub fn slide(&self, blocks: &mut [Block], places: &[Place]) {
        for index in 0..blocks.len() {
            let block = blocks[index];
            let cost = |by: &i32| (self.harm(shifted(block, *by), places), by.abs());
            blocks[index] = shifted(
                block,
                shifts(blocks, index, self.old, self.new).into_iter().min_by_key(cost).unwrap_or(0),
            );
        }
    }

    /// Where a later block still cuts through a place that only adds or only removes, the place may slide.
    pub fn slide_clear(&self, places: &mut [Place], blocks: &[Block]) {
        for index in 0..places.len() {
            let top = index.checked_sub(1).map_or(0, |above| places[above].lines.end);
            let bottom = places.get(index + 1).map_or(self.old.lines().count(), |below| below.lines.start);
            let place = &mut places[index];
            // One that lies inside the place is the place's own business.
            let cuts = |block: &Block, own: &Range<u32>| {
                let juts_out = block.before.start < own.start || own.end < block.before.end();
                let covers =
                    !own.is_empty() && block.before.start <= own.start && own.end <= block.before.end();
                overlaps(block.before, own) && juts_out && !covers
            };
            let near = surroundings(blocks, &place.lines, self.old);
            if near.iter().any(|block| cuts(block, &place.lines))
                && self.old.join(&place.lines) == place.written
            {
                let is_clear = |own: &Range<u32>| near.iter().all(|block| !overlaps(block.before, own));
                self.slide_place(place, top..bottom, &is_clear);
            }
        }
    }

    fn slide_place(&self, place: &mut Place, room: Range<u32>, is_clear: &dyn Fn(&Range<u32>) -> bool) {
        let own = place.lines.clone();
        let side = match (place.written.is_empty(), place.wanted.is_empty()) {
            (true, _) => &mut place.wanted,
            (_, true) => &mut place.written,
            _ => return,
        };
        let (above, below) = (
            room.start.max(own.start.saturating_sub(MAX_SHIFT as u32)),
            room.end.min(own.end + MAX_SHIFT as u32),
        );
        let text = [self.old.join(&(above..own.start)), side, self.old.join(&(own.end..below))].concat();
        let starts = LineStarts::new(&text, Units::Bytes);
        let (lines, run) = (
            starts.over(&text),
            Span { start: own.start - above, count: Units::Bytes.count_line_feeds(side) },
        );
        let moved = |range: &Range<u32>, by: i32| {
            range.start.saturating_add_signed(by)..range.end.saturating_add_signed(by)
        };
        let clear = slack(lines, run, run.start, below - own.end).filter(|by| is_clear(&moved(&own, *by)));
        if let Some(by) = clear.min_by_key(|by| by.abs()) {
            *side = lines.join(moved(&run.range(), by)).to_vec();
            place.lines = moved(&own, by);
        }
    }
}

/// How far a run of lines can move with no effect on the text, within so many lines up and down.
fn slack(lines: Pieces, run: Span, above: u32, below: u32) -> impl Iterator<Item = i32> {
    let repeats = move |line: u32| lines.get(line) == lines.get(line + run.count);
    let up = (1..=above).take_while(move |by| repeats(run.start - by)).take(MAX_SHIFT);
    let down = (1..=below).take_while(move |by| repeats(run.start + by - 1)).take(MAX_SHIFT);
    up.map(|by| -(by as i32)).chain(down.map(|by| by as i32)).chain([0])
}

/// The same for one of a diff's blocks.
pub(super) fn shifts(blocks: &[Block], index: usize, old: &Text, new: &Text) -> Vec<i32> {
    let block = blocks[index];
    let (lines, run) = match (block.before.count, block.after.count) {
        (0, _) => (new.lines(), block.after),
        (_, 0) => (old.lines(), block.before),
        _ => return vec![0],
    };
    let top = index.checked_sub(1).map_or(0, |above| blocks[above].before.end());
    let bottom = blocks.get(index + 1).map_or(old.lines().count(), |below| below.before.start);
    slack(lines, run, block.before.start - top, bottom - block.before.end()).collect()
}
