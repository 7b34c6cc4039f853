//! Finds a longest common subsequence by whichever exact method is cheapest for the input. Work is
//! counted in steps of a few nanoseconds, so the same input gives the same diff on every machine.

mod coarse;
mod dense;
mod intern;
mod myers;
mod sparse;

use super::script::Script;
use crate::{rows::Span, text::Pieces};

/// No exact method may take more.
const MAX_STEPS: u64 = 32_000_000;

/// `count` equal ids, from `old` on one side and from `new` on the other.
#[derive(Clone, Copy)]
struct Match {
    old: u32,
    new: u32,
    count: u32,
}

pub fn solve(before: Pieces, after: Pieces) -> Script {
    if before.count() == 0 || after.count() == 0 {
        let all = |side: Pieces| unmatched(std::iter::empty(), side.count());
        return Script { removed: all(before), added: all(after), exact: true };
    }
    let (old, new) = intern::intern(before, after);
    let tally = Tally::new(&old, &new);
    // A piece that the other side lacks can match nothing, so the search need not see it.
    let (old, new) =
        (Subset::new(old, |id| tally.on_both_sides(id)), Subset::new(new, |id| id != intern::NEW));
    let found = exact_matches(&old.ids, &new.ids, &tally);
    let exact = found.is_some();
    let matches = found.unwrap_or_else(|| coarse::matches(&old.ids, &new.ids, &tally));
    Script {
        removed: unmatched(matches.iter().map(|found| old.places(found.old, found.count)), before.count()),
        added: unmatched(matches.iter().map(|found| new.places(found.new, found.count)), after.count()),
        exact,
    }
}

/// Myers' method is best when little changed, but its cost shows only by trying. The others' is known.
fn exact_matches(old: &[u32], new: &[u32], tally: &Tally) -> Option<Vec<Match>> {
    let (dense, sparse) = (dense::steps(old.len(), new.len()), sparse::steps(tally.pairs(), new.len()));
    let known = dense.min(sparse);
    // Small inputs all go to one method, which keeps its choices among equally short diffs alike.
    let trial = if known <= MAX_STEPS { (known / 4).max(100_000) } else { MAX_STEPS / 2 };
    myers::matches(old, new, trial).or_else(|| match known {
        _ if known > MAX_STEPS => None,
        _ if known == sparse => Some(sparse::matches(old, new, tally.ids())),
        _ => Some(dense::Dense::new(tally.ids()).matches(old, new)),
    })
}

/// How often each id occurs on each side.
struct Tally(Vec<[u32; 2]>);

impl Tally {
    fn new(old: &[u32], new: &[u32]) -> Self {
        let mut counts = vec![[0; 2]; old.len()];
        for (side, ids) in [old, new].into_iter().enumerate() {
            ids.iter().filter(|id| **id != intern::NEW).for_each(|id| counts[*id as usize][side] += 1);
        }
        Self(counts)
    }

    /// Every id is less than this.
    fn ids(&self) -> usize {
        self.0.len()
    }

    fn on_both_sides(&self, id: u32) -> bool {
        self.0[id as usize][1] > 0
    }

    fn once_on_each_side(&self, id: u32) -> bool {
        self.0[id as usize] == [1, 1]
    }

    /// In how many ways a piece of one side can match a piece of the other.
    fn pairs(&self) -> u64 {
        self.0.iter().map(|[old, new]| u64::from(*old) * u64::from(*new)).sum()
    }
}

/// Some of a side's ids, and where each was.
struct Subset {
    ids: Vec<u32>,
    places: Vec<u32>,
}

impl Subset {
    fn new(mut ids: Vec<u32>, keep: impl Fn(u32) -> bool) -> Self {
        let mut places = Vec::with_capacity(ids.len());
        for place in 0..ids.len() {
            if keep(ids[place]) {
                ids[places.len()] = ids[place];
                places.push(place as u32);
            }
        }
        ids.truncate(places.len());
        Self { ids, places }
    }

    fn places(&self, start: u32, count: u32) -> &[u32] {
        &self.places[start as usize..][..count as usize]
    }
}

/// The runs of `0..count` between the matched places.
fn unmatched<'a>(matched: impl Iterator<Item = &'a [u32]>, count: u32) -> Vec<Span> {
    let mut runs = Vec::new();
    let mut next = 0;
    for &place in matched.flatten() {
        if place > next {
            runs.push(Span::from(next..place));
        }
        next = place + 1;
    }
    runs.extend((next < count).then(|| Span::from(next..count)));
    runs
}
