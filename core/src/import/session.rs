//! The turns and calls of one log, as its rows open and close them.

use super::changes::{Change, Files};
use super::{LogEntry, LogHeader, LoggedCall, LoggedTurn};
use crate::agents::{describe_call, is_automatic};
use crate::history::WriteScope;
use crate::record::{MAX_PROMPT_CHARS, ToolCall};
use crate::versions::Versions;
use serde_json::Value;
use std::collections::VecDeque;

/// Past either bound, the oldest call that has no result yet is taken never to get one.
const MAX_OPEN_CALLS: usize = 256;
const MAX_OPEN_BYTES: usize = 16 << 20;

pub struct OpenCall {
    pub call: ToolCall,
    /// Null for a tool that changes no files.
    pub arguments: Value,
    started_at: f64,
    bytes: usize,
}

impl OpenCall {
    pub fn new(key: &str, tool: &str, arguments: Value, started_at: f64) -> OpenCall {
        let call = describe_call(key, tool, &arguments);
        let arguments = if call.reach == WriteScope::Nowhere { Value::Null } else { arguments };
        OpenCall { call, bytes: size_of_texts(&arguments), arguments, started_at }
    }

    fn logged(self, ended_at: Option<f64>) -> LoggedCall {
        let ToolCall { key, tool, reach, command, .. } = self.call;
        LoggedCall {
            key,
            tool,
            reach,
            command,
            started_at: self.started_at,
            ended_at,
            edits: Vec::new(),
            presumed_new: Vec::new(),
        }
    }
}

fn size_of_texts(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size_of_texts).sum(),
            Value::Object(fields) => fields.iter().map(|(name, item)| name.len() + size_of_texts(item)).sum(),
            _ => 0,
        }
}

#[derive(Default)]
pub struct Session {
    pub header: Option<LogHeader>,
    /// Where relative paths start from.
    pub cwd: String,
    /// A damaged row since the turn began may have been the start of another.
    pub has_lost_row: bool,
    turn: Option<LoggedTurn>,
    /// Has started, but only its prompt will tell whether it is the user's or carries on `turn`.
    opening: Option<LoggedTurn>,
    open: VecDeque<OpenCall>,
    files: Files,
    entries: Vec<LogEntry>,
}

impl Session {
    pub fn take_entries(&mut self) -> Vec<LogEntry> {
        std::mem::take(&mut self.entries)
    }

    pub fn damage(&mut self, line: u32, problem: &str) {
        self.has_lost_row = true;
        // The row may have changed a file.
        self.files.forget_texts();
        self.entries.push(LogEntry::Damage { line, problem: problem.into() });
    }

    /// Only the first counts: a fork may repeat its parent's.
    pub fn begin(&mut self, header: LogHeader) {
        if self.header.is_none() {
            self.cwd = header.cwd.clone();
            self.header = Some(header.clone());
            self.entries.push(LogEntry::Header { header });
        }
    }

    pub fn is_subagent(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header.parent.is_some())
    }

    pub fn current(&self) -> Option<&LoggedTurn> {
        self.opening.as_ref().or(self.turn.as_ref())
    }

    pub fn is_in_turn(&self, key: &str) -> bool {
        self.current().is_some_and(|turn| turn.key == key || turn.aliases.iter().any(|alias| alias == key))
    }

    /// Does nothing if that turn is the one under way.
    pub fn start_turn(&mut self, key: String, within: Option<String>, at: f64) {
        if !self.is_in_turn(&key) {
            self.open_turn(key, None, within, at);
        }
    }

    pub fn open_turn(&mut self, key: String, origin: Option<String>, within: Option<String>, at: f64) {
        if self.header.is_none() {
            return;
        }
        self.settle(false);
        self.has_lost_row = false;
        self.opening = Some(LoggedTurn {
            key,
            origin,
            aliases: Vec::new(),
            within,
            prompt: String::new(),
            started_at: at,
            ended_at: at,
            has_ended: false,
            interrupted: false,
        });
    }

    /// A turn is known by its first prompt.
    pub fn prompt(&mut self, text: &str) {
        if let Some(turn) = self.opening.as_mut().or(self.turn.as_mut()).filter(|turn| turn.prompt.is_empty())
        {
            turn.prompt = text.chars().take(MAX_PROMPT_CHARS).collect();
        }
        self.settle(is_automatic(text));
    }

    fn settle(&mut self, carries_on: bool) {
        let Some(next) = self.opening.take() else { return };
        self.files.forget_texts();
        if let Some(turn) = self.turn.as_mut().filter(|_| carries_on) {
            turn.aliases.push(next.key);
            turn.has_ended = false;
            return;
        }
        self.close_turn(true);
        self.turn = Some(next.clone());
        self.entries.push(LogEntry::TurnStart { turn: next });
    }

    fn close_turn(&mut self, is_followed: bool) {
        let Some(mut turn) = self.turn.take() else { return };
        self.entries.extend(self.open.drain(..).map(|open| LogEntry::Call { call: open.logged(None) }));
        turn.interrupted |= !turn.has_ended;
        turn.has_ended |= is_followed;
        self.entries.push(LogEntry::TurnEnd { turn });
    }

    /// The turn was running at this time. Gives whether there is one.
    pub fn goes_on(&mut self, at: f64) -> bool {
        self.settle(false);
        let Some(turn) = &mut self.turn else { return false };
        (turn.ended_at, turn.has_ended, turn.interrupted) = (turn.ended_at.max(at), false, false);
        true
    }

    pub fn end_turn(&mut self, at: f64, interrupted: bool) {
        self.goes_on(at);
        if let Some(turn) = &mut self.turn {
            (turn.has_ended, turn.interrupted) = (true, interrupted);
        }
    }

    pub fn finish(&mut self) {
        self.settle(false);
        self.close_turn(false);
    }

    pub fn start_call(&mut self, call: OpenCall) {
        if !self.goes_on(call.started_at) {
            return;
        }
        self.open.push_back(call);
        let is_over = |open: &VecDeque<OpenCall>| {
            open.len() > MAX_OPEN_CALLS || open.iter().map(|call| call.bytes).sum::<usize>() > MAX_OPEN_BYTES
        };
        while self.open.len() > 1 && is_over(&self.open) {
            self.entries.extend(self.open.pop_front().map(|open| LogEntry::Call { call: open.logged(None) }));
        }
    }

    /// Takes the call that a result answers.
    pub fn answer(&mut self, key: &str) -> Option<OpenCall> {
        self.open.remove(self.open.iter().position(|open| open.call.key == key)?)
    }

    pub fn end_call(&mut self, open: OpenCall, changes: Vec<Change>, at: f64, versions: &dyn Versions) {
        // A result may come after the turn's end.
        self.settle(false);
        let Some(turn) = &mut self.turn else { return };
        turn.ended_at = turn.ended_at.max(at);
        let mut call = open.logged(Some(at));
        if call.reach == WriteScope::Anywhere
            || self.open.iter().any(|open| open.call.reach == WriteScope::Anywhere)
        {
            self.files.forget_texts();
        }
        for change in changes {
            call.presumed_new.extend(self.files.presumed_new(&change, &self.cwd));
            call.edits.extend(self.files.edits(change, &self.cwd, at, versions));
        }
        self.entries.push(LogEntry::Call { call });
    }
}
