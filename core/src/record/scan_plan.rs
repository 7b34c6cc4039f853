//! How the recorder goes about an event, before it has looked at the disk.

use super::lifecycle::{existing_turn, shares_lane};
use super::{Action, Context, HostEvent};
use crate::history::{Call, Phase, WriteScope};
use crate::wire::{apply, wire};

#[apply(wire)]
pub struct ScanPlan {
    /// The whole tree needs a look, not only the paths that the event names.
    pub whole_tree: bool,
    /// It waits for the first capture, up to a bound.
    pub awaits_capture: bool,
    /// The model thinks next, so a full scan in the background costs no one's time.
    pub checks_afterwards: bool,
    /// The paths that a file tool is about to write, perhaps only after a wait for permission.
    pub awaited: Vec<String>,
}

/// Nothing if the event is a repeat. A `resident` process lives on between events.
pub fn scan_plan(event: &HostEvent, context: &Context, resident: bool) -> Option<ScanPlan> {
    let action = &event.action;
    let starts_turn = matches!(action, Action::TurnStart { .. });
    (!is_repeat(event, context)).then(|| ScanPlan {
        whole_tree: needs_whole_tree(event, context),
        awaits_capture: action.starts_command() || (starts_turn && !resident),
        checks_afterwards: resident
            && (starts_turn || matches!(action, Action::SessionStart | Action::TurnEnd { .. })),
        awaited: match action {
            Action::CallStart { call } if resident => call.paths.clone(),
            _ => Vec::new(),
        },
    })
}

fn needs_whole_tree(event: &HostEvent, context: &Context) -> bool {
    let is_cut_off = |call: &Call| {
        call.phase == Phase::Open && call.reach == WriteScope::Anywhere && shares_lane(call, event)
    };
    match &event.action {
        Action::CallStart { .. } if context.live.iter().any(is_cut_off) => true,
        Action::CallStart { call } | Action::CallEnd { call, .. } => call.reach == WriteScope::Anywhere,
        Action::SubagentStart | Action::ParallelTurnStart { .. } => false,
        Action::TurnEnd { immediate, .. } => !immediate,
        _ => true,
    }
}

pub(super) fn is_repeat(event: &HostEvent, context: &Context) -> bool {
    match &event.action {
        Action::CallStart { call } => {
            // Some models number their calls afresh in each turn.
            let turn = existing_turn(event, context).map(|turn| turn.turn);
            !call.has_made_up_key() && context.call.as_ref().is_some_and(|known| Some(known.turn) == turn)
        }
        Action::CallEnd { call, .. } => {
            // Like calls with no key of their own may run side by side.
            let may_be_twin = call.has_made_up_key() && call.reach != WriteScope::Nowhere;
            !may_be_twin && context.call.as_ref().is_some_and(|known| known.phase == Phase::Ended)
        }
        Action::TurnStart { .. } => context.keyed.as_ref().is_some_and(|turn| !turn.prompt.is_empty()),
        _ => false,
    }
}
