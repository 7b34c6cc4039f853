//! What needs no open workspace.

use super::{Request, fields, history, json};
use crate::agents::setup::{
    AgentInfo, SetupOptions, check_agent, install_agent, is_present, uninstall_agent,
};
use crate::settings::{SettingValues, read_settings, write_settings};
use crate::world::World;
use crate::{Error, Result, location, project};
use turnback_core::agents::{ADAPTERS, Adapter, Launch, adapter, describe_call};
use turnback_core::retype::merge_draft;
use turnback_core::review::overlay::{Layer, overlay, saved_line};

pub fn answer_alone(world: &World, request: Request) -> Result<String> {
    let system = &**world;
    match request.method {
        "describeCall" => {
            // The arguments come as text, so that a depth past the parser's limit costs only them.
            fields!(request => key: String, tool: String, args: String);
            json(&describe_call(&key, &tool, &serde_json::from_str(&args).unwrap_or_default()))
        }
        "overlayOf" => {
            fields!(request => layers: Vec<Layer>, text: String);
            json(&overlay(&layers, &text))
        }
        "savedLine" => {
            fields!(request => saved: String, text: String, line: u32);
            json(&saved_line(&saved, &text, line))
        }
        "mergeDraft" => {
            fields!(request => base: String, draft: String, file: String);
            json(&merge_draft(&base, &draft, &file))
        }
        "defaultHome" => json(&location::default_home(system)),
        "findRoot" => json(&location::find_root(system, &request.parse::<String>()?)?),
        "findRecordedRoot" => {
            fields!(request => folder: String, home: String);
            json(&project::find_recorded_root(system, &folder, &home)?)
        }
        "recordedRootsAround" => {
            fields!(request => folder: String, home: String);
            json(&project::recorded_roots_around(system, &folder, &home)?)
        }
        "readSettings" => json(&read_settings(system, &request.parse::<String>()?)?),
        "writeSettings" => {
            fields!(request => home: String, changes: SettingValues);
            json(&write_settings(system, &home, changes)?)
        }
        "findAgents" => {
            let options = request.parse()?;
            let describe = |agent: &'static Adapter| AgentInfo {
                name: agent.name.into(),
                title: agent.title.into(),
                present: is_present(system, agent, &options),
            };
            json(&ADAPTERS.map(describe))
        }
        "installAgent" => {
            fields!(request => agent: String, options: SetupOptions, launch: Launch, mcp: bool);
            json(&install_agent(system, agent_named(&agent)?, &options, launch, mcp)?)
        }
        "uninstallAgent" => {
            fields!(request => agent: String, options: SetupOptions);
            json(&uninstall_agent(system, agent_named(&agent)?, &options)?.changed)
        }
        "checkAgent" => {
            fields!(request => agent: String, options: SetupOptions);
            json(&check_agent(system, agent_named(&agent)?, &options))
        }
        _ => history::answer_alone(world, request)?.ok_or_else(|| request.unknown()),
    }
}

fn agent_named(name: &str) -> Result<&'static Adapter> {
    adapter(name).ok_or_else(|| Error::bad_request(format!("There is no agent named {name}.")))
}
