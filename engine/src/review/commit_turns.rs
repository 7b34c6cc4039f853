//! Committing some turns' lines and no others, through the user's own git.

use super::commit_message::{commit_times, drop_committed, uncommitted_paths};
use super::{Review, TreeView};
use crate::git::{ChangedFile, CommitDraft, IndexEntry, state_of};
use crate::{Error, Result, location};
use std::collections::{BTreeSet, HashMap, HashSet};
use turnback_core::history::{Author, Edit, State, Status};
use turnback_core::paths;
use turnback_core::review::commit::{self, CommitPlan, Dependency, Repository, holds, with_change};
use turnback_core::review::compare::bytes_of;
use turnback_core::review::net_change::NetChange;
use turnback_core::undo::{Verdict, Workspace};
use turnback_core::wire::{apply, wire};

#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct CommitRequest {
    /// With none, all that is kept and not yet committed.
    pub turns: Vec<u32>,
    /// Drafted from the prompts by default.
    pub message: Option<String>,
    pub dry_run: bool,
}

#[apply(wire)]
pub struct Committed {
    pub verdict: Verdict,
    pub message: String,
    /// The new commit's id.
    pub commit: Option<String>,
    pub turns: Vec<u32>,
    pub files: Vec<String>,
    /// Files that stay out: private, too large or not captured, or not in this repository.
    pub left: Vec<String>,
    /// Why it was refused, unless git refused.
    pub depends_on: Vec<Dependency>,
    /// What git and the user's hooks printed, and which files a hook staged anew.
    pub output: String,
}

struct LastCommit<'a> {
    review: &'a Review,
    view: &'a TreeView<'a>,
    states: HashMap<String, State>,
    /// When each path was last committed. Known only where that matters.
    times: HashMap<String, f64>,
}

impl Repository for LastCommit<'_> {
    fn committed(&self, path: &str) -> State {
        self.states.get(path).cloned().unwrap_or(State::Absent)
    }

    fn is_outdated(&self, change: &NetChange) -> bool {
        self.times.get(change.path).is_some_and(|at| change.last().at < *at)
            && !holds(&self.view.state(change.path), &change.before, &change.after, self.view)
    }

    fn edits_before(&self, path: &str, edit: u32, limit: u32) -> Vec<Edit> {
        let store = &self.review.context.store;
        store.defer(store.edits_before(path, edit, limit)).unwrap_or_default()
    }
}

impl Review {
    pub fn commit(&self, request: &CommitRequest) -> Result<Committed> {
        let (git, store) = (&*self.context.git, &self.context.store);
        if request.message.as_ref().is_some_and(|message| message.trim().is_empty()) {
            return Err(Error::bad_request("The message is empty."));
        }
        self.catch_up_fully()?;
        self.refresh();
        let mut draft = CommitDraft::begin(git, &store.folder)?;
        let (plan, left) = store.reading(|| self.plan_commit(&mut draft, &request.turns))?;
        let mut answer = Committed {
            verdict: match () {
                _ if !plan.dependencies.is_empty() => Verdict::Refused,
                _ if plan.files.is_empty() => Verdict::Nothing,
                _ => Verdict::Done,
            },
            message: request.message.clone().or(self.message_for(&plan.turns)?).unwrap_or_default(),
            commit: None,
            turns: plan.turns.keys().copied().collect(),
            files: plan.files.keys().cloned().collect(),
            left,
            depends_on: plan.dependencies,
            output: String::new(),
        };
        if answer.verdict != Verdict::Done || request.dry_run {
            return Ok(answer);
        }
        store.reading(|| draft.put(&plan.files, &store.versions))?;
        let tree = draft.tree()?;
        let output = draft.commit(&answer.message)?;
        answer.output =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim_end().to_owned();
        if output.status != Some(0) {
            return Ok(Committed { verdict: Verdict::Refused, ..answer });
        }
        let commit = git.base()?;
        let after_commit = |error: Error| error.while_doing(format_args!("Committed {commit}, but"));
        store.reading(|| self.bring_index_along(&draft.base, &commit)).map_err(after_commit)?;
        let altered = git.paths_between(&tree, &commit).map_err(after_commit)?;
        if !altered.is_empty() {
            let note = "A hook staged other lines than the turns' own, which the commit holds too";
            answer.output =
                format!("{}\n{note}: {}", answer.output, altered.join(", ")).trim_start().to_owned();
        }
        let keep = || {
            let mut edits = store.edits_by_id(&plan.edits)?;
            edits.retain_mut(|edit| !request.turns.is_empty() && edit.keep_if_pending());
            store.save_edits(&edits)
        };
        store.transaction(keep).map_err(after_commit)?;
        Ok(Committed { commit: Some(commit), ..answer })
    }

