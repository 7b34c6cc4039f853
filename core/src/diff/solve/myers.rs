//! Myers' search from both ends at once: time by the square of the diff's size, memory linear.

use super::Match;
use std::ops::Range;

/// Nothing if it would take more than this many steps.
pub fn matches(old: &[u32], new: &[u32], steps: u64) -> Option<Vec<Match>> {
    let diagonals = old.len() + new.len() + 3;
    let mut search = Search {
        old,
        new,
        forward: vec![0; diagonals],
        backward: vec![0; diagonals],
        steps,
        found: Vec::new(),
    };
    search.compare(0..old.len(), 0..new.len())?;
    Some(search.found)
}

struct Search<'a> {
    old: &'a [u32],
    new: &'a [u32],
    /// The furthest index into `old` reached on each diagonal, from the start and from the end.
    forward: Vec<i32>,
    backward: Vec<i32>,
    steps: u64,
    found: Vec<Match>,
}

#[inline]
fn same_at_start(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

#[inline]
fn same_at_end(a: &[u32], b: &[u32]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

impl Search<'_> {
    fn compare(&mut self, old: Range<usize>, new: Range<usize>) -> Option<()> {
        let (a, b) = (&self.old[old.clone()], &self.new[new.clone()]);
        let head = same_at_start(a, b);
        let tail = same_at_end(&a[head..], &b[head..]);
        self.push(old.start, new.start, head);
        let (old, new) = (old.start + head..old.end - tail, new.start + head..new.end - tail);
        if !old.is_empty() && !new.is_empty() {
            let (x, y) = self.middle(&self.old[old.clone()], &self.new[new.clone()])?;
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
    fn middle(&mut self, a: &[u32], b: &[u32]) -> Option<(usize, usize)> {
        // The point (x, y) lies on diagonal `origin + x - y`. One spare diagonal at each edge is a wall.
        let origin = b.len() + 1;
        let (goal, last) = (a.len() + 1, a.len() + b.len() + 1);
        let y_of = |x: usize, diagonal: usize| (origin + x).wrapping_sub(diagonal);
        let meet_going_forward = (origin + goal) % 2 == 1;
        let (forward, backward) = (&mut self.forward[..last + 2], &mut self.backward[..last + 2]);
        let (mut ahead, mut behind) = (Front { low: origin, high: origin }, Front { low: goal, high: goal });
        (forward[origin], backward[goal]) = (0, a.len() as i32);
        loop {
            let mut followed = 0;
            ahead.widen(forward, last, -1);
            for diagonal in ahead.diagonals() {
                let mut x = (forward[diagonal - 1] + 1).max(forward[diagonal + 1]) as usize;
                if let (Some(a), Some(b)) = (a.get(x..), b.get(y_of(x, diagonal)..)) {
                    let same = same_at_start(a, b);
                    (x, followed) = (x + same, followed + same);
                }
                forward[diagonal] = x as i32;
                if meet_going_forward && behind.holds(diagonal) && backward[diagonal] <= x as i32 {
                    return Some((x, y_of(x, diagonal)));
                }
            }
            behind.widen(backward, last, i32::MAX);
            for diagonal in behind.diagonals() {
                let mut x = backward[diagonal - 1].min(backward[diagonal + 1] - 1);
                if let (Some(a), Some(b)) = (a.get(..x as usize), b.get(..y_of(x.max(0) as usize, diagonal)))
                {
                    let same = same_at_end(a, b);
                    (x, followed) = (x - same as i32, followed + same);
                }
                backward[diagonal] = x;
                if !meet_going_forward && ahead.holds(diagonal) && x <= forward[diagonal] {
                    return Some((x as usize, y_of(x as usize, diagonal)));
                }
            }
            self.steps = self.steps.checked_sub((ahead.high - ahead.low + 1 + followed / 2) as u64)?;
        }
    }
}

/// Every second diagonal from `low` to `high`: those that a search has just reached.
struct Front {
    low: usize,
    high: usize,
}

impl Front {
    fn widen(&mut self, reach: &mut [i32], last: usize, wall: i32) {
        if self.low > 1 {
            self.low -= 1;
            reach[self.low - 1] = wall;
        } else {
            self.low += 1;
        }
        if self.high < last {
            self.high += 1;
            reach[self.high + 1] = wall;
        } else {
            self.high -= 1;
        }
    }

    fn diagonals(&self) -> impl Iterator<Item = usize> {
        (0..(self.high - self.low) / 2 + 1).map(|step| self.high - 2 * step)
    }

    fn holds(&self, diagonal: usize) -> bool {
        (self.low..=self.high).contains(&diagonal)
    }
}
