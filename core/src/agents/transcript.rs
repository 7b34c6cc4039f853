//! When a call ran, by the agent's own log. Denied and interrupted calls report no end to a hook, and
//! Codex's hooks do not say how long a call waited for permission.

use super::fields::Fields;
use super::hook_payload::went_to_background;
use crate::record::Ending;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::time::UNIX_EPOCH;

/// The parts of a row, of a Claude Code transcript or of a Codex rollout, that can end a call.
#[derive(Deserialize)]
struct Row {
    timestamp: String,
    #[serde(default)]
    message: Message,
    /// Of a row that queues a notification.
    #[serde(default)]
    content: String,
    #[serde(default, rename = "toolUseResult")]
    result: Option<Box<RawValue>>,
    #[serde(default)]
    payload: Payload,
    #[serde(default, rename = "permissionDecision")]
    permission: Permission,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Permission {
    decision: String,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    tool_use_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    r#type: String,
    call_id: String,
    name: String,
    arguments: String,
    input: String,
    item: Item,
    output: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    id: String,
    status: String,
    duration: Option<Duration>,
}

#[derive(Deserialize)]
struct Duration {
    secs: f64,
    nanos: f64,
}

impl Row {
    fn is_backgrounded(&self) -> bool {
        let result = self.result.as_deref().and_then(|result| serde_json::from_str(result.get()).ok());
        result.is_some_and(|result| went_to_background(&result))
    }

    fn ends(&self, key: &str) -> bool {
        let Payload { r#type, call_id, item, output, .. } = &self.payload;
        match r#type.as_str() {
            "item_completed" => item.id == key,
            "function_call_output" | "custom_tool_call_output" => {
                call_id == key && !output.as_str().is_some_and(leaves_command_running)
            }
            _ if self.content.contains(&format!("<tool-use-id>{key}</tool-use-id>")) => true,
            _ if self.is_backgrounded() => false,
            _ => self.message.content.iter().any(|block| block.tool_use_id.as_deref() == Some(key)),
        }
    }
}

/// Codex answers the model before a slow command is done, and logs its end in a later row.
pub(crate) fn leaves_command_running(output: &str) -> bool {
    output.lines().take_while(|line| *line != "Output:").any(|line| line.starts_with("Process running"))
}

/// Reads the row in `tail` that holds the result, rejection or interruption of the call `key`, whose number
/// is `call`. `tail` is any end of the log: rows that are cut off or damaged are passed over.
pub fn call_ending(tail: &[u8], call: u32, key: &str) -> Option<Ending> {
    if key.is_empty() {
        return None;
    }
    let row = String::from_utf8_lossy(tail)
        .lines()
        .filter(|line| line.contains(key))
        .filter_map(|line| serde_json::from_str::<Row>(line).ok())
        .find(|row| row.ends(key))?;
    let (at, item) = (log_time(&row.timestamp)?, row.payload.item);
    Some(Ending {
        call,
        at,
        began: item.duration.map(|ran| at - ran.secs * 1e3 - ran.nanos / 1e6),
        refused: item.status == "declined" || row.permission.decision == "reject",
    })
}

/// When, in this part of a Codex rollout, the model first typed into a shell that was still running.
pub fn typed_input(rows: &[u8]) -> Option<f64> {
    const TOOL: &str = "write_stdin";
    let types = |Payload { name, arguments, input, .. }: &Payload| match name.as_str() {
        // With no characters, it only waits for output.
        TOOL => serde_json::from_str::<Fields>(arguments).is_ok_and(|it| it.text("chars").is_some()),
        "exec" => input.contains(TOOL),
        _ => false,
    };
    let row = String::from_utf8_lossy(rows)
        .lines()
        .filter(|line| line.contains(TOOL))
        .filter_map(|line| serde_json::from_str::<Row>(line).ok())
        .find(|row| types(&row.payload))?;
    log_time(&row.timestamp)
}

/// The time of the last row about the call `key`. Codex logs a call's result, and Claude Code each hook, once
/// the hooks have run.
pub fn hooks_ended(tail: &[u8], key: &str) -> Option<f64> {
    let (tail, quoted) = (String::from_utf8_lossy(tail), format!("\"{key}\""));
    let rows = tail.lines().filter(|line| line.contains(&quoted));
    rows.filter_map(|line| log_time(&serde_json::from_str::<Row>(line).ok()?.timestamp)).reduce(f64::max)
}

/// How a forked session's log tells what it inherits.
#[derive(Debug, PartialEq, serde::Serialize, Deserialize)]
pub enum ForkOrigin {
    /// It is no fork, or inherits no call.
    Nothing,
    /// Codex names the session.
    Session(String),
    /// Claude Code copies the rows, with the keys of their calls.
    Calls(Vec<String>),
}

/// Of a session that `began_at` that time. Nothing while too little of its log is written to tell.
pub fn fork_origin(log: &[u8], began_at: f64) -> Option<ForkOrigin> {
    let log = String::from_utf8_lossy(log);
    let first: Fields = serde_json::from_str(log.lines().next()?).unwrap_or_default();
    if first.is("type", "session_meta") {
        let parent = first.under(&["payload"]).text("forked_from_id");
        return Some(parent.map_or(ForkOrigin::Nothing, ForkOrigin::Session));
    }
    let keys: Vec<String> = (log.lines().filter(|line| line.contains("tool_use_id")))
        .filter_map(|line| serde_json::from_str::<Row>(line).ok())
        .filter(|row| log_time(&row.timestamp).is_some_and(|at| at < began_at))
        .flat_map(|row| row.message.content.into_iter().filter_map(|block| block.tool_use_id))
        .collect();
    let has_answer = || log.contains(r#""type":"assistant""#);
    if keys.is_empty() { has_answer().then_some(ForkOrigin::Nothing) } else { Some(ForkOrigin::Calls(keys)) }
}

/// A log's timestamp in Unix milliseconds.
pub fn log_time(timestamp: &str) -> Option<f64> {
    Some(humantime::parse_rfc3339(timestamp).ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as f64)
}
