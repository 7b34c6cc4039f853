//! Undo, keep, redo and revert.

use super::plan::{Plan, plan_with};
use super::select::{Pick, folders_above, select};
use super::status_change::paths_of;
use super::{StatusChange, Target, UndoOptions, Verdict, Workspace};
use crate::history::{Edit, State, Status};
use crate::paths;
use crate::review::net_change::{NetChange, fold};
use crate::review::nets_in;
use crate::versions::Versions;
use crate::wire::{apply, wire};
use std::collections::HashSet;

/// `edits` are those of the target's scope. `folders` are the folder edits of their turns, so that the
/// folders made or removed along with a single file go with it.
pub fn undo(
    target: &Target,
    options: &UndoOptions,
    edits: &[Edit],
    folders: &[Edit],
    workspace: &dyn Workspace,
) -> Result<Plan, String> {
    let nets = nets_in(&target.scope, edits, workspace);
    let Some(mut picks) = select(target, &nets, workspace)? else { return Ok(Plan::stale(options)) };
    let own: HashSet<u32> = picks.iter().flat_map(|pick| &pick.net.edits).map(|edit| edit.id).collect();
    let folders = fold(folders.iter().filter(|edit| !own.contains(&edit.id)), workspace);
    picks.extend(folders_above(&picks, &folders));
    Ok(plan_with(workspace, options, target.spares_kept(), |planner| planner.take_back(&picks)))
}

#[apply(wire)]
pub struct Keeping {
    pub verdict: Verdict,
    pub paths: Vec<String>,
    pub marks: Vec<StatusChange>,
}

/// Keeps changes, or makes kept ones pending again. What is undone stays so.
pub fn set_status(
    target: &Target,
    status: Status,
    edits: &[Edit],
    versions: &dyn Versions,
) -> Result<Keeping, String> {
    let nets = nets_in(&target.scope, edits, versions);
    let Some(picks) = select(target, &nets, versions)? else {
        return Ok(Keeping { verdict: Verdict::Stale, paths: Vec::new(), marks: Vec::new() });
    };
    let mut marks = Vec::new();
    for pick in picks {
        let review = pick.decide(status, false, versions).review;
        if review != pick.net.last().review {
            marks.extend(StatusChange::all(pick.net, &review, pick.net.path.to_owned()));
        }
    }
    let mut paths: Vec<String> =
        marks.iter().filter(|mark| mark.listed).map(|mark| mark.paths[0].clone()).collect();
    paths.dedup();
    Ok(Keeping { verdict: if marks.is_empty() { Verdict::Nothing } else { Verdict::Done }, paths, marks })
}

#[apply(wire)]
pub struct Redo {
    pub plan: Plan,
    /// The places, among the marks given, of those to take back.
    pub lifted: Vec<u32>,
}

/// Takes back undos, given what they wrote and marked: all of it, or what concerns one turn or file.
pub fn redo(
    written: &[Edit],
    marks: &[StatusChange],
    only: (Option<u32>, &[String]),
    options: &UndoOptions,
    workspace: &dyn Workspace,
) -> Redo {
    let (turn, named) = only;
    let is_named = |own: &String| named.iter().any(|path| paths::is_within(own, path));
    let is_wanted = |mark: &&StatusChange| {
        turn.is_none_or(|turn| mark.turn == Some(turn))
            && (named.is_empty() || mark.paths.iter().any(is_named))
    };
    let wanted = paths_of(marks.iter().filter(is_wanted));
    let is_everything = marks.iter().all(|mark| is_wanted(&mark));
    let is_picked = |net: &&NetChange| match named {
        // A revert marks nothing.
        [_, ..] if marks.is_empty() => named.iter().any(|path| net.is_within(path)),
        _ => is_everything || net.paths().any(|own| wanted.contains(own)),
    };
    let nets = fold(written, workspace);
    let mut picks: Vec<Pick> = (nets.iter().filter(is_picked))
        .map(|net| Pick { net, hunk: None, named: !named.is_empty() })
        .collect();
    picks.extend(folders_above(&picks, &nets));
    let mut plan = plan_with(workspace, options, false, |planner| {
        planner.draft.is_redo = true;
        planner.take_back(&picks);
    });

    let redone = paths_of(plan.marks.iter());
    let stuck: HashSet<&String> = plan.outcome.obstacles.iter().map(|obstacle| &obstacle.path).collect();
    let is_lifted = |mark: &StatusChange| {
        mark.paths.iter().any(|own| wanted.contains(&**own) || redone.contains(&**own))
            && !mark.paths.iter().any(|own| stuck.contains(own))
    };
    let lifts_all_files = !wanted.is_empty() && marks.iter().filter(|mark| mark.listed).all(is_lifted);
    let lifted: Vec<u32> = (0..)
        .zip(marks)
        .filter(|(_, mark)| is_lifted(mark) || (lifts_all_files && !mark.listed))
        .map(|(place, _)| place)
        .collect();
    // An undo that found nothing to write still changed statuses.
    if plan.outcome.verdict == Verdict::Nothing && !lifted.is_empty() {
        plan.outcome.verdict = Verdict::Done;
    }
    Redo { plan, lifted }
}

/// Gives a path the content of an earlier version. A file that is there keeps its mode.
pub fn revert(path: &str, version: &State, workspace: &dyn Workspace) -> Plan {
    let replacement = |current: &State| match (current, version) {
        (State::File { mode, .. }, State::File { hash, .. }) => {
            State::File { hash: hash.clone(), mode: *mode }
        }
        _ => version.clone(),
    };
    plan_with(workspace, &UndoOptions::default(), false, |planner| planner.replace(path, replacement))
}
