//! Wires an agent to the recorder through the user's own settings, which hold in every project.

mod approval;
mod check;
mod command_line;
mod files;
mod hooks;
mod json;
mod toml;

use super::folders::{AgentFolder, Environment};
use crate::world::System;
use crate::{Error, Result};
pub use check::{AgentCheck, check_agent};
use command_line::HOME_VARIABLE;
use files::{Change, SettingsFile, TextFile};
use hooks::{HandlerMaker, PlacedHook};
use serde_json::json;
use turnback_core::agents::{Adapter, Hooks, Launch, Quirk, SERVER_NAME, SKILL, merged, plugin_text};
use turnback_core::wire::{apply, wire};

const SKILL_PATH: &str = "skills/turnback/SKILL.md";

#[apply(wire)]
pub struct SetupOptions {
    /// Where the stores are, as an absolute path.
    pub home: String,
    /// Where the variables that move an agent's folder are looked up, in place of the process's own.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string | undefined>"))]
    pub env: Option<Environment>,
}

#[apply(wire)]
pub struct AgentInfo {
    pub name: String,
    pub title: String,
    /// It has run on this machine, or could be started here.
    pub present: bool,
}

#[apply(wire)]
pub struct Installed {
    /// The settings files that were written.
    pub changed: Vec<String>,
    /// The skill's file, if that was written.
    pub skill: Option<String>,
    /// The agent skips the hooks until the user approves them in it.
    pub needs_approval: bool,
}

/// Whether the agent has run on this machine, or could be started here.
pub fn is_present(system: &dyn System, agent: &'static Adapter, options: &SetupOptions) -> bool {
    AgentFolder { system, agent, env: options.env.as_ref() }.is_present()
}

/// If a file cannot be changed safely, nothing is written. Without `mcp`, no server is registered.
pub fn install_agent(
    system: &dyn System,
    agent: &'static Adapter,
    options: &SetupOptions,
    mut launch: Launch,
    mcp: bool,
) -> Result<Installed> {
    // Agents drop or lack the user's environment.
    launch.env.entry(HOME_VARIABLE.to_owned()).or_insert_with(|| options.home.clone());
    let mut words = std::iter::once(&launch.program).chain(&launch.args).chain(launch.env.values());
    if let Some(word) = words.find(|word| holds_variable(agent, word)) {
        return Err(Error::bad_request(format!(
            "The agent would read part of this path as a variable: {word}"
        )));
    }
    Wiring::read(system, agent, options)?.set(Some(&launch), mcp)
}

/// Takes out what `install_agent` put in.
pub fn uninstall_agent(
    system: &dyn System,
    agent: &'static Adapter,
    options: &SetupOptions,
) -> Result<Installed> {
    Wiring::read(system, agent, options)?.set(None, false)
}

fn holds_variable(agent: &Adapter, word: &str) -> bool {
    let starts_name = |rest: &str| rest.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_');
    word.split('$').skip(1).any(|rest| match rest.strip_prefix('{') {
        Some(rest) => starts_name(rest) && rest.contains('}'),
        None => starts_name(rest) && agent.has(Quirk::BareVariables),
    })
}

/// The files of an agent's that concern Turnback.
struct Wiring<'a> {
    system: &'a dyn System,
    agent: &'static Adapter,
    servers: SettingsFile,
    /// Unless the hooks are in the servers' file, or in a plugin.
    hooks: Option<SettingsFile>,
    plugin: Option<TextFile>,
    skill: TextFile,
}

