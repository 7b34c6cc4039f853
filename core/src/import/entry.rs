//! What a log says, in terms that belong to no agent.

use crate::history::{Call, Edit, Phase, Turn, WriteScope};
use crate::wire::{apply, wire, wire_union};

#[apply(wire)]
pub struct LogHeader {
    /// `dsh`, `claude-code` or `codex`.
    pub agent: String,
    /// A subagent has an id of its own.
    pub session: String,
    /// The session that started this one, if it is a subagent.
    pub parent: Option<String>,
    /// The folder where the session began.
    pub cwd: String,
    /// It may begin with copies of another session's turns.
    pub is_fork: bool,
    /// Turn and call keys are unique across sessions, so one that comes up twice is a fork's copy.
    pub unique_keys: bool,
}

#[apply(wire)]
pub struct LoggedTurn {
    /// The same key that the agent gives its hooks.
    pub key: String,
    /// The id of its prompt's row, which a fork's copy keeps even where it changes the key.
    pub origin: Option<String>,
    /// The keys of the agent's own prompts that carried this turn on.
    pub aliases: Vec<String>,
    /// For a subagent's turn, the key of the user's turn that started it, where the log gives it.
    pub within: Option<String>,
    pub prompt: String,
    pub started_at: f64,
    /// The time of its last row.
    pub ended_at: f64,
    /// The log holds its end. If not, it is still running or died with its agent.
    pub has_ended: bool,
    pub interrupted: bool,
}

impl LoggedTurn {
    pub fn to_turn(&self, turn: u32, session: String, agent: String, source: String) -> Turn {
        Turn {
            turn,
            session,
            key: Some(self.key.clone()),
            agent,
            prompt: self.prompt.clone(),
            started_at: self.started_at,
            ended_at: Some(self.ended_at),
            interrupted: self.interrupted,
            gaps: Vec::new(),
            source: Some(source),
        }
    }
}

#[apply(wire)]
pub struct LoggedCall {
    pub key: String,
    pub tool: String,
    pub reach: WriteScope,
    pub command: Option<String>,
    pub started_at: f64,
    pub ended_at: Option<f64>,
    /// Their paths are absolute, as the agent's system spells them.
    pub edits: Vec<Edit>,
    /// The paths among them that are taken to be new only because the log has not named them before.
    pub presumed_new: Vec<String>,
}

impl LoggedCall {
    /// `edits` are its own, under the record's names.
    pub fn into_call(self, id: u32, turn: &Turn, subagent: Option<String>, edits: &[Edit]) -> Call {
        let paths: std::collections::BTreeSet<&String> = edits.iter().map(|edit| &edit.path).collect();
        Call {
            id,
            turn: turn.turn,
            session: turn.session.clone(),
            key: self.key,
            subagent,
            tool: self.tool,
            reach: self.reach,
            paths: paths.into_iter().cloned().collect(),
            phase: if self.ended_at.is_some() { Phase::Ended } else { Phase::Abandoned },
            started_at: self.started_at,
            ended_at: self.ended_at,
            command: self.command,
            confined_to: None,
            mentions: None,
            head: None,
            transcript: None,
        }
    }
}

#[apply(wire_union)]
pub enum LogEntry {
    /// Comes before any turn.
    Header {
        header: LogHeader,
    },
    /// The calls that follow are this turn's.
    TurnStart {
        turn: LoggedTurn,
    },
    Call {
        call: LoggedCall,
    },
    /// The turn again, now complete.
    TurnEnd {
        turn: LoggedTurn,
    },
    /// A row was skipped. Lines count from 1.
    Damage {
        line: u32,
        problem: String,
    },
}
