//! The processes that share the store: a host that stays and watches, and commands that come and go.

use crate::world::{Machine, ROOT};
use serde_json::Value;
use std::sync::Arc;
use turnback_engine::protocol::{Request, answer};
use turnback_engine::recorder::RecorderOptions;
use turnback_engine::world::{System, World};
use turnback_engine::{Result, Workspace, WorkspaceOptions};

/// A long wait skips the rest, as a busy host would.
const MAX_TICKS_IN_A_WAIT: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub enum Process {
    Host,
    Command,
}

pub struct Processes {
    machine: Machine,
    host: Option<Workspace>,
}

impl Processes {
    pub fn new(machine: &Machine) -> Processes {
        Processes { machine: machine.clone(), host: None }
    }

    fn open(&self, resident: bool) -> Result<Workspace> {
        let world: World = Arc::new(self.machine.clone());
        let recorder = RecorderOptions { resident, ..RecorderOptions::default() };
        Workspace::open(&world, ROOT, WorkspaceOptions { recorder, ..WorkspaceOptions::default() })
    }

    pub fn stop_host(&mut self) {
        self.host = None;
    }

    pub fn ask(&mut self, process: Process, method: &str, argument: &Value) -> Result<Value> {
        let request = Request { method, json: &argument.to_string() };
        let json = match (process, &self.host) {
            (Process::Command, _) => answer(&self.open(false)?, request),
            (Process::Host, Some(host)) => answer(host, request),
            (Process::Host, None) => answer(self.host.insert(self.open(true)?), request),
        };
        Ok(serde_json::from_str(&json?).unwrap())
    }

    /// Lets time pass, and the host do its work in the background.
    pub fn wait(&mut self, milliseconds: f64) {
        let until = self.machine.now() + milliseconds;
        for _ in 0..MAX_TICKS_IN_A_WAIT {
            let pause = self.host.as_ref().and_then(|host| host.recorder.next_tick());
            let Some(pause) = pause.filter(|pause| self.machine.now() + pause <= until) else { break };
            self.machine.sleep(pause);
            self.ask(Process::Host, "tick", &Value::Null).unwrap();
        }
        self.machine.sleep((until - self.machine.now()).max(0.0));
    }
}
