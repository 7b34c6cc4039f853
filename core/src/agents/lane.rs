//! Keeps the record whole when the process that takes an agent's events dies in the middle of a turn.

use crate::history::WriteScope;
use crate::record::{Action, HostEvent, ToolCall};
use crate::wire::{apply, wire};

/// What the processes that serve one agent, or one of its subagents, need to know of the last event.
#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct LaneState {
    /// A standby hook took it, so calls are going unrecorded.
    pub standby: bool,
    /// It left the agent in the middle of a turn.
    pub busy: bool,
}

#[apply(wire)]
pub struct LaneStep {
    pub state: LaneState,
    /// To be recorded first. It stands for the calls that went unheard, so that their changes are listed in
    /// the turn they belong to.
    pub stand_in: Option<HostEvent>,
}

/// `standby` is whether a standby hook is taking this event.
pub fn lane_step(event: &HostEvent, previous: &LaneState, standby: bool, now: f64) -> LaneStep {
    use Action::{SessionEnd, SessionStart, SubagentEnd, SubagentStart, TurnEnd, TurnStart};
    let begins = matches!(event.action, SessionStart | TurnStart { .. } | SubagentStart);
    let missed_calls =
        if standby { !begins || previous.busy } else { !begins && previous.standby && previous.busy };
    let busy = !matches!(event.action, SessionStart | SessionEnd | TurnEnd { .. } | SubagentEnd);
    LaneStep { state: LaneState { standby, busy }, stand_in: missed_calls.then(|| stand_in(event, now)) }
}

fn stand_in(event: &HostEvent, now: f64) -> HostEvent {
    let call = ToolCall {
        key: format!("unrecorded-{}", now as u64),
        tool: "unrecorded calls".to_owned(),
        reach: WriteScope::Anywhere,
        paths: Vec::new(),
        fragments: Vec::new(),
        parent: None,
    };
    HostEvent {
        turn: event.turn.clone().filter(|_| !matches!(event.action, Action::TurnStart { .. })),
        action: Action::CallEnd { call, duration: None, original: None, unexplained: true },
        ..event.clone()
    }
}
