//! One sequence: its state, and what each step may be.

use crate::agents::Session;
use crate::laws::Authorship;
use crate::processes::{Process, Processes};
use crate::project::Project;
use crate::world::Machine;
use crate::world::faults::Fault;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};
use turnback_engine::Result;

const STEPS: u32 = 50;

/// How often each thing happened.
pub type Tally = BTreeMap<String, u32>;

pub struct Sequence {
    pub machine: Machine,
    pub project: Project,
    pub processes: Processes,
    pub sessions: Vec<Session>,
    pub authorship: Authorship,
    /// Of turns, calls and the like.
    serial: u32,
    tally: Tally,
    /// Of every request and answer.
    digest: DefaultHasher,
    is_verbose: bool,
}

impl Sequence {
    pub fn new(seed: u64, is_verbose: bool) -> Sequence {
        let machine = Machine::new(seed);
        let (project, processes) = (Project::new(&machine), Processes::new(&machine));
        let (authorship, serial, tally, digest) = Default::default();
        let sessions = Session::cast(seed);
        Sequence { machine, project, processes, sessions, authorship, serial, tally, digest, is_verbose }
    }

    /// Panics if a law is broken. Returns what happened, and a digest of it.
    pub fn run(mut self) -> (Tally, u64) {
        self.processes.wait(60_000.0);
        self.ask("capture", Value::Null);
        for _ in 0..STEPS {
            self.step();
            self.pause();
        }
        assert_eq!(self.ask("check", Value::Null)["problems"], json!([]), "the store is sound");
        (self.tally, self.digest.finish())
    }

    fn step(&mut self) {
        match self.below(100) {
            0..56 => self.agent_step(self.below(self.sessions.len())),
            56..68 => self.hand_edit(),
            68..70 => self.restart_host(),
            70..73 => self.user_looks(),
            73..75 => self.lone_turn(),
            _ => self.review_step(),
        }
    }

    fn hand_edit(&mut self) {
        self.writing(None, false, |sequence| {
            let what = sequence.project.mutate();
            sequence.say(format_args!("by hand: {what}"));
        });
    }

    pub fn restart_host(&mut self) {
        self.say("the host restarts");
        self.processes.stop_host();
    }

    pub fn user_looks(&mut self) {
        self.unchanging(|sequence| sequence.ask("catchUp", Value::Null));
    }

    pub fn pause(&mut self) {
        let milliseconds = self.pick(&[0.0, 3.0, 30.0, 30.0, 300.0, 300.0, 2000.0, 12_000.0]);
        self.say(format_args!("{milliseconds} ms pass"));
        self.processes.wait(milliseconds);
    }

    pub fn below(&self, bound: usize) -> usize {
        self.machine.random().usize(..bound)
    }

    pub fn chance(&self, one_in: usize) -> bool {
        self.below(one_in) == 0
    }

    pub fn pick<T: Clone>(&self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    pub fn count(&mut self, what: impl Display) {
        *self.tally.entry(what.to_string()).or_default() += 1;
    }

    pub fn say(&self, what: impl Display) {
        if self.is_verbose {
            println!("{what}");
        }
    }

    pub fn any_process(&self) -> Process {
        self.pick(&[Process::Host, Process::Host, Process::Host, Process::Command])
    }

    pub fn try_ask(&mut self, process: Process, method: &str, argument: Value) -> Result<Value> {
        let answer = self.processes.ask(process, method, &argument);
        let told = answer.as_ref().map_or_else(ToString::to_string, Value::to_string);
        self.say(format_args!("{process:?} {method} {argument}\n    {told}"));
        (method, told).hash(&mut self.digest);
        answer
    }

    /// For a request that nothing gives a reason to fail.
    pub fn ask(&mut self, method: &str, argument: Value) -> Value {
        self.try_ask(Process::Host, method, argument)
            .unwrap_or_else(|error| panic!("{method} failed: {error}"))
    }

    /// One time in so many, a fault is lying in wait. Nothing if it struck.
    pub fn ask_at_risk(&mut self, one_in: usize, method: &str, argument: Value) -> Option<Value> {
        if self.chance(one_in) {
            let fault = self.pick(&[Fault::Crash, Fault::PowerCut, Fault::FullDisk, Fault::FullStore]);
            let writes =
                if matches!(fault, Fault::Crash | Fault::PowerCut) && method != "record" { 14 } else { 3 };
            let after_writes = self.below(writes) as u32;
            self.machine.faults().arm(fault, after_writes);
        }
        let answer = self.try_ask(self.any_process(), method, argument);
        let Some(fault) = self.machine.recover() else {
            return match answer {
                // An edit that was shown in the middle of a write has since become part of another.
                Err(error) if error.message.starts_with("There is no edit") => None,
                _ => Some(answer.unwrap_or_else(|error| panic!("{method} failed with no fault: {error}"))),
            };
        };
        self.say(format_args!("hit by {fault:?}"));
        self.count(format_args!("{method} hit by {fault:?}"));
        if matches!(fault, Fault::Crash | Fault::PowerCut) {
            self.restart_host();
        }
        answer.ok().filter(|answer| answer["warning"].is_null())
    }
}
