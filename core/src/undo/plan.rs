//! From picked changes to the writes that take them back.

use super::comeback::comeback_paths;
use super::databases::{self, Rewind};
use super::draft::{Draft, Write};
use super::later::{Moves, culprits};
use super::reverse::{Reversal, reverse};
use super::select::{Decision, Pick};
use super::{
    Culprit, Obstacle, ObstacleReason, Outcome, Overlap, Remedy, StatusChange, UndoOptions, Verdict,
    Workspace, hazards,
};
use crate::history::{Author, Edit, State, Status};
use crate::paths;
use crate::versions::digest_of;
use crate::wire::{apply, wire};
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[apply(wire)]
pub struct Plan {
    pub outcome: Outcome,
    /// To be carried out in this order, if the verdict is `done` and it is not a dry run.
    pub writes: Vec<Write>,
    pub marks: Vec<StatusChange>,
    /// The paths in which a change that is taken back may turn up again.
    pub comeback_paths: Vec<String>,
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
            digest: String::new(),
            undo: None,
        };
        Plan { outcome, writes: Vec::new(), marks: Vec::new(), comeback_paths: Vec::new() }
    }
}

pub(super) struct Planner<'a> {
    workspace: &'a dyn Workspace,
    options: &'a UndoOptions,
    pending_only: bool,
    /// Paths that an earlier attempt found could not be written.
    barred: &'a HashMap<String, Obstacle>,
    pub draft: Draft<'a>,
    moves: Moves,
    obstacles: Vec<Obstacle>,
    marks: Vec<StatusChange>,
    /// The paths that files are moved back from.
    vacated: Vec<String>,
    databases: BTreeMap<String, Rewind>,
    /// The last edit of each change that is taken back.
    taken: Vec<Edit>,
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
        let (moves, obstacles, marks, vacated, databases, taken) = Default::default();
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

