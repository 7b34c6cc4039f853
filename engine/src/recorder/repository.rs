//! Follows what is done in the root's repository, so that a turn can say what of that its undo leaves.

use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::store::Meta;
use turnback_core::notice::GitFacts;
use turnback_core::record::reflog::are_all_commits;

/// Git is asked only when one of these differs.
#[derive(Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Stamps {
    ref_files: Vec<String>,
    refs: Vec<Option<Stamp>>,
    index: Option<Stamp>,
    reflog_offset: f64,
}

const STAMPS: Meta<Stamps> = Meta::new("gitStamps");

/// Takes in what has changed since the last call of this, as the doing of `turn` if one of its commands was running.
pub(super) fn follow(
    WorkspaceContext { git, store, .. }: &WorkspaceContext,
    turn: Option<u32>,
) -> Result<()> {
    let known = store.meta(&STAMPS)?.unwrap_or_default();
    if git.folder().is_none() {
        return if known == Stamps::default() {
            Ok(())
        } else {
            store.clear_meta(&STAMPS).and(store.save_git_facts(None))
        };
    }
    let index = git.index_stamp();
    let refs_changed = known.ref_files.is_empty() || git.stamps(&known.ref_files) != known.refs;
    if !refs_changed && index == known.index {
        return Ok(());
    }
    let before = store.git_facts()?;
    let mut facts = before.clone().unwrap_or_default();
    let mut replace = |are_staged: bool, read: Option<GitFacts>| {
        facts.retain(|name, _| read.is_none() || name.starts_with("staged/") != are_staged);
        facts.extend(read.into_iter().flatten());
    };
    replace(false, refs_changed.then(|| git.refs()).flatten());
    replace(true, git.staged());
    let (ref_files, reflog_offset) = (git.ref_files(&facts), git.reflog_offset());
    store.set_meta(&STAMPS, &Stamps { refs: git.stamps(&ref_files), ref_files, index, reflog_offset })?;
    if before.as_ref() == Some(&facts) || facts.is_empty() {
        return Ok(());
    }
    if let (Some(before), Some(turn)) = (before, turn) {
        let mut changes = store.git_changes(turn)?;
        changes.add(
            &before,
            &facts,
            are_all_commits(&git.reflog_since(known.reflog_offset).unwrap_or_default()),
        );
        store.save_git_changes(turn, &changes)?;
    }
    store.save_git_facts(Some(&facts))
}
