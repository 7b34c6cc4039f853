//! Agents at work. One with hooks tells of each call as it happens, though events can be late, repeated or lost.
//! Another kind is reported by its host once its turn is over.

use crate::sequence::Sequence;
use serde_json::{Value, json};
use turnback_engine::world::System;

#[derive(Default)]
pub struct Session {
    name: &'static str,
    pub is_reported: bool,
    pub turn: Option<Turn>,
    /// Calls that have begun, and whose end has not been sent.
    pub calls: Vec<Call>,
}

pub struct Turn {
    /// The simulation's own name for it.
    pub serial: u32,
    started_at: f64,
    reported_calls: Vec<Value>,
}

#[derive(Clone)]
pub struct Call {
    pub turn: u32,
    key: u32,
    /// Nothing for a command.
    pub path: Option<&'static str>,
    /// Nothing while it waits for permission.
    began_at: Option<f64>,
}

impl Session {
    /// Sessions with hooks, reported ones, or both.
    pub fn cast(seed: u64) -> Vec<Session> {
        let reported =
            [[false, false, false], [false, false, false], [false, false, true], [true, true, true]];
        let sessions = ["one", "two", "three"].into_iter().zip(reported[seed as usize % reported.len()]);
        let count = 2 + usize::from(seed % 4 == 2);
        sessions
            .take(count)
            .map(|(name, is_reported)| Session { name, is_reported, ..Session::default() })
            .collect()
    }
}

impl Sequence {
    pub fn agent_step(&mut self, who: usize) {
        let Session { turn, calls, is_reported, .. } = &self.sessions[who];
        match calls.last().cloned() {
            _ if turn.is_none() => self.begin_turn(who, true),
            // An interrupt sends no event at all.
            _ if self.chance(25) && !is_reported => self.begin_turn(who, true),
            None if self.chance(3) => self.end_turn(who, true),
            _ if *is_reported => self.reported_call(who),
            None => self.begin_call(who, true),
            // It was denied, or runs on in the background.
            Some(_) if self.chance(10) => self.begin_call(who, true),
            Some(call) if call.began_at.is_none() => self.run_call(who),
            Some(_) => self.end_call(who, true),
        }
    }

    /// With `at_risk`, it may be lost, repeated or hit by a fault.
    fn send(&mut self, who: usize, turn: u32, action: Value, at_risk: bool) {
        let event = json!({ "agent": "test", "session": self.sessions[who].name, "turn": turn.to_string(), "action": action });
        let request = json!({ "event": event, "at": self.machine.now() });
        let copies = if at_risk { [0, 2].get(self.below(40)).copied().unwrap_or(1) } else { 1 };
        if copies == 0 {
            self.count("lost events");
            self.authorship.is_blurred = true;
        }
        for _ in 0..copies {
            let one_in = if at_risk { 25 } else { usize::MAX };
            let Some(recorded) = self.unchanging(|it| it.ask_at_risk(one_in, "record", request.clone()))
            else {
                self.authorship.is_blurred = true;
                continue;
            };
            assert!(recorded["warning"].is_null(), "an earlier fault stops no recording: {recorded}");
            self.authorship.number_turn(turn, &recorded["turn"]);
        }
    }

    pub fn begin_turn(&mut self, who: usize, at_risk: bool) {
        let (serial, at) = (self.next_serial(), self.machine.now());
        self.sessions[who].turn = Some(Turn { serial, started_at: at, reported_calls: Vec::new() });
        self.abandon_calls(who);
        if !self.sessions[who].is_reported {
            return self.send(who, serial, json!({ "kind": "turnStart", "prompt": "a prompt" }), at_risk);
        }
        self.ask("expectTurn", json!({ "session": self.sessions[who].name, "at": at }));
        self.processes.wait(20.0);
    }

    /// The recorder may not know that they are over.
    fn abandon_calls(&mut self, who: usize) {
        self.authorship.is_blurred |= !self.sessions[who].calls.is_empty();
        self.sessions[who].calls.clear();
    }

