//! A change that has been committed to git counts as kept.

use super::compare::bytes_of;
use super::lines::Lines;
use crate::history::Edit;
use crate::text::is_binary;
use crate::versions::Versions;

fn contains(committed: Option<&[u8]>, edit: &Edit, versions: &dyn Versions) -> Option<bool> {
    let Some(committed) = committed.filter(|_| edit.after.is_listed()) else {
        return Some(committed.is_none() && !edit.after.is_listed());
    };
    let (before, after) = (bytes_of(&edit.before, versions)?, bytes_of(&edit.after, versions)?);
    if is_binary(committed) || is_binary(&before) || is_binary(&after) {
        return Some(*after == *committed);
    }
    // A new file that was changed further before its commit is in there too.
    Some(
        !edit.before.is_listed()
            || Lines::of(committed)?.holds_change(&Lines::of(&before)?, &Lines::of(&after)?),
    )
}

/// Of one path's edits, oldest first, those that a commit keeps, as they should be stored.
/// `parent` and `committed` are the path's content before that commit and in it.
pub fn kept_by_commit(
    edits: &[Edit],
    [parent, committed]: [Option<&[u8]>; 2],
    may_be_older: &dyn Fn(&Edit) -> bool,
    versions: &dyn Versions,
) -> Vec<Edit> {
    let is_in = |edit: &Edit| may_be_older(edit) && contains(committed, edit, versions) == Some(true);
    let through = edits.iter().rposition(is_in).map_or(0, |last| last + 1);
    // An edit that only went back to what git had, as a stash does, is not the commit's. Nor is what it took out.
    let is_old = |edit: &Edit| {
        let so_far = Edit { before: edits[0].before.clone(), ..edit.clone() };
        let text = |state| {
            bytes_of(state, versions)
                .map(|bytes| bytes.iter().copied().filter(|&it| it != b'\r').collect::<Vec<_>>())
        };
        edit.before.is_listed()
            && so_far.before.is_listed()
            && edit.after.is_listed()
            && [edit, &so_far].iter().all(|change| contains(parent, change, versions) == Some(true))
            && is_in(edit)
            && text(&edit.before) != text(&edit.after)
    };
    let went_back = edits[..through].iter().rposition(is_old);
    let is_discarded = |index: usize| {
        went_back.is_some_and(|last| index <= last && (is_old(&edits[index]) || !is_in(&edits[index])))
    };
    // Earlier edits led up to that one, unless they are still in the file and were not staged.
    let latest = edits[..through].last().and_then(|edit| bytes_of(&edit.after, versions));
    let is_left_out = |edit: &Edit| {
        let reversed = Edit { before: edit.after.clone(), after: edit.before.clone(), ..edit.clone() };
        !is_in(edit)
            && edit.after.is_listed()
            && contains(committed, &reversed, versions) == Some(true)
            && latest.as_ref().is_some_and(|latest| contains(Some(latest), edit, versions) == Some(true))
    };
    let led_up = (0..through).filter(|&index| !is_left_out(&edits[index]) && !is_discarded(index));
    let mut kept: Vec<Edit> = led_up.map(|index| edits[index].clone()).collect();
    kept.retain_mut(Edit::keep_if_pending);
    kept
}
