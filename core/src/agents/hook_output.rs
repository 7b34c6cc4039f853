//! What a hook prints. Claude Code and Codex read the same JSON.

use crate::wire::{apply, wire};
use serde_json::{Map, Value, json};

#[apply(wire)]
#[derive(Default)]
pub struct HookReply {
    /// For the model.
    #[serde(default)]
    pub context: Option<String>,
    /// For the user.
    #[serde(default)]
    pub warning: Option<String>,
    /// Stops a call that is about to run, and tells the model why.
    #[serde(default)]
    pub denial: Option<String>,
}

/// Context at any other event fails the agents' validation, or sends a finished turn back to work.
const TAKE_CONTEXT: [&str; 5] =
    ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"];

/// The answer to the hook event `name`; empty if there is nothing to say.
pub fn hook_output(name: &str, reply: &HookReply) -> String {
    let mut specific = Map::new();
    if let Some(context) = reply.context.as_ref().filter(|_| TAKE_CONTEXT.contains(&name)) {
        specific.insert("additionalContext".into(), json!(context));
    }
    if let Some(reason) = reply.denial.as_ref().filter(|_| name == "PreToolUse") {
        specific.insert("permissionDecision".into(), json!("deny"));
        specific.insert("permissionDecisionReason".into(), json!(reason));
    }
    let mut output = Map::new();
    if !specific.is_empty() {
        specific.insert("hookEventName".into(), json!(name));
        output.insert("hookSpecificOutput".into(), specific.into());
    }
    if let Some(warning) = &reply.warning {
        output.insert("systemMessage".into(), json!(warning));
    }
    if output.is_empty() { String::new() } else { Value::from(output).to_string() }
}
