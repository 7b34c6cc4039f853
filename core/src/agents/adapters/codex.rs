use super::*;

pub static ADAPTER: Adapter = Adapter {
    name: "codex",
    title: "Codex",
    programs: &["codex"],
    folder: Folder { variable: Some(("CODEX_HOME", "")), default: ".codex" },
    // Codex fails a hook that asks for a field that its event lacks.
    events: &[
        event("SessionStart", SessionStart).with_context().served("source"),
        event("UserPromptSubmit", Prompt).with_context().served("turn_id prompt"),
        event("PreToolUse", CallStart).with_context().served("turn_id tool_name tool_use_id tool_input"),
        event("PostToolUse", CallEnd).with_context().served("turn_id tool_name tool_use_id tool_input"),
        event("SubagentStart", SubagentStart).served("turn_id agent_id"),
        event("SubagentStop", SubagentEnd).served("turn_id agent_id"),
        event("Stop", TurnEnd).served("turn_id"),
        event("Interrupt", Interrupt).served("turn_id"),
        event("SessionEnd", SessionEnd),
    ],
    passive_tools: "\
        update_plan view_image web_search tool_search request_user_input request_permissions \
        list_mcp_resources list_mcp_resource_templates read_mcp_resource \
        spawn_agent wait_agent close_agent resume_agent interrupt_agent list_agents \
        send_input send_message followup_task",
    turn_field: Some("turn_id"),
    project_variable: None,
    is_foreign: |_| false,
    answer: nested_answer,
    hooks: Hooks::Settings {
        file: file("hooks.json", Json),
        layout: Layout::Groups,
        handler: |command| command.typed(),
    },
    servers: Servers { key: "mcp_servers", ..mcp_servers(file("config.toml", Toml)) },
    off_switch: Some(("features.hooks", false)),
    quirks: &[Quirk::HooksCallServer, Quirk::HooksNeedApproval, Quirk::LogsForks, Quirk::TypesIntoShells],
};
