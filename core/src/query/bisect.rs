//! Finding the point of the history at which a command began to fail.

use std::collections::HashMap;

/// If the command fails at every point tried, a history this short is tried in full.
const MAX_TRIED_IN_FULL: usize = 32;

/// The workspace once every edit up to `edit` has been made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BisectPoint {
    pub edit: u32,
    /// The turn that ends here. Missing for the start, and for changes that no agent made.
    pub turn: Option<u32>,
}

/// Given each edit in order with its agent's turn: the start, the end of each turn, and the end of each
/// stretch of other changes between turns.
pub fn points(edits: &[BisectPoint]) -> Vec<BisectPoint> {
    let last_of: HashMap<u32, u32> =
        edits.iter().filter_map(|point| Some((point.turn?, point.edit))).collect();
    let mut points = vec![BisectPoint { edit: 0, turn: None }];
    // The last edit of any turn that has begun.
    let mut busy_until = 0;
    for (place, point) in edits.iter().enumerate() {
        let is_end = match point.turn {
            Some(turn) => {
                busy_until = busy_until.max(last_of[&turn]);
                last_of[&turn] == point.edit
            }
            None => point.edit > busy_until && edits.get(place + 1).is_none_or(|next| next.turn.is_some()),
        };
        points.extend(is_end.then_some(*point));
    }
    points
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trial {
    Untried,
    Passed,
    Failed,
    /// The command could not tell.
    Skipped,
}

#[derive(Debug, PartialEq)]
pub enum BisectMove {
    Try {
        point: usize,
    },
    /// One of the points `first..=last` broke it. They differ only if some were skipped.
    Found {
        first: usize,
        last: usize,
    },
    /// It does not fail at the newest point that could be judged.
    Passes,
    /// It passed at no point that was tried.
    NeverPassed,
}

/// Goes back from the newest point in growing strides until the command passes, then halves. The start is
/// not assumed to pass, since the test may be younger than the history.
pub fn next_move(trials: &[Trial]) -> BisectMove {
    let untried = |points: std::ops::Range<usize>| {
        points.filter(|point| trials[*point] == Trial::Untried).collect::<Vec<_>>()
    };
    let passed = trials.iter().rposition(|trial| *trial == Trial::Passed);
    let start = passed.map_or(0, |point| point + 1);
    let Some(failed) = (start..trials.len()).find(|point| trials[*point] == Trial::Failed) else {
        let otherwise = if passed.is_some() { BisectMove::Passes } else { BisectMove::NeverPassed };
        return untried(start..trials.len()).pop().map_or(otherwise, |point| BisectMove::Try { point });
    };
    let open = untried(start..failed);
    let point = match passed {
        Some(_) if open.is_empty() => return BisectMove::Found { first: start, last: failed },
        Some(_) => Some(open[open.len() / 2]),
        None if !open.is_empty() => Some(open[open.len().saturating_sub(trials.len() - failed)]),
        None => untried(0..trials.len()).pop().filter(|_| trials.len() <= MAX_TRIED_IN_FULL),
    };
    point.map_or(BisectMove::NeverPassed, |point| BisectMove::Try { point })
}

#[cfg(test)]
mod tests {
    use super::{BisectMove::*, Trial::*, *};

    fn run(count: usize, truth: impl Fn(usize) -> Trial) -> (BisectMove, usize) {
        let mut trials = vec![Untried; count];
        for tries in 0.. {
            match next_move(&trials) {
                Try { point } => {
                    assert_eq!(trials[point], Untried);
                    trials[point] = truth(point);
                }
                end => return (end, tries),
            }
        }
        unreachable!()
    }

    #[test]
    fn finds_every_culprit_in_few_tries() {
        for culprit in 1..300 {
            let (end, tries) = run(300, |point| if point < culprit { Passed } else { Failed });
            assert_eq!(end, Found { first: culprit, last: culprit });
            assert!(tries <= 18, "{tries}");
        }
    }

    #[test]
    fn finds_a_short_time_of_passing() {
        for good in 0..19 {
            let end = run(20, |point| if point == good { Passed } else { Failed }).0;
            assert_eq!(end, Found { first: good + 1, last: good + 1 });
        }
    }

    #[test]
    fn says_what_it_cannot_tell() {
        assert_eq!(run(5, |_| Passed), (Passes, 1));
        assert_eq!(run(5, |_| Skipped).0, NeverPassed);
        assert_eq!(run(1000, |_| Failed), (NeverPassed, 11));
        assert_eq!(
            run(5, |point| [Passed, Passed, Skipped, Failed, Skipped][point]).0,
            Found { first: 2, last: 3 }
        );
    }

    #[test]
    fn no_point_lies_inside_a_turn_for_an_outside_change() {
        let turns = [None, None, Some(1), None, Some(1), None, Some(2), None];
        let edits: Vec<BisectPoint> =
            (1..).zip(turns).map(|(edit, turn)| BisectPoint { edit, turn }).collect();
        assert_eq!(points(&edits).iter().map(|point| point.edit).collect::<Vec<_>>(), [0, 2, 5, 6, 7, 8]);
    }
}
