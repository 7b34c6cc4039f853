//! Undo, redo, revert, keep and "reviewed".

use super::perform::{Job, Owner};
use super::{Review, TreeView, commits};
use crate::error::ErrorKind;
use crate::store::StoredStatusChange;
use crate::{Error, Result};
use std::collections::{BTreeSet, HashMap};
use turnback_core::history::{Author, Edit, State, Status};
use turnback_core::review::nets_in;
use turnback_core::undo::{
    self, Keeping, Outcome, Plan, Redo, Scope, StatusChange, Target, UndoOptions, Undone, Verdict,
};
use turnback_core::wire::{apply, wire};

#[apply(wire)]
pub struct UndoRequest {
    #[serde(flatten)]
    pub target: Target,
    #[serde(flatten)]
    pub options: UndoOptions,
}

/// With neither `undo` nor `turn`, the latest undo.
#[apply(wire)]
#[derive(Default)]
pub struct RedoRequest {
    /// The undo that an `Outcome` named.
    pub undo: Option<u32>,
    /// The undos of this turn.
    pub turn: Option<u32>,
    /// Only what they did to this file or folder.
    pub path: Option<String>,
    /// Several such, in place of `path`.
    #[serde(default)]
    pub paths: Vec<String>,
    /// With `turn`: makes only these edits again, whatever took them out.
    #[serde(default)]
    pub edits: Vec<u32>,
    #[serde(flatten)]
    pub options: UndoOptions,
}

#[apply(wire)]
pub struct UnkeepRequest {
    #[serde(flatten)]
    pub target: Target,
    /// What stays kept. To take back just one Keep, give the `alreadyKept` of its answer.
    #[serde(default)]
    pub sparing: Vec<String>,
}

#[apply(wire)]
pub struct Decided {
    pub verdict: Verdict,
    pub paths: Vec<String>,
    /// A `change` scope with this id holds all that was decided, whatever is recorded later.
    pub change: String,
    /// Of a Keep: the hunks of those changes that were kept before it.
    pub already_kept: Vec<String>,
}

impl From<Keeping> for Decided {
    fn from(Keeping { verdict, paths, marks, already_kept }: Keeping) -> Decided {
        let edits: Vec<String> = marks.iter().map(|mark| mark.edit.to_string()).collect();
        Decided { verdict, paths, change: edits.join(","), already_kept }
    }
}

/// The undos that a redo takes back, and those of their status changes that go.
#[derive(Default)]
struct Lifting {
    undos: Vec<u32>,
    changes: Vec<StoredStatusChange>,
}

impl Review {
    pub fn undo(&self, UndoRequest { target, options }: &UndoRequest) -> Result<Outcome> {
        let keep_committed = || commits::keep_committed(&self.context);
        // A preview is a read, and waits for no writer. The undo itself is refused if it turns out otherwise.
        let kept = if options.dry_run {
            self.catch_up()?;
            let kept = self.context.store.without_waiting(keep_committed);
            kept.or_else(|error| if error.kind == ErrorKind::Busy { Ok(()) } else { Err(error) })
        } else {
            self.catch_up_fully()?;
            keep_committed()
        };
        match kept {
            // Committed work must be spared, so without knowing what that is, nothing may go.
            Err(error) if target.spares_kept() => {
                Err(error.while_doing("Cannot tell what has been committed; name the turn to undo it anyway"))
            }
            _ => {
                let mut outcome = self.plan_and_undo(target, options)?;
                match self.add_notices(target, &mut outcome) {
                    // Once the files are written, an error would say that they were not.
                    Err(error) if outcome.undo.is_none() => Err(error),
                    _ => Ok(outcome),
                }
            }
        }
    }

