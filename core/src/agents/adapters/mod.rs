//! One file an agent. To add another, write its `Adapter`, list it here, and add its payloads to the fixtures.

mod claude_code;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod kimi;
mod opencode;
mod pi;
mod qwen;

use super::adapter::{EventKind::*, Syntax::*, *};
use super::hook_output::{HookReply, nested_answer};
use serde_json::{Value, json};

pub static ADAPTERS: [&Adapter; 9] = [
    &claude_code::ADAPTER,
    &codex::ADAPTER,
    &gemini::ADAPTER,
    &opencode::ADAPTER,
    &copilot::ADAPTER,
    &qwen::ADAPTER,
    &pi::ADAPTER,
    &kimi::ADAPTER,
    &cursor::ADAPTER,
];

pub fn adapter(name: &str) -> Option<&'static Adapter> {
    ADAPTERS.into_iter().find(|agent| agent.name == name)
}

/// What our own plugins send, with Claude Code's fields.
const PLUGIN_EVENTS: &[Event] = &[
    event("UserPromptSubmit", Prompt).with_context(),
    event("PreToolUse", CallStart),
    event("PostToolUse", CallEnd).with_context(),
    event("Stop", TurnEnd),
    event("Interrupt", Interrupt),
];

fn plugin_answer(_: &str, reply: &HookReply) -> Value {
    json!({"context": reply.context, "warning": reply.warning, "denial": reply.denial})
}

/// A plugin as one file, which imports nothing that could go missing. `launch` is the hook's.
pub fn plugin_text(source: &str, launch: &Launch) -> String {
    let send = include_str!("send.mjs").replace("export ", "").replace("LAUNCH", &json!(launch).to_string());
    source.replace("import { send } from \"./send.mjs\";\n", &send)
}

/// The other way.
pub fn plugin_launch(text: &str) -> Option<Launch> {
    let line = text.lines().find_map(|line| line.strip_prefix("const launch = "))?;
    serde_json::from_str(line.trim_end_matches(';')).ok()
}
