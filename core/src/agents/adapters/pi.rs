use super::*;

pub static ADAPTER: Adapter = Adapter {
    name: "pi",
    title: "pi",
    programs: &["pi"],
    folder: Folder { variable: Some(("PI_CODING_AGENT_DIR", "")), default: ".pi/agent" },
    events: PLUGIN_EVENTS,
    passive_tools: "read grep find ls",
    turn_field: None,
    project_variable: None,
    is_foreign: |_| false,
    answer: plugin_answer,
    hooks: Hooks::Plugin { path: "extensions/turnback.js", source: include_str!("pi.mjs") },
    servers: Servers {
        entry: |launch| merged(launch.as_server(), json!({"exposure": "direct"})),
        ..mcp_servers(file("mcp.json", Json))
    },
    off_switch: None,
    quirks: &[Quirk::BareVariables],
};
