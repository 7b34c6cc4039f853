//! Past the bound: a good diff in time linear in the input, with no promise that it is the shortest.
//! Lines that occur once on each side anchor it, and the gaps between them are compared one by one.

use super::{Match, Subset, Tally, dense::Dense, sparse};
use similar::algorithms::{DiffHook, myers};
use std::{convert::Infallible, ops::Range};

/// A gap no longer than this is compared exactly.
const SLICE: usize = 4096;
/// How many lines of longer gaps get `similar`'s search. Further ones are cut into slices.
const MAX_SEARCHED: usize = 250_000;

pub fn matches(old: &[u32], new: &[u32], tally: &Tally) -> Vec<Match> {
    let [old_unique, new_unique] =
        [old, new].map(|ids| Subset::new(ids.to_vec(), |id| tally.once_on_each_side(id)));
    let mut gaps = Gaps { old, new, dense: Dense::new(tally.ids()), searched: 0, found: Vec::new() };
    let (mut x, mut y) = (0, 0);
    for anchor in sparse::matches(&old_unique.ids, &new_unique.ids, tally.ids()) {
        let (old, new) = (old_unique.places[anchor.old as usize], new_unique.places[anchor.new as usize]);
        gaps.compare(x..old as usize, y..new as usize);
        gaps.found.push(Match { old, new, count: 1 });
        (x, y) = (old as usize + 1, new as usize + 1);
    }
    gaps.compare(x..old.len(), y..new.len());
    gaps.found
}

struct Gaps<'a> {
    old: &'a [u32],
    new: &'a [u32],
    dense: Dense,
    searched: usize,
    found: Vec<Match>,
}

impl Gaps<'_> {
    fn compare(&mut self, old: Range<usize>, new: Range<usize>) {
        let slices = old.len().max(new.len()).div_ceil(SLICE);
        if self.old[old.clone()] == self.new[new.clone()] {
            let Ok(()) = self.equal(old.start, new.start, old.len());
        } else if slices > 1 && self.searched + old.len() + new.len() <= MAX_SEARCHED {
            self.searched += old.len() + new.len();
            let Ok(()) = myers::diff(self, self.old, old, self.new, new);
        } else {
            let [old_step, new_step] = [&old, &new].map(|side| side.len().div_ceil(slices).max(1));
            let pairs = self.old[old.clone()].chunks(old_step).zip(self.new[new.clone()].chunks(new_step));
            for (number, (a, b)) in pairs.enumerate() {
                let (x, y) = ((old.start + number * old_step) as u32, (new.start + number * new_step) as u32);
                let found = self.dense.matches(a, b).into_iter();
                self.found.extend(found.map(|found| Match {
                    old: x + found.old,
                    new: y + found.new,
                    ..found
                }));
            }
        }
    }
}

impl DiffHook for Gaps<'_> {
    type Error = Infallible;

    fn equal(&mut self, old: usize, new: usize, count: usize) -> Result<(), Infallible> {
        self.found.push(Match { old: old as u32, new: new as u32, count: count as u32 });
        Ok(())
    }
}
