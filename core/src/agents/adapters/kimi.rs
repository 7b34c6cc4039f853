use super::*;

pub static ADAPTER: Adapter = Adapter {
    name: "kimi",
    title: "Kimi Code",
    programs: &["kimi"],
    folder: Folder { variable: Some(("KIMI_CODE_HOME", "")), default: ".kimi-code" },
    events: &[
        event("SessionStart", SessionStart),
        event("UserPromptSubmit", Prompt).with_context(),
        // A turn that a skill starts has no other event.
        event("TurnStarted", Prompt).only_if(|payload| payload.is("origin_kind", "skill_activation")),
        event("PreToolUse", CallStart),
        event("PostToolUse", CallEnd),
        event("PostToolUseFailure", CallEnd),
        event("Stop", TurnEnd),
        event("Interrupt", Interrupt),
        event("SessionEnd", SessionEnd),
    ],
    passive_tools: "Read ReadMediaFile Glob Grep WebSearch FetchURL TodoList AskUserQuestion Skill",
    // Its calls do not name their turn.
    turn_field: None,
    project_variable: None,
    is_foreign: |_| false,
    answer: nested_answer,
    hooks: Hooks::Settings {
        file: file("config.toml", Toml),
        layout: Layout::List,
        // Any other key makes it ignore all hooks.
        handler: |it| json!({"event": it.event, "command": it.line, "timeout": it.seconds}),
    },
    servers: mcp_servers(file("mcp.json", Json)),
    off_switch: None,
    quirks: &[Quirk::ExitsSilently],
};
