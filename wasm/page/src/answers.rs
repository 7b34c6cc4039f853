//! As much of the review protocol as the pages' own views ask.

use crate::History;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use turnback_core::history::{Edit, Status, Turn};
use turnback_core::review::compare::{Comparison, bytes_of};
use turnback_core::review::{Sides, TurnSummary, change_set, sides_of, turn_changes};
use turnback_core::undo::Scope;
use turnback_engine::protocol::Request;
use turnback_engine::review::{
    ChangesRequest, ContentRequest, FileVersion, HistoryRequest, Pair, RowsRequest, UnkeepRequest,
};
use turnback_engine::store::LogRequest;
use turnback_engine::{Error, Result};

#[derive(Deserialize)]
struct MarkReviewed {
    change: String,
    reviewed: bool,
}

fn text(answer: impl Serialize) -> Result<String> {
    serde_json::to_string(&answer).map_err(|error| Error::failure(error.to_string()))
}

impl History {
    pub(crate) fn answer(&mut self, request: Request, now: f64) -> Result<String> {
        let History { memory, comparisons } = self;
        match request.method {
            "status" => text(json!({
                "root": "",
                "revision": memory.revision,
                "running": [],
                "droppedThrough": 0,
                "canRedo": memory.undos.iter().any(|undo| !undo.changes.is_empty()),
            })),
            "log" => text(self.log(request.parse::<LogRequest>()?.turn)),
            "calls" => {
                let call = |call: u32| json!({ "key": call.to_string(), "tool": self.tool(call) });
                let calls = self.calls_of(request.parse::<LogRequest>()?.turn);
                text(calls.into_iter().map(call).collect::<Vec<Value>>())
            }
            "changes" => {
                let ChangesRequest { scope, .. } = request.parse()?;
                text(change_set(&scope, None, &memory.edits_in(&scope), memory, comparisons))
            }
            "rows" => {
                let RowsRequest { pair, rows } = request.parse()?;
                let Sides { before, after } = self.sides(&pair)?;
                text(self.comparisons.between(&before, &after, &self.memory).rows(&rows))
            }
            "content" => {
                let request: ContentRequest = request.parse()?;
                let sides = self.sides(&request.pair)?;
                text(request.answer(bytes_of(request.side.of(&sides), &self.memory))?)
            }
            "history" => text(self.versions_of(&request.parse::<HistoryRequest>()?.path)),
            "undo" => text(memory.undo(&request.parse()?, now)?),
            "redo" => text(memory.redo(&request.parse()?, now)),
            "keep" => text(memory.set_status(&request.parse()?, Status::Kept, &[])?),
            "unkeep" => {
                let UnkeepRequest { target, sparing } = request.parse()?;
                text(memory.set_status(&target, Status::Pending, &sparing)?)
            }
            "markReviewed" => {
                let MarkReviewed { change, reviewed } = request.parse()?;
                for edit in memory.edits_in(&Scope::Change { id: change }) {
                    memory.edit_mut(edit.id).reviewed = reviewed;
                }
                memory.revision += 1;
                text(json!({}))
            }
            method => Err(Error::bad_request(format!("This page cannot answer \"{method}\"."))),
        }
    }

    fn calls_of(&self, turn: Option<u32>) -> BTreeSet<u32> {
        self.memory.edits.iter().filter(|edit| edit.turn == turn).filter_map(|edit| edit.call).collect()
    }

    fn tool(&self, call: u32) -> Option<&String> {
        self.memory.tools.get((call as usize).checked_sub(1)?)
    }

    fn log(&mut self, only: Option<u32>) -> Vec<TurnSummary> {
        let mut turns = self.memory.turns.clone();
        turns.retain(|turn| only.is_none_or(|only| turn.turn == only));
        let summarize = |turn: Turn| {
            let edits = self.memory.edits_in(&Scope::Turn { turn: turn.turn });
            let changes = turn_changes(turn.turn, &edits, &self.memory, &mut self.comparisons);
            TurnSummary { steps: self.calls_of(Some(turn.turn)).len() as u32, turn, changes }
        };
        turns.into_iter().map(summarize).collect()
    }

    fn sides(&self, pair: &Pair) -> Result<Sides> {
        match pair.clone() {
            Pair::States { before, after } => Some(Sides { before, after }),
            Pair::Change { change } => {
                sides_of(&self.memory.edits_in(&Scope::Change { id: change }), &self.memory)
            }
        }
        .ok_or_else(|| Error::bad_request("That change is not in this page."))
    }

    fn versions_of(&self, path: &str) -> Vec<FileVersion> {
        let version = |Edit { id, before, after, author, turn, call, at, .. }| FileVersion {
            prompt: self.memory.turns.iter().find(|own| Some(own.turn) == turn).map(|own| own.prompt.clone()),
            tool: call.and_then(|call| self.tool(call)).cloned(),
            counts: Comparison::new(&before, &after, &self.memory).counts(),
            edit: id,
            before,
            after,
            author,
            turn,
            at,
        };
        self.memory.edits_where(|edit| edit.path == path).into_iter().rev().map(version).collect()
    }
}
