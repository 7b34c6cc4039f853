//! Taking undos back: whole, or for one turn or file.

use super::plan::{Plan, plan_with};
use super::replay::{Replay, Reviews, is_taking_back};
use super::select::{Decision, Pick, folders_above};
use super::status_change::paths_of;
use super::{StatusChange, UndoOptions, Verdict, Workspace, lift_marks};
use crate::history::{Author, Edit, State, Status};
use crate::paths;
use crate::review::net_change::{NetChange, fold};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// What some undos did.
pub struct Undone<'a> {
    pub written: &'a [Edit],
    pub marks: &'a [StatusChange],
    /// The edits that they marked and, if a turn is named, all of that turn's.
    pub edits: &'a [Edit],
}

pub struct Redo {
    pub plan: Plan,
    /// The places, among the marks given, of those to take back.
    pub lifted: Vec<u32>,
}

/// Where undos wrote for the wanted changes alone, their writes are taken back, which also brings back what
/// they overwrote. A file that other undos share is replayed or, failing that, each change is made again.
pub fn redo(
    undone: &Undone,
    only: (Option<u32>, &[String]),
    options: &UndoOptions,
    workspace: &dyn Workspace,
) -> Redo {
    let (turn, named) = only;
    let is_named = |own: &str| named.is_empty() || named.iter().any(|path| paths::is_within(own, path));
    let is_of_turn = |own: Option<u32>| turn.is_none() || own == turn;
    let is_wanted =
        |mark: &&StatusChange| is_of_turn(mark.turn) && mark.paths.iter().any(|own| is_named(own));
    let marks = undone.marks;
    let wanted = paths_of(marks.iter().filter(is_wanted));
    let is_everything = marks.iter().all(|mark| is_wanted(&mark));
    let is_picked = |net: &&NetChange| match marks {
        // A revert marks nothing.
        [] => net.paths().any(is_named),
        _ => is_everything || net.paths().any(|own| wanted.contains(own)),
    };
    let writes = fold(undone.written, workspace);
    let is_asked = |edit: &&Edit| {
        let is_own = turn.is_none() || (edit.turn == turn && edit.author != Author::Outside);
        is_own && edit.review.has(Status::Undone)
    };
    let mut changes = fold(undone.edits.iter().filter(is_asked), workspace);
    changes.retain(|net| net.is_listed() && net.paths().any(|own| is_named(own) || wanted.contains(own)));
    changes.sort_by_key(|net| net.last().id);
    let own_marks: Vec<StatusChange> = marks.iter().filter(is_wanted).cloned().collect();
    let reviews: Reviews = (lift_marks(undone.edits.to_vec(), &own_marks).into_iter())
        .map(|edit| (edit.id, edit.review))
        .collect();
    let written: HashSet<&str> = (writes.iter().filter(is_picked))
        .filter(|net| net.last().review.status != Status::Undone)
        .flat_map(NetChange::paths)
        .collect();
    // A restore also marks what it brought back.
    let is_of_file = |mark: &StatusChange| mark.listed || mark.before.has(Status::Undone);
    let shared = paths_of(marks.iter().filter(|mark| is_of_file(mark) && !is_of_turn(mark.turn)));
    let is_shared = |net: &NetChange| net.paths().any(|own| shared.contains(own));
    let standing =
        || writes.iter().filter(is_picked).filter(|net| net.last().review.status != Status::Undone);
    // What these undos took out has since come back, and gone again by other means.
    let is_lost = |net: &NetChange| turn.is_some() && net.last().review.departure.is_found;
    let lost: HashSet<&str> = changes.iter().filter(|net| is_lost(net)).flat_map(NetChange::paths).collect();
    let is_partial = |net: &&NetChange| {
        is_shared(net) || net.last().review.status == Status::Mixed || lost.contains(net.path)
    };
    let replay = |net: &NetChange| {
        let current = (wanted.contains(net.path) && net.from.is_none()).then(|| workspace.state(net.path))?;
        let is_whole = || {
            current == net.after || !workspace.edits_after(net.path, net.last().id).iter().any(is_taking_back)
        };
        if lost.contains(net.path) || (!is_partial(&net) && is_whole()) {
            return None;
        }
        let replay = Replay::new(net.path, [&Reviews::new(), &reviews], workspace)?;
        replay.exactly(&current, workspace).or_else(|| replay.merged(&current, workspace))
    };
    // A file's oldest write decides.
    let oldest: BTreeMap<&str, &NetChange> = standing().rev().map(|net| (net.path, net)).collect();
    let replayed: BTreeMap<&str, State> =
        oldest.into_iter().filter_map(|(path, net)| Some((path, replay(net)?))).collect();
    let apart: BTreeSet<&str> = standing()
        .filter(is_partial)
        .flat_map(NetChange::paths)
        .chain(shared.iter().copied())
        .chain(replayed.keys().copied())
        .collect();
    let is_apart = |net: &NetChange| net.paths().any(|own| apart.contains(own));

    let picked = writes.iter().filter(is_picked).filter(|net| !is_apart(net));
    let mut picks: Vec<Pick> = picked.map(|net| Pick { net, hunk: None, named: !named.is_empty() }).collect();
    picks.extend(folders_above(&picks, &writes));
    let mut plan = plan_with(workspace, options, false, |planner| {
        planner.draft.is_redo = true;
        planner.take_back(&picks);
        replayed.iter().for_each(|(path, state)| planner.replace(path, |_| state.clone()));
        for net in changes.iter().filter(|net| !replayed.contains_key(net.path)) {
            let is_unwritten = || {
                let own =
                    own_marks.iter().filter(|mark| mark.edit == net.last().id).flat_map(|mark| &mark.paths);
                !own.map(String::as_str).chain(net.paths()).any(|own| written.contains(own))
            };
            let lifted = &reviews[&net.last().id];
            let is_marked = *lifted != net.last().review && !is_lost(net);
            if is_lost(net) || (is_apart(net) && is_marked) || (turn.is_some() && is_unwritten()) {
                let decision = Decision::again(net, is_marked.then_some(lifted), workspace);
                let undo = undone.written.iter().find(|edit| edit.path == net.path && !is_lost(net));
                planner.make_again(&Pick { net, hunk: None, named: !named.is_empty() }, &decision, undo);
            }
        }
        for net in standing().filter(|net| is_apart(net)) {
            planner.mark_redone(net, if is_shared(net) { Status::Mixed } else { Status::Undone });
        }
    });

    let redone = paths_of(plan.marks.iter());
    let stuck: HashSet<&String> = plan.outcome.obstacles.iter().map(|obstacle| &obstacle.path).collect();
    let is_lifted = |mark: &StatusChange| {
        (is_of_turn(mark.turn) || !is_of_file(mark))
            && mark.paths.iter().any(|own| wanted.contains(&**own) || redone.contains(&**own))
            && !mark.paths.iter().any(|own| stuck.contains(own))
    };
    let lifts_all_files = !wanted.is_empty() && marks.iter().filter(|mark| is_of_file(mark)).all(is_lifted);
    let lifted: Vec<u32> = (0..)
        .zip(marks)
        .filter(|(_, mark)| is_lifted(mark) || (lifts_all_files && !is_of_file(mark)))
        .map(|(place, _)| place)
        .collect();
    // An undo that found nothing to write still changed statuses.
    if plan.outcome.verdict == Verdict::Nothing && !lifted.is_empty() {
        plan.outcome.verdict = Verdict::Done;
    }
    Redo { plan, lifted }
}
