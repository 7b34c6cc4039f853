//! Where an agent keeps its own files.

use crate::local;
use crate::world::{Platform, System};
use std::collections::BTreeMap;
use turnback_core::agents::{Adapter, SettingsPath};

pub type Environment = BTreeMap<String, String>;

pub struct AgentFolder<'a> {
    pub system: &'a dyn System,
    pub agent: &'static Adapter,
    /// In place of this process's own.
    pub env: Option<&'a Environment>,
}

impl AgentFolder<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        match self.env {
            Some(env) => env.get(name).filter(|value| !value.is_empty()).cloned(),
            None => self.system.env(name),
        }
    }

    fn moved(&self) -> Option<String> {
        let (name, below) = self.agent.folder.variable?;
        let platform = self.system.platform();
        let folder =
            platform.resolve(&self.system.current_folder().unwrap_or_default(), &self.variable(name)?);
        Some(platform.resolve(&folder, below))
    }

    fn at_home(&self, path: &str) -> String {
        self.system.platform().resolve(&self.system.home_folder(), path)
    }

    pub fn join(&self, path: &str) -> String {
        let folder = self.moved().unwrap_or_else(|| self.at_home(self.agent.folder.default));
        self.system.platform().resolve(&folder, path)
    }

    pub fn settings(&self, file: SettingsPath) -> String {
        match file.default.filter(|_| self.moved().is_none()) {
            Some(path) => self.at_home(path),
            None => self.join(file.path),
        }
    }

    /// Whether the agent has run on this machine, or could be started here.
    pub fn is_present(&self) -> bool {
        let platform = self.system.platform();
        let endings: &[&str] = if platform == Platform::Windows { &[".exe", ".cmd"] } else { &[""] };
        let holds_program = |folder: &str| {
            let mut names =
                self.agent.programs.iter().flat_map(|name| endings.iter().map(move |it| (name, it)));
            names.any(|(name, ending)| {
                local::stat(self.system, &platform.resolve(folder, &format!("{name}{ending}")))
                    .is_some_and(|stat| stat.is_file())
            })
        };
        local::is_folder(self.system, &self.join(""))
            || (self.variable("PATH").unwrap_or_default().split(platform.list_separator()))
                .any(|folder| platform.is_absolute(folder) && holds_program(folder))
    }
}

/// The folder of an agent's settings and logs.
pub fn folder_of(system: &dyn System, name: &str) -> Option<String> {
    Some(AgentFolder { system, agent: turnback_core::agents::adapter(name)?, env: None }.join(""))
}
