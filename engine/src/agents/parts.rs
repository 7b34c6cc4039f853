//! What a turn did in other workspaces, each of which keeps its own part.

use super::delivery::part_key;
use crate::location::has_store;
use crate::store::LogRequest;
use crate::{Result, Workspace, WorkspaceOptions};
use serde::Serialize;
use turnback_core::history::Turn;
use turnback_core::review::TurnSummary;

#[derive(Serialize)]
pub struct TurnPart {
    pub root: String,
    /// As that workspace numbers it. Nothing if the folder was not captured, or its history is gone.
    #[serde(flatten)]
    pub summary: Option<TurnSummary>,
}

impl TurnPart {
    pub fn open(&self, beside: &Workspace) -> Result<Workspace> {
        let options =
            WorkspaceOptions { home: Some(beside.context.home.clone()), exact: true, ..Default::default() };
        Workspace::open(&beside.context.world, &self.root, options)
    }
}

/// Those that changed something, or may have.
pub fn other_parts(workspace: &Workspace, turn: &Turn) -> Result<Vec<TurnPart>> {
    let context = &workspace.context;
    let mut parts = Vec::new();
    for root in context.store.parts_of(turn.turn)? {
        let mut part = TurnPart { root, summary: None };
        if has_store(&*context.world, &context.home, &part.root) {
            let (session, key) = (Some(turn.session.clone()), Some(part_key(turn)));
            let log = part
                .open(workspace)
                .and_then(|it| it.review.log(&LogRequest { session, key, ..Default::default() }));
            // One bad store does not hide this one's history.
            part.summary = log.ok().and_then(|mut log| log.pop());
        }
        if part.summary.as_ref().is_none_or(|it| !it.changes.files.is_empty() || !it.turn.gaps.is_empty()) {
            parts.push(part);
        }
    }
    Ok(parts)
}
