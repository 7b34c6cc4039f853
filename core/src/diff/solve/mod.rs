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
    // A few edits are found sooner than the pieces could be hashed.
    let trial = u64::from(before.count().min(after.count())) / 4 + 16;
    if let Some(matches) = myers::matches(before, after, trial) {
        let runs = |start: fn(&Match) -> u32, side: Pieces| {
            unmatched(
                matches.iter().map(|found| Span { start: start(found), count: found.count }),
                side.count(),
            )
        };
        return Script {
            removed: runs(|found| found.old, before),
            added: runs(|found| found.new, after),
            exact: true,
        };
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
        removed: unmatched(
            matches.iter().flat_map(|found| old.places(found.old, found.count)),
            before.count(),
        ),
        added: unmatched(matches.iter().flat_map(|found| new.places(found.new, found.count)), after.count()),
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

    /// Where a run of these ids was: in several runs, if others were left out between them.
    fn places(&self, start: u32, count: u32) -> impl Iterator<Item = Span> {
        let mut rest = &self.places[start as usize..][..count as usize];
        std::iter::from_fn(move || {
            let (&start, &last) = (rest.first()?, rest.last()?);
            let count = match (last - start) as usize + 1 {
                unbroken if unbroken == rest.len() => unbroken,
                _ => rest.iter().zip(start..).take_while(|(place, next)| *place == next).count(),
            };
            rest = &rest[count..];
            Some(Span { start, count: count as u32 })
        })
    }
}

/// The runs of `0..count` between the matched ones.
fn unmatched(matched: impl Iterator<Item = Span>, count: u32) -> Vec<Span> {
    let mut runs = Vec::new();
    let mut next = 0;
    for span in matched.chain([Span { start: count, count: 0 }]) {
        if span.start > next {
            runs.push(Span::from(next..span.start));
        }
        next = span.end();
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest_common(old: &[u32], new: &[u32]) -> u32 {
        let mut row = vec![0; new.len() + 1];
        for a in old {
            let above = row.clone();
            for (y, b) in new.iter().enumerate() {
                row[y + 1] = if a == b { above[y] + 1 } else { row[y].max(above[y + 1]) };
            }
        }
        row[new.len()]
    }

    fn checked_length(old: &[u32], new: &[u32], matches: &[Match]) -> u32 {
        let mut passed = (0, 0);
        for found in matches {
            assert!(found.old >= passed.0 && found.new >= passed.1);
            passed = (found.old + found.count, found.new + found.count);
            assert_eq!(
                old[found.old as usize..passed.0 as usize],
                new[found.new as usize..passed.1 as usize]
            );
        }
        matches.iter().map(|found| found.count).sum()
    }

    #[test]
    fn every_exact_method_finds_a_longest_subsequence() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..4000 {
            let (ids, longest) =
                (rng.choice([1, 2, 5, 300]).unwrap(), if round % 20 == 0 { 900 } else { 14 });
            let [old, new] =
                [(); 2].map(|()| (0..rng.u32(..longest)).map(|_| rng.u32(..ids)).collect::<Vec<_>>());
            for matches in [
                myers::matches(&old[..], &new[..], MAX_STEPS).unwrap(),
                sparse::matches(&old, &new, ids as usize),
                dense::Dense::new(ids as usize).matches(&old, &new),
            ] {
                assert_eq!(checked_length(&old, &new, &matches), longest_common(&old, &new));
            }
        }
    }
}
