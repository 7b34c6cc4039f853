//! VS Code's own agent reads the same hooks. Only its payloads name a transcript at the prompt.

use super::*;

pub static ADAPTER: Adapter = Adapter {
    name: "copilot",
    title: "Copilot",
    programs: &["copilot"],
    folder: Folder { variable: Some(("COPILOT_HOME", "")), default: ".copilot" },
    // SessionStart runs beside the first prompt's hook, and adds nothing to it.
    events: &[
        event("UserPromptSubmit", Prompt).with_context_if(|payload| !payload.has("transcript_path")),
        event("PreToolUse", CallStart).with_context_if(|payload| payload.has("transcript_path")),
        event("PostToolUse", CallEnd).with_context(),
        event("PostToolUseFailure", CallEnd),
        event("Stop", TurnEnd),
        event("SessionEnd", SessionEnd),
    ],
    passive_tools: "\
        Read Glob Grep WebFetch WebSearch AskUserQuestion TodoWrite report_intent skill \
        read_file list_dir file_search grep_search semantic_search fetch_webpage manage_todo_list get_errors",
    turn_field: None,
    project_variable: None,
    is_foreign: |_| false,
    answer: |event, reply| {
        let for_the_terminal = json!({
            "additionalContext": reply.context,
            "permissionDecision": reply.decision(),
            "permissionDecisionReason": reply.denial,
        });
        merged(nested_answer(event, reply), for_the_terminal)
    },
    hooks: Hooks::Settings {
        file: file("hooks/turnback.json", Json),
        layout: Layout::Versioned,
        handler: |it| {
            let shell = if it.windows { "powershell" } else { "bash" };
            json!({"type": "command", shell: it.line, "timeoutSec": it.seconds})
        },
    },
    servers: Servers {
        entry: |launch| merged(launch.as_server(), json!({"type": "local", "tools": ["*"]})),
        ..mcp_servers(file("mcp-config.json", Json))
    },
    off_switch: None,
    quirks: &[Quirk::BareVariables],
};
