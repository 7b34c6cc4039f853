use crate::export;
use turnback_core::agents::{self, HookReply, LaneState};
use turnback_core::record::HostEvent;
use wasm_bindgen::JsError;

export! {
    /// `json` holds the arguments. As text, their depth is bounded by the parser and not by the stack.
    fn describe_call as "describeCall"(; key: &str, tool: &str, json: &str) -> "ToolCall" {
        agents::describe_call(key, tool, &serde_json::from_str(json).unwrap_or_default())
    }
}

export! {
    fn read_hook as "readHook"(; agent: &str, payload: &[u8]) -> "Hook | undefined" {
        agents::read_hook(agent, payload).map_err(|problem| JsError::new(&problem))?
    }
}

export! {
    fn hook_output as "hookOutput"(reply: HookReply as "Partial<HookReply>"; name: &str) -> "string" {
        agents::hook_output(name, &reply)
    }
}

export! {
    fn call_ending as "callEnding"(; tail: &[u8], call: u32, key: &str) -> "Ending | undefined" {
        agents::call_ending(tail, call, key)
    }
}

export! {
    fn lane_step as "laneStep"(
        event: HostEvent as "HostEvent", previous: LaneState as "LaneState"; standby: bool, now: f64
    ) -> "LaneStep" {
        agents::lane_step(&event, &previous, standby, now)
    }
}
