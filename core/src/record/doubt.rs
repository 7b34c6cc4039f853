//! The rules of doubt, for turns that are recorded as they run and for those reported afterwards.

use super::aside;
use crate::history::{Aside, Author, Call, Doubt, Edit, EditOrigin, WriteScope};
use crate::paths;

/// Long enough for the user to have saved something meanwhile.
const LONG_COMMAND_MS: f64 = 10_000.0;

/// A file tool also makes and removes the folders above the paths it names.
pub(crate) fn names(call: &Call, edit: &Edit) -> bool {
    let is_folder = !edit.before.is_listed() && !edit.after.is_listed();
    call.reach == WriteScope::Named
        && call.paths.iter().any(|path| {
            paths::is_within(&edit.path, path) || (is_folder && paths::is_within(path, &edit.path))
        })
}

/// Whether it is a command that could have made this change.
pub(super) fn reaches(call: &Call, edit: &Edit) -> bool {
    call.reach == WriteScope::Anywhere
        && call.confined_to.as_ref().is_none_or(|folder| paths::is_within(&edit.path, folder))
}

/// What a call's own course says against its changes.
pub(crate) fn of_command(unannounced: bool, branch_moved: bool) -> Option<Doubt> {
    unannounced.then_some(Doubt::Unannounced).or(branch_moved.then_some(Doubt::BranchMoved))
}

pub(crate) fn under(call: &Call, doubt: Option<Doubt>, edit: Edit) -> Edit {
    let author = if doubt.is_some() { Author::Uncertain } else { Author::Agent };
    let aside = match edit.aside {
        _ if names(call, &edit) => None,
        Some(Aside::Left) if aside::is_named_by(call, &edit.path) => Some(Aside::Taken),
        aside => aside,
    };
    Edit { turn: Some(call.turn), call: Some(call.id), author, doubt, aside, ..edit }
}

/// The same for a call that has ended, and really began at `began`.
pub(crate) fn by_call(call: &Call, began: f64, doubt: Option<Doubt>, edit: Edit) -> Edit {
    let ran = call.ended_at.unwrap_or_default() - began;
    let incidental = call.reach == WriteScope::Anywhere && ran > LONG_COMMAND_MS;
    Edit { incidental, ..under(call, doubt, edit) }
}

/// A second listing of an edit, under another call that may have made it.
pub(crate) fn echo(call: &Call, edit: &Edit) -> Edit {
    Edit { id: 0, origin: EditOrigin::Echo, ..under(call, Some(Doubt::Overlap), edit.clone()) }
}

/// Whether the two list one change.
pub(super) fn are_twins(one: &Edit, other: &Edit) -> bool {
    one.path == other.path && one.at == other.at && one.after == other.after
}
