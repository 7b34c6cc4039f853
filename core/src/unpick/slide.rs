//! Among equal lines, a later edit's block can sit in several places with the same effect. This picks the
//! one that leaves the target's blocks whole.

use super::crossing::Crossing;
use super::place::{Place, overlaps};
use crate::diff::Block;
use crate::rows::Span;

const MAX_SHIFT: usize = 200;

fn shifted(block: Block, by: i32) -> Block {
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
            old if old == place.lines && (new == place.written || (new == place.wanted && !self.is_undo)) => {
                -1
            }
            _ if !overlaps(block.before, &place.lines) => 0,
            old if old.start <= place.lines.start && place.lines.end <= old.end => 1,
            _ => 2,
        };
        near.map(harm).sum()
    }

    pub fn slide(&self, blocks: &mut [Block], places: &[Place]) {
        for index in 0..blocks.len() {
            let block = blocks[index];
            let (lines, run) = match (block.before.count, block.after.count) {
                (0, _) => (self.new.lines(), block.after),
                (_, 0) => (self.old.lines(), block.before),
                _ => continue,
            };
            let top = index.checked_sub(1).map_or(0, |above| blocks[above].before.end());
            let bottom = blocks.get(index + 1).map_or(self.old.lines().count(), |below| below.before.start);
            let repeats = |line: u32| lines.get(line) == lines.get(line + run.count);
            let up = (1..=block.before.start - top).take_while(|by| repeats(run.start - by));
            let down = (1..=bottom - block.before.end()).take_while(|by| repeats(run.start + by - 1));
            let shifts =
                up.take(MAX_SHIFT).map(|by| -(by as i32)).chain(down.take(MAX_SHIFT).map(|by| by as i32));
            let best = shifts.chain([0]).min_by_key(|by| (self.harm(shifted(block, *by), places), by.abs()));
            blocks[index] = shifted(block, best.unwrap_or(0));
        }
    }
}
