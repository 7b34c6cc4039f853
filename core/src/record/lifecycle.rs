//! Turns and calls through their lives. Events may repeat, come late or never come.

use super::attribute::Attribution;
use super::doubt::of_command;
use super::finished::{Finished, START_SLACK_MS};
use super::interrupted::MAX_SILENCE_MS;
use super::scan_plan::is_repeat;
use super::torn::Mended;
use super::{
    Action, Cause, Context, Entries, Findings, HostEvent, Snapshot, Sources, ToolCall, late_end, reflog, torn,
};
use crate::history::{Call, Doubt, Edit, IncompleteReason, Phase, Turn, WriteScope};
use crate::secrets::filter_prompt;
use crate::versions::Versions;

pub(crate) const MAX_PROMPT_CHARS: usize = 20_000;
const MAX_COMMAND_CHARS: usize = 2000;

pub(super) fn existing_turn<'a>(event: &HostEvent, context: &'a Context) -> Option<&'a Turn> {
    let carries_on = match event.action {
        _ if event.subagent.is_some() => true,
        Action::TurnStart { automatic, .. } => automatic,
        Action::ParallelTurnStart { .. } => false,
        Action::SessionEnd => return context.latest.as_ref(),
        _ => event.turn.is_none(),
    };
    context.keyed.as_ref().or(context.latest.as_ref().filter(|_| carries_on))
}

/// The main agent and each subagent make their calls one after another, but beside each other.
pub(super) fn shares_lane(call: &Call, event: &HostEvent) -> bool {
    call.session == event.session && call.subagent == event.subagent
}

/// Folds one snapshot, and the event that caused it, into the record.
pub fn record(
    cause: &Cause,
    context: &Context,
    snapshot: &Snapshot,
    now: f64,
    sources: &dyn Sources,
    versions: &dyn Versions,
) -> Entries {
    let mut step = Step { context, snapshot, sources, now, entries: Entries::default() };
    // Another process may have recorded the same event since this one began to look.
    let event = cause.event.as_ref().filter(|event| !is_repeat(event, context));
    let finished = event.and_then(|event| step.take(event));
    if cause.settle {
        step.move_calls(Phase::Lapsed, |_| true);
    }
    let ending = context.call.as_ref().filter(|_| finished.is_some());
    let is_unfinished = |call: &&Call| {
        let may_run = now <= call.started_at + MAX_SILENCE_MS;
        may_run && !cause.waiting && !cause.by_user && ending.is_none_or(|it| it.id != call.id)
    };
    let live = context.live.iter().filter(is_unfinished);
    let unfinished = torn::mend_unfinished(live, ending, &snapshot.seen, sources, versions);
    let findings = &Findings {
        seen: unfinished.findings.seen.clone(),
        unknown: snapshot.unknown.clone(),
        provisional: ending.map(|call| sources.edits_of(call)).unwrap_or_default(),
        meanwhile: ending.map(|call| sources.edits_beside(call)).unwrap_or_default(),
    };
    let mended = finished.as_ref().and_then(|finished| torn::mend(finished, findings, versions));
    let findings = mended.as_ref().map_or(findings, |mended| &mended.findings);
    let taken_echoes = finished.as_ref().map(|it| late_end::echoes_taken(it, context, findings, versions));
    let turn = step.entries.turn;
    let attribution = Attribution { context, findings, finished, cause, turn, now, sources, versions };
    let is_left = |call: &&Call| cause.settle || step.entries.calls.iter().any(|moved| moved.id == call.id);
    let mut edits = attribution.dated(attribution.silent().filter(is_left));
    edits.extend(attribution.edits());
    let mut dropped = taken_echoes.unwrap_or_default();
    for Mended { widened, dropped: own, .. } in mended.into_iter().chain([unfinished]) {
        let is_current = |edit: &Edit| edits.iter().all(|newer| newer.id != edit.id);
        edits.splice(..0, widened.into_iter().filter(is_current).collect::<Vec<_>>());
        dropped.extend(own);
    }
    edits.retain(|edit| !dropped.contains(&edit.id));
    Entries { edits, dropped, ..step.entries }
}

