//! Codex rollouts: those that log items, and the earlier ones that log events or only the model's calls.

use super::LogHeader;
use super::changes::{Change, Excerpt, How, from_patch};
use super::session::{OpenCall, Session};
use crate::agents::{fields::Fields, leaves_command_running, log_time};
use crate::history::WriteScope;
use crate::patch;
use crate::versions::Versions;
use memchr::memmem;
use serde_json::Value;
use std::collections::HashMap;

const PATCH_APPLIED: &str = "Success. Updated the following files:";

pub fn read(
    kind: &str,
    row: &Fields,
    session: &mut Session,
    versions: &dyn Versions,
) -> Result<(), &'static str> {
    if !["session_meta", "turn_context", "event_msg", "response_item"].contains(&kind) {
        return Ok(());
    }
    let payload = row.object("payload").ok_or("the row has no payload")?;
    let time = row.text("timestamp").unwrap_or_default();
    let at = log_time(&time).ok_or("the row has no time")?;
    let start_turn = |session: &mut Session| {
        if let Some(key) = payload.text("turn_id") {
            let within = payload.text("root_turn_id").unwrap_or_else(|| key.clone());
            session.start_turn(key, session.is_subagent().then_some(within), at);
        }
    };
    match (kind, payload.text("type").unwrap_or_default().as_str()) {
        ("session_meta", _) => session.begin(header_of(&payload).ok_or("the header has no id or no folder")?),
        ("turn_context", _) => {
            start_turn(session);
            session.cwd = payload.text("cwd").unwrap_or_else(|| session.cwd.clone());
        }
        ("event_msg", "task_started" | "turn_started") => start_turn(session),
        ("event_msg", "task_complete" | "turn_complete") => session.end_turn(at, false),
        ("event_msg", "turn_aborted") => session.end_turn(at, true),
        ("event_msg", "user_message") => {
            // The earliest rollouts mark no turns, so a prompt starts one and a reply may end it.
            if session.current().is_none_or(is_unmarked) {
                let id = session.header.as_ref().map(|header| header.session.as_str()).unwrap_or_default();
                session.start_turn(format!("{id}@{time}"), None, at);
            }
            session.prompt(&payload.words("message"));
        }
        ("event_msg", "agent_message") if session.current().is_some_and(is_unmarked) => {
            session.end_turn(at, false)
        }
        ("event_msg", "item_completed") => read_item(&payload, at, session, versions)?,
        ("event_msg", "patch_apply_end") => {
            let key = payload.text("call_id").ok_or("the result names no call")?;
            let changes = if payload.flag("success") { changes_in(&payload) } else { Vec::new() };
            let open = answer_or_open(session, &key, "apply_patch", at);
            session.end_call(open, changes, at, versions);
        }
        ("response_item", "function_call" | "custom_tool_call") => {
            let (key, name) =
                payload.text("call_id").zip(payload.text("name")).ok_or("the call has no id or no name")?;
            let tool = match payload.text("namespace") {
                Some(server) if server.starts_with("mcp__") => format!("{server}__{name}"),
                _ => name,
            };
            let arguments = payload.json("arguments").or_else(|| payload.json("input")).unwrap_or_default();
            session.start_call(OpenCall::new(&key, &tool, arguments, at));
        }
        ("response_item", "function_call_output" | "custom_tool_call_output") => {
            let key = payload.text("call_id").ok_or("the result names no call")?;
            let output = payload.words("output");
            if let Some(open) = (!leaves_command_running(&output)).then(|| session.answer(&key)).flatten() {
                // In code mode, `exec` holds the patches of the calls inside it, which are logged apart.
                let has_patched = output.contains(PATCH_APPLIED) && open.call.tool != "exec";
                let changes = if has_patched { from_patch(&open) } else { Vec::new() };
                session.end_call(open, changes, at, versions);
            }
        }
        _ => {}
    }
    Ok(())
}

