//! The status of later edits whose hunks an undo takes along.

use super::StatusChange;
use crate::diff::Block;
use crate::history::{Author, Edit, Status};
use crate::review::compare::Comparison;
use crate::review::net_change::NetChange;
use crate::review::parts::Parts;
use crate::versions::Versions;
use std::collections::BTreeMap;
use std::ops::Range;

/// Among equal lines, a block that only adds or only removes may have slid, so it need not lie exactly there.
fn is_within(Block { before, after }: &Block, lines: &Range<u32>) -> bool {
    match before.count.min(after.count) {
        0 => after.start <= lines.end && lines.start <= after.end() && after.count as usize <= lines.len(),
        _ => after.start < lines.end && lines.start < after.end() && after.count as usize <= lines.len(),
    }
}

/// A hunk is undone if all of it went. Each edit comes with lines of its own version.
pub(super) fn mark_overwritten(
    overwritten: &[(&Edit, Range<u32>)],
    written: &str,
    versions: &dyn Versions,
) -> Vec<StatusChange> {
    let mut by_edit: BTreeMap<u32, (&Edit, Vec<&Range<u32>>)> = BTreeMap::new();
    for (edit, lines) in
        overwritten.iter().filter(|it| matches!(it.0.author, Author::Agent | Author::Uncertain))
    {
        by_edit.entry(edit.id).or_insert((edit, Vec::new())).1.push(lines);
    }
    let marks = by_edit.into_values().flat_map(|(edit, places)| {
        let net = NetChange::of(edit);
        let comparison = Comparison::new(&net.before, &net.after, versions);
        let parts = Parts::new(&net, Some(&comparison));
        let is_whole = places.iter().any(|lines| lines.end == u32::MAX);
        let mut statuses =
            if is_whole { vec![Status::Undone; parts.statuses.len()] } else { parts.statuses.clone() };
        if let Some(diff) = &comparison.diff {
            let is_gone = |block| places.iter().any(|lines| is_within(block, lines));
            for (index, _) in
                diff.hunks().iter().enumerate().filter(|(_, hunk)| diff.blocks_of(hunk).iter().all(is_gone))
            {
                statuses[parts.of_hunk(index)] = Status::Undone;
            }
        }
        match statuses == parts.statuses {
            true => Vec::new(),
            false => StatusChange::all(&net, &parts.review(&statuses), written.to_owned()),
        }
    });
    marks.collect()
}
