//! From picked changes to the writes that take them back.

use super::databases::Rewind;
use super::draft::{Draft, Write};
use super::later::Moves;
use super::uses::uses;
use super::{
    Obstacle, ObstacleReason, Outcome, Remedy, StatusChange, UndoOptions, Verdict, Workspace, cut_short,
    hazards,
};
use crate::history::{Edit, State};
use crate::paths;
use crate::versions::digest_of;
use crate::wire::{apply, wire};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[apply(wire)]
pub struct Plan {
    pub outcome: Outcome,
    /// To be carried out in this order, if the verdict is `done` and it is not a dry run.
    pub writes: Vec<Write>,
    pub marks: Vec<StatusChange>,
}

impl Plan {
    pub(super) fn stale(options: &UndoOptions) -> Plan {
        let outcome = Outcome {
            verdict: Verdict::Stale,
            dry_run: options.dry_run,
            files: Vec::new(),
            obstacles: Vec::new(),
            remedies: Vec::new(),
            running: Vec::new(),
            uses: Vec::new(),
            digest: String::new(),
            undo: None,
            notices: Vec::new(),
            other_sessions: Vec::new(),
        };
        Plan { outcome, writes: Vec::new(), marks: Vec::new() }
    }
}

pub(super) struct Planner<'a> {
    pub workspace: &'a dyn Workspace,
    pub options: &'a UndoOptions,
    pub pending_only: bool,
    /// Paths that an earlier attempt found could not be written.
    pub barred: &'a HashMap<String, Obstacle>,
    pub draft: Draft<'a>,
    pub moves: Moves,
    pub obstacles: Vec<Obstacle>,
    pub marks: Vec<StatusChange>,
    /// The paths that files are moved back from.
    pub vacated: Vec<String>,
    pub databases: BTreeMap<String, Rewind>,
    /// The last edit of each change that is taken back.
    pub taken: Vec<Edit>,
    /// The ids of all their edits.
    pub taken_ids: HashSet<u32>,
    /// Those of them that begin a run.
    pub starts: Vec<Edit>,
}

/// Plans with `draw`, again without the paths that turn out not to be writable.
pub(super) fn plan_with(
    workspace: &dyn Workspace,
    options: &UndoOptions,
    pending_only: bool,
    draw: impl Fn(&mut Planner),
) -> Plan {
    let mut barred = HashMap::new();
    loop {
        let draft = Draft::new(workspace);
        let (moves, obstacles, marks, vacated, databases, taken, taken_ids, starts) = Default::default();
        let mut planner = Planner {
            workspace,
            options,
            pending_only,
            barred: &barred,
            draft,
            moves,
            obstacles,
            marks,
            vacated,
            databases,
            taken,
            taken_ids,
            starts,
        };
        draw(&mut planner);
        let faults = planner.faults();
        if faults.is_empty() {
            return planner.finish();
        }
        let known = barred.len();
        barred.extend(faults.into_iter().map(|fault| (fault.path.clone(), fault)));
        if barred.len() == known {
            return Plan::stale(options);
        }
    }
}

impl Obstacle {
    /// Takes in another that says the same of the same file.
    fn absorb(&mut self, other: &mut Obstacle) -> bool {
        if (&self.path, self.reason) != (&other.path, other.reason) {
            return false;
        }
        self.blocking |= other.blocking;
        self.overlaps.append(&mut other.overlaps);
        for (own, more) in [(&mut self.by, &mut other.by), (&mut self.dependents, &mut other.dependents)] {
            more.retain(|culprit| !own.contains(culprit));
            own.append(more);
        }
        true
    }
}

impl Planner<'_> {
    /// Drafts one file's replacement, whatever it holds now.
    pub fn replace(&mut self, path: &str, state: impl Fn(&State) -> State) {
        let slot = self.draft.slot(path);
        match self.barred.get(path) {
            Some(obstacle) => self.obstacles.push(obstacle.clone()),
            None if slot.state.is_uncaptured() => {
                self.obstacles.push(Obstacle::new(path, ObstacleReason::Uncaptured))
            }
            None => slot.state = state(&slot.state),
        }
    }

    /// The drafted paths that cannot be written, or not without harm.
    fn faults(&mut self) -> Vec<Obstacle> {
        let faults = self.draft.settle();
        if !faults.is_empty() {
            return faults.iter().map(|(path, reason)| Obstacle::new(path, *reason)).collect();
        }
        let writes = self.draft.writes();
        let mut found = hazards::find(&writes, &self.marks, &self.taken, self.workspace);
        if !self.draft.is_redo {
            found.extend(cut_short::find(&writes, &self.starts, &self.taken_ids, self.workspace));
        }
        found.into_iter().filter(|it| !(self.options.force && it.reason.yields_to_force())).collect()
    }

    /// When a folder is renamed back, what the record does not hold stays under the new name.
    fn leftovers(&self) -> Vec<Obstacle> {
        let stays = |folder: &&str| !self.draft.is_redo && self.draft.staying.contains(*folder);
        let topmost: BTreeSet<&str> =
            self.vacated.iter().filter_map(|path| paths::ancestors(path).filter(stays).last()).collect();
        let notice =
            |folder| Obstacle { blocking: false, ..Obstacle::new(folder, ObstacleReason::Leftovers) };
        topmost.into_iter().map(notice).collect()
    }

    fn finish(mut self) -> Plan {
        let writes = self.draft.writes();
        self.obstacles.sort_by(|one, other| one.path.cmp(&other.path));
        self.obstacles.dedup_by(|next, first| first.absorb(next));
        let blocked_by =
            |reason| self.obstacles.iter().any(|obstacle| obstacle.blocking && obstacle.reason == reason);
        let is_blocked = self.obstacles.iter().any(|obstacle| obstacle.blocking);
        let files = self.draft.files();
        // With obstacles, bookkeeping for folders and cancelled edits alone is not progress.
        let has_work = !files.is_empty()
            || (self.obstacles.is_empty() && !writes.is_empty())
            || self.marks.iter().any(|mark| mark.listed || self.obstacles.is_empty());
        let digest = digest_of(&writes);
        let verdict = match () {
            _ if self.options.expect.as_ref().is_some_and(|expected| *expected != digest) => Verdict::Stale,
            _ if is_blocked && !(self.options.partial && has_work) => Verdict::Refused,
            _ if has_work => Verdict::Done,
            _ => Verdict::Nothing,
        };
        let remedies = [
            (Remedy::Partial, is_blocked && has_work && !self.options.partial),
            (Remedy::Uncertain, blocked_by(ObstacleReason::Uncertain)),
            (Remedy::WithLater, self.obstacles.iter().any(|it| it.blocking && !it.dependents.is_empty())),
            (Remedy::Merge, self.obstacles.iter().any(|it| it.blocking && !it.overlaps.is_empty())),
            (Remedy::Force, self.obstacles.iter().any(|it| it.blocking && it.reason.yields_to_force())),
        ];
        let leftovers = self.leftovers();
        let uses =
            if self.draft.is_redo { Vec::new() } else { uses(&self.draft, &self.taken_ids, self.workspace) };
        let outcome = Outcome {
            verdict,
            dry_run: self.options.dry_run,
            files,
            remedies: remedies.into_iter().filter_map(|(remedy, helps)| helps.then_some(remedy)).collect(),
            obstacles: [self.obstacles, leftovers].concat(),
            running: Vec::new(),
            uses,
            digest,
            undo: None,
            notices: Vec::new(),
            other_sessions: Vec::new(),
        };
        Plan { outcome, writes, marks: self.marks }
    }
}