struct Step<'a> {
    context: &'a Context,
    snapshot: &'a Snapshot,
    sources: &'a dyn Sources,
    now: f64,
    entries: Entries,
}

impl<'a> Step<'a> {
    /// Returns the call that the event ends, if any.
    fn take(&mut self, event: &'a HostEvent) -> Option<Finished<'a>> {
        let original = existing_turn(event, self.context).cloned();
        let mut turn = match (&event.action, &original) {
            (Action::SessionStart, _) => return None,
            (_, Some(turn)) => turn.clone(),
            (Action::TurnEnd { .. } | Action::SubagentEnd | Action::SessionEnd, None) => return None,
            (_, None) => self.begin_turn(event),
        };
        let is_main = event.subagent.is_none();
        let mut finished = None;
        match &event.action {
            Action::TurnStart { automatic: true, .. } if is_main => turn.ended_at = None,
            Action::TurnStart { prompt, .. } | Action::ParallelTurnStart { prompt } if is_main => {
                turn.prompt = prompt.chars().take(MAX_PROMPT_CHARS).collect();
                self.entries.prompted = matches!(event.action, Action::TurnStart { .. });
            }
            Action::CallStart { call } => {
                // A Stop hook can send the agent back to work.
                if is_main && self.context.latest.as_ref().is_some_and(|latest| latest.turn == turn.turn) {
                    turn.ended_at = None;
                }
                finished = self.start_call(event, call, turn.turn);
            }
            Action::CallEnd { .. } => finished = self.end_call(event, turn.turn),
            Action::TurnEnd { interrupted, .. } if is_main => {
                (turn.ended_at, turn.interrupted) = (Some(self.now), *interrupted);
                let number = turn.turn;
                let is_left = |call: &Call| call.turn == number && (*interrupted || call.subagent.is_none());
                // A command may run on in the background, and then its agent's log will date its end.
                let runs_on = |call: &Call| {
                    !*interrupted && call.reach == WriteScope::Anywhere && call.transcript.is_some()
                };
                self.move_calls(Phase::Lapsed, |call| is_left(call) && runs_on(call));
                self.move_calls(Phase::Abandoned, |call| is_left(call) && !runs_on(call));
            }
            Action::TurnEnd { .. } | Action::SubagentEnd => {
                self.move_calls(Phase::Abandoned, |call| shares_lane(call, event));
            }
            Action::SessionEnd => {
                self.cut_short(&mut turn);
                self.move_calls(Phase::Abandoned, |call| call.session == event.session);
            }
            Action::SessionStart
            | Action::SubagentStart
            | Action::TurnStart { .. }
            | Action::ParallelTurnStart { .. } => {}
        }
        if let Some(gap) = self.gap(event).filter(|gap| !turn.gaps.contains(gap)) {
            turn.gaps.push(gap);
            self.entries.new_gap = Some(gap);
        }
        self.entries.turn = Some(turn.turn);
        if original.as_ref() != Some(&turn) {
            self.entries.turns.push(turn);
        }
        finished
    }

    fn begin_turn(&mut self, event: &HostEvent) -> Turn {
        let is_parallel = matches!(event.action, Action::ParallelTurnStart { .. });
        if let Some(mut previous) = self.context.latest.clone().filter(|_| !is_parallel) {
            // Background subagents outlive a turn that ended, but not one that was interrupted.
            let (number, interrupted) = (previous.turn, previous.ended_at.is_none());
            self.move_calls(Phase::Abandoned, |call| {
                shares_lane(call, event) || (interrupted && call.turn == number)
            });
            self.cut_short(&mut previous);
            self.entries.turns.extend(interrupted.then_some(previous));
        }
        Turn {
            turn: self.context.next_turn,
            session: event.session.clone(),
            key: event.turn.clone(),
            agent: event.agent.clone(),
            prompt: String::new(),
            started_at: self.now,
            ended_at: None,
            interrupted: false,
            gaps: Vec::new(),
            source: None,
        }
    }

    fn cut_short(&self, turn: &mut Turn) {
        if turn.ended_at.is_none() {
            (turn.ended_at, turn.interrupted) = (Some(self.now), true);
        }
    }

    /// An unfinished capture only matters once a command runs on the part not yet captured.
    fn gap(&self, event: &HostEvent) -> Option<IncompleteReason> {
        self.snapshot
            .incomplete
            .filter(|gap| *gap != IncompleteReason::CaptureUnfinished || event.action.starts_command())
    }

    fn new_call(&self, event: &HostEvent, call: &ToolCall, turn: u32) -> Call {
        Call {
            id: self.context.next_call,
            turn,
            session: event.session.clone(),
            key: call.key.clone(),
            subagent: event.subagent.clone(),
            tool: call.tool.clone(),
            reach: call.reach,
            paths: call.paths.clone(),
            phase: Phase::Open,
            started_at: self.now,
            ended_at: None,
            head: (call.reach == WriteScope::Anywhere).then(|| self.sources.head()).flatten(),
            transcript: event.transcript.clone(),
            command: call
                .command
                .as_ref()
                .map(|line| filter_prompt(line).text.chars().take(MAX_COMMAND_CHARS).collect()),
            confined_to: call.confined_to.clone(),
            mentions: call.mentions.clone(),
        }
    }

    fn start_call(&mut self, event: &HostEvent, call: &ToolCall, turn: u32) -> Option<Finished<'a>> {
        let is_parent =
            |live: &Call| live.session == event.session && call.parent.as_ref() == Some(&live.key);
        // Such a command, as `sleep` is, often waits for one that runs on in the background.
        let only_waits = call.reach == WriteScope::Nowhere && call.command.is_some();
        self.move_calls(Phase::Lapsed, |live| {
            shares_lane(live, event) && live.turn == turn && !is_parent(live) && !only_waits
        });
        let mut started = self.new_call(event, call, turn);
        if call.reach == WriteScope::Nowhere {
            started.phase = Phase::Ended;
        }
        self.entries.calls.push(started);
        let parent = self.context.live.iter().find(|live| is_parent(live))?;
        Some(Finished::plain(self.close(parent.clone())))
    }

