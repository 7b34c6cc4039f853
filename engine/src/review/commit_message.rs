//! What git says of the next commit, for the core to draft its message.

use super::{Review, TreeView};
use crate::Result;
use crate::git::{ChangedFile, Git, fields_of, state_of};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use turnback_core::history::{Author, Edit, State, Status};
use turnback_core::review::commit::holds;
use turnback_core::review::commit_message::commit_message;
use turnback_core::undo::Workspace;

/// Git counts whole seconds.
const ROUNDING_MS: f64 = 1000.0;

/// Those that differ from the last commit, tracked or not.
pub(super) fn uncommitted_paths(git: &Git) -> Vec<String> {
    let status = git.output(&["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
    fields_of(&status.unwrap_or_default()).filter_map(|entry| Some(entry.get(3..)?.to_owned())).collect()
}

/// Drops each path's edits up to the one whose version was committed.
pub(super) fn drop_committed(
    edits: &mut Vec<Edit>,
    times: &HashMap<String, f64>,
    committed: impl Fn(&str) -> State,
) {
    let was_committed = |edit: &&Edit| {
        times.get(&edit.path).is_some_and(|at| edit.at < at + ROUNDING_MS)
            && edit.after.hash() == committed(&edit.path).hash()
    };
    let last: HashMap<String, u32> =
        edits.iter().filter(was_committed).map(|edit| (edit.path.clone(), edit.id)).collect();
    edits.retain(|edit| last.get(&edit.path).is_none_or(|last| edit.id > *last));
}

/// When each path was last committed, for those committed since the given time.
pub(super) fn commit_times(git: &Git, since: f64) -> HashMap<String, f64> {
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
    /// A message for the next commit, from the kept turns that it would hold: of what is staged or, if nothing is,
    /// of all that differs. Nothing if there are none.
    pub fn draft_commit_message(&self) -> Result<Option<String>> {
        let (git, store) = (&self.context.git, &self.context.store);
        let Ok(base) = git.base() else { return Ok(None) };
        let staged = git.staged_since(&base).unwrap_or_default();
        let takes_all = staged.is_empty();
        let paths = if takes_all {
            uncommitted_paths(git)
        } else {
            staged.iter().map(|file| file.path.clone()).collect()
        };
        let mut edits = store.edits_of_paths(&paths)?;
        let Some(first) = edits.first() else { return Ok(None) };
        let times = commit_times(git, first.at);
        let files = if takes_all { git.changed_since(&base)? } else { staged };
        let edited: BTreeSet<String> = edits.iter().map(|edit| edit.path.clone()).collect();
        let files: HashMap<&str, &ChangedFile> =
            files.iter().filter(|file| edited.contains(&file.path)).map(|file| (&*file.path, file)).collect();
        let blobs = git.read_blobs(
            &files.values().flat_map(|file| &file.blobs).map(String::as_str).collect::<Vec<_>>(),
        )?;
        let turns = store.reading(|| {
            let view = TreeView::new(&self.context);
            let side = |file: &ChangedFile, side: usize| {
                state_of(file.modes[side], blobs.get(&file.blobs[side]).map_or(&[], Vec::as_slice), &view)
            };
            let sides: HashMap<&str, _> =
                files.iter().map(|(path, file)| (*path, [side(file, 0), side(file, 1)])).collect();
            let committed =
                |path: &str| sides.get(path).map_or(State::Absent, |[committed, _]| committed.clone());
            drop_committed(&mut edits, &times, committed);
            let mut turns = BTreeMap::<u32, BTreeSet<String>>::new();
            for Edit { path, before, after, at, turn, .. } in edits.iter().filter(|edit| is_kept(edit)) {
                let (is_in, on_disk) = (|state: &State| holds(state, before, after, &view), view.state(path));
                let next = sides.get(&**path).filter(|_| !takes_all).map_or(&on_disk, |[_, staged]| staged);
                // Lines that later work rewrote have led up to what is there.
                let is_rewritten = || {
                    times.get(path).is_none_or(|committed| *at >= committed + ROUNDING_MS) && !is_in(&on_disk)
                };
                if !is_in(&committed(path)) && (is_in(next) || is_rewritten()) {
                    turns.entry(turn.unwrap_or(0)).or_default().insert(path.clone());
                }
            }
            Ok(turns)
        })?;
        self.message_for(&turns)
    }

    /// Given each turn's files.
    pub(super) fn message_for(&self, turns: &BTreeMap<u32, BTreeSet<String>>) -> Result<Option<String>> {
        let mut prompts = Vec::new();
        for (number, files) in turns {
            if let Some(turn) = self.context.store.turn(*number)? {
                prompts.push((self.prompt_without_secrets(&turn)?, files));
            }
        }
        Ok(commit_message(&prompts))
    }
}

fn is_kept(edit: &Edit) -> bool {
    matches!(edit.author, Author::Agent | Author::Uncertain) && edit.review.has(Status::Kept)
}
