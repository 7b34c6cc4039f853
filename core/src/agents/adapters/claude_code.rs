use super::*;
use crate::agents::hook_payload::went_to_background;

pub static ADAPTER: Adapter = Adapter {
    name: "claude-code",
    title: "Claude Code",
    programs: &["claude"],
    folder: Folder { variable: Some(("CLAUDE_CONFIG_DIR", "")), default: ".claude" },
    events: &[
        event("SessionStart", SessionStart).with_context(),
        event("UserPromptSubmit", Prompt).with_context().served("prompt_id agent_id prompt"),
        (event("PreToolUse", CallStart).with_context())
            .served("prompt_id agent_id tool_name tool_use_id tool_input"),
        (event("PostToolUse", CallEnd).with_context())
            .only_if(|payload| !went_to_background(&payload.under(&["tool_response"])))
            .served(
                "prompt_id agent_id tool_name tool_use_id tool_input duration_ms \
                 tool_response.originalFile tool_response.backgroundTaskId",
            ),
        (event("PostToolUseFailure", CallEnd).with_context())
            .served("prompt_id agent_id tool_name tool_use_id tool_input duration_ms"),
        event("SubagentStart", SubagentStart).served("prompt_id agent_id"),
        event("SubagentStop", SubagentEnd).served("prompt_id agent_id"),
        event("Stop", TurnEnd).served("prompt_id agent_id"),
        event("StopFailure", Interrupt).served("prompt_id agent_id"),
        event("SessionEnd", SessionEnd),
    ],
    passive_tools: "\
        Read Glob Grep LS LSP WebFetch WebSearch ToolSearch AskUserQuestion EnterPlanMode ExitPlanMode \
        Agent Task Workflow SendMessage TodoWrite TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop \
        CronList ScheduleWakeup PushNotification ReadNotifications \
        ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool",
    turn_field: Some("prompt_id"),
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    // Cursor, VS Code and Copilot CLI also run Claude Code's hooks.
    is_foreign: |payload| {
        !payload.has("prompt_id") && (payload.has("timestamp") || payload.has("conversation_id"))
    },
    answer: nested_answer,
    hooks: Hooks::Settings {
        file: file("settings.json", Json),
        layout: Layout::Groups,
        handler: |command| command.typed_with_shell(),
    },
    servers: mcp_servers(SettingsPath { default: Some(".claude.json"), ..file(".claude.json", Json) }),
    off_switch: Some(("disableAllHooks", true)),
    quirks: &[Quirk::HooksCallServer, Quirk::LogsForks],
};
