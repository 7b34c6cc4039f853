//! Naming a moment, and putting the whole workspace back to one.

use super::perform::Job;
use super::{Review, TreeView};
use crate::store::Checkpoint;
use crate::{Error, Result};
use std::collections::HashSet;
use turnback_core::history::{Author, Edit, State};
use turnback_core::paths;
use turnback_core::record::reflog::branch_left_since;
use turnback_core::record::visibility::IGNORE_FILE;
use turnback_core::review::compare::bytes_of;
use turnback_core::time;
use turnback_core::undo::{self, Outcome, Plan, Since, UndoOptions};
use turnback_core::wire::{apply, wire};

const MAX_NAME_CHARS: usize = 100;
const MAX_NAMED_FILES: usize = 5;

#[apply(wire)]
pub struct RestoreRequest {
    /// A checkpoint's name, or a time as people type it.
    pub at: String,
    #[serde(flatten)]
    pub options: UndoOptions,
}

#[apply(wire)]
pub struct Restored {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// When the snapshot that it goes back to was taken.
    pub taken_at: f64,
    /// Reasons to ask the user first, besides the turns that are running.
    pub warnings: Vec<String>,
}

struct Moment {
    taken_at: f64,
    /// The edits to source since, oldest first.
    edits: Vec<Edit>,
    pinned: Vec<(String, State)>,
    /// The branch then, if it is known.
    branch: Option<String>,
    warnings: Vec<String>,
}

fn branch_in(head: &str) -> String {
    head.strip_prefix("ref: refs/heads/").unwrap_or(head).to_owned()
}

impl Review {
    /// Oldest first.
    pub fn checkpoints(&self) -> Result<Vec<Checkpoint>> {
        self.context.store.checkpoints()
    }

