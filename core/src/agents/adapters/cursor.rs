//! From Cursor's published payloads.

use super::*;

pub static ADAPTER: Adapter = Adapter {
    name: "cursor",
    title: "Cursor",
    programs: &["cursor", "cursor-agent"],
    folder: Folder { variable: None, default: ".cursor" },
    events: &[
        event("beforeSubmitPrompt", Prompt),
        event("preToolUse", CallStart),
        event("postToolUse", CallEnd).with_context(),
        event("postToolUseFailure", CallEnd),
        event("stop", TurnEnd).only_if(|payload| payload.is("status", "completed")),
        event("stop", Interrupt),
        event("sessionEnd", SessionEnd),
    ],
    passive_tools: "Read Grep Glob LS SemanticSearch ReadLints WebSearch WebFetch TodoWrite",
    turn_field: Some("generation_id"),
    project_variable: None,
    is_foreign: |_| false,
    answer: |event, reply| {
        json!({
            "continue": (event == "beforeSubmitPrompt").then_some(true),
            "additional_context": reply.context,
            "permission": reply.decision(),
            "agent_message": reply.denial,
            "user_message": reply.warning,
        })
    },
    hooks: Hooks::Settings {
        file: file("hooks.json", Json),
        layout: Layout::Versioned,
        handler: |it| json!({"command": it.line, "timeout": it.seconds}),
    },
    servers: mcp_servers(file("mcp.json", Json)),
    off_switch: None,
    quirks: &[],
};
