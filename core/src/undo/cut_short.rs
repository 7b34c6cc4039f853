//! A snapshot can catch a file in the middle of a write that no call then answers for. The next edit seems to add
//! the rest of the file, and its undo would cut that off again.

use super::only_copy::lines_of;
use super::{Obstacle, ObstacleReason, Workspace, Write};
use crate::history::{Edit, State, Status};
use crate::record::torn::is_cut_short;
use std::collections::{HashMap, HashSet};

/// How often one write can be caught.
const MAX_STAGES: u32 = 8;

/// `starts` are the edits that begin what the writes take back, and `taken` the ids of all that they take.
pub(super) fn find(
    writes: &[Write],
    starts: &[Edit],
    taken: &HashSet<u32>,
    workspace: &dyn Workspace,
) -> Vec<Obstacle> {
    let planned: HashMap<&str, &Write> = writes.iter().map(|write| (&*write.path, write)).collect();
    let obstacle = |edit: &Edit| {
        let write = planned.get(&*edit.path)?;
        let rest = rest_of_file(edit, taken, workspace)?;
        let removed = &lines_of(&write.before, workspace) - &lines_of(&write.after, workspace);
        (!rest.is_disjoint(&removed)).then(|| Obstacle::new(&write.path, ObstacleReason::CutShort))
    };
    starts.iter().filter_map(obstacle).collect()
}

/// The lines that the edit only seems to add, if it began from a file that had just lost its end.
fn rest_of_file(edit: &Edit, taken: &HashSet<u32>, workspace: &dyn Workspace) -> Option<HashSet<u64>> {
    let read = |state: &State| workspace.read(state.hash()?);
    let part = read(&edit.before).filter(|part| !part.ends_with(b"\n"))?;
    let is_stage = |state: &State| read(state).is_some_and(|bytes| is_cut_short(&bytes, &part));
    let earlier = workspace.edits_before(&edit.path, edit.id, MAX_STAGES);
    let cut = earlier.iter().find(|it| !is_stage(&it.before))?;
    let is_taken_too = taken.contains(&earlier[0].id) && !earlier[0].review.has(Status::Undone);
    if cut.by_user || is_taken_too {
        return None;
    }
    let (old, new) = (read(&cut.before)?, read(&edit.after)?);
    let [old_lines, part_lines, new_lines] =
        [&cut.before, &edit.before, &edit.after].map(|state| lines_of(state, workspace));
    // The next writer may have changed its start too. A file that never had a final newline needs none.
    let is_start = is_cut_short(&part, &new)
        || (old.ends_with(b"\n")
            && (is_cut_short(&part, &old) || (&part_lines & &new_lines).len() * 2 > part_lines.len()));
    let lost = &old_lines - &part_lines;
    let back = &lost & &new_lines;
    (is_start && (back.len() * 2 >= lost.len() || ends_in_mid_line(&part, [&old, &new]))).then_some(back)
}

/// Its last line is only the start of one of theirs.
fn ends_in_mid_line(part: &[u8], wholes: [&[u8]; 2]) -> bool {
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let last = part.rsplit(is_break).next().unwrap_or_default();
    let lines = || wholes.iter().flat_map(|whole| whole.split(is_break));
    lines().all(|line| line != last) && lines().any(|line| is_cut_short(last, line))
}
