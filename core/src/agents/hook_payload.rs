//! From a hook payload of Claude Code or Codex to a host event.
//!
//! A command hook gets the payload as the agent made it. An `mcp_tool` hook gets the fields that its
//! template names, and from Claude Code all of them as text, with `""` for a missing one.

use super::calls::{describe_call, first_text};
use super::fields::Fields;
use super::tools::{COMMAND_LINE, ToolKind, kind_of};
use crate::history::WriteScope;
use crate::record::{Action, HostEvent, ToolCall};
use crate::wire::{apply, wire};
use serde_json::Value;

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

/// Whether the agent wrote the prompt for itself.
pub(crate) fn is_automatic(prompt: &str) -> bool {
    ["<task-notification>", "<subagent_notification>"].iter().any(|start| prompt.starts_with(start))
}

/// Gives nothing for an event that has no bearing on the record.
pub fn read_hook(agent: &str, payload: &[u8]) -> Result<Option<Hook>, String> {
    let fields = serde_json::from_slice::<Fields>(payload)
        .map_err(|error| format!("The hook payload is not a JSON object: {error}"))?;
    let name = required(&fields, "hook_event_name")?;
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
            Action::TurnStart { automatic: is_automatic(&prompt), prompt }
        }
        "PreToolUse" => Action::CallStart { call: read_call(&fields, &arguments)? },
        "PostToolUse" if went_to_background(&fields.under(&["tool_response"])) => {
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
        "Stop" => Action::TurnEnd { interrupted: false, immediate: false },
        "StopFailure" | "Interrupt" => Action::TurnEnd { interrupted: true, immediate: false },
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
            session: required(&fields, "session_id")?,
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
    let tool = required(fields, "tool_name")?;
    let mut call = match fields.text("tool_use_id") {
        Some(key) => describe_call(&key, &tool, arguments),
        None => describe_call("", &tool, arguments).with_made_up_key(),
    };
    call.parent = fields.text("parent_tool_use_id");
    if fields.json("tool_target_is_remote") == Some(Value::Bool(true)) {
        call = ToolCall { reach: WriteScope::Nowhere, paths: Vec::new(), fragments: Vec::new(), ..call };
    }
    Ok(call)
}

/// Claude Code gives this result while the command runs on. Only its log will tell the real end.
pub(super) fn went_to_background(result: &Fields) -> bool {
    result.text("backgroundTaskId").is_some()
}

/// Claude Code names the session's log even inside a subagent, whose calls are in a log of its own.
fn transcript_of(fields: &Fields, subagent: Option<&str>) -> Option<String> {
    let path = fields.text("transcript_path")?;
    match (subagent, fields.text("prompt_id"), path.strip_suffix(".jsonl")) {
        (Some(subagent), Some(_), Some(folder)) => Some(format!("{folder}/subagents/agent-{subagent}.jsonl")),
        _ => Some(path),
    }
}

fn required(fields: &Fields, name: &str) -> Result<String, String> {
    fields.text(name).ok_or_else(|| format!("The hook payload has no {name}."))
}
