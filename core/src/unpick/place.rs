//! One block of the target, as it goes from version to version.

use super::blocks::blocks_between;
use super::form::Text;
use crate::diff::Block;
use crate::rows::Span;
use crate::text::Units;
use std::ops::Range;

/// How much of a later edit a place takes in when the two overlap.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Only the lines that came of its own.
    Lines,
    /// The whole block.
    Hunks,
}

/// A later edit's work on a place.
#[derive(Clone)]
pub struct Clash {
    /// An index into the course's later versions.
    pub step: usize,
    /// The place, in that version.
    pub lines: Range<u32>,
    /// It did more than add to the words there.
    pub(super) is_rewrite: bool,
}

/// A place's lines as they were just before a step took them away.
#[derive(Clone)]
pub struct Sighting {
    pub step: usize,
    pub lines: Vec<u8>,
    /// With enough of what stood around them to be known in another file.
    pub in_context: Vec<Vec<u8>>,
}

/// Where a later entry stands that has the name of one which the target removed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Namesake {
    /// The place holds both spots.
    Within,
    /// The place is one of the two.
    Apart,
}

#[derive(Clone)]
pub(super) struct Place {
    /// In the target's own two versions.
    pub origin: Block,
    /// In the version reached so far.
    pub lines: Range<u32>,
    /// What those lines would be had nothing come later, and what they would be without the target either.
    pub written: Vec<u8>,
    pub wanted: Vec<u8>,
    pub clashes: Vec<Clash>,
    /// What the lines were just before the target's words were first rewritten.
    pub last_whole: Vec<u8>,
    /// The latest step that changed it or the lines beside it.
    pub touched: Option<usize>,
    /// At some point it held its earlier lines again.
    pub was_out: bool,
    pub has_moved: bool,
    /// It has ended up under another function's head, so what stands there may not be its own.
    pub is_astray: bool,
    pub last_seen: Option<Sighting>,
    /// The file that holds its lines now, if they could not be followed there.
    pub moved_to: Option<String>,
    pub namesake: Option<Namesake>,
}

/// Whether a change to `changed` alters `lines`, rather than what stands beside them. Either may be empty.
pub(super) fn overlaps(changed: Span, lines: &Range<u32>) -> bool {
    changed.start < lines.end && lines.start < changed.end()
}

/// Of places that are in order.
pub(super) fn are_apart(places: &[Place]) -> bool {
    places.windows(2).all(|pair| pair[0].lines.end <= pair[1].lines.start)
}

fn hull(one: Span, other: Span) -> Span {
    Span::from(one.start.min(other.start)..one.end().max(other.end()))
}

impl Place {
    pub fn all(before: &Text, after: &Text) -> Vec<Place> {
        let place = |origin: Block| Place {
            written: after.join(&origin.after.range()).to_vec(),
            wanted: before.join(&origin.before.range()).to_vec(),
            ..Place::empty(origin)
        };
        blocks_between(before, after).into_iter().map(place).collect()
    }

    /// Lines of which only `rest` can stay if the block `origin` is undone.
    pub fn of_namesake(lines: Range<u32>, rest: Vec<u8>, origin: Block, clash: Clash) -> Place {
        Place {
            lines,
            written: rest.clone(),
            wanted: rest,
            touched: Some(clash.step),
            clashes: vec![clash],
            has_moved: true,
            namesake: Some(Namesake::Apart),
            ..Place::empty(origin)
        }
    }

    fn empty(origin: Block) -> Place {
        Place {
            origin,
            lines: origin.after.range(),
            written: Vec::new(),
            wanted: Vec::new(),
            clashes: Vec::new(),
            last_whole: Vec::new(),
            touched: None,
            was_out: false,
            has_moved: false,
            is_astray: false,
            last_seen: None,
            moved_to: None,
            namesake: None,
        }
    }

    /// Takes in the lines around it, which are the same with the target and without.
    pub fn widen(&mut self, lines: Range<u32>, text: &Text) {
        let (above, below) = (lines.start.min(self.lines.start), lines.end.max(self.lines.end));
        for side in [&mut self.written, &mut self.wanted] {
            side.splice(..0, text.join(&(above..self.lines.start)).iter().copied());
            side.extend_from_slice(text.join(&(self.lines.end..below)));
        }
        self.lines = above..below;
    }

    /// Takes in a place further down.
    pub fn join(&mut self, next: Place, text: &Text) {
        self.widen(self.lines.start..next.lines.start, text);
        self.lines.end = next.lines.end;
        self.written.extend(next.written);
        self.wanted.extend(next.wanted);
        self.origin = Block {
            before: hull(self.origin.before, next.origin.before),
            after: hull(self.origin.after, next.origin.after),
        };
        self.clashes.extend(next.clashes);
        self.touched = self.touched.max(next.touched);
        self.was_out &= next.was_out;
        self.has_moved |= next.has_moved;
        self.is_astray |= next.is_astray;
        self.moved_to = self.moved_to.take().or(next.moved_to);
    }

    /// Cuts it in two, at a line of the text and at a count of bytes on each side. Returns the lower half.
    pub fn cut(&mut self, line: u32, written: usize, wanted: usize) -> Place {
        let count = |bytes: &[u8]| Units::Bytes.count_line_feeds(bytes);
        let (written, wanted) = (self.written.split_off(written), self.wanted.split_off(wanted));
        let cut_span = |span: &mut Span, lower: u32| {
            let lower = lower.min(span.count);
            span.count -= lower;
            Span { start: span.end(), count: lower }
        };
        let origin = Block {
            before: cut_span(&mut self.origin.before, count(&wanted)),
            after: cut_span(&mut self.origin.after, count(&written)),
        };
        let lines = line..std::mem::replace(&mut self.lines.end, line);
        Place {
            origin,
            lines,
            written,
            wanted,
            clashes: self.clashes.clone(),
            last_whole: Vec::new(),
            last_seen: None,
            moved_to: None,
            ..*self
        }
    }
}
