//! A file's versions under its present name and those that it had before.

use super::file::FileHistory;
use crate::history::{Edit, EditOrigin, State};
use crate::review::net_change::fold;
use crate::undo::Workspace;

/// A version in brief: reading thousands of whole edits would take longer than comparing their texts.
pub struct VersionOutline {
    pub number: u32,
    pub edit: u32,
    /// It is what the edit found there, not what it made.
    pub found: bool,
    /// The edit is an undo or a redo.
    pub takes_back: bool,
    /// Missing where there are no contents.
    pub hash: Option<String>,
}

/// The versions that a file had under one name, oldest first.
pub struct Stretch<'a> {
    pub file: FileHistory<'a>,
    pub entries: Vec<VersionOutline>,
}

/// Oldest first. It stops short of a name that is private.
pub fn lineage<'a>(file: &FileHistory<'a>) -> Vec<Stretch<'a>> {
    let mut stretches = Vec::new();
    let mut next = Some((file.path.clone(), u32::MAX));
    while let Some((path, before)) = next.take() {
        let Ok(file) = FileHistory::at(path, file.history) else { break };
        let mut entries = file.history.outline(&file.path);
        entries.retain(|entry| entry.edit < before || (entry.edit == before && entry.found));
        let may_be_new = |&place: &usize| {
            !entries[place].found && entries[..place].last().is_none_or(|previous| previous.hash.is_none())
        };
        let rename = (0..entries.len()).rev().filter(may_be_new).find_map(|place| {
            let source = renamed_from(&file.version_by(entries[place].edit)?.edit, file.history.workspace())
                .filter(|(_, deletion)| *deletion < before);
            Some((place, source?))
        });
        if let Some((place, source)) = rename {
            entries.drain(..place);
            next = Some(source);
        }
        stretches.push(Stretch { file, entries });
    }
    stretches.reverse();
    stretches
}

/// The path that a new file came from, and the edit that deleted it there.
pub fn renamed_from(edit: &Edit, workspace: &dyn Workspace) -> Option<(String, u32)> {
    if edit.before != State::Absent {
        return None;
    }
    let together = workspace.siblings(edit);
    let rivals = together.iter().filter(|other| {
        other.origin != EditOrigin::Echo && (other.id == edit.id || other.after == State::Absent)
    });
    let net = fold(rivals, workspace).into_iter().find(|net| net.path == edit.path)?;
    let deletion = net.edits.iter().find(|other| Some(other.path.as_str()) == net.from)?;
    Some((deletion.path.clone(), deletion.id))
}
