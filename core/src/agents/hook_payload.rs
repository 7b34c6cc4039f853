//! From a hook payload of Claude Code or Codex to a host event.
//!
//! A command hook gets the payload as the agent made it. An `mcp_tool` hook gets the fields that its
//! template names, and from Claude Code all of them as text, with `""` for a missing one.

use super::calls::{describe_call, first_text};
use super::tools::{COMMAND_LINE, ToolKind, kind_of};
use crate::history::Reach;
use crate::record::{Action, HostEvent, ToolCall};
use crate::wire::{apply, wire};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use std::collections::BTreeMap;

#[apply(wire)]
pub struct Hook {
    /// The agent's name for the event, which the answer must repeat.
    pub name: String,
    pub event: HostEvent,
    /// The session's folder, as far as this payload tells.
    pub folder: Option<String>,
    /// The agent has only just been started, so `folder` is not the result of a `cd`.
    pub launched: bool,
    /// The command line of a shell call.
    pub command: Option<String>,
}

/// How the prompts begin that the agents write for themselves.
const AUTOMATIC_PROMPTS: [&str; 2] = ["<task-notification>", "<subagent_notification>"];

/// Gives nothing for an event that has no bearing on the record.
pub fn read_hook(agent: &str, payload: &[u8]) -> Result<Option<Hook>, String> {
    let fields = Fields(
        serde_json::from_slice(payload)
            .map_err(|error| format!("The hook payload is not a JSON object: {error}"))?,
    );
    let name = fields.required("hook_event_name")?;
    // Codex fails a template that names a missing field, so there a subagent is known by its thread.
    let other_thread = fields.text("thread_id").filter(|id| fields.text("session_id").as_ref() != Some(id));
    let subagent = fields.text("agent_id").or(other_thread);
    let arguments = fields.json("tool_input").unwrap_or_default();
    let action = match name.as_str() {
        "SessionStart" => Action::SessionStart,
        // What a subagent is told comes from the agent, within the turn that started it.
        "UserPromptSubmit" if subagent.is_some() => Action::SubagentStart,
        "UserPromptSubmit" => {
            let prompt = fields.text("prompt").unwrap_or_default();
            let automatic = AUTOMATIC_PROMPTS.iter().any(|start| prompt.starts_with(start));
            Action::TurnStart { prompt, automatic }
        }
        "PreToolUse" => Action::CallStart { call: read_call(&fields, &arguments)? },
        "PostToolUse" if fields.0.get("tool_response").copied().is_some_and(went_to_background) => {
            return Ok(None);
        }
        "PostToolUse" | "PostToolUseFailure" => Action::CallEnd {
            call: read_call(&fields, &arguments)?,
            duration: fields.json("duration_ms").and_then(|ms| ms.as_f64()).filter(|ms| *ms >= 0.0),
            original: fields.object("tool_response").and_then(|response| response.text("originalFile")),
            unexplained: false,
        },
        "SubagentStart" => Action::SubagentStart,
        "SubagentStop" => Action::SubagentEnd,
        "Stop" | "StopFailure" | "Interrupt" if subagent.is_some() => Action::SubagentEnd,
        "Stop" => Action::TurnEnd { interrupted: false },
        "StopFailure" | "Interrupt" => Action::TurnEnd { interrupted: true },
        "SessionEnd" => Action::SessionEnd,
        _ => return Ok(None),
    };
    let is_shell = fields.text("tool_name").is_some_and(|tool| kind_of(&tool) == ToolKind::Shell);
    Ok(Some(Hook {
        folder: fields.text("workspace_cwd").or_else(|| fields.text("cwd")),
        launched: action == Action::SessionStart
            && matches!(fields.text("source").as_deref(), Some("startup" | "resume")),
        command: first_text(&arguments, COMMAND_LINE).filter(|_| is_shell).map(str::to_owned),
        event: HostEvent {
            agent: agent.to_owned(),
            session: fields.required("session_id")?,
            turn: fields.text("prompt_id").or_else(|| fields.text("turn_id")),
            cwd: fields.text("cwd"),
            transcript: transcript_of(&fields, subagent.as_deref()),
            subagent,
            action,
        },
        name,
    }))
}

fn read_call(fields: &Fields, arguments: &Value) -> Result<ToolCall, String> {
    let tool = fields.required("tool_name")?;
    let key = fields.text("tool_use_id").unwrap_or_else(|| tool.clone());
    let mut call = describe_call(&key, &tool, arguments);
    call.parent = fields.text("parent_tool_use_id");
    if fields.json("tool_target_is_remote") == Some(Value::Bool(true)) {
        call = ToolCall { reach: Reach::Nowhere, paths: Vec::new(), fragments: Vec::new(), ..call };
    }
    Ok(call)
}

/// Claude Code gives this result while the command runs on. Only its log will tell the real end.
pub(super) fn went_to_background(result: &RawValue) -> bool {
    serde_json::from_str(result.get()).is_ok_and(|result: Fields| result.text("backgroundTaskId").is_some())
}

/// Claude Code names the session's log even inside a subagent, whose calls are in a log of its own.
fn transcript_of(fields: &Fields, subagent: Option<&str>) -> Option<String> {
    let path = fields.text("transcript_path")?;
    match (subagent, fields.text("prompt_id"), path.strip_suffix(".jsonl")) {
        (Some(subagent), Some(_), Some(folder)) => Some(format!("{folder}/subagents/agent-{subagent}.jsonl")),
        _ => Some(path),
    }
}

/// Values stay unparsed until asked for, so that nothing in a tool's output can spoil the event.
#[derive(Deserialize)]
struct Fields<'a>(#[serde(borrow)] BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    /// Read as bytes, because JavaScript writes half an emoji where it cuts a text short.
    fn text(&self, name: &str) -> Option<String> {
        let raw = self.0.get(name)?.get();
        let bytes: serde_bytes::ByteBuf = serde_json::from_str(raw).ok().filter(|_| raw.starts_with('"'))?;
        (!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned())
    }

    fn required(&self, name: &str) -> Result<String, String> {
        self.text(name).ok_or_else(|| format!("The hook payload has no {name}."))
    }

    /// A value, or the value that a text spells.
    fn json(&self, name: &str) -> Option<Value> {
        match self.text(name) {
            Some(text) => Some(serde_json::from_str(&text).unwrap_or(Value::String(text))),
            None => serde_json::from_str(self.0.get(name)?.get()).ok(),
        }
    }

    fn object(&self, name: &str) -> Option<Fields<'a>> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }
}
