//! A diff as the runs changed on each side, which can move apart from each other.

use super::Block;
use crate::rows::Span;

pub struct Script {
    pub removed: Vec<Span>,
    pub added: Vec<Span>,
    pub exact: bool,
}

/// For each run, how many unchanged pieces precede it. Runs of the two sides with the same number face
/// each other.
pub fn gaps(runs: &[Span]) -> impl Iterator<Item = u32> {
    runs.iter().scan(0, |changed, run| {
        *changed += run.count;
        Some(run.end() - *changed)
    })
}

pub fn pair_up(mut removed: &[Span], mut added: &[Span]) -> Vec<Block> {
    let mut blocks = Vec::with_capacity(removed.len().max(added.len()));
    let (mut old, mut new) = (0, 0);
    while !(removed.is_empty() && added.is_empty()) {
        let distance = |runs: &[Span], from| runs.first().map_or(u32::MAX, |run| run.start - from);
        let same = distance(removed, old).min(distance(added, new));
        let block =
            Block { before: take_at(&mut removed, old + same), after: take_at(&mut added, new + same) };
        (old, new) = (block.before.end(), block.after.end());
        blocks.push(block);
    }
    blocks
}

fn take_at(runs: &mut &[Span], start: u32) -> Span {
    match runs.split_first() {
        Some((run, rest)) if run.start == start => {
            *runs = rest;
            *run
        }
        _ => Span { start, count: 0 },
    }
}
