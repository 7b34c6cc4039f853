//! From an agent's hook payload to a host event.
//!
//! A command hook gets the payload as the agent made it. An `mcp_tool` hook gets the fields that its
//! template names, and from Claude Code all of them as text, with `""` for a missing one.

use super::calls::{describe_call, first_text};
use super::fields::Fields;
use super::tools::{ToolKind, WORKING_FOLDER, kind_of};
use super::{Adapter, EventKind};
use crate::history::WriteScope;
use crate::record::{Action, HostEvent, ToolCall};
use serde_json::Value;

pub struct Hook {
    pub agent: &'static Adapter,
    /// The agent's name for the event, which the answer must repeat.
    pub name: &'static str,
    pub takes_context: bool,
    pub event: HostEvent,
    /// The session's folder, as far as this payload tells.
    pub folder: Option<String>,
    /// The agent has only just been started, so `folder` is not the result of a `cd`.
    pub launched: bool,
    /// Where a shell call's arguments say that it runs, perhaps from `cwd`.
    pub working_folder: Option<String>,
    /// The user cancelled this call, and its turn with it.
    pub interrupts: bool,
}

/// Whether the agent wrote the prompt for itself.
pub(crate) fn is_automatic(prompt: &str) -> bool {
    ["<task-notification>", "<subagent_notification>"].iter().any(|start| prompt.starts_with(start))
}

/// Gives nothing for an event that has no bearing on the record. `thread` is the conversation that the
/// payload came from, where the way it came tells that.
pub fn read_hook(
    agent: &'static Adapter,
    payload: &[u8],
    thread: Option<&str>,
) -> Result<Option<Hook>, String> {
    let fields = serde_json::from_slice::<Fields>(payload)
        .map_err(|error| format!("The hook payload is not a JSON object: {error}"))?;
    let name = required(&fields, &["hook_event_name", "hookEventName"])?;
    let known = agent.events.iter().find(|event| event.name == name && (event.applies)(&fields));
    let Some(known) = known.filter(|_| !(agent.is_foreign)(&fields)) else { return Ok(None) };
    let session = required(&fields, &["session_id", "sessionId", "conversation_id"])?;
    // Codex fails a template that names a missing field, so there a subagent is known by its thread.
    let other_thread = thread.filter(|id| *id != session).map(str::to_owned);
    let subagent = fields.text("agent_id").filter(|id| id != "main").or(other_thread);
    let arguments = fields.json("tool_input").unwrap_or_default();
    let action = match known.kind {
        EventKind::SessionStart => Action::SessionStart,
        // What a subagent is told comes from the agent, within the turn that started it.
        EventKind::Prompt if subagent.is_some() => Action::SubagentStart,
        EventKind::Prompt => read_prompt(&fields),
        EventKind::CallStart => Action::CallStart { call: read_call(agent, &fields, &arguments)? },
        EventKind::CallEnd => Action::CallEnd {
            call: read_call(agent, &fields, &arguments)?,
            duration: (["duration_ms", "duration"].iter().find_map(|name| fields.json(name)?.as_f64()))
                .filter(|ms| *ms >= 0.0),
            original: fields.under(&["tool_response"]).text("originalFile"),
            unexplained: false,
        },
        EventKind::SubagentStart => Action::SubagentStart,
        EventKind::SubagentEnd => Action::SubagentEnd,
        EventKind::TurnEnd | EventKind::Interrupt if subagent.is_some() => Action::SubagentEnd,
        EventKind::TurnEnd => Action::TurnEnd { interrupted: false, immediate: false },
        EventKind::Interrupt => Action::TurnEnd { interrupted: true, immediate: false },
        EventKind::SessionEnd => Action::SessionEnd,
    };
    let first_root = || Some(fields.json("workspace_roots")?.get(0)?.as_str()?.to_owned());
    let folder = fields.text("workspace_cwd").or_else(first_root).or_else(|| fields.text("cwd"));
    let is_shell = action.call().is_some_and(|call| call.command.is_some());
    Ok(Some(Hook {
        agent,
        name: known.name,
        takes_context: (known.takes_context)(&fields),
        launched: action == Action::SessionStart
            && matches!(fields.text("source").as_deref(), Some("startup" | "resume" | "fork")),
        working_folder: first_text(&arguments, WORKING_FOLDER).filter(|_| is_shell).map(str::to_owned),
        interrupts: known.kind == EventKind::CallEnd && subagent.is_none() && fields.flag("is_interrupt"),
        event: HostEvent {
            agent: agent.name.to_owned(),
            session,
            turn: agent.turn_field.and_then(|name| fields.text(name)),
            cwd: fields.text("cwd").or_else(|| folder.clone()),
            transcript: transcript_of(&fields, subagent.as_deref()),
            subagent,
            action,
        },
        folder,
    }))
}

fn read_prompt(fields: &Fields) -> Action {
    let words = fields.text("submitted_prompt").unwrap_or_else(|| fields.words("prompt"));
    // Gemini CLI puts what other hooks have said in front.
    let after_context = words.strip_prefix("<hook_context>").and_then(|it| it.split_once("</hook_context>"));
    let prompt = after_context.map_or(&*words, |(_, own)| own.trim_start());
    Action::TurnStart {
        automatic: is_automatic(prompt) || fields.flag("is_steer"),
        prompt: prompt.to_owned(),
    }
}

fn read_call(agent: &Adapter, fields: &Fields, arguments: &Value) -> Result<ToolCall, String> {
    let tool = required(fields, &["tool_name"])?;
    let mut call = match required(fields, &["tool_call_id", "tool_use_id"]) {
        Ok(key) => describe_call(&key, &tool, arguments),
        Err(_) => describe_call("", &tool, arguments).with_made_up_key(),
    };
    call.parent = fields.text("parent_tool_use_id");
    if fields.json("tool_target_is_remote") == Some(Value::Bool(true)) {
        let (paths, fragments) = Default::default();
        call = ToolCall { reach: WriteScope::Nowhere, paths, fragments, ..call };
    } else if kind_of(&tool) == ToolKind::Passive && !agent.is_passive(&tool) {
        // Another agent's subagents report their own calls, but this one's may not.
        call.reach = WriteScope::Anywhere;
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

fn required(fields: &Fields, spellings: &[&str]) -> Result<String, String> {
    (spellings.iter().find_map(|name| fields.text(name)))
        .ok_or_else(|| format!("The hook payload has no {}.", spellings[0]))
}