    pub(super) fn plan_and_undo(&self, target: &Target, options: &UndoOptions) -> Result<Outcome> {
        let store = &self.context.store;
        let plan = |view: &TreeView| {
            let edits = store.edits_in(&target.scope)?;
            let folders = store.folder_edits_of(&edits.iter().filter_map(|edit| edit.turn).collect())?;
            let mut plan = undo::undo(target, options, &edits, &folders, view).map_err(Error::bad_request)?;
            plan.outcome.other_sessions = store.other_sessions(&target.scope)?;
            Ok((plan, ()))
        };
        let remember = |plan: &Plan, (): &()| match options.resolved {
            true => self.remember_resolution(plan),
            false => self.remember_undo(plan),
        };
        let paths = store
            .edits_in(&target.scope)?
            .into_iter()
            .map(|edit| edit.path)
            .filter(|path| target.covers(path))
            .collect();
        self.perform(&Job { dry_run: options.dry_run, paths, plan: &plan, remember: &remember })
    }

    /// Gives its identity.
    pub(super) fn remember_undo(&self, plan: &Plan) -> Result<Option<u32>> {
        self.save_status_changes(&plan.marks)?;
        let undo = Some(self.context.store.add_undo(self.context.now(), &plan.marks)?);
        self.save_writes(&plan.writes, Author::Undo, Owner::default(), undo).map(|()| undo)
    }

    /// Settling conflict markers ends the undo that wrote them, so that one redo takes back both.
    fn remember_resolution(&self, plan: &Plan) -> Result<Option<u32>> {
        let store = &self.context.store;
        let Some(undo) = store.latest_undo_of(&plan.marks)? else { return self.remember_undo(plan) };
        self.save_status_changes(&plan.marks)?;
        store.add_to_undo(undo, &plan.marks)?;
        self.save_writes(&plan.writes, Author::Undo, Owner::default(), Some(undo)).map(|()| Some(undo))
    }

    pub fn redo(&self, request: &RedoRequest) -> Result<Outcome> {
        self.catch_up_fully()?;
        let store = &self.context.store;
        let plan = |view: &TreeView| match (request.undo, request.turn) {
            (Some(undo), _) => self.plan_redo(
                store.undos_newest_first()?.into_iter().filter(|&own| own == undo).collect(),
                request,
                view,
            ),
            (_, Some(_)) if !request.edits.is_empty() => self.plan_redo(Vec::new(), request, view),
            (_, Some(turn)) => {
                self.plan_redo(store.undos_of_turn(store.existing_turn(turn)?.turn)?, request, view)
            }
            _ => self.plan_latest_redo(request, view),
        };
        let remember = |plan: &Plan, Lifting { undos, changes }: &Lifting| {
            store.announce_return(changes, self.context.now())?;
            let (ids, changes): (Vec<u32>, Vec<_>) =
                changes.iter().map(|own| (own.id, own.change.clone())).unzip();
            store.save_edits(&undo::lift_marks(self.edits_changed_by(&changes)?, &changes))?;
            self.save_status_changes(&plan.marks)?;
            self.save_writes(&plan.writes, Author::Redo, Owner::default(), None)?;
            store.lift_status_changes(&ids, undos).map(|()| None)
        };
        self.perform(&Job {
            dry_run: request.options.dry_run,
            paths: BTreeSet::new(),
            plan: &plan,
            remember: &remember,
        })
    }

    /// The latest undo may be of other files, or have nothing left but an ignored file in conflict.
    fn plan_latest_redo(&self, request: &RedoRequest, view: &TreeView) -> Result<(Plan, Lifting)> {
        let mut idle = None;
        for undo in self.context.store.undos_newest_first()? {
            let planned = self.plan_redo(vec![undo], request, view)?;
            if planned.0.outcome.verdict != Verdict::Nothing {
                return Ok(planned);
            }
            idle.get_or_insert(planned);
        }
        idle.map_or_else(|| self.plan_redo(Vec::new(), request, view), Ok)
    }

