//! Follows what is done in repositories, so that a turn can say what of that its undo leaves.

use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::git::Git;
use crate::store::{Meta, Store};
use std::collections::BTreeMap;
use turnback_core::history::{Call, Mentions};
use turnback_core::notice::{GitFacts, OBJECTS_LOST};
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
/// By folder, of those that a command has worked in.
const NESTED: Meta<BTreeMap<String, (Stamps, GitFacts)>> = Meta::new("nestedGit");

/// Takes in what has changed in the root's repository since the last call of this, as the doing of `turn` if
/// one of its commands was running.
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
    let repository = Repository { git, folder: "", known };
    if repository.is_as_known() {
        return Ok(());
    }
    let before = store.git_facts()?;
    let (stamps, facts) = repository.read(store, before.as_ref(), turn)?;
    store.set_meta(&STAMPS, &stamps)?;
    if before.as_ref() == Some(&facts) || facts.is_empty() {
        Ok(())
    } else {
        store.save_git_facts(Some(&facts))
    }
}

/// The same for the nested ones that these running commands work in, and one that is `starting`.
pub(super) fn follow_nested(
    context: &WorkspaceContext,
    commands: &[&Call],
    starting: Option<&Mentions>,
) -> Result<()> {
    let running = commands.iter().rev().filter_map(|call| Some((call.mentions.as_ref()?, Some(call.turn))));
    let turns: BTreeMap<&String, Option<u32>> = (starting.map(|it| (it, None)).into_iter().chain(running))
        .flat_map(|(mentions, turn)| mentions.repositories.iter().map(move |folder| (folder, turn)))
        .collect();
    if turns.is_empty() {
        return Ok(());
    }
    let store = &context.store;
    let mut all = store.meta(&NESTED)?.unwrap_or_default();
    for (folder, turn) in turns {
        let git = &Git::new(&context.world, &context.disk.native(folder));
        let (known, before) = all.remove(folder).unwrap_or_default();
        let repository = Repository { git, folder, known };
        let now = match () {
            _ if git.folder().is_none() => continue,
            _ if repository.is_as_known() => (repository.known, before),
            _ => repository.read(store, Some(&before).filter(|it| !it.is_empty()), turn)?,
        };
        all.insert(folder.clone(), now);
    }
    store.set_meta(&NESTED, &all)
}

struct Repository<'a> {
    git: &'a Git,
    folder: &'a str,
    known: Stamps,
}

impl Repository<'_> {
    fn have_refs_changed(&self) -> bool {
        self.known.ref_files.is_empty() || self.git.stamps(&self.known.ref_files) != self.known.refs
    }

    fn is_as_known(&self) -> bool {
        !self.have_refs_changed() && self.git.index_stamp() == self.known.index
    }

    /// What it holds now. The differences from `before` are stored as the turn's.
    fn read(
        &self,
        store: &Store,
        before: Option<&GitFacts>,
        turn: Option<u32>,
    ) -> Result<(Stamps, GitFacts)> {
        let (git, index, refs_changed) = (self.git, self.git.index_stamp(), self.have_refs_changed());
        let mut facts = before.cloned().unwrap_or_default();
        let mut replace = |are_staged: bool, read: Option<GitFacts>| {
            facts.retain(|name, _| read.is_none() || name.starts_with("staged/") != are_staged);
            facts.extend(read.into_iter().flatten());
        };
        replace(false, refs_changed.then(|| git.refs()).flatten());
        replace(true, git.staged());
        if refs_changed && git.has_lost_objects(&facts) {
            facts.insert(OBJECTS_LOST.to_owned(), String::new());
        }
        let (ref_files, reflog_offset) = (git.ref_files(&facts), git.reflog_offset());
        let stamps = Stamps { refs: git.stamps(&ref_files), ref_files, index, reflog_offset };
        if let Some((before, turn)) = before.filter(|it| **it != facts && !facts.is_empty()).zip(turn) {
            let reflog = git.reflog_since(self.known.reflog_offset).unwrap_or_default();
            let mut changes = store.git_changes(turn)?;
            changes.of_folder(self.folder).add(before, &facts, are_all_commits(&reflog));
            store.save_git_changes(turn, &changes)?;
        }
        Ok((stamps, facts))
    }
}