    /// Takes a snapshot and names it. It replaces a checkpoint of that name.
    pub fn checkpoint(&self, name: &str) -> Result<Checkpoint> {
        let (store, name) = (&self.context.store, name.trim());
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
            return Err(Error::bad_request(format!(
                "A checkpoint's name is one line of 1 to {MAX_NAME_CHARS} characters."
            )));
        }
        self.context.check_recorded()?;
        // Large files come last in a first capture, and a snapshot does not wait for them.
        self.recorder.capture()?;
        self.snapshot_whole()?;
        store.transaction(|| {
            let (edit, head) = (store.next_edit()? - 1, self.context.git.head().map(|head| head.name));
            let checkpoint =
                Checkpoint { name: name.to_owned(), at: self.context.now(), edit, head, dropped: false };
            store.save_checkpoint(&checkpoint).map(|()| checkpoint)
        })
    }

    /// The source that is not stored, and so in no checkpoint that is made now.
    pub fn unstored_source(&self) -> Result<Vec<String>> {
        let (store, ignore) = (&self.context.store, &self.context.ignore);
        store.reading(|| {
            let paths = store.unprotected()?.into_iter().map(|file| file.path);
            Ok(paths.filter(|path| !paths::is_outside(path) && !ignore.ignores_file(path)).collect())
        })
    }

    pub fn remove_checkpoint(&self, name: &str) -> Result<()> {
        let was_there = self.context.store.transaction(|| self.context.store.remove_checkpoint(name))?;
        if was_there { Ok(()) } else { Err(Error::bad_request(format!("There is no checkpoint {name}."))) }
    }

    fn snapshot_whole(&self) -> Result<()> {
        crate::exclusion::check_settings(&*self.context.world, &self.context.home)?;
        self.catch_up_fully()?;
        let message = "Only file tools are recorded here, so the state of the whole workspace is not known.";
        self.recorder.snapshot_everything()?.map_or(Ok(()), |_| Err(Error::bad_request(message)))
    }

    /// Puts all source back as it was, whoever has changed it since. It is an undo, so `redo` takes it back.
    pub fn restore_at(&self, RestoreRequest { at, options }: &RestoreRequest) -> Result<Restored> {
        let (context, store) = (&*self.context, &self.context.store);
        self.snapshot_whole()?;
        let Moment { taken_at, mut edits, mut pinned, branch, mut warnings } =
            store.reading(|| self.moment(at))?;
        let branches = branch.zip(context.git.head().map(|head| branch_in(&head.name)));
        warnings.extend(branches.filter(|(then, now)| then != now).map(|(then, now)| {
            format!(
                "The branch was {then} then, and is {now} now. The files go back, and git stays on {now}."
            )
        }));
        edits.retain(|edit| !edit.before.is_opaque() && !edit.after.is_opaque());
        pinned.retain(|(_, state)| !state.is_opaque());
        let since = store.reading(|| {
            let later: HashSet<u32> = edits.iter().map(|edit| edit.id).collect();
            let marks =
                store.status_changes(&store.undos_since(taken_at)?)?.into_iter().map(|stored| stored.change);
            let marks: Vec<_> = marks.filter(|mark| !later.contains(&mark.edit)).collect();
            Ok(Since { undone: self.edits_changed_by(&marks)?, marks, edits, pinned })
        })?;
        let plan = |view: &TreeView| Ok((undo::restore(&since, options, view), ()));
        let remember = |plan: &Plan, (): &()| self.remember_undo(plan);
        let paths = since.states().into_keys().cloned().collect();
        let outcome =
            self.perform(&Job { dry_run: options.dry_run, paths, plan: &plan, remember: &remember })?;
        Ok(Restored { outcome, taken_at, warnings })
    }

    /// Of a root that is gone: the time that `restore_at` gets it back from. Nothing if a turn deleted it.
    pub fn time_before_deletion(&self) -> Result<Option<f64>> {
        let (store, now) = (&self.context.store, self.context.now());
        store.reading(|| {
            let latest = store.latest_edits(0, 1)?.pop();
            let is_gone =
                |path: &String| store.tree.get(path).is_ok_and(|it| it.is_none_or(|it| it.is_absent()));
            let is_recorded = store.tree.children("")?.iter().all(is_gone);
            let Some(last) = latest.as_ref().filter(|_| is_recorded) else {
                let seen_at =
                    store.snapshots_around(now)?.before.into_iter().chain(latest.map(|edit| edit.at));
                return Ok(Some(seen_at.reduce(f64::max).map_or(now, f64::ceil)));
            };
            let began = store.edits_found_with(last.id)?.iter().map(|edit| edit.at).fold(last.at, f64::min);
            Ok((last.author != Author::Agent).then_some(began.floor() - 1.0))
        })
    }

    /// Of the edits since a moment, and its pinned states. Source is what that moment's rules made it.
    fn retain_source(&self, edits: &mut Vec<Edit>, pinned: &mut Vec<(String, State)>) {
        let found = edits.iter().rev().map(|edit| (&edit.path, &edit.before));
        let states = found.chain(pinned.iter().map(|(path, state)| (path, state)));
        let rules_in = |state| bytes_of(state, &self.context.store.versions).unwrap_or_default().to_vec();
        let rules: foldhash::HashMap<_, _> = (states.filter(|(path, _)| paths::name(path) == IGNORE_FILE))
            .map(|(path, state)| (path.clone(), rules_in(state)))
            .collect();
        if rules.is_empty() {
            return edits.retain(|edit| !edit.ignored);
        }
        let then = self.context.ignore.with_files(rules);
        let is_source = |path: &str, is_folder| !then.visibility(path, is_folder).is_ignored();
        edits.retain(|edit| is_source(&edit.path, edit.before.is_folder() || edit.after.is_folder()));
        pinned.retain(|(path, state)| is_source(path, state.is_folder()));
    }

    fn moment(&self, typed: &str) -> Result<Moment> {
        let (store, world) = (&self.context.store, &self.context.world);
        match store.checkpoints()?.into_iter().find(|checkpoint| checkpoint.name == typed.trim()) {
            Some(Checkpoint { name, dropped: true, .. }) => Err(Error::bad_request(format!(
                "Checkpoint {name} was dropped to keep the history under its size cap."
            ))),
            Some(Checkpoint { name, at, edit, head, .. }) => {
                let (mut edits, mut pinned) = (store.edits_in_root_after(edit)?, store.pinned_states(&name)?);
                self.retain_source(&mut edits, &mut pinned);
                let branch = head.as_deref().map(branch_in);
                Ok(Moment { taken_at: at, edits, pinned, branch, warnings: Vec::new() })
            }
            None => {
                let at = time::parse(typed, world.now(), |at| world.utc_offset(at));
                self.moment_at(at.map_err(|why| {
                    Error::bad_request(format!("{why} No checkpoint has that name either."))
                })?)
            }
        }
    }

    fn moment_at(&self, at: f64) -> Result<Moment> {
        let (store, clock) =
            (&self.context.store, |at| time::second_text(at, |at| self.context.world.utc_offset(at)));
        if at > self.context.now() {
            return Err(Error::bad_request(format!("{} is still to come.", clock(at))));
        }
        let around = store.snapshots_around(at)?;
        let taken_at = around.before.ok_or_else(|| {
            let earliest =
                around.after.map(|first| format!(" It begins at {}.", clock(first))).unwrap_or_default();
            Error::bad_request(format!("The history does not reach back to {}.{earliest}", clock(at)))
        })?;
        let mut edits = store.edits_in_root_since(at)?;
        self.retain_source(&mut edits, &mut Vec::new());
        // A file's own time tells only of its last change.
        let is_unseen = |edit: &&Edit| {
            matches!(edit.author, Author::Outside | Author::Uncertain)
                && (edit.before.is_listed() || edit.after.is_listed())
                && around.after.is_none_or(|next| edit.at <= next)
        };
        let mut known = HashSet::new();
        let unseen: Vec<&str> = edits
            .iter()
            .filter(|edit| known.insert(&edit.path))
            .filter(is_unseen)
            .map(|edit| &*edit.path)
            .collect();
        let warning = (!unseen.is_empty()).then(|| {
            let (named, rest) = unseen.split_at(unseen.len().min(MAX_NAMED_FILES));
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            format!(
                "Changed unseen after that snapshot, and so perhaps different at {}: {}{more}.",
                clock(at),
                named.join(", ")
            )
        });
        let branch = branch_left_since(&self.context.git.reflog_since(0.0)?, at);
        Ok(Moment { taken_at, edits, pinned: Vec::new(), branch, warnings: warning.into_iter().collect() })
    }
}
