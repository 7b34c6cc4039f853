//! What git says of the next commit, for the core to draft its message.

use super::Review;
use crate::Result;
use crate::git::{Git, fields_of};
use std::collections::{BTreeSet, HashMap};
use turnback_core::review::commit_message::{Uncommitted, commit_message};

/// The paths that the next commit would take: the staged ones or, if there are none, all that differ.
fn paths_to_commit(git: &Git) -> Vec<String> {
    let status = git
        .output(&["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"])
        .unwrap_or_default();
    let (staged, unstaged): (Vec<_>, Vec<_>) = fields_of(&status)
        .filter(|entry| !entry.is_empty())
        .partition(|entry| !entry.starts_with([' ', '?']));
    if staged.is_empty() { unstaged } else { staged }
        .iter()
        .filter_map(|entry| Some(entry.get(3..)?.to_owned()))
        .collect()
}

/// When each path was last committed, for those committed since the given time.
fn commit_times(git: &Git, since: f64) -> HashMap<String, f64> {
    let range = format!("--max-age={}", (since / 1000.0).floor() - 1.0);
    // No path starts with a slash, so that marks a commit.
    let format = "--format=format:%x00/%ct%x00";
    let log =
        git.output(&["log", &range, "-z", "--name-only", "--no-renames", "--no-show-signature", format]);
    let (mut times, mut at, mut is_first_path) = (HashMap::new(), 0.0, false);
    for field in fields_of(&log.unwrap_or_default()) {
        let path = field.strip_prefix('\n').filter(|_| is_first_path).unwrap_or(&field);
        is_first_path = field.starts_with('/');
        if is_first_path {
            at = field[1..].parse().unwrap_or(0.0) * 1000.0;
        } else {
            times
                .entry(path.to_owned())
                .and_modify(|latest: &mut f64| *latest = latest.max(at))
                .or_insert(at);
        }
    }
    times
}

impl Review {
    /// A message for the next commit, from the kept turns that it would hold. Nothing if there are none.
    pub fn draft_commit_message(&self) -> Result<Option<String>> {
        let (git, store) = (&self.context.git, &self.context.store);
        let paths = paths_to_commit(git);
        let edits = store.edits_of_paths(&paths)?;
        let Some(first) = edits.first() else { return Ok(None) };
        let times = commit_times(git, first.at);
        let numbers: BTreeSet<u32> = edits.iter().filter_map(|edit| edit.turn).collect();
        let turns = numbers
            .into_iter()
            .filter_map(|turn| store.turn(turn).transpose())
            .collect::<Result<Vec<_>>>()?;
        let uncommitted = |path: String| Uncommitted { committed_at: times.get(&path).copied(), path };
        Ok(commit_message(&turns, &edits, &paths.into_iter().map(uncommitted).collect::<Vec<_>>()))
    }
}
