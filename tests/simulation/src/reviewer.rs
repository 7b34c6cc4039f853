//! The user's decisions, at every level from a hunk to all that is pending.

use crate::laws::list;
use crate::sequence::Sequence;
use serde_json::{Value, json};

struct Target {
    request: Value,
    /// The turns whose work it may take. Nothing if it may be anyone's.
    turns: Option<Vec<u64>>,
}

impl Sequence {
    pub fn review_step(&mut self) {
        let Some(Target { mut request, turns }) = self.pick_target() else { return };
        let decision = self.below(8);
        if decision == 0 {
            let method = self.pick(&["keep", "keep", "unkeep"]);
            return drop(self.unchanging(|it| it.ask(method, request)));
        }
        if decision < 3 {
            let only = json!({ "turn": request["scope"]["turn"], "path": request["path"] });
            request = if self.chance(3) { only } else { json!({}) };
        }
        for (option, one_in) in [("partial", 3), ("uncertain", 3), ("force", 5), ("dryRun", 10)] {
            request[option] = self.chance(one_in).into();
        }
        match decision {
            1 | 2 => drop(self.write_files("redo", request, 4)),
            _ => {
                if request["force"] == false && self.chance(4) {
                    request[self.pick(&["withLater", "merge"])] = true.into();
                }
                self.undo(request, turns);
            }
        }
    }

    fn pick_target(&mut self) -> Option<Target> {
        let log = self.ask("log", json!({}));
        let mut log = list(&log).to_vec();
        log.retain(|turn| !list(&turn["files"]).is_empty() || self.chance(4));
        // Mostly a recent one.
        let summary = log.iter().rev().nth(self.below(log.len().max(1)).min(self.below(4)))?;
        let turn = summary["turn"].as_u64().unwrap();
        let scope = json!({ "kind": "turn", "turn": turn });
        if self.chance(4) {
            self.check_statuses(&scope);
        }
        let changes = self.ask("changes", json!({ "scope": scope }));
        let changes = list(&changes["changes"]);
        let change = changes.get(self.below(changes.len().max(1))).unwrap_or(&Value::Null);
        // By name, a change from outside can be taken too.
        let by_name = changes.iter().all(|it| it["author"] != "outside").then(|| vec![turn]);
        let (request, turns) = match self.below(if change.is_null() { 4 } else { 8 }) {
            0 | 1 => (json!({ "scope": scope }), Some(vec![turn])),
            2 => (json!({ "scope": { "kind": "since", "turn": turn } }), Some(self.authorship.turns())),
            3 => (json!({ "scope": { "kind": "pending" } }), Some(self.authorship.turns())),
            4 => (json!({ "scope": scope, "path": change["path"] }), by_name),
            5 => (json!({ "scope": { "kind": "edit", "edit": self.pick(list(&change["edits"])) } }), by_name),
            _ => {
                let hunk = Some(list(&change["hunks"]).len())
                    .filter(|count| *count > 0)
                    .map(|count| 1 + self.below(count));
                (
                    json!({ "scope": { "kind": "change", "id": change["id"] }, "hunk": hunk, "view": change["view"] }),
                    by_name,
                )
            }
        };
        Some(Target { request, turns })
    }

    fn undo(&mut self, request: Value, turns: Option<Vec<u64>>) {
        let before = self.project.listing();
        let Some(outcome) = self.write_files("undo", request.clone(), 4) else { return };
        self.check_only_the_target_went(&before, &request, turns.as_deref());
        if self.chance(3) {
            let redone = self.write_files("redo", json!({ "undo": outcome["undo"] }), usize::MAX);
            assert!(redone.is_some(), "an undo can be redone");
            self.check_same(&before, "undo then redo changes nothing");
            self.count("round trips");
        }
    }

    /// Runs an undo or a redo, with a fault one time in so many. Returns its outcome if it was carried out.
    pub fn write_files(&mut self, method: &str, request: Value, faults_one_in: usize) -> Option<Value> {
        let before = self.project.listing();
        let Some(outcome) = self.ask_at_risk(faults_one_in, method, request.clone()) else {
            self.ask("catchUp", Value::Null);
            self.check_same(&before, "a failure writes nothing, once the next command has run");
            return None;
        };
        let verdict =
            if outcome["dryRun"] == true { "previewed" } else { outcome["verdict"].as_str().unwrap() };
        self.count(format_args!("{method} {verdict}"));
        if verdict != "done" {
            self.check_same(&before, "a refusal and a preview write nothing");
            self.check_way_through(method, request, &outcome);
            return None;
        }
        if self.chance(4) {
            self.machine.cut_power();
        }
        self.check_writes(&before, &outcome);
        Some(outcome)
    }

    /// A turn with nobody else at work, which is then undone.
    pub fn lone_turn(&mut self) {
        (0..self.sessions.len()).for_each(|who| self.end_turn(who, false));
        if self.sessions[0].is_reported {
            return;
        }
        // Calls that never ended have stopped collecting by then.
        self.processes.wait(11.0 * 60_000.0);
        let before = self.project.listing();
        self.begin_turn(0, false);
        (0..=self.below(3)).for_each(|_| self.begin_call(0, false));
        self.end_turn(0, false);
        let turn = self.authorship.turns().into_iter().max();
        let request = json!({ "scope": { "kind": "turn", "turn": turn }, "partial": true });
        let outcome = self.ask("undo", request);
        self.check_restored_or_named(&before, &outcome);
        self.count("lone turns");
    }
}