impl<'a> Wiring<'a> {
    fn read(system: &'a dyn System, agent: &'static Adapter, options: &SetupOptions) -> Result<Wiring<'a>> {
        let folder = AgentFolder { system, agent, env: options.env.as_ref() };
        let read = |file| SettingsFile::read(system, folder.settings(file), file.syntax);
        let (hooks, plugin) = match agent.hooks {
            Hooks::Settings { file, .. } if file.path == agent.servers.file.path => (None, None),
            Hooks::Settings { file, .. } => (Some(read(file)?), None),
            Hooks::Plugin { path, .. } => (None, Some(TextFile::read(system, folder.join(path))?)),
        };
        let skill = TextFile::read(system, folder.join(SKILL_PATH))?;
        Ok(Wiring { system, agent, servers: read(agent.servers.file)?, hooks, plugin, skill })
    }

    fn settings(&self) -> impl Iterator<Item = &SettingsFile> {
        std::iter::once(&self.servers).chain(&self.hooks)
    }

    fn hook_settings(&self) -> &SettingsFile {
        self.hooks.as_ref().unwrap_or(&self.servers)
    }

    fn placed_hooks(&self) -> Vec<PlacedHook<'_>> {
        hooks::placed_hooks(self.hook_settings(), self.agent)
    }

    fn set(mut self, launch: Option<&Launch>, mcp: bool) -> Result<Installed> {
        self.set_server(launch.filter(|_| mcp))?;
        let hooks = self.set_hooks(launch, mcp)?;
        let mut changes: Vec<Change> = self.servers.change()?.into_iter().chain(hooks).collect();
        // At no moment does a hook name a server that is missing.
        if launch.is_none() {
            changes.reverse();
        }
        let changed = changes.iter().map(|change| change.file.path.clone()).collect();
        let may_replace_skill = self.skill.is_ours() || self.skill.text.is_empty();
        let skill = self.skill.changed_to(launch.map(|_| SKILL.to_owned())).filter(|_| may_replace_skill);
        let skill_path = skill.as_ref().map(|change| change.file.path.clone());
        changes.extend(skill);
        files::apply(self.system, &changes)?;
        Ok(Installed { changed, skill: skill_path, needs_approval: self.needs_approval() })
    }

    fn set_server(&mut self, launch: Option<&Launch>) -> Result<()> {
        let agent = self.agent;
        self.servers.edit(agent.servers.key, json!({}), |table| {
            let theirs = table.as_object_mut().and_then(|table| table.remove(SERVER_NAME));
            if let Some(launch) = launch {
                let named: &[&str] = if agent.has(Quirk::HooksCallServer) { &[] } else { &[agent.name] };
                let ours = (agent.servers.entry)(&launch.with_args(&["mcp"]).with_args(named));
                // The user may have added a timeout, or approved some tools.
                table[SERVER_NAME] = merged(theirs.unwrap_or_default(), ours);
            }
            Ok(())
        })
    }

    /// Gives the change to the hooks' file, if they have one of their own.
    fn set_hooks(&mut self, launch: Option<&Launch>, mcp: bool) -> Result<Option<Change>> {
        let (agent, platform) = (self.agent, self.system.platform());
        match (&agent.hooks, &self.plugin) {
            (&Hooks::Settings { file, layout, handler }, _) => {
                let handlers =
                    launch.map(|launch| HandlerMaker { agent, platform, launch, handler }.handlers(mcp));
                let settings = self.hooks.as_mut().unwrap_or(&mut self.servers);
                hooks::set_hooks(settings, agent, layout, handlers.unwrap_or_default())?;
                match &self.hooks {
                    Some(own) if file.path.contains(SERVER_NAME) && own.value.get("hooks").is_none() => {
                        Ok(own.file.changed_to(None))
                    }
                    Some(shared) => shared.change(),
                    None => Ok(None),
                }
            }
            (Hooks::Plugin { source, .. }, Some(plugin)) if plugin.is_ours() || plugin.text.is_empty() => {
                Ok(plugin
                    .changed_to(launch.map(|it| plugin_text(source, &it.with_args(&["hook", agent.name])))))
            }
            (_, Some(plugin)) if launch.is_some() => {
                Err(Error::failure(format!("{} is in the way: Turnback did not write it.", plugin.path)))
            }
            _ => Ok(None),
        }
    }
}
