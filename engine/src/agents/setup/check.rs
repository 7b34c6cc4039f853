//! Whether an agent's settings lead to a Turnback that starts and uses this store.

use super::approval::HOW_TO_APPROVE;
use super::command_line::{HOME_VARIABLE, assignment, command_line, in_shell};
use super::hooks::{is_needed, line_of};
use super::{SetupOptions, Wiring};
use crate::world::{Command, System};
use serde_json::Value;
use std::collections::BTreeSet;
use turnback_core::agents::{Adapter, SERVER_NAME, plugin_launch};
use turnback_core::wire::{apply, wire};

const PATIENCE_MS: f64 = 20_000.0;

#[apply(wire)]
pub struct AgentCheck {
    /// The settings hold some of Turnback's hooks.
    pub installed: bool,
    /// Why the agent's work would not be recorded, each with its remedy.
    pub problems: Vec<String>,
}

pub fn check_agent(system: &dyn System, agent: &'static Adapter, options: &SetupOptions) -> AgentCheck {
    match Wiring::read(system, agent, options) {
        Err(error) => AgentCheck { installed: false, problems: vec![error.message] },
        Ok(wiring) if !wiring.is_installed() => AgentCheck { installed: false, problems: Vec::new() },
        Ok(wiring) => {
            let broken = [wiring.broken_hooks(&options.home), wiring.broken_server()].into_iter().flatten();
            let broken = broken.map(|problem| format!("{problem} Run `turnback install {}`.", agent.name));
            AgentCheck { installed: true, problems: broken.chain(wiring.objections()).collect() }
        }
    }
}

impl Wiring<'_> {
    fn is_installed(&self) -> bool {
        self.plugin.as_ref().is_some_and(|plugin| plugin.is_ours()) || !self.placed_hooks().is_empty()
    }

    fn hook_line(&self) -> Result<String, String> {
        if let Some(plugin) = &self.plugin {
            let launch = plugin_launch(&plugin.text).ok_or(format!("{} is damaged.", plugin.path))?;
            return Ok(command_line(self.system.platform(), &launch));
        }
        let hooks = self.placed_hooks();
        let hears = |name| {
            hooks.iter().any(|hook| hook.event == name && hook.matcher.as_str().unwrap_or("").is_empty())
        };
        let needed = self.agent.events.iter().filter(|event| is_needed(self.agent, event));
        let missing: BTreeSet<_> = needed.map(|event| event.name).filter(|name| !hears(*name)).collect();
        if !missing.is_empty() {
            let names = Vec::from_iter(missing).join(", ");
            return Err(format!("These hooks are missing or narrowed by a matcher: {names}."));
        }
        let line = hooks.iter().find_map(|hook| line_of(hook.handler));
        Ok(line.ok_or("The command hooks are missing.")?.to_owned())
    }

    fn broken_hooks(&self, home: &str) -> Option<String> {
        let platform = self.system.platform();
        let line = match self.hook_line() {
            Ok(line) if line.starts_with(&assignment(platform, HOME_VARIABLE, home)) => line,
            Ok(_) => return Some(format!("The hooks record into another store than {home}.")),
            Err(problem) => return Some(problem),
        };
        // The hook runs as the agent would run it, on an event that records nothing.
        let command = Command { timeout: Some(PATIENCE_MS), ..in_shell(platform, &line) };
        let reason = match self.system.run(&command, br#"{"hook_event_name":"Doctor"}"#) {
            Ok(output) if output.status == Some(0) && output.stdout.is_empty() => return None,
            Ok(output) => {
                let said = String::from_utf8_lossy(&output.stderr);
                let is_cause = |line: &&str| {
                    ["error", "not found", "turnback"].iter().any(|word| line.to_lowercase().contains(word))
                };
                let status = output.status.map_or("it was killed".into(), |it| format!("exit status {it}"));
                said.lines().find(is_cause).map_or(status, |line| line.trim().to_owned())
            }
            Err(error) => error.message,
        };
        Some(format!("The hook command fails ({reason})."))
    }

    fn server(&self) -> &Value {
        &self.servers.value[self.agent.servers.key][SERVER_NAME]
    }

    fn broken_server(&self) -> Option<String> {
        let server = self.server();
        let texts = |key| match &server[key] {
            Value::Array(words) => words.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            word => Vec::from_iter(word.as_str().map(str::to_owned)),
        };
        let words = [texts("command"), texts("args")].concat();
        let Some((program, args)) = words.split_first() else {
            let is_called = self.placed_hooks().iter().any(|hook| hook.handler["type"] == "mcp_tool");
            return is_called.then(|| format!("The MCP server is missing from {}.", self.servers.file.path));
        };
        let variables =
            ["env", "environment"].into_iter().filter_map(|key| server[key].as_object()).flatten();
        let command = Command {
            program: program.clone(),
            args: args.to_vec(),
            env: variables.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.into()))).collect(),
            timeout: Some(PATIENCE_MS),
            cwd: None,
        };
        let output = self.system.run(&command, b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n");
        (!output.is_ok_and(|output| output.status == Some(0)))
            .then(|| "The MCP server does not start.".into())
    }

    /// What only the user can put right.
    fn objections(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for settings in self.settings() {
            let (title, path) = (self.agent.title, &settings.file.path);
            problems.extend(settings.objection().map(|cause| {
                format!(
                    "{title} will not read {path}, which is not the JSON it expects: {cause}. Correct that."
                )
            }));
            let is_set = |&(name, off): &(&str, bool)| {
                name.split('.').fold(&settings.value, |it, key| &it[key]) == off
            };
            let switch = self.agent.off_switch.filter(is_set);
            problems.extend(switch.map(|(name, off)| format!("{name} is {off} in {path}.")));
        }
        if self.server()["enabled"] == false {
            problems.push(format!("The MCP server is disabled in {}.", self.servers.file.path));
        }
        let project = &self.servers.value["projects"][self.system.current_folder().unwrap_or_default()];
        if project["disabledMcpServers"].as_array().is_some_and(|names| names.contains(&SERVER_NAME.into())) {
            problems.push("The MCP server is disabled in this project. Enable it with /mcp.".into());
        }
        problems.extend(self.needs_approval().then(|| HOW_TO_APPROVE.to_owned()));
        problems
    }
}
