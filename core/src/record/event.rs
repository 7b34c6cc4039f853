//! What a host tells the recorder, in terms that belong to no host.

use crate::history::{Author, Edit, EditOrigin, State, UncapturedReason, WriteScope};
use crate::replacement::Replacement;
use crate::versions::Versions;
use crate::wire::{apply, wire, wire_union};
use sha2::{Digest, Sha256};

#[apply(wire)]
pub struct HostEvent {
    /// `claude-code`, `codex`, `dsh`, …
    pub agent: String,
    /// A subagent's events carry the session that started it.
    pub session: String,
    /// The host's name for the turn. Without one, the session's latest turn is meant.
    #[serde(default)]
    pub turn: Option<String>,
    #[serde(default)]
    pub subagent: Option<String>,
    /// The folder that relative paths start from. The root by default.
    #[serde(default)]
    pub cwd: Option<String>,
    /// The path of the agent's own log.
    #[serde(default)]
    pub transcript: Option<String>,
    pub action: Action,
}

#[apply(wire_union)]
pub enum Action {
    SessionStart,
    TurnStart {
        prompt: String,
        /// The host wrote this prompt itself, so it carries on the session's latest turn.
        #[serde(default)]
        automatic: bool,
    },
    /// Like `turnStart`, for a session whose earlier turns may still be running.
    ParallelTurnStart {
        prompt: String,
    },
    CallStart {
        call: ToolCall,
    },
    /// Sent for failed calls too.
    CallEnd {
        call: ToolCall,
        /// How long the tool itself ran, in milliseconds, without any wait for permission.
        #[serde(default)]
        duration: Option<f64>,
        /// The text a file tool says it replaced. It reveals a save made during a permission prompt.
        #[serde(default)]
        original: Option<String>,
        /// The host cannot vouch that this call made the changes found, so they are uncertain.
        #[serde(default)]
        unexplained: bool,
    },
    SubagentStart,
    SubagentEnd,
    TurnEnd {
        #[serde(default)]
        interrupted: bool,
        /// It directly follows the end of the turn's last call, so the tree needs no second look.
        #[serde(default)]
        immediate: bool,
    },
    SessionEnd,
}

impl Action {
    pub fn call(&self) -> Option<&ToolCall> {
        match self {
            Action::CallStart { call } | Action::CallEnd { call, .. } => Some(call),
            _ => None,
        }
    }

    pub fn call_mut(&mut self) -> Option<&mut ToolCall> {
        match self {
            Action::CallStart { call } | Action::CallEnd { call, .. } => Some(call),
            _ => None,
        }
    }

    pub(super) fn starts_command(&self) -> bool {
        matches!(self, Action::CallStart { call } if call.reach == WriteScope::Anywhere)
    }
}

#[apply(wire)]
pub struct ToolCall {
    /// Unique within the turn.
    pub key: String,
    pub tool: String,
    pub reach: WriteScope,
    /// The paths a file tool names, as it spells them.
    #[serde(default)]
    pub paths: Vec<String>,
    /// What the arguments say was replaced, shown where no snapshot exists.
    #[serde(default)]
    pub fragments: Vec<Fragment>,
    /// The call that this one runs inside and stands in for, as `apply_patch` does in a shell call.
    #[serde(default)]
    pub parent: Option<String>,
    /// A shell call's command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The folder outside which the host's sandbox lets this command write nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confined_to: Option<String>,
    /// Turnback works these out from the command line. They are absolute.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mentions: Option<crate::history::Mentions>,
}

const MADE_UP_KEY: &str = "unnamed:";

impl ToolCall {
    /// A call that may change any file.
    pub fn anywhere(key: String, tool: &str) -> ToolCall {
        let (paths, fragments, parent, command) = Default::default();
        ToolCall {
            key,
            tool: tool.to_owned(),
            reach: WriteScope::Anywhere,
            paths,
            fragments,
            parent,
            command,
            confined_to: None,
            mentions: None,
        }
    }

    /// For a host that gives its calls no key. Like calls then share one, and follow each other.
    pub fn with_made_up_key(self) -> ToolCall {
        let aim = Sha256::digest(self.command.clone().unwrap_or_else(|| self.paths.join("\0")));
        let aim: String = aim[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        ToolCall { key: format!("{MADE_UP_KEY}{}:{aim}", self.tool), ..self }
    }

    pub(super) fn has_made_up_key(&self) -> bool {
        self.key.starts_with(MADE_UP_KEY)
    }
}

/// An excerpt of a change. A side is missing where the arguments do not give it.
#[apply(wire)]
pub struct Fragment {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Fragment {
    pub fn to_edit(&self, at: f64, versions: &dyn Versions) -> Edit {
        let side = |text: &Option<String>| match text {
            Some(text) => State::File { hash: versions.offer(text.as_bytes()), mode: 0o644 },
            None => State::Uncaptured { reason: UncapturedReason::NoSnapshot },
        };
        Edit {
            origin: EditOrigin::Excerpt,
            ..Edit::new(self.path.clone(), side(&self.before), side(&self.after), Author::Agent, at)
        }
    }

    pub(super) fn replacement(&self) -> Option<Replacement> {
        Some(Replacement { before: self.before.clone()?, after: self.after.clone()?, lines: None })
    }
}
