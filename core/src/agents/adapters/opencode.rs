use super::*;

pub static ADAPTER: Adapter = Adapter {
    name: "opencode",
    title: "opencode",
    programs: &["opencode"],
    folder: Folder { variable: Some(("XDG_CONFIG_HOME", "opencode")), default: ".config/opencode" },
    events: PLUGIN_EVENTS,
    passive_tools: "read glob grep list webfetch websearch todowrite todoread question skill task",
    turn_field: None,
    project_variable: None,
    is_foreign: |_| false,
    answer: plugin_answer,
    hooks: Hooks::Plugin { path: "plugins/turnback.js", source: include_str!("opencode.mjs") },
    servers: Servers {
        file: file("opencode.json", LooseJson),
        key: "mcp",
        entry: |launch| {
            let command: Vec<_> = std::iter::once(&launch.program).chain(&launch.args).collect();
            json!({"type": "local", "command": command, "environment": launch.env})
        },
    },
    off_switch: None,
    quirks: &[],
};
