//! A forked session believes in the turns that it inherits, so it is told when those are undone.

use crate::{Result, Workspace};
use serde::{Deserialize, Serialize};
use turnback_core::agents::ForkOrigin;
use turnback_core::undo::note_for_agent;
use turnback_core::wire::{apply, wire};

#[apply(wire)]
#[derive(Default)]
pub struct Inheritance {
    pub turns: Vec<u32>,
    /// It knows of the undos before this time.
    pub told_until: f64,
}

#[derive(Serialize, Deserialize)]
pub enum Ancestry {
    Logged { origin: ForkOrigin, session: String, began_at: f64 },
    Known(Inheritance),
}

/// What has been undone since the fork last heard, and its inheritance once it has been told.
pub(super) fn catch_up(workspace: &Workspace, ancestry: &Ancestry) -> Result<(Option<String>, Inheritance)> {
    let store = &workspace.context.store;
    let Inheritance { turns, told_until } = match ancestry {
        Ancestry::Known(inheritance) => inheritance.clone(),
        Ancestry::Logged { origin, session, began_at } => {
            let mut turns = match origin {
                ForkOrigin::Nothing => Vec::new(),
                ForkOrigin::Session(parent) => store.turns_of_session(parent)?,
                ForkOrigin::Calls(keys) => store.turns_with_calls(keys)?,
            };
            turns.retain(|turn| turn.session != *session && turn.started_at < *began_at);
            let told_until = turns.iter().map(|turn| turn.started_at).fold(0.0, f64::max);
            Inheritance { turns: turns.iter().map(|turn| turn.turn).collect(), told_until }
        }
    };
    let now = workspace.context.now();
    Ok((
        note_for_agent(&store.status_changes_since(told_until, &turns)?),
        Inheritance { turns, told_until: now },
    ))
}
