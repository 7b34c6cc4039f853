//! Where lines that the target removed belong, among others that were since put in the same gap.

use super::crossing::Crossing;
use super::form::{Text, lines_of};
use super::nesting::{first_depth, has_substance};
use super::place::Place;
use super::split::is_among;
use std::collections::HashMap;
use std::ops::Range;

/// Each line's number in the witness. One that repeats there counts as its neighbour.
fn numbers(lines: &[u8], witness: &HashMap<&[u8], Option<u32>>) -> Option<Vec<u32>> {
    let found: Vec<Option<u32>> = lines_of(lines).map(|line| witness.get(line).copied().flatten()).collect();
    let mut last = found.iter().flatten().copied().next()?;
    Some(Vec::from_iter(found.into_iter().map(|number| {
        last = number.unwrap_or(last).max(last);
        last
    })))
}

/// For each of `own`, how many of `others` stood above it when both were last in the file.
fn ranks(own: &[u8], others: &[u8], witness: &Text) -> Option<Vec<u32>> {
    let mut unique: HashMap<&[u8], Option<u32>> = HashMap::new();
    for (number, line) in (0..).zip(witness.lines().iter()) {
        unique.entry(line).and_modify(|number| *number = None).or_insert(Some(number));
    }
    if !lines_of(others).all(|line| unique.contains_key(line) || !has_substance(line)) {
        return None;
    }
    let (own, others) = (numbers(own, &unique)?, numbers(others, &unique)?);
    Some(own.iter().map(|own| others.partition_point(|other| other < own) as u32).collect())
}

impl Crossing<'_> {
    /// `place` is empty, and `added` are the lines that this step put there.
    pub fn place_among(&self, mut place: Place, added: Range<u32>) -> Vec<Place> {
        let others = self.new.join(&added);
        // Some of its own lines are back.
        if has_substance(others) && is_among(lines_of(others), lines_of(&place.wanted)) {
            return vec![Place { lines: added, ..place }];
        }
        let mut witnesses = (0..).map_while(self.witness);
        let Some(ranks) = witnesses.find_map(|witness| ranks(&place.wanted, others, &witness)) else {
            // Deeper lines carry on the block above the gap, so they come first.
            let are_deeper = first_depth(others).zip(first_depth(&place.wanted)).is_some_and(|(a, b)| a > b);
            let line = if are_deeper { added.end } else { added.start };
            return vec![Place { lines: line..line, ..place }];
        };
        let mut places = Vec::new();
        for run in ranks.chunk_by(|one, next| one == next) {
            let line = added.start + run[0];
            let size = lines_of(&place.wanted).take(run.len()).map(<[u8]>::len).sum();
            place.lines = line..line;
            let rest = place.cut(line, 0, size);
            places.push(std::mem::replace(&mut place, rest));
        }
        places
    }
}
