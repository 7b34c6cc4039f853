//! Finding the step of the history at which a command began to fail.

use crate::wire::{apply, wire, wire_union};
use std::collections::HashMap;

/// If the command fails at every step tried, a history this short is tried in full.
const MAX_TRIED_IN_FULL: usize = 32;

/// The workspace once every edit up to `edit` has been made.
#[apply(wire)]
#[derive(Copy)]
pub struct Step {
    pub edit: u32,
    /// The turn that ends here. Missing for the start, and for changes that no agent made.
    pub turn: Option<u32>,
}

/// Given each edit in order with its agent's turn: the start, the end of each turn, and the end of each
/// stretch of other changes between turns.
pub fn steps(edits: &[Step]) -> Vec<Step> {
    let last_of: HashMap<u32, u32> = edits.iter().filter_map(|step| Some((step.turn?, step.edit))).collect();
    let mut steps = vec![Step { edit: 0, turn: None }];
    // The last edit of any turn that has begun.
    let mut busy_until = 0;
    for (place, step) in edits.iter().enumerate() {
        let is_end = match step.turn {
            Some(turn) => {
                busy_until = busy_until.max(last_of[&turn]);
                last_of[&turn] == step.edit
            }
            None => step.edit > busy_until && edits.get(place + 1).is_none_or(|next| next.turn.is_some()),
        };
        steps.extend(is_end.then_some(*step));
    }
    steps
}

#[apply(wire)]
#[derive(Copy)]
pub enum Trial {
    Untried,
    Passed,
    Failed,
    /// The command could not tell.
    Skipped,
}

#[apply(wire_union)]
pub enum BisectMove {
    Try {
        step: usize,
    },
    /// One of the steps `first..=last` broke it. They differ only if some were skipped.
    Found {
        first: usize,
        last: usize,
    },
    /// It does not fail at the newest step that could be judged.
    Passes,
    /// It passed at no step that was tried.
    NeverPassed,
}

/// Goes back from the newest step in growing strides until the command passes, then halves. The start is
/// not assumed to pass, since the test may be younger than the history.
pub fn next_move(trials: &[Trial]) -> BisectMove {
    let untried = |steps: std::ops::Range<usize>| {
        steps.filter(|step| trials[*step] == Trial::Untried).collect::<Vec<_>>()
    };
    let passed = trials.iter().rposition(|trial| *trial == Trial::Passed);
    let start = passed.map_or(0, |step| step + 1);
    let Some(failed) = (start..trials.len()).find(|step| trials[*step] == Trial::Failed) else {
        let otherwise = if passed.is_some() { BisectMove::Passes } else { BisectMove::NeverPassed };
        return untried(start..trials.len()).pop().map_or(otherwise, |step| BisectMove::Try { step });
    };
    let open = untried(start..failed);
    let step = match passed {
        Some(_) if open.is_empty() => return BisectMove::Found { first: start, last: failed },
        Some(_) => Some(open[open.len() / 2]),
        None if !open.is_empty() => Some(open[open.len().saturating_sub(trials.len() - failed)]),
        None => untried(0..trials.len()).pop().filter(|_| trials.len() <= MAX_TRIED_IN_FULL),
    };
    step.map_or(BisectMove::NeverPassed, |step| BisectMove::Try { step })
}

#[cfg(test)]
mod tests {
    use super::{BisectMove::*, Trial::*, *};

    fn run(count: usize, truth: impl Fn(usize) -> Trial) -> (BisectMove, usize) {
        let mut trials = vec![Untried; count];
        for tries in 0.. {
            match next_move(&trials) {
                Try { step } => {
                    assert_eq!(trials[step], Untried);
                    trials[step] = truth(step);
                }
                end => return (end, tries),
            }
        }
        unreachable!()
    }

    #[test]
    fn finds_every_culprit_in_few_tries() {
        for culprit in 1..300 {
            let (end, tries) = run(300, |step| if step < culprit { Passed } else { Failed });
            assert_eq!(end, Found { first: culprit, last: culprit });
            assert!(tries <= 18, "{tries}");
        }
    }

    #[test]
    fn finds_a_short_time_of_passing() {
        for good in 0..19 {
            let end = run(20, |step| if step == good { Passed } else { Failed }).0;
            assert_eq!(end, Found { first: good + 1, last: good + 1 });
        }
    }

    #[test]
    fn says_what_it_cannot_tell() {
        assert_eq!(run(5, |_| Passed), (Passes, 1));
        assert_eq!(run(5, |_| Skipped).0, NeverPassed);
        assert_eq!(run(1000, |_| Failed), (NeverPassed, 11));
        assert_eq!(
            run(5, |step| [Passed, Passed, Skipped, Failed, Skipped][step]).0,
            Found { first: 2, last: 3 }
        );
    }

    #[test]
    fn no_step_lies_inside_a_turn_for_an_outside_change() {
        let turns = [None, None, Some(1), None, Some(1), None, Some(2), None];
        let edits: Vec<Step> = (1..).zip(turns).map(|(edit, turn)| Step { edit, turn }).collect();
        assert_eq!(steps(&edits).iter().map(|step| step.edit).collect::<Vec<_>>(), [0, 2, 5, 6, 7, 8]);
    }
}
