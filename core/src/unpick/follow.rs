//! Carries places from the target's version to the last. Stretches of history that leave them alone are
//! crossed in one stride, so the work grows with the edits that touch them, and two versions are held at a time.

use super::Course;
use super::blocks::{blocks_between, rewrites_a_line_as_it_was};
use super::crossing::{Crossing, surroundings};
use super::form::Text;
use super::place::{Place, Reach};
use crate::history::Author;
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
    let witness = |index: usize| match index.checked_sub(1) {
        None => Some(before.clone()),
        Some(index) => course.earlier.get(index).and_then(|hash| open(hash)),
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
            let [is_undo, is_redo] = [Author::Undo, Author::Redo].map(|it| it == course.later[step].author);
            let crossing =
                Crossing { old: &old, new: &new, step, is_undo, is_redo, reach: *reach, witness: &witness };
            *places = crossing.carry(std::mem::take(places), &blocks);
            places.iter_mut().for_each(|place| place.has_moved |= has_moved);
        }
        (old, passed, stride) = (new, reached, if touches { 1 } else { stride * 2 });
    }
}
