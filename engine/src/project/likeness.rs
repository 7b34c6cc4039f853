//! Whether a new folder at a history's path holds the same project, as after a fresh clone, a restored backup or a
//! new container.

use super::identity_of;
use crate::Result;
use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::git::Git;
use crate::snapshot::inspect::inspect_plainly;
use crate::store::Store;
use crate::world::System;
use std::collections::BTreeSet;
use turnback_core::history::{Phase, WriteScope};

const SAMPLED_FILES: u32 = 100;
/// New projects share a licence and a README.
const MIN_SHARED_FILES: usize = 3;

pub(super) enum Likeness {
    Same,
    Other,
    /// The folder holds nothing, and the history's did.
    Empty,
}

/// `known` is the identity of the folder that the history was of.
pub(super) fn judge(disk: &Disk, store: &Store, known: Option<Stamp>) -> Result<Likeness> {
    let is_own = |name: &String| name != ".git";
    let names: BTreeSet<String> = disk.names("")?.into_iter().flatten().filter(is_own).collect();
    let stored: BTreeSet<String> = store.tree.children("")?.into_iter().filter(is_own).collect();
    Ok(match () {
        _ if !store.tree.is_listed("")? || is_command_running(disk, store)? => Likeness::Same,
        _ if known.is_some_and(|known| is_beside(&*disk.world, &disk.root, known)) => Likeness::Other,
        _ if shares_commit(disk, store)? || shares_files(disk, store, &names, &stored)? => Likeness::Same,
        _ if names.is_empty() => Likeness::Empty,
        _ => Likeness::Other,
    })
}

/// Then it is the agent that replaced the folder, which must be recorded.
fn is_command_running(disk: &Disk, store: &Store) -> Result<bool> {
    let now = disk.world.now();
    let (running, calls) = (store.running_turns(now)?, store.live_calls(now)?);
    let mut commands =
        calls.iter().filter(|call| call.phase == Phase::Open && call.reach == WriteScope::Anywhere);
    Ok(commands.any(|call| running.iter().any(|turn| turn.turn == call.turn)))
}

/// The history's own folder has been renamed.
pub(super) fn is_beside(system: &dyn System, root: &str, known: Stamp) -> bool {
    let (files, Some(parent)) = (system.files(), system.platform().parent(root)) else { return false };
    let mut siblings = files.list(&parent).unwrap_or_default().into_iter().filter(|entry| entry.is_folder);
    siblings.any(|entry| identity_of(files.stat(&format!("{parent}/{}", entry.name)).ok()) == Some(known))
}

fn shares_commit(disk: &Disk, store: &Store) -> Result<bool> {
    let facts = store.git_facts()?.unwrap_or_default();
    let commits: Vec<&str> =
        facts.iter().filter(|(name, _)| name.starts_with("branch/")).map(|(_, id)| &**id).collect();
    let git = Git::new(&disk.world, &disk.root);
    Ok(git.folder().is_some() && !git.read_blobs(&commits).unwrap_or_default().is_empty())
}

fn shares_files(
    disk: &Disk,
    store: &Store,
    names: &BTreeSet<String>,
    stored: &BTreeSet<String>,
) -> Result<bool> {
    let sample = store.tree.sample_files(SAMPLED_FILES)?;
    let is_there = |(path, hash): &&(String, String)| {
        let found = disk.stat(path).and_then(|stat| inspect_plainly(disk, path, &stat).ok());
        found.is_some_and(|found| found.entry.state.hash() == Some(hash))
    };
    let shared = sample.iter().filter(is_there).count();
    let are_names_alike = (names & stored).len() * 2 > (names | stored).len();
    Ok((names == stored && shared * 2 >= sample.len())
        || (are_names_alike && shared >= MIN_SHARED_FILES && shared * 2 > sample.len()))
}