fn is_unmarked(turn: &super::LoggedTurn) -> bool {
    turn.key.contains('@')
}

fn header_of(payload: &Fields) -> Option<LogHeader> {
    let id = payload.text("id").or_else(|| payload.text("session_id"))?;
    let source = payload.under(&["source"]);
    let parent = (source.under(&["subagent", "thread_spawn"]).text("parent_thread_id")).or_else(|| {
        let is_subagent = source.names().any(|name| name == "subagent");
        payload
            .text("parent_thread_id")
            .or(payload.text("session_id"))
            .filter(|own| is_subagent && *own != id)
    });
    Some(LogHeader {
        agent: "codex".into(),
        session: id,
        parent,
        cwd: payload.text("cwd")?,
        is_fork: payload.text("forked_from_id").is_some(),
        unique_keys: true,
    })
}

/// A call made inside code mode is logged by its end alone.
fn answer_or_open(session: &mut Session, key: &str, tool: &str, started_at: f64) -> OpenCall {
    let mut open = session.answer(key).unwrap_or_else(|| OpenCall::new(key, tool, Value::Null, started_at));
    if tool == "apply_patch" {
        open.call.reach = WriteScope::Named;
    }
    open
}

fn read_item(
    payload: &Fields,
    at: f64,
    session: &mut Session,
    versions: &dyn Versions,
) -> Result<(), &'static str> {
    let item = payload.under(&["item"]);
    let is_late = payload.text("turn_id").is_some_and(|turn| !session.is_in_turn(&turn));
    let (tool, changes) = match item.text("type").unwrap_or_default().as_str() {
        "UserMessage" => {
            session.prompt(&item.words("content"));
            return Ok(());
        }
        "FileChange" if item.is("status", "completed") => ("apply_patch", changes_in(&item)),
        "FileChange" => ("apply_patch", Vec::new()),
        "CommandExecution" if !is_late => ("exec_command", Vec::new()),
        _ => return Ok(()),
    };
    let key = item.text("id").ok_or("the result names no call")?;
    let open = answer_or_open(session, &key, tool, payload.millis("started_at_ms").unwrap_or(at));
    session.end_call(open, changes, at, versions);
    Ok(())
}

/// The files of each patch that was applied, by its call's id. The log may begin or end inside a row.
pub(crate) fn patches_in(log: &[u8]) -> HashMap<String, Vec<Change>> {
    let markers = ["\"FileChange\"", "\"patch_apply_end\""].map(memmem::Finder::new);
    let patch_of = |line: &[u8]| {
        let payload = serde_json::from_slice::<Fields>(line).ok()?.object("payload")?;
        let item = payload.under(&["item"]);
        match payload.text("type")?.as_str() {
            "patch_apply_end" if payload.flag("success") => {
                Some((payload.text("call_id")?, changes_in(&payload)))
            }
            "item_completed" if item.is("type", "FileChange") && item.is("status", "completed") => {
                Some((item.text("id")?, changes_in(&item)))
            }
            _ => None,
        }
    };
    let is_marked = |line: &&[u8]| markers.iter().any(|marker| marker.find(line).is_some());
    crate::text::lines(log).into_iter().filter(is_marked).filter_map(patch_of).collect()
}

fn changes_in(item: &Fields) -> Vec<Change> {
    let changes = item.under(&["changes"]);
    let how = |change: Fields| match change.text("type")?.as_str() {
        "add" => change.string("content").map(How::Added),
        "delete" => Some(How::Deleted(change.string("content"))),
        _ => {
            let files = patch::parse(&format!("--- a\n+++ a\n{}", change.string("unified_diff")?)).ok()?;
            let excerpts = files.into_iter().flat_map(|file| file.hunks).map(Excerpt::from).collect();
            Some(How::Patched { excerpts, to: change.text("move_path") })
        }
    };
    let change =
        |path: &str| Change { path: path.into(), how: how(changes.under(&[path])).unwrap_or(How::Unknown) };
    changes.names().map(change).collect()
}