    fn plan_redo(&self, undos: Vec<u32>, request: &RedoRequest, view: &TreeView) -> Result<(Plan, Lifting)> {
        let store = &self.context.store;
        let stored = store.status_changes(&undos)?;
        let changes: Vec<StatusChange> = stored.iter().map(|own| own.change.clone()).collect();
        let named: Vec<String> = request.path.iter().chain(&request.paths).cloned().collect();
        let only = (request.turn, &*named);
        let edits = match request.turn {
            Some(_) if !request.edits.is_empty() => store.edits_by_id(&request.edits)?,
            Some(turn) => store.edits_of_turn(turn)?,
            None => self.edits_changed_by(&changes)?,
        };
        let undone = Undone { written: &store.edits_of_undos(&undos)?, marks: &changes, edits: &edits };
        let Redo { plan, lifted } = undo::redo(&undone, only, &request.options, view);
        let changes = (0..)
            .zip(stored)
            .filter(|(place, _)| lifted.binary_search(place).is_ok())
            .map(|(_, own)| own)
            .collect();
        Ok((plan, Lifting { undos, changes }))
    }

    /// Gives a path the content of a stored version, as an edit of the turn and call that `owner` names once the
    /// file is written. With no owner it is the user's doing, which `redo` takes back.
    pub fn revert(
        &self,
        path: &str,
        version: &State,
        owner: Option<&dyn Fn() -> Result<Owner>>,
    ) -> Result<Outcome> {
        let plan = |view: &TreeView| Ok((undo::revert(path, version, view), ()));
        let remember = |plan: &Plan, (): &()| match owner {
            Some(owner) => self.save_writes(&plan.writes, Author::Agent, owner()?, None).map(|()| None),
            None => {
                let undo = Some(self.context.store.add_undo(self.context.now(), &[])?);
                self.save_writes(&plan.writes, Author::Undo, Owner::default(), undo).map(|()| undo)
            }
        };
        self.perform(&Job {
            dry_run: false,
            paths: [path.to_owned()].into(),
            plan: &plan,
            remember: &remember,
        })
    }

    /// The target with each path as its changes know it, though it has been renamed since.
    pub fn with_recorded_names(&self, target: Target) -> Result<Target> {
        if target.named_paths().next().is_none() {
            return Ok(target);
        }
        let (store, view) = (&self.context.store, TreeView::new(&self.context));
        store.reading(|| {
            let edits = store.edits_in(&target.scope)?;
            Ok(undo::with_recorded_names(&target, &nets_in(&target.scope, &edits, &view), &view))
        })
    }

    /// Takes changes off the pending list. It writes no file.
    pub fn keep(&self, target: &Target) -> Result<Decided> {
        self.set_status(target, Status::Kept, &[])
    }

    /// Puts kept changes back on it.
    pub fn unkeep(&self, UnkeepRequest { target, sparing }: &UnkeepRequest) -> Result<Decided> {
        self.set_status(target, Status::Pending, sparing)
    }

    fn set_status(&self, target: &Target, status: Status, spared: &[String]) -> Result<Decided> {
        let store = &self.context.store;
        store.transaction(|| {
            let edits = store.edits_in(&target.scope)?;
            let keeping = undo::set_status(target, status, spared, &edits, &store.versions)
                .map_err(Error::bad_request)?;
            self.save_status_changes(&keeping.marks).map(|()| keeping.into())
        })
    }

    pub fn mark_reviewed(&self, change: String, reviewed: bool) -> Result<()> {
        let store = &self.context.store;
        store.transaction(|| {
            let edits = store.edits_in(&Scope::Change { id: change })?;
            store.save_edits(&edits.into_iter().map(|edit| Edit { reviewed, ..edit }).collect::<Vec<_>>())
        })
    }

    pub(super) fn edits_changed_by(&self, changes: &[StatusChange]) -> Result<Vec<Edit>> {
        self.context.store.edits_by_id(&changes.iter().map(|change| change.edit).collect::<Vec<_>>())
    }

    fn save_status_changes(&self, changes: &[StatusChange]) -> Result<()> {
        let reviews: HashMap<u32, _> = changes.iter().map(|change| (change.edit, &change.after)).collect();
        let edits = self
            .edits_changed_by(changes)?
            .into_iter()
            .map(|edit| Edit { review: reviews[&edit.id].clone(), ..edit });
        self.context.store.save_edits(&edits.collect::<Vec<_>>())
    }
}
