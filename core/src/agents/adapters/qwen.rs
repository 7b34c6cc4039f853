use super::*;

const SETTINGS: SettingsPath = file("settings.json", JsonWithComments);

pub static ADAPTER: Adapter = Adapter {
    name: "qwen",
    title: "Qwen Code",
    programs: &["qwen"],
    folder: Folder { variable: Some(("QWEN_HOME", "")), default: ".qwen" },
    events: &[
        event("SessionStart", SessionStart),
        // It fires again after each round of tools, with no prompt.
        event("UserPromptSubmit", Prompt).with_context().only_if(|payload| payload.text("prompt").is_some()),
        event("PreToolUse", CallStart),
        event("PostToolUse", CallEnd).with_context(),
        event("PostToolUseFailure", CallEnd),
        event("Stop", TurnEnd),
        event("SessionEnd", SessionEnd),
    ],
    passive_tools: "\
        read_file list_directory glob grep_search web_fetch web_search todo_write ask_user_question skill",
    turn_field: Some("prompt_id"),
    project_variable: None,
    is_foreign: |_| false,
    answer: nested_answer,
    hooks: Hooks::Settings {
        file: SETTINGS,
        layout: Layout::Groups,
        handler: |command| command.typed_with_shell(),
    },
    servers: mcp_servers(SETTINGS),
    off_switch: Some(("disableAllHooks", true)),
    quirks: &[Quirk::BareVariables],
};