    fn end_call(&mut self, event: &'a HostEvent, turn: u32) -> Option<Finished<'a>> {
        let Action::CallEnd { call: tool, duration, original, unexplained } = &event.action else {
            return None;
        };
        let announced = self.context.call.is_some();
        let mut call = self.context.call.clone().unwrap_or_else(|| self.new_call(event, tool, turn));
        call.paths
            .extend(tool.paths.iter().filter(|path| !call.paths.contains(path)).cloned().collect::<Vec<_>>());
        let moved =
            call.head.as_ref().is_some_and(|start| reflog::has_branch_moved_since(start, self.sources));
        let doubt = unexplained.then_some(Doubt::Unexplained).or(of_command(!announced, moved));
        Some(Finished {
            began: duration.map(|duration| self.now - duration).or_else(|| self.logged_start(&call)),
            call: self.close(call),
            doubt,
            original: original.as_deref(),
            fragments: &tool.fragments,
        })
    }

    /// It matters only if the call may have waited for permission, and something changed meanwhile.
    fn logged_start(&self, call: &Call) -> Option<f64> {
        let has_changes = || !self.snapshot.seen.is_empty() || !self.sources.edits_of(call).is_empty();
        (self.now - call.started_at > START_SLACK_MS && has_changes())
            .then(|| self.sources.ending(call)?.began)?
    }

    fn close(&mut self, call: Call) -> Call {
        let call = Call { phase: Phase::Ended, ended_at: Some(self.now), ..call };
        self.entries.calls.push(call.clone());
        call
    }

    fn move_calls(&mut self, phase: Phase, applies: impl Fn(&Call) -> bool) {
        let moving = self.context.live.iter().filter(|call| call.phase != phase && applies(call));
        self.entries.calls.extend(moving.map(|call| Call { phase, ..call.clone() }));
    }
}