    /// With the paths that stay out.
    fn plan_commit(&self, draft: &mut CommitDraft, turns: &[u32]) -> Result<(CommitPlan, Vec<String>)> {
        let (git, store, only_kept) = (&*self.context.git, &self.context.store, turns.is_empty());
        let mut edits = if only_kept { store.edits_of_paths(&uncommitted_paths(git))? } else { Vec::new() };
        for turn in BTreeSet::from_iter(turns) {
            if store.existing_turn(*turn)?.source.is_some() {
                return Err(Error::bad_request(format!(
                    "Turn {turn} was imported, so its exact lines are not known."
                )));
            }
            edits.extend(store.edits_of_turn(*turn)?);
        }
        let view = TreeView::new(&self.context);
        let states = draft.committed(&edits.iter().map(|edit| &*edit.path).collect(), &view)?;
        let since = edits.first().filter(|_| only_kept).map(|first| first.at);
        let last = LastCommit {
            review: self,
            view: &view,
            states,
            times: since.map(|at| commit_times(git, at)).unwrap_or_default(),
        };
        drop_committed(&mut edits, &last.times, |path| last.committed(path));

        let is_taken = |status: &Status| *status == Status::Kept || (!only_kept && *status != Status::Undone);
        edits.retain(|edit| {
            matches!(edit.author, Author::Agent | Author::Uncertain)
                && !edit.origin.is_imported()
                && (edit.before.is_listed() || edit.after.is_listed())
                && edit.review.hunks.values().chain([&edit.review.status]).any(is_taken)
        });
        let mut left = BTreeSet::new();
        for edit in &edits {
            if self.stays_out(edit, last.states.contains_key(&edit.path))? {
                left.insert(edit.path.clone());
            }
        }
        edits.retain(|edit| !left.contains(&edit.path));
        Ok((commit::plan(&edits, only_kept, &last, &view), left.into_iter().collect()))
    }

    fn stays_out(&self, edit: &Edit, is_tracked: bool) -> Result<bool> {
        let (context, path) = (&*self.context, &edit.path);
        let is_repository = |folder| location::is_work_tree(&*context.world, &context.disk.native(folder));
        Ok(paths::is_outside(path)
            || edit.origin.is_excerpt()
            || edit.after.is_uncaptured()
            || edit.after.is_large()
            || (is_tracked && context.store.brings_private_contents(edit)?)
            || (!is_tracked
                && (edit.ignored || context.is_private(path)? || paths::ancestors(path).any(is_repository))))
    }

    /// Gives the user's index the new commit's changes, so that what else was staged is still all that is.
    fn bring_index_along(&self, base: &str, commit: &str) -> Result<()> {
        let git = &self.context.git;
        let staged: HashMap<String, ChangedFile> =
            git.staged_since(base)?.into_iter().map(|file| (file.path.clone(), file)).collect();
        let changed = git.changed_in(&[commit])?.and_then(|mut all| all.remove(commit)).unwrap_or_default();
        // What `git mv` staged under a new name is only the old contents, which the commit has gone on from.
        let replaced: HashSet<&String> = changed.iter().map(|file| &file.blobs[0]).collect();
        let is_only_moved = |own: &ChangedFile| own.modes[0] == 0 && replaced.contains(&own.blobs[1]);
        let mut entries = Vec::new();
        for file in &changed {
            entries.extend(match staged.get(&file.path).filter(|own| !is_only_moved(own)) {
                Some(own) => self.staged_with(own, file)?,
                None => {
                    Some(IndexEntry { path: &file.path, mode: file.modes[1], blob: file.blobs[1].clone() })
                }
            });
        }
        git.stage(&entries)
    }

    /// Nothing if what is staged has the committed change already, or has rewritten its lines.
    fn staged_with<'a>(
        &self,
        staged: &ChangedFile,
        committed: &'a ChangedFile,
    ) -> Result<Option<IndexEntry<'a>>> {
        let (git, view) = (&self.context.git, TreeView::new(&self.context));
        let sides = [(staged, 1), (committed, 0), (committed, 1)]
            .map(|(file, side)| (file.modes[side], &*file.blobs[side]));
        let blobs = git.read_blobs(&sides.map(|(_, blob)| blob))?;
        let [own, before, after] =
            sides.map(|(mode, blob)| state_of(mode, blobs.get(blob).map_or(&[], Vec::as_slice), &view));
        let both = with_change(&committed.path, [&own, &before, &after], &view).ok();
        let Some(ref both @ State::File { mode, .. }) = both.filter(|_| !holds(&own, &before, &after, &view))
        else {
            return Ok(None);
        };
        let blob = git.line(&["hash-object", "-w", "--stdin"], &bytes_of(both, &view).unwrap_or_default())?;
        Ok(Some(IndexEntry { path: &committed.path, mode: 0o100_000 | mode, blob }))
    }
}
