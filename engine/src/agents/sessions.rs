//! One small file for each session and subagent. They lie outside the stores, because they lead to the stores.

use super::fork::Inheritance;
use crate::Result;
use crate::local::{self, Durability};
use crate::world::System;
use turnback_core::record::HostEvent;
use turnback_core::versions::hex;
use turnback_core::wire::{apply, wire};

const KEPT_MS: f64 = 30.0 * 24.0 * 3_600_000.0;

/// Which process is taking an event.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A process for each event.
    Command,
    /// The MCP server, which takes every event while it lives.
    Server,
    /// A process at each end of a turn, which acts only if the server does not.
    Standby,
}

/// What the processes that serve one agent need to know of each other.
#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct Session {
    /// Where it began. Payloads only tell where the agent is now.
    pub root: String,
    /// The other workspaces that it has worked in.
    pub visited: Vec<String>,
    /// The process id of the MCP server that took the last event, if one did.
    pub server: Option<u32>,
    /// The last event came by a way that calls do not take, so they are going unrecorded.
    pub standby: bool,
    /// The last event left the agent in the middle of a turn.
    pub busy: bool,
    /// A session's start or a call has been heard of.
    pub reports_calls: bool,
    /// What the model is to be told, at the next event that can tell it.
    pub untold: Option<String>,
    /// How many bytes of the agent's log have been read.
    pub log_read: Option<f64>,
    pub began_at: f64,
    /// Empty unless it is a fork. Nothing until its log has been read for that.
    pub inheritance: Option<Inheritance>,
}

#[derive(Clone, PartialEq)]
pub struct SessionName {
    pub agent: String,
    pub session: String,
    pub subagent: Option<String>,
}

impl SessionName {
    pub fn of(HostEvent { agent, session, subagent, .. }: &HostEvent) -> SessionName {
        SessionName { agent: agent.clone(), session: session.clone(), subagent: subagent.clone() }
    }

    pub fn main(&self) -> SessionName {
        SessionName { subagent: None, ..self.clone() }
    }
}

pub struct SessionRegistry<'a> {
    pub system: &'a dyn System,
    pub home: &'a str,
}

impl SessionRegistry<'_> {
    fn folder(&self) -> String {
        self.system.platform().resolve(self.home, "sessions")
    }

    fn file_of(&self, SessionName { agent, session, subagent }: &SessionName) -> String {
        let digest =
            self.system.sha256(format!("{session}\0{}", subagent.as_deref().unwrap_or("")).as_bytes());
        format!("{}/{agent}-{}.json", self.folder(), hex(&digest[..16]))
    }

    pub fn read(&self, name: &SessionName) -> Option<Session> {
        serde_json::from_slice(&local::read(self.system, &self.file_of(name)).ok()?).ok()
    }

    pub fn write(&self, name: &SessionName, session: &Session) -> Result<()> {
        local::make_folders(self.system, &self.folder(), 0o700)?;
        let bytes = serde_json::to_vec(session).expect("plain data serialises");
        Ok(local::write_atomically(self.system, &self.file_of(name), &bytes, Durability::Cached)?)
    }

    /// Whether a running MCP server is taking the session's events.
    pub fn is_served(&self, name: &SessionName) -> bool {
        self.read(name).and_then(|session| session.server).is_some_and(|server| self.system.is_alive(server))
    }

    pub fn drop_stale(&self) {
        let (files, folder) = (self.system.files(), self.folder());
        for entry in files.list(&folder).unwrap_or_default() {
            let path = format!("{folder}/{}", entry.name);
            if files.stat(&path).is_ok_and(|stat| stat.modified_at < self.system.now() - KEPT_MS) {
                // Another process may have been quicker.
                let _ = files.remove_file(&path);
            }
        }
    }
}