impl Planner<'_> {
    /// Takes the picks back, newest first.
    pub fn take_back(&mut self, picks: &[Pick]) {
        let mut picks: Vec<&Pick> = picks.iter().collect();
        picks.sort_by_key(|pick| std::cmp::Reverse(pick.net.last().id));
        let is_due = |pick: &&&Pick| {
            let decision = pick.decide(Status::Undone, self.pending_only, self.workspace);
            decision.review != pick.net.last().review && self.check_allowed(pick, &decision).is_ok()
        };
        let concerned = picks.iter().filter(|pick| databases::concerns_one(pick.net, self.workspace));
        let concerned: Vec<_> = concerned.filter(is_due).map(|pick| pick.net).collect();
        self.databases = databases::rewinds(&concerned, self.options.force, self.workspace);
        for pick in picks {
            let (net, last) = (pick.net, pick.net.last());
            let decision = pick.decide(Status::Undone, self.pending_only, self.workspace);
            if decision.spares_kept && net.is_listed() {
                self.obstacles
                    .push(Obstacle { blocking: false, ..Obstacle::new(net.path, ObstacleReason::Kept) });
            }
            if decision.review == last.review {
                continue;
            }
            match self.take_one(pick, &decision) {
                Ok(written) => {
                    self.marks.extend(StatusChange::all(net, &decision.review, written));
                    self.taken.push(last.clone());
                }
                // Folders are never listed, so they never stand in the way.
                Err(_) if !net.is_listed() => {}
                Err(mut obstacle) => {
                    let is_left_alone = obstacle.reason.is_hazard()
                        || matches!(obstacle.reason, ObstacleReason::Conflict | ObstacleReason::Uncaptured);
                    obstacle.blocking &= pick.named || !(last.ignored && is_left_alone);
                    self.obstacles.push(obstacle);
                }
            }
        }
    }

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

    fn check_allowed(&self, pick: &Pick, decision: &Decision) -> Result<(), Obstacle> {
        let (net, last) = (pick.net, pick.net.last());
        let passed_over = |reason| Obstacle { blocking: pick.named, ..Obstacle::new(net.path, reason) };
        match () {
            _ if last.origin.is_excerpt()
                || last.turn.is_some_and(|turn| self.workspace.is_imported(turn)) =>
            {
                Err(passed_over(ObstacleReason::ReadOnly))
            }
            _ if net.paths().any(paths::is_outside) && !pick.named && last.author != Author::Undo => {
                Err(passed_over(ObstacleReason::OutsideRoot))
            }
            _ if last.author == Author::Uncertain && !self.options.uncertain => {
                Err(Obstacle { doubt: last.doubt, ..Obstacle::new(net.path, ObstacleReason::Uncertain) })
            }
            _ if decision.damaged => Err(Obstacle::new(net.path, ObstacleReason::Damaged)),
            _ => Ok(()),
        }
    }

    /// Returns the path that the file has afterwards.
    fn take_one(&mut self, pick: &Pick, decision: &Decision) -> Result<String, Obstacle> {
        let net = pick.net;
        if net.is_void() {
            return Ok(net.path.to_owned());
        }
        self.check_allowed(pick, decision)?;
        if let Some(rewound) = databases::draft(net, &self.databases, self.barred, &mut self.draft) {
            return rewound.map(|()| decision.to.0.to_owned());
        }
        let (mut source, (destination, wanted)) = (decision.from.0.to_owned(), &decision.to);
        let moves = source != *destination;
        let is_created = *wanted == State::Absent;
        if self.draft.slot(&source).state == State::Absent
            && (wanted.hash().is_some() || is_created)
            && decision.from.1.hash().is_some()
        {
            source = match moves && self.draft.slot(destination).state != State::Absent {
                true => (*destination).to_owned(),
                false => self.moves.follow(&source, net.last().id, self.workspace, &mut self.draft),
            };
        }
        let destination = if moves { *destination } else { source.as_str() };
        if let Some(obstacle) = [&source, destination].iter().find_map(|path| self.barred.get(*path)) {
            return Err(obstacle.clone());
        }

        let current = self.draft.slot(&source).state.clone();
        // Removing a new file from under a later name would take that rename with it.
        let is_adopted = is_created && source != decision.from.0;
        let (state, merged, mut forced) = match reverse(&current, wanted, &decision.from.1, self.workspace) {
            Reversal::Clean { state, .. } if is_adopted && self.may_force(pick) => (state, false, true),
            Reversal::Clean { .. } if is_adopted => {
                let arrival = self.workspace.edits_after(&source, net.last().id).pop();
                let by = arrival.iter().map(Culprit::of).collect();
                return Err(Obstacle { by, ..Obstacle::new(&source, ObstacleReason::Conflict) });
            }
            Reversal::Clean { state, merged } => (state, merged, false),
            Reversal::Conflict { forced, .. } if self.may_force(pick) => (forced, false, true),
            Reversal::Conflict { overlaps, .. } => {
                return Err(self.conflict(pick, decision, &source, overlaps));
            }
            Reversal::Uncaptured => return Err(Obstacle::new(&source, ObstacleReason::Uncaptured)),
            Reversal::Damaged => return Err(Obstacle::new(&source, ObstacleReason::Damaged)),
        };
        if source != destination {
            let occupant = self.draft.slot(destination).state.clone();
            match occupant {
                _ if occupant == State::Absent || occupant == state => {}
                State::Uncaptured { .. } => {
                    return Err(Obstacle::new(destination, ObstacleReason::Uncaptured));
                }
                _ if self.may_force(pick) => forced = true,
                _ => return Err(self.conflict(pick, decision, destination, Vec::new())),
            }
            self.draft.slot(&source).state = State::Absent;
            self.vacated.push(source.clone());
        }
        let slot = self.draft.slot(destination);
        slot.state = state;
        slot.merged |= merged;
        slot.forced |= forced;
        slot.ignored = net.last().ignored;
        slot.incidental |= net.edits.iter().any(|edit| edit.incidental);
        Ok(destination.to_owned())
    }

    /// An ignored file's conflict blocks nothing, so a force meant for other files passes it by.
    fn may_force(&self, pick: &Pick) -> bool {
        self.options.force && (pick.named || !pick.net.last().ignored)
    }

    fn conflict(&self, pick: &Pick, decision: &Decision, path: &str, overlaps: Vec<Overlap>) -> Obstacle {
        let by = culprits(path, pick.net.last().id, &decision.to.1, &decision.from.1, self.workspace);
        Obstacle { overlaps, by, ..Obstacle::new(path, ObstacleReason::Conflict) }
    }

    /// The drafted paths that cannot be written, or not without harm.
    fn faults(&mut self) -> Vec<Obstacle> {
        let faults = self.draft.settle();
        if !faults.is_empty() {
            return faults.iter().map(|(path, reason)| Obstacle::new(path, *reason)).collect();
        }
        let found = hazards::find(&self.draft.writes(), &self.marks, &self.taken, self.workspace).into_iter();
        let (passed, barring): (Vec<_>, _) =
            found.partition(|it| self.options.force && it.reason.yields_to_force());
        passed.iter().for_each(|it| self.draft.slot(&it.path).forced = true);
        barring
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
        self.obstacles.dedup_by(|one, other| one.path == other.path && one.reason == other.reason);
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
            (Remedy::Force, self.obstacles.iter().any(|it| it.blocking && it.reason.yields_to_force())),
        ];
        let leftovers = self.leftovers();
        let outcome = Outcome {
            verdict,
            dry_run: self.options.dry_run,
            files,
            remedies: remedies.into_iter().filter_map(|(remedy, helps)| helps.then_some(remedy)).collect(),
            obstacles: [self.obstacles, leftovers].concat(),
            running: Vec::new(),
            digest,
            undo: None,
        };
        let awaited = comeback_paths(&self.marks, writes.iter().map(|write| &*write.path));
        let comeback_paths = awaited.into_iter().map(str::to_owned).collect();
        Plan { outcome, writes, marks: self.marks, comeback_paths }
    }
}
