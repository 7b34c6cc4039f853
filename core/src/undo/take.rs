//! Drafts the undo of each picked change, wherever its file now is.

use super::databases;
use super::later::culprits;
use super::overwritten::mark_overwritten;
use super::plan::Planner;
use super::removal::Removal;
use super::replay::{Replay, Reviews, is_taking_back};
use super::select::{Decision, Pick, Spared};
use super::ways::{Way, Ways};
use super::{Obstacle, ObstacleReason, StatusChange};
use crate::history::{Author, Edit, Review, State, Status};
use crate::paths;
use crate::review::net_change::NetChange;

/// The path that the file has afterwards, and whether it was left with conflict markers.
type Taken = Result<(String, bool), Box<Obstacle>>;

fn obstacle(path: &str, reason: ObstacleReason) -> Box<Obstacle> {
    Box::new(Obstacle::new(path, reason))
}

impl Planner<'_> {
    /// Takes the picks back, newest first.
    pub fn take_back(&mut self, picks: &[Pick]) {
        let mut picks: Vec<&Pick> = picks.iter().collect();
        picks.sort_by_key(|pick| std::cmp::Reverse(pick.net.last().id));
        let spared = Spared { kept: self.pending_only, parts: &[] };
        let is_due = |pick: &&&Pick| {
            let decision = pick.decide(Status::Undone, spared, self.workspace);
            decision.review != pick.net.last().review && self.check_allowed(pick, &decision).is_ok()
        };
        let in_question = databases::concerned(picks.iter().map(|pick| pick.net), self.workspace);
        let concerned = picks.iter().filter(|pick| databases::is_of(pick.net, &in_question));
        let concerned: Vec<_> = concerned.filter(is_due).map(|pick| pick.net).collect();
        self.databases = databases::rewinds(&concerned, self.options.force, self.workspace);
        for pick in picks {
            let net = pick.net;
            let decision = pick.decide(Status::Undone, spared, self.workspace);
            if decision.spares_kept && net.is_listed() {
                self.obstacles
                    .push(Obstacle { blocking: false, ..Obstacle::new(net.path, ObstacleReason::Kept) });
            }
            if decision.review != net.last().review {
                self.carry_out(pick, &decision, net.last().id);
            }
        }
    }

    /// Makes a change again. `undo` is the write that took it out, if there was one.
    pub fn make_again(&mut self, pick: &Pick, decision: &Decision, undo: Option<&Edit>) {
        self.carry_out(pick, decision, undo.map_or(u32::MAX, |undo| undo.id - 1));
    }

    /// Of an undo's write, once the changes that it took out are back: all of them, or some.
    pub fn mark_redone(&mut self, net: &NetChange, status: Status) {
        if !self.obstacles.iter().any(|obstacle| net.paths().any(|own| own == obstacle.path)) {
            let review = Review { status, ..Review::default() };
            self.marks.extend(StatusChange::all(net, &review, net.path.to_owned()));
        }
    }

    /// The file's edits after `since` lead from the decision's first state to the present.
    fn carry_out(&mut self, pick: &Pick, decision: &Decision, since: u32) {
        let (net, last) = (pick.net, pick.net.last());
        match self.take_one(pick, decision, since) {
            Ok((written, has_markers)) => {
                // A mark that changes nothing still ties the write to its turn.
                let review = if has_markers { &last.review } else { &decision.review };
                self.marks.extend(StatusChange::all(net, review, written));
                self.taken.push(last.clone());
                self.taken_ids.extend(net.edits.iter().map(|edit| edit.id));
                let runs = net.edits.chunk_by(|one, next| one.after == next.before);
                self.starts.extend(runs.map(|run| run[0].clone()));
            }
            // Folders are never listed, so they never stand in the way.
            Err(_) if !net.is_listed() => {}
            Err(mut obstacle) => {
                let is_left_alone = obstacle.reason.is_hazard()
                    || matches!(obstacle.reason, ObstacleReason::Conflict | ObstacleReason::Uncaptured);
                obstacle.blocking &= pick.named || !(last.ignored && is_left_alone);
                self.obstacles.push(*obstacle);
            }
        }
    }

    fn check_allowed(&self, pick: &Pick, decision: &Decision) -> Result<(), Box<Obstacle>> {
        let (net, last) = (pick.net, pick.net.last());
        let passed_over = |reason| Obstacle { blocking: pick.named, ..Obstacle::new(net.path, reason) };
        let obstacle = match () {
            _ if last.origin.is_excerpt()
                || last.turn.is_some_and(|turn| self.workspace.is_imported(turn)) =>
            {
                passed_over(ObstacleReason::ReadOnly)
            }
            _ if net.paths().any(paths::is_outside) && !pick.named && !self.draft.is_redo => {
                passed_over(ObstacleReason::OutsideRoot)
            }
            _ if last.author == Author::Uncertain && !self.options.uncertain && !self.draft.is_redo => {
                Obstacle { doubt: last.doubt, ..Obstacle::new(net.path, ObstacleReason::Uncertain) }
            }
            _ if decision.damaged => Obstacle::new(net.path, ObstacleReason::Damaged),
            _ => return Ok(()),
        };
        Err(Box::new(obstacle))
    }

    /// The path that the change's file has now, and its edits since.
    fn locate(&mut self, decision: &Decision, since: u32) -> (String, Vec<Edit>) {
        let ((source, after), (destination, wanted)) = (&decision.from, &decision.to);
        let current = self.draft.slot(source).state.clone();
        let may_have_moved = after.hash().is_some() && (wanted.hash().is_some() || *wanted == State::Absent);
        let is_needed = current != *after || self.options.resolved;
        let later = if is_needed { self.workspace.edits_after(source, since) } else { Vec::new() };
        let is_gone = match current {
            State::Absent => true,
            _ => {
                source == destination
                    && self
                        .moves
                        .departure(&later, self.workspace)
                        .is_some_and(|(at, _)| at + 1 < later.len())
            }
        };
        if is_gone && may_have_moved {
            if source != destination && self.draft.slot(destination).state != State::Absent {
                return ((*destination).to_owned(), Vec::new());
            }
            let exists = |path: &str| self.draft.slot(path).state != State::Absent;
            if let Some(found) = self.moves.follow(source, since, self.workspace, exists)
                && self.draft.slot(&found.0).state != State::Absent
            {
                return found;
            }
        }
        ((*source).to_owned(), later)
    }

    /// For a change that is made again, or whose file other undos have written since.
    fn replay(&self, net: &NetChange, decision: &Decision, later: &[Edit]) -> Option<Replay> {
        let is_shared = self.draft.is_redo || later.iter().any(is_taking_back);
        let stays = net.from.is_none() && later.iter().all(|edit| edit.path == net.path);
        if !is_shared || !stays || is_taking_back(net.last()) || self.options.resolved {
            return None;
        }
        let own = self.marks.iter().filter(|mark| mark.paths[0] == net.path);
        let present: Reviews = own.map(|mark| (mark.edit, mark.after.clone())).collect();
        let mut wanted = present.clone();
        wanted.extend(net.edits.iter().map(|edit| (edit.id, decision.review.clone())));
        Replay::new(net.path, [&present, &wanted], self.workspace)
    }

    fn take_one(&mut self, pick: &Pick, decision: &Decision, since: u32) -> Taken {
        let net = pick.net;
        if net.is_void()
            || (decision.from == decision.to && !decision.damaged && !decision.to.1.is_uncaptured())
        {
            return Ok((net.path.to_owned(), false));
        }
        self.check_allowed(pick, decision)?;
        if let Some(identity) = net.carried() {
            return self.carry(net, decision, identity).map(|()| (decision.to.0.to_owned(), false));
        }
        if let Some(rewound) = databases::draft(net, &self.databases, self.barred, &mut self.draft) {
            return rewound.map(|()| (decision.to.0.to_owned(), false)).map_err(Box::new);
        }
        let (source, later) = self.locate(decision, since);
        let destination = if decision.from.0 != decision.to.0 { decision.to.0 } else { &source };
        if let Some(obstacle) = [&source, destination].iter().find_map(|path| self.barred.get(*path)) {
            return Err(Box::new(obstacle.clone()));
        }

        let current = self.draft.slot(&source).state.clone();
        let drafted = self.draft.slot(&source).steps.clone();
        let ways = Ways { options: self.options, applies_to_file: pick.named || !net.last().ignored };
        let removal = Removal {
            path: &source,
            target: net.last(),
            before: &decision.to.1,
            after: &decision.from.1,
            current: &current,
            later: &later,
            drafted: &drafted,
            // Removing a new file from under a later name would take that rename with it.
            is_adopted: decision.to.1 == State::Absent && source != decision.from.0,
            is_redo: self.draft.is_redo,
            ways,
            workspace: self.workspace,
            taken: &self.taken_ids,
        };
        let replay = self.replay(net, decision, &later).filter(|_| source == destination);
        let mut removed = match &replay {
            Some(replay) => replay.run(&removal)?,
            None => removal.run()?,
        };
        let mut destination = destination;
        let in_the_way;
        if source != destination {
            match (&self.draft.slot(destination).state, ways.through(destination, None)) {
                (occupant, _) if *occupant == State::Absent || *occupant == removed.state => {}
                (State::Uncaptured { .. }, _) => {
                    return Err(obstacle(destination, ObstacleReason::Uncaptured));
                }
                (_, Some(Way::Current)) => destination = &source,
                (_, way) => {
                    in_the_way = self.workspace.edits_after(destination, since);
                    let by = culprits(&in_the_way);
                    if !matches!(way, Some(Way::Wanted | Way::WithLater)) {
                        let conflict = Obstacle::new(destination, ObstacleReason::Conflict);
                        return Err(Box::new(Obstacle { dependents: by.clone(), by, ..conflict }));
                    }
                    removed.overwrite(in_the_way.iter().map(|edit| (edit, 0..u32::MAX)).collect());
                }
            }
        }
        if source != destination {
            self.draft.slot(&source).state = State::Absent;
            self.vacated.push(source.clone());
        }
        removed.overwritten.retain(|(edit, _)| !self.taken_ids.contains(&edit.id));
        self.marks.extend(mark_overwritten(&removed.overwritten, destination, self.workspace));
        let slot = self.draft.slot(destination);
        slot.steps.push(removed.state.clone());
        slot.state = removed.state;
        slot.merged |= removed.merged;
        slot.forced |= removed.forced;
        slot.overwritten.extend(culprits(removed.overwritten.iter().map(|(edit, _)| *edit)));
        slot.markers += removed.markers;
        slot.ignored = net.last().ignored;
        slot.incidental |= net.edits.iter().any(|edit| edit.incidental);
        Ok((destination.to_owned(), removed.markers > 0))
    }
}
