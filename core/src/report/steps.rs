//! A report's records, in whatever form, as steps that can be replayed.

use super::{EditRecord, Evidence, ReportedCall, TurnReport};
use crate::history::WriteScope;
use crate::import::changes::{Change, Excerpt, How};
use crate::import::codex::patches_in;
use crate::patch::{self, ParsedFile, ParsedHunk, PatchAction};
use crate::replacement::Replacement;
use crate::wire::{apply, wire, wire_union};

#[apply(wire_union)]
pub enum Effect {
    /// In the order of the file.
    Replace {
        parts: Vec<Replacement>,
    },
    /// What was there before is not known.
    Write {
        content: String,
    },
    Create {
        content: String,
    },
    Delete {
        content: String,
    },
    Unknown,
}

#[apply(wire)]
pub struct Step {
    pub path: String,
    pub effect: Effect,
}

#[apply(wire)]
pub struct ReadCall {
    pub key: String,
    pub tool: String,
    pub reach: WriteScope,
    pub started_at: f64,
    pub ended_at: f64,
    pub paths: Vec<String>,
    pub steps: Vec<Step>,
}

#[apply(wire)]
pub struct Reading {
    pub calls: Vec<ReadCall>,
    /// Stands for the turn's own diff, where that is the evidence. Its paths start from the root.
    pub whole: Option<ReadCall>,
    pub incomplete: bool,
}

/// Codex's log has every file of each patch, whole, which is more than a host may have kept.
pub fn read(report: &TurnReport, codex_log: &[u8]) -> Reading {
    let mut logged = patches_in(codex_log);
    let mut calls: Vec<ReadCall> =
        report.calls.iter().map(|call| read_call(call, logged.remove(&call.key))).collect();
    let native = report.turn_diff.as_deref().filter(|_| report.evidence != Evidence::Edits);
    let files = native.and_then(|diff| patch::parse(diff).ok());
    let insists = report.evidence == Evidence::Native;
    if files.is_some() || insists {
        calls.iter_mut().for_each(|call| call.steps.clear());
    }
    let whole = files.map(|files| ReadCall {
        key: format!("{}:diff", report.key),
        tool: "turn diff".to_owned(),
        reach: WriteScope::Named,
        started_at: report.started_at,
        ended_at: report.ended_at,
        // It spans the turn, so the time of a change says nothing for it: only its steps claim any.
        paths: Vec::new(),
        steps: files.into_iter().flat_map(steps_of_file).collect(),
    });
    Reading { incomplete: report.incomplete || (insists && whole.is_none()), calls, whole }
}

fn read_call(call: &ReportedCall, logged: Option<Vec<Change>>) -> ReadCall {
    let (reach, steps): (_, Vec<Step>) = match logged {
        Some(changes) => (WriteScope::Named, changes.into_iter().flat_map(steps_of_change).collect()),
        None => (call.reach, call.records.iter().map(step_of_record).collect()),
    };
    ReadCall {
        key: call.key.clone(),
        tool: call.tool.clone(),
        reach,
        started_at: call.started_at,
        ended_at: call.ended_at,
        paths: steps.iter().map(|step| step.path.clone()).collect(),
        steps,
    }
}

fn step_of_record(record: &EditRecord) -> Step {
    let (path, effect) = match record.clone() {
        EditRecord::Replace { path, before, after } => {
            (path, Effect::Replace { parts: vec![Replacement { before, after, lines: None }] })
        }
        EditRecord::Write { path, content } => (path, Effect::Write { content }),
        // A host makes up a deletion's diff from decoded text, so the bytes cannot be had from it.
        EditRecord::Patch { path, diff } => match parse_loosely(&diff) {
            Some(file) if file.action != PatchAction::Delete => (path, effect_of(file)),
            _ => (path, Effect::Unknown),
        },
        EditRecord::Touch { path } => (path, Effect::Unknown),
    };
    Step { path, effect }
}

fn parse_loosely(diff: &str) -> Option<ParsedFile> {
    let body = &diff[diff.find("@@")?..];
    let files = match body.starts_with("@@ -") {
        true => patch::parse(diff).or_else(|_| patch::parse(&format!("--- a\n+++ a\n{body}"))),
        false => patch::parse_apply_patch(&format!(
            "*** Begin Patch\n*** Update File: a\n{}\n*** End Patch",
            body.trim_end_matches('\n')
        )),
    };
    <[ParsedFile; 1]>::try_from(files.ok()?).ok().map(|[file]| file)
}

/// Hunks say nothing of what a move's target held, so both of its paths are only named.
fn steps_of_move(paths: [String; 2]) -> Vec<Step> {
    paths.map(|path| Step { path, effect: Effect::Unknown }).into()
}

fn steps_of_change(Change { path, how }: Change) -> Vec<Step> {
    let replacement = |Excerpt { before, after }| Replacement { before, after, lines: None };
    let effect = match how {
        How::Patched { to: Some(target), .. } => return steps_of_move([path, target]),
        How::Patched { excerpts, .. } => {
            Effect::Replace { parts: excerpts.into_iter().map(replacement).collect() }
        }
        How::Added(content) => Effect::Create { content },
        How::Deleted(Some(content)) => Effect::Delete { content },
        _ => Effect::Unknown,
    };
    vec![Step { path, effect }]
}

fn steps_of_file(file: ParsedFile) -> Vec<Step> {
    match file.move_to {
        Some(target) => steps_of_move([file.path, target]),
        None => vec![Step { path: file.path.clone(), effect: effect_of(file) }],
    }
}

fn effect_of(file: ParsedFile) -> Effect {
    let replacement = |hunk: ParsedHunk| Replacement {
        lines: hunk.before_lines.zip(hunk.after_lines).map(|(before, after)| (before.start, after.start)),
        before: hunk.before,
        after: hunk.after,
    };
    let hunks = file.hunks.into_iter();
    match file.action {
        _ if file.binary => Effect::Unknown,
        PatchAction::Add => Effect::Create { content: hunks.map(|hunk| hunk.after).collect() },
        PatchAction::Delete => Effect::Delete { content: hunks.map(|hunk| hunk.before).collect() },
        _ if hunks.len() == 0 => Effect::Unknown,
        _ => Effect::Replace { parts: hunks.map(replacement).collect() },
    }
}