    pub fn end_turn(&mut self, who: usize, at_risk: bool) {
        let Some(Turn { serial, started_at, reported_calls }) = self.sessions[who].turn.take() else {
            return;
        };
        self.abandon_calls(who);
        if !self.sessions[who].is_reported {
            return self.send(who, serial, json!({ "kind": "turnEnd" }), at_risk);
        }
        let report = json!({
            "agent": "test", "session": self.sessions[who].name, "key": serial.to_string(),
            "startedAt": started_at, "endedAt": self.machine.now(), "calls": reported_calls,
        });
        let reported = self.unchanging(|it| it.ask("reportTurn", report));
        self.authorship.number_turn(serial, &reported["turn"]);
        self.count("reported turns");
    }

    fn new_call(&mut self, who: usize) -> Call {
        let path =
            Some(self.project.pick_path()).filter(|path| self.chance(2) && self.project.is_writable(path));
        Call {
            turn: self.sessions[who].turn.as_ref().unwrap().serial,
            key: self.next_serial(),
            path,
            began_at: None,
        }
    }

    fn describe(call: &Call) -> Value {
        let reach = if call.path.is_some() { "named" } else { "anywhere" };
        json!({ "key": call.key.to_string(), "tool": "tool", "reach": reach, "paths": call.path.as_slice() })
    }

    fn announce_call(&mut self, who: usize, at_risk: bool) {
        let call = self.new_call(who);
        self.send(who, call.turn, json!({ "kind": "callStart", "call": Self::describe(&call) }), at_risk);
        self.sessions[who].calls.push(call);
    }

    /// Most calls wait for nothing, and end at once.
    pub fn begin_call(&mut self, who: usize, at_risk: bool) {
        self.announce_call(who, at_risk);
        if !at_risk || !self.chance(5) {
            self.run_call(who);
            if !at_risk || !self.chance(4) {
                self.end_call(who, at_risk);
            }
        }
    }

    fn run_call(&mut self, who: usize) {
        let call = self.sessions[who].calls.last_mut().unwrap();
        call.began_at = Some(self.machine.now());
        let call = call.clone();
        self.work(who, &call);
    }

    fn end_call(&mut self, who: usize, at_risk: bool) {
        let call = self.sessions[who].calls.pop().unwrap();
        let duration = call.began_at.filter(|_| self.chance(2)).map(|began_at| self.machine.now() - began_at);
        self.send(
            who,
            call.turn,
            json!({ "kind": "callEnd", "call": Self::describe(&call), "duration": duration }),
            at_risk,
        );
    }

    fn reported_call(&mut self, who: usize) {
        let (call, started_at) = (self.new_call(who), self.machine.now());
        let before = call.path.and_then(|path| self.project.text_of(path)).filter(|text| !text.is_empty());
        self.work(who, &call);
        let record =
            call.path.map(|path| match (before.filter(|_| self.chance(2)), self.project.text_of(path)) {
                (Some(before), after) => {
                    json!({ "kind": "replace", "path": path, "before": before, "after": after })
                }
                (_, content) => json!({ "kind": "write", "path": path, "content": content }),
            });
        let mut reported = Self::describe(&call);
        (reported["startedAt"], reported["endedAt"]) = (started_at.into(), self.machine.now().into());
        reported["records"] = record.into_iter().collect();
        self.sessions[who].turn.as_mut().unwrap().reported_calls.push(reported);
    }

    fn work(&mut self, who: usize, call: &Call) {
        self.machine.sleep(5.0);
        self.writing(Some(call.turn), call.path.is_some(), |it| match call.path {
            Some(path) if it.project.is_writable(path) => it.edit_slowly(who, path),
            Some(_) => {}
            None if it.chance(6) => it.edit_slowly(who, it.project.pick_path()),
            None => (0..=it.below(3)).for_each(|_| {
                let what = it.project.mutate();
                it.say(format_args!("call {}: {what}", call.key));
            }),
        });
    }

    /// Now and then the file is seen emptied, or half written.
    fn edit_slowly(&mut self, who: usize, path: &str) {
        let text = self.project.edited(path);
        self.say(format_args!("{} writes {path}", self.sessions[who].name));
        if self.chance(3) && !text.is_empty() {
            self.count("torn writes");
            let half = text[..self.below(text.len())].trim_end_matches(['\n', ';']);
            for part in ["", half].into_iter().take(1 + self.below(2)) {
                self.say(format_args!("{path} has {} bytes so far", part.len()));
                self.project.write(path, part);
                match self.below(3) {
                    0 => self.user_looks(),
                    _ => self.processes.wait(400.0),
                }
            }
        }
        self.project.write(path, &text);
    }
}
