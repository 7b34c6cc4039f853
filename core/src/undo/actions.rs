//! Undo, keep and revert.

use super::later::Moves;
use super::plan::{Plan, plan_with};
use super::select::{Pick, Spared, folders_above, select};
use super::{Obstacle, ObstacleReason, StatusChange, Target, UndoOptions, Verdict, Workspace};
use crate::history::{Aside, Edit, State, Status};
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
    let target = &with_recorded_names(target, &nets, workspace);
    let Some(mut picks) = select(target, &nets, workspace)? else { return Ok(Plan::stale(options)) };
    let is_named = |pick: &Pick| pick.named || target.named_paths().next().is_some();
    let left: Vec<Pick> =
        picks.extract_if(.., |pick| pick.net.aside() == Some(Aside::Left) && !is_named(pick)).collect();
    let own: HashSet<u32> = picks.iter().flat_map(|pick| &pick.net.edits).map(|edit| edit.id).collect();
    let folders = fold(folders.iter().filter(|edit| !own.contains(&edit.id)), workspace);
    picks.extend(folders_above(&picks, &folders));
    let mut plan = plan_with(workspace, options, target.spares_kept(), |planner| planner.take_back(&picks));
    plan.outcome.obstacles.iter_mut().for_each(|obstacle| explain_outside(obstacle, &picks));
    let left = left
        .iter()
        .map(|pick| pick.net)
        .filter(|net| net.is_listed() && net.last().review.status != Status::Undone);
    plan.outcome.obstacles.extend(
        left.map(|net| Obstacle { blocking: false, ..Obstacle::new(net.path, ObstacleReason::Ignored) }),
    );
    let lines = picks.first().and_then(|pick| pick.changed_lines(workspace));
    StatusChange::explain(&mut plan.marks, options.reason.as_deref(), lines);
    Ok(plan)
}

/// A file or folder that was renamed since can be named as it is now.
pub fn with_recorded_names(target: &Target, nets: &[NetChange], workspace: &dyn Workspace) -> Target {
    let recorded = |named: &str| {
        let is_unknown = !nets.iter().any(|net| net.is_within(named));
        let mut moves = Moves::default();
        let is_renamed = |net: &&NetChange| {
            moves.present_name(net.last(), workspace).is_some_and(|now| paths::is_within(&now, named))
        };
        let renamed = nets.iter().filter(|_| is_unknown).filter(is_renamed).map(|net| net.path.to_owned());
        Some(renamed.collect::<Vec<_>>()).filter(|it| !it.is_empty()).unwrap_or(vec![named.to_owned()])
    };
    Target { path: None, paths: target.named_paths().flat_map(recorded).collect(), ..target.clone() }
}

/// Naming an outside file helps only if it was stored or moved. A move in has its source as the `detail`.
fn explain_outside(obstacle: &mut Obstacle, picks: &[Pick]) {
    if obstacle.reason != ObstacleReason::OutsideRoot {
        return;
    }
    let Some(Pick { net, .. }) = picks.iter().find(|pick| pick.net.path == obstacle.path) else { return };
    match net.from {
        None if net.before.is_uncaptured() => obstacle.reason = ObstacleReason::Uncaptured,
        from => obstacle.detail = from.filter(|_| !paths::is_outside(net.path)).map(str::to_owned),
    }
}

#[apply(wire)]
pub struct Keeping {
    pub verdict: Verdict,
    pub paths: Vec<String>,
    pub marks: Vec<StatusChange>,
    /// The ids of the parts of those changes that were kept before.
    pub already_kept: Vec<String>,
}

/// Keeps changes, or makes kept ones pending again. What is undone stays so, as do the `spared` parts.
pub fn set_status(
    target: &Target,
    status: Status,
    spared: &[String],
    edits: &[Edit],
    versions: &dyn Versions,
) -> Result<Keeping, String> {
    let nets = nets_in(&target.scope, edits, versions);
    let Some(picks) = select(target, &nets, versions)? else {
        let (paths, marks, already_kept) = Default::default();
        return Ok(Keeping { verdict: Verdict::Stale, paths, marks, already_kept });
    };
    let (mut marks, mut already_kept) = (Vec::new(), Vec::new());
    for pick in picks {
        let review = pick.decide(status, Spared { kept: false, parts: spared }, versions).review;
        if review != pick.net.last().review {
            if status == Status::Kept {
                already_kept.extend(pick.kept_parts(versions));
            }
            marks.extend(StatusChange::all(pick.net, &review, pick.net.path.to_owned()));
        }
    }
    let mut paths: Vec<String> =
        marks.iter().filter(|mark| mark.listed).map(|mark| mark.paths[0].clone()).collect();
    paths.dedup();
    let verdict = if marks.is_empty() { Verdict::Nothing } else { Verdict::Done };
    Ok(Keeping { verdict, paths, marks, already_kept })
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
