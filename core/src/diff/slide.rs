//! A run of changed lines can often sit in several places with the same effect. This picks the place
//! git would: joined to its neighbours, facing a change on the other side, else best for the indentation.

use super::script::gaps;
use crate::{rows::Span, scan::equal, text::Pieces};

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// As `git diff` does it.
    Readable,
    /// As git does it for a merge, where both sides must put the same change in the same place.
    Lowest,
}

const MAX_PLACES_SCORED: u32 = 100;
const MAX_BLANKS: i32 = 20;
const MAX_INDENT: i32 = 200;

pub fn slide(lines: Pieces, runs: &[Span], facing: &[Span], placement: Placement) -> Vec<Span> {
    let facing: Vec<u32> = gaps(facing).collect();
    let mut placed: Vec<Span> = Vec::with_capacity(runs.len());
    let mut changed_above = 0;
    let mut below = runs.iter().peekable();
    while let Some(&(mut run)) = below.next() {
        let highest = loop {
            let count = run.count;
            while run.start > 0 && equal(lines.get(run.start - 1), lines.get(run.end() - 1)) {
                run.start -= 1;
                if let Some(above) = placed.pop_if(|above| above.end() == run.start) {
                    changed_above -= above.count;
                    run = Span::from(above.start..run.end());
                }
            }
            let highest = run.start;
            while run.end() < lines.count() && equal(lines.get(run.start), lines.get(run.end())) {
                run.start += 1;
                run.count += below.next_if(|next| next.start == run.end()).map_or(0, |next| next.count);
            }
            if run.count == count {
                break highest;
            }
        };
        if highest < run.start {
            let reachable = &facing[..facing.partition_point(|gap| gap + changed_above <= run.start)];
            run.start = match reachable.last().map(|gap| gap + changed_above) {
                Some(start) if start >= highest => start,
                _ if placement == Placement::Readable => best_start(lines, highest, run),
                _ => run.start,
            };
        }
        changed_above += run.count;
        placed.push(run);
    }
    placed
}

/// Of the places from `highest` down to where the run is, the one whose two edges read best.
fn best_start(lines: Pieces, highest: u32, run: Span) -> u32 {
    let first = highest.max(run.start.saturating_sub(MAX_PLACES_SCORED.min(run.count + 1)));
    let scored = (first..=run.start).map(|start| {
        let (top, bottom) = (score_edge(lines, start), score_edge(lines, start + run.count));
        (start, top.indent + bottom.indent, top.penalty + bottom.penalty)
    });
    let better = |best: (u32, i32, i32), next: (u32, i32, i32)| {
        if 60 * (next.1 - best.1).signum() + next.2 - best.2 <= 0 { next } else { best }
    };
    scored.reduce(better).map_or(run.start, |best| best.0)
}

struct Score {
    indent: i32,
    penalty: i32,
}

/// Scores a cut just above line `edge`, with the weights git fitted to diffs that people rated.
fn score_edge(lines: Pieces, edge: u32) -> Score {
    let (blanks_above, above) = skip_blanks(lines, (0..edge).rev());
    let (mut blanks_below, below) = skip_blanks(lines, edge..lines.count());
    let mut penalty = i32::from(edge == 0);
    if edge == lines.count() {
        blanks_below = 1;
        penalty += 21;
    }
    let blanks = blanks_above + blanks_below;
    penalty += 6 * blanks_below - 30 * blanks;
    if let (Some(above), Some(below)) = (above, below) {
        let opens_block = || {
            blanks_below == 0
                && skip_blanks(lines, edge + 1..lines.count()).1.is_some_and(|next| next > below)
        };
        let (tight, spaced) = match below - above {
            0 => (0, 0),
            1.. => (-4, 10),
            _ if opens_block() => (24, 17),
            _ => (23, 17),
        };
        penalty += if blanks == 0 { tight } else { spaced };
    }
    Score { indent: below.unwrap_or(-1), penalty }
}

/// The number of blank lines that come first, and the indent of the line after them.
fn skip_blanks(lines: Pieces, indices: impl Iterator<Item = u32>) -> (i32, Option<i32>) {
    let mut blanks = 0;
    for index in indices {
        if let Some(indent) = indent_of(lines.get(index)) {
            return (blanks, Some(indent));
        }
        blanks += 1;
        if blanks == MAX_BLANKS {
            return (blanks, Some(0));
        }
    }
    (blanks, None)
}

/// Nothing for a blank line.
fn indent_of(line: &[u8]) -> Option<i32> {
    let mut indent = 0;
    for byte in line {
        match byte {
            _ if indent >= MAX_INDENT => return Some(MAX_INDENT),
            b' ' => indent += 1,
            b'\t' => indent += 8 - indent % 8,
            // The NUL is the other half of a UTF-16 unit.
            b'\r' | b'\n' | 0 => {}
            _ => return Some(indent),
        }
    }
    None
}
