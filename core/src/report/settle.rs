//! Giving a reported turn the edits that were found while it ran.

use super::explain::{Claim, Explainer};
use super::timing::{ROUNDING_MS, Timing, had_begun, spans};
use super::{Circumstances, ReadCall, Reading, Settled, TurnReport};
use crate::history::{
    Author, Call, Doubt, Edit, EditOrigin, IncompleteReason, Phase, Review, Status, Turn, WriteScope,
};
use crate::record::lifecycle::MAX_PROMPT_CHARS;
use crate::record::moved_in;
use crate::versions::Versions;
use std::collections::{BTreeMap, HashMap};

/// The paths in `reading` are the record's by now.
pub fn settle(
    report: &TurnReport,
    reading: &Reading,
    known: &Circumstances,
    versions: &dyn Versions,
) -> Settled {
    let read_calls =
        || reading.calls.iter().chain(reading.whole.iter().filter(|whole| !whole.steps.is_empty()));
    let calls: Vec<Call> =
        (known.next_call..).zip(read_calls()).map(|(id, call)| to_call(id, call, report, known)).collect();

    let mut files: BTreeMap<&str, (Vec<Edit>, Vec<Claim>)> = BTreeMap::new();
    for edit in known.edits.iter().filter(|edit| is_open_to(report, edit)) {
        files.entry(&edit.path).or_default().0.push(edit.clone());
    }
    for (call, read) in calls.iter().zip(read_calls()) {
        for step in &read.steps {
            let (seen, claims) = files.entry(&step.path).or_default();
            if !is_listed_elsewhere(call, &step.path, seen, known) {
                claims.push(Claim { call, effect: &step.effect });
            }
        }
    }

    let unwatched: HashMap<&str, _> = known.unwatched.iter().map(|file| (file.path.as_str(), file)).collect();
    let timing =
        Timing { report, known, unwatched: &unwatched, calls: &calls, incomplete: reading.incomplete };
    let explainer = Explainer { timing: &timing, versions };
    let (mut edits, mut dropped) = (Vec::new(), Vec::new());
    for (path, (seen, claims)) in &files {
        // A file's history is read by number, so the pieces take the numbers of the edits seen, in order.
        let mut ids = seen.iter().map(|edit| edit.id);
        for mut piece in explainer.explain(seen, claims, unwatched.get(path).copied()) {
            piece.id = if piece.origin == EditOrigin::Echo { None } else { ids.next() }.unwrap_or(0);
            // What was decided on another turn's card does not hold for this turn's work.
            if piece.turn == Some(known.next_turn) {
                (piece.review, piece.reviewed) = (Review::default(), false);
            }
            if piece.author == Author::Agent && explainer.starts_torn(&piece, seen) {
                (piece.author, piece.doubt) = (Author::Uncertain, Some(Doubt::Overlap));
            }
            edits.push(piece);
        }
        dropped.extend(ids);
    }

    moved_in::doubt(&mut edits, report.started_at);

    let outran_capture =
        |call: &Call| call.reach == WriteScope::Anywhere && call.started_at < known.captured_at;
    let gaps = [
        known.gap,
        calls.iter().any(outran_capture).then_some(IncompleteReason::CaptureUnfinished),
        reading.incomplete.then_some(IncompleteReason::ReportIncomplete),
    ];
    let turn = Turn {
        turn: known.next_turn,
        session: report.session.clone(),
        key: Some(report.key.clone()),
        agent: report.agent.clone(),
        prompt: report.prompt.chars().take(MAX_PROMPT_CHARS).collect(),
        started_at: report.started_at,
        ended_at: Some(report.ended_at),
        interrupted: report.interrupted,
        gaps: gaps.into_iter().flatten().collect(),
        source: None,
    };
    Settled { turn, calls, edits, dropped }
}

/// The first look after the call found an edit that is not to be had, so none of those `seen` holds its write.
fn is_listed_elsewhere(call: &Call, path: &str, seen: &[Edit], known: &Circumstances) -> bool {
    let Some(next) = seen.iter().find(|edit| had_begun(call, edit.at)) else { return false };
    let is_between = |edit: &Edit| edit.path == path && (call.started_at..next.at).contains(&edit.at);
    !spans(call, next.at) && known.edits.iter().any(is_between)
}

fn to_call(id: u32, call: &ReadCall, report: &TurnReport, known: &Circumstances) -> Call {
    Call {
        id,
        turn: known.next_turn,
        session: report.session.clone(),
        key: call.key.clone(),
        subagent: None,
        tool: call.tool.clone(),
        reach: call.reach,
        paths: call.paths.clone(),
        phase: Phase::Ended,
        started_at: call.started_at,
        ended_at: Some(call.ended_at),
        head: None,
        transcript: None,
        command: None,
        confined_to: None,
        mentions: None,
    }
}

/// It happened after the turn began, and nobody is known to have made it, and no undo has taken it out.
fn is_open_to(report: &TurnReport, edit: &Edit) -> bool {
    let is_unowned = match edit.author {
        Author::Outside => !edit.by_user,
        Author::Uncertain => {
            matches!(edit.doubt, Some(Doubt::Unexplained | Doubt::Overlap | Doubt::Unannounced))
        }
        _ => false,
    };
    is_unowned
        && edit.origin != EditOrigin::Echo
        && !edit.review.hunks.values().chain([&edit.review.status]).any(|status| *status == Status::Undone)
        && edit.at >= report.started_at + ROUNDING_MS
}
