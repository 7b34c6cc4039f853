//! Myers' search from both ends at once: time by the square of the diff's size, memory linear.

use super::Match;
use crate::diff::sequence::{Sequence, equal_ends};
use std::ops::Range;

/// Nothing if it would take more than this many steps.
pub fn matches<S: Sequence>(old: S, new: S, steps: u64) -> Option<Vec<Match>> {
    // Round `d` takes about `d` steps and reaches `d` diagonals to each side.
    let rounds = (old.length() + new.length()).min(2 * steps.isqrt() as usize) + 2;
    let reach = vec![0; 2 * rounds + 3];
    let mut search = Search { old, new, forward: reach.clone(), backward: reach, steps, found: Vec::new() };
    search.compare(0..old.length(), 0..new.length())?;
    Some(search.found)
}

struct Search<S> {
    old: S,
    new: S,
    /// The furthest index into `old` reached on each diagonal, from the start and from the end.
    forward: Vec<i32>,
    backward: Vec<i32>,
    steps: u64,
    found: Vec<Match>,
}

impl<S: Sequence> Search<S> {
    fn compare(&mut self, old: Range<usize>, new: Range<usize>) -> Option<()> {
        let (head, tail) = equal_ends(self.old.part(old.clone()), self.new.part(new.clone()));
        self.push(old.start, new.start, head);
        let (old, new) = (old.start + head..old.end - tail, new.start + head..new.end - tail);
        if !old.is_empty() && !new.is_empty() {
            let (x, y) = self.middle(self.old.part(old.clone()), self.new.part(new.clone()))?;
            self.compare(old.start..old.start + x, new.start..new.start + y)?;
            self.compare(old.start + x..old.end, new.start + y..new.end)?;
        }
        self.push(old.end, new.end, tail);
        Some(())
    }

    fn push(&mut self, old: usize, new: usize, count: usize) {
        if count > 0 {
            self.found.push(Match { old: old as u32, new: new as u32, count: count as u32 });
        }
    }

    /// A point halfway along a shortest path. The sides differ at both ends.
    fn middle(&mut self, a: S, b: S) -> Option<(usize, usize)> {
        // The point (x, y) lies on diagonal `x - y`.
        let (n, m) = (a.length() as i32, b.length() as i32);
        let meet_going_forward = (n + m) % 2 == 1;
        let mut ahead = Front::new(&mut self.forward, 0, 0);
        let mut behind = Front::new(&mut self.backward, n - m, n);
        loop {
            let mut passed = 0;
            ahead.widen(-m, n, -1)?;
            for diagonal in ahead.diagonals() {
                let mut x = (ahead.at(diagonal - 1) + 1).max(ahead.at(diagonal + 1));
                if x < n && x - diagonal < m {
                    let rest = b.part((x - diagonal) as usize..m as usize);
                    let same = a.part(x as usize..n as usize).same_at_start(rest);
                    (x, passed) = (x + same as i32, passed + same);
                }
                ahead.set(diagonal, x);
                if meet_going_forward && behind.holds(diagonal) && behind.at(diagonal) <= x {
                    return Some((x as usize, (x - diagonal) as usize));
                }
            }
            behind.widen(-m, n, i32::MAX)?;
            for diagonal in behind.diagonals() {
                let mut x = behind.at(diagonal - 1).min(behind.at(diagonal + 1) - 1);
                if x > 0 && x - diagonal > 0 {
                    let same = a.part(0..x as usize).same_at_end(b.part(0..(x - diagonal) as usize));
                    (x, passed) = (x - same as i32, passed + same);
                }
                behind.set(diagonal, x);
                if !meet_going_forward && ahead.holds(diagonal) && x <= ahead.at(diagonal) {
                    return Some((x as usize, (x - diagonal) as usize));
                }
            }
            let steps = (ahead.high - ahead.low + 1) as usize + passed / S::ITEMS_PER_STEP;
            self.steps = self.steps.checked_sub(steps as u64)?;
        }
    }
}

/// How far one search has come on every second diagonal from `low` to `high`.
struct Front<'a> {
    reach: &'a mut [i32],
    /// Added to a diagonal, gives its index.
    shift: i32,
    low: i32,
    high: i32,
    rounds_left: usize,
}

impl<'a> Front<'a> {
    fn new(reach: &'a mut [i32], diagonal: i32, x: i32) -> Self {
        let centre = reach.len() / 2;
        reach[centre] = x;
        Self {
            reach,
            shift: centre as i32 - diagonal,
            low: diagonal,
            high: diagonal,
            rounds_left: centre - 1,
        }
    }

    fn at(&self, diagonal: i32) -> i32 {
        self.reach[(diagonal + self.shift) as usize]
    }

    fn set(&mut self, diagonal: i32, x: i32) {
        self.reach[(diagonal + self.shift) as usize] = x;
    }

    /// Moves on to the next round's diagonals. `wall` is a reach that no path will be extended from.
    fn widen(&mut self, lowest: i32, highest: i32, wall: i32) -> Option<()> {
        self.rounds_left = self.rounds_left.checked_sub(1)?;
        if self.low > lowest {
            self.low -= 1;
            self.set(self.low - 1, wall);
        } else {
            self.low += 1;
        }
        if self.high < highest {
            self.high += 1;
            self.set(self.high + 1, wall);
        } else {
            self.high -= 1;
        }
        Some(())
    }

    fn diagonals(&self) -> impl Iterator<Item = i32> + use<> {
        let high = self.high;
        (0..(high - self.low) / 2 + 1).map(move |step| high - 2 * step)
    }

    fn holds(&self, diagonal: i32) -> bool {
        (self.low..=self.high).contains(&diagonal)
    }
}
