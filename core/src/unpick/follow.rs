//! Carries places from the target's version to the last. Stretches of history that leave them alone are
//! crossed in one stride, so the work grows with the edits that touch them, and two versions are held at a time.

use super::Course;
use super::blocks::{blocks_between, rewrites_a_line_as_it_was};
use super::crossing::{Crossing, surroundings};
use super::form::Text;
use super::place::{Clash, Place, Reach};
use super::split::words;
use crate::history::Author;
use std::cell::LazyCell;
use std::collections::HashMap;

/// A diff across several edits may pair the wrong ones of similar blocks, so it is trusted only this far off.
const MARGIN: u32 = 3;

pub struct Step<'a> {
    pub hash: &'a str,
    /// The lines that an undo adds were there before. After a redo, what was out may be back in another form.
    pub author: Author,
}

/// The steps that are left once every round trip is cut out, as with a stash or an undo and its redo.
fn without_round_trips(course: &Course) -> Vec<usize> {
    let last: HashMap<&str, usize> =
        course.later.iter().enumerate().map(|(at, step)| (step.hash, at)).collect();
    let first = last.get(course.after).map_or(0, |at| at + 1);
    let next = |at: &usize| Some(last[course.later.get(*at)?.hash] + 1);
    std::iter::successors(Some(first), next).take_while(|at| *at < course.later.len()).collect()
}

pub(super) fn follow(
    course: &Course,
    [before, after, current]: [&Text; 3],
    open: &dyn Fn(&str) -> Option<Text>,
    tracks: &mut [(Reach, Vec<Place>)],
) {
    let mut steps = without_round_trips(course);
    let earlier = |index: usize| open(course.earlier.get(index)?);
    let past = LazyCell::new(course.past);
    let witness = |index: usize| match index.checked_sub(1) {
        None => Some(before.clone()),
        Some(index) => open(course.earlier.iter().chain(past.iter()).nth(index)?),
    };
    let (mut old, mut passed, mut stride) = (after.clone(), 0, steps.len());
    while passed < steps.len() {
        let reached = steps.len().min(passed + stride);
        let step = steps[reached - 1];
        let new = if reached == steps.len() { Some(current.clone()) } else { open(course.later[step].hash) };
        // The next version will show what a binary or damaged one did to the text.
        let Some(new) = new else {
            steps.remove(reached - 1);
            continue;
        };
        let blocks = blocks_between(&old, &new);
        let mut places = tracks.iter().flat_map(|(_, places)| places);
        let has_redo = steps[passed..reached].iter().any(|step| course.later[*step].author == Author::Redo);
        let touches = places.any(|Place { lines, was_out, .. }| {
            let around = lines.start.saturating_sub(MARGIN)..old.lines().count().min(lines.end + MARGIN);
            (has_redo && *was_out) || !surroundings(&blocks, &around, &old).is_empty()
        });
        if touches && reached - passed > 1 {
            stride = if passed == 0 { 1 } else { (reached - passed) / 2 };
            continue;
        }
        // Of two blocks that changed places, another diff may take either for the one that moved.
        let has_moved = rewrites_a_line_as_it_was(&blocks, &old, &new);
        for (reach, places) in tracks.iter_mut() {
            let crossing = Crossing {
                old: &old,
                new: &new,
                step,
                author: course.later[step].author,
                reach: *reach,
                earlier: &earlier,
                witness: &witness,
            };
            *places = crossing.carry(std::mem::take(places), &blocks);
            places.iter_mut().for_each(|place| place.has_moved |= has_moved);
        }
        (old, passed, stride) = (new, reached, if touches { 1 } else { stride * 2 });
    }
}

/// For each of some lines of the last version, the step that wrote it. They are found together, by halving.
pub(super) fn arrivals(course: &Course, lines: &[&[u8]], open: &dyn Fn(&str) -> Option<Text>) -> Vec<Clash> {
    let kept = without_round_trips(course);
    let last = kept.last().copied().unwrap_or_default();
    let mut clashes = vec![Clash { step: last, lines: 0..0, is_rewrite: true }; lines.len()];
    let mut searches = vec![(0..kept.len(), Vec::from_iter(0..lines.len()))];
    while let Some((steps, sought)) = searches.pop() {
        if steps.is_empty() || sought.is_empty() {
            continue;
        }
        let middle = steps.start + steps.len() / 2;
        let step = kept[middle];
        let text = open(course.later[step].hash);
        let numbered = text.iter().flat_map(|text| text.lines().iter().zip(0..));
        let numbers: HashMap<Vec<&[u8]>, u32> =
            numbered.map(|(line, at)| (words(line).collect(), at)).collect();
        let (mut present, mut absent) = (Vec::new(), Vec::new());
        for index in sought {
            match numbers.get(&Vec::from_iter(words(lines[index]))) {
                Some(&line) => {
                    clashes[index] = Clash { step, lines: line..line + 1, is_rewrite: true };
                    present.push(index);
                }
                None => absent.push(index),
            }
        }
        searches.extend([(steps.start..middle, present), (middle + 1..steps.end, absent)]);
    }
    clashes
}
