use crate::export;
use turnback_core::agents;

export! {
    /// `json` holds the arguments. As text, their depth is bounded by the parser and not by the stack.
    fn describe_call as "describeCall"(; key: &str, tool: &str, json: &str) -> "ToolCall" {
        agents::describe_call(key, tool, &serde_json::from_str(json).unwrap_or_default())
    }
}

export! {
    fn call_ending as "callEnding"(; tail: &[u8], call: u32, key: &str) -> "Ending | undefined" {
        agents::call_ending(tail, call, key)
    }
}
