use super::*;

const SETTINGS: SettingsPath = file("settings.json", JsonWithComments);

pub static ADAPTER: Adapter = Adapter {
    name: "gemini",
    title: "Gemini CLI",
    programs: &["gemini"],
    folder: Folder { variable: Some(("GEMINI_CLI_HOME", ".gemini")), default: ".gemini" },
    events: &[
        // Context given here would keep a slash command from being expanded.
        event("SessionStart", SessionStart),
        event("BeforeAgent", Prompt).with_context(),
        event("BeforeTool", CallStart),
        event("AfterTool", CallEnd).with_context(),
        event("AfterAgent", TurnEnd),
        event("SessionEnd", SessionEnd),
    ],
    passive_tools: "\
        read_file read_many_files list_directory glob grep_search search_file_content \
        google_web_search web_fetch write_todos ask_user activate_skill",
    turn_field: None,
    project_variable: None,
    is_foreign: |_| false,
    answer: |event, reply| {
        merged(nested_answer(event, reply), json!({"decision": reply.decision(), "reason": reply.denial}))
    },
    hooks: Hooks::Settings {
        file: SETTINGS,
        layout: Layout::Groups,
        handler: |it| json!({"type": "command", "command": it.line, "timeout": it.seconds * 1000}),
    },
    servers: mcp_servers(SETTINGS),
    off_switch: Some(("hooksConfig.enabled", false)),
    quirks: &[Quirk::BareVariables, Quirk::MayHideCalls],
};
