//! What a search needs of the things it compares: ids, or pieces of text as they are.

use crate::scan::{common_prefix, common_suffix, equal};
use crate::text::Pieces;
use std::ops::Range;

pub trait Sequence: Copy {
    /// How many equal items are passed for the cost of one step.
    const ITEMS_PER_STEP: usize;

    fn length(self) -> usize;
    fn part(self, range: Range<usize>) -> Self;
    fn same_at_start(self, other: Self) -> usize;
    fn same_at_end(self, other: Self) -> usize;
}

impl Sequence for &[u32] {
    const ITEMS_PER_STEP: usize = 4;

    fn length(self) -> usize {
        self.len()
    }

    #[inline]
    fn part(self, range: Range<usize>) -> Self {
        &self[range]
    }

    #[inline]
    fn same_at_start(self, other: Self) -> usize {
        self.iter().zip(other).take_while(|(a, b)| a == b).count()
    }

    #[inline]
    fn same_at_end(self, other: Self) -> usize {
        self.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count()
    }
}

/// Equal pieces are passed as one run of bytes, and counted afterwards.
impl Sequence for Pieces<'_> {
    const ITEMS_PER_STEP: usize = 16;

    fn length(self) -> usize {
        self.count() as usize
    }

    #[inline]
    fn part(self, range: Range<usize>) -> Self {
        self.slice(range.start as u32..range.end as u32)
    }

    #[inline]
    fn same_at_start(self, other: Self) -> usize {
        let most = self.length().min(other.length());
        if most == 0 || !equal(self.get(0), other.get(0)) {
            return 0;
        }
        let sizes = |count: usize| [self, other].map(|side| side.starts[count] - side.starts[0]);
        count_within(common_prefix(self.all(), other.all()), most, sizes)
    }

    #[inline]
    fn same_at_end(self, other: Self) -> usize {
        let most = self.length().min(other.length());
        if most == 0 || !equal(self.get(self.count() - 1), other.get(other.count() - 1)) {
            return 0;
        }
        let size = |side: Self, count: usize| side.starts[side.length()] - side.starts[side.length() - count];
        count_within(common_suffix(self.all(), other.all()), most, |count| {
            [size(self, count), size(other, count)]
        })
    }
}

/// The greatest count, from 1 to `most`, of pieces that take the same room on both sides and fit in `bytes`.
fn count_within(bytes: usize, most: usize, sizes: impl Fn(usize) -> [u32; 2]) -> usize {
    let (mut fits, mut too_many) = (1, most.min(bytes) + 1);
    while fits + 1 < too_many {
        let middle = fits.midpoint(too_many);
        match sizes(middle) {
            [a, b] if a == b && a as usize <= bytes => fits = middle,
            _ => too_many = middle,
        }
    }
    fits
}

/// How many items are equal at the start, and then how many of the rest at the end.
pub fn equal_ends<S: Sequence>(a: S, b: S) -> (usize, usize) {
    let head = a.same_at_start(b);
    (head, a.part(head..a.length()).same_at_end(b.part(head..b.length())))
}
