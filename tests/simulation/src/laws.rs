//! What must hold, judged by what the simulation itself knows of who wrote what.

use crate::project::{Listing, lines_in, lines_of};
use crate::sequence::Sequence;
use crate::world::tree::Content;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::paths;
use turnback_core::versions::hash_of;
use turnback_engine::world::System;

#[derive(Default)]
pub struct Authorship {
    /// For each line, the turns that a recorder could fairly take for its writer, by their serials.
    suspects: BTreeMap<String, Vec<u32>>,
    /// The engine's number for each serial.
    numbers: BTreeMap<u32, u64>,
    /// When each file was last known to be empty.
    last_empty: BTreeMap<String, f64>,
    /// An event was lost, or a call never ended, so an uncertain change may hold anyone's work.
    pub is_blurred: bool,
}

impl Authorship {
    pub fn number_turn(&mut self, serial: u32, number: &Value) {
        self.numbers.extend(number.as_u64().map(|number| (serial, number)));
    }

    pub fn turns(&self) -> Vec<u64> {
        self.numbers.values().copied().collect()
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// As the protocol gives it. Nothing for a folder.
fn state_of((content, mode): &(Content, u32)) -> Option<Value> {
    match content {
        Content::File(bytes) => Some(json!({ "kind": "file", "hash": hash_of(bytes), "mode": mode })),
        Content::Link(target) => Some(json!({ "kind": "link", "target": target })),
        Content::Folder => None,
    }
}

fn is_empty((content, _): &(Content, u32)) -> bool {
    matches!(content, Content::File(bytes) if bytes.is_empty())
}

fn differing<'a>(one: &'a Listing, other: &'a Listing) -> BTreeSet<&'a String> {
    one.keys().chain(other.keys()).filter(|path| one.get(*path) != other.get(*path)).collect()
}

impl Sequence {
    /// Notes who may be given the lines that `write` adds. The `writer` is a turn, or else the user.
    pub fn writing(&mut self, writer: Option<u32>, is_file_tool: bool, write: impl FnOnce(&mut Sequence)) {
        let before = self.project.listing();
        write(self);
        let after = self.project.listing();
        let changed = differing(&before, &after);
        // A file that was left empty may be in the middle of a formatter's write, which can take a second.
        let (now, last_empty) = (self.machine.now(), &mut self.authorship.last_empty);
        let emptied = changed.iter().filter(|path| before.get(**path).is_some_and(is_empty));
        last_empty.extend(emptied.map(|path| ((*path).clone(), now)));
        let may_be_formatters =
            changed.iter().any(|path| last_empty.get(*path).is_some_and(|at| now - at <= 1000.0));
        let mut suspects: Vec<u32> = writer.into_iter().collect();
        for session in &self.sessions {
            let could_write = |path: Option<&str>| {
                path.is_none_or(|path| changed.iter().any(|own| paths::is_within(own, path)))
            };
            suspects.extend(session.calls.iter().filter(|call| could_write(call.path)).map(|call| call.turn));
            // Snapshots come only now and then, so without a record a change can hide in the turn's next one.
            let may_hide = session.is_reported && !is_file_tool;
            suspects.extend(
                session.turn.iter().filter(|_| may_hide || may_be_formatters).map(|turn| turn.serial),
            );
            self.authorship.is_blurred |= session.is_reported && session.turn.is_some();
        }
        let known = lines_in(&before);
        for path in changed {
            let [old, new] = [&before, &after].map(|listing| lines_of(listing.get(path)));
            for line in &new - &old {
                // To move a line is not to write it, but a recorder that sees only its arrival cannot tell.
                let bystanders = usize::from(known.contains(line) && writer.is_some());
                self.authorship.suspects.entry(line.to_owned()).or_default().extend(&suspects[bystanders..]);
            }
        }
    }

    pub fn unchanging<T>(&mut self, action: impl FnOnce(&mut Sequence) -> T) -> T {
        let before = self.project.listing();
        let result = action(self);
        self.check_same(&before, "recording, looking and keeping write no file");
        result
    }

    pub fn check_same(&self, before: &Listing, law: &str) {
        let now = self.project.listing();
        let changed = differing(before, &now);
        assert!(changed.is_empty(), "{law}, but these differ: {changed:?}");
    }

    /// Exactly the files named are written, and what they held can be had again.
    pub fn check_writes(&mut self, before: &Listing, outcome: &Value) {
        let now = self.project.listing();
        let named: BTreeMap<&str, &Value> = list(&outcome["files"])
            .iter()
            .map(|file| (file["path"].as_str().unwrap(), &file["after"]))
            .collect();
        for path in before
            .keys()
            .chain(now.keys())
            .map(String::as_str)
            .chain(named.keys().copied())
            .collect::<BTreeSet<_>>()
        {
            let [old, new] = [before, &now].map(|listing| listing.get(path).and_then(state_of));
            let promised = named.get(path).map(|state| {
                Some((*state).clone()).filter(|it| it["kind"] == "file" || it["kind"] == "link")
            });
            assert_eq!(new, promised.unwrap_or(old.clone()), "{path} holds what the outcome says");
            if let Some(old) = old.filter(|old| Some(old) != new.as_ref()) {
                self.check_recoverable(path, &old, &before[path].0);
            }
        }
    }

    fn check_recoverable(&mut self, path: &str, state: &Value, content: &Content) {
        let history = self.ask("history", json!({ "path": path }));
        assert!(
            list(&history).iter().any(|version| version["before"] == *state),
            "what {path} held is in its history"
        );
        if let Content::File(bytes) = content {
            let request =
                json!({ "pair": { "before": state, "after": state }, "side": "before", "as": "text" });
            assert_eq!(self.ask("content", request).as_str().map(str::as_bytes), Some(&bytes[..]));
        }
    }

    /// An undo takes out only what its target put in, and never the last copy of anyone else's line.
    pub fn check_only_the_target_went(&mut self, before: &Listing, request: &Value, turns: Option<&[u64]>) {
        let Authorship { suspects, numbers, is_blurred, .. } = &self.authorship;
        let was_asked = request["force"] == true
            || request["withLater"] == true
            || (request["uncertain"] == true && *is_blurred);
        let Some(turns) = turns.filter(|_| !was_asked) else { return };
        let is_target = |serial: &u32| numbers.get(serial).is_none_or(|number| turns.contains(number));
        let now = self.project.listing();
        let mut lost = &lines_in(before) - &lines_in(&now);
        lost.retain(|line| !suspects.get(*line).is_some_and(|turns| turns.iter().any(is_target)));
        assert!(lost.is_empty(), "others' lines survive an undo, but these went: {lost:?}");
    }

    /// What a turn changed is either brought back or named.
    pub fn check_restored_or_named(&self, before: &Listing, outcome: &Value) {
        let now = self.project.listing();
        let named = [("obstacles", "path"), ("notices", "subject")]
            .map(|(all, name)| list(&outcome[all]).iter().filter_map(move |it| it[name].as_str()));
        let named: Vec<&str> = named.into_iter().flatten().collect();
        let is_named =
            |path: &str| named.iter().any(|own| paths::is_within(path, own) || paths::is_within(own, path));
        let is_file =
            |path: &String| [before, &now].iter().any(|it| it.get(path).and_then(state_of).is_some());
        let mut unseen = differing(before, &now);
        unseen.retain(|path| is_file(path) && !is_named(path));
        assert!(unseen.is_empty(), "a turn's changes are restored or named, but not these: {unseen:?}");
    }

    /// Status is a fact about the disk, once no call can be in the middle of a write.
    pub fn check_statuses(&mut self, scope: &Value) {
        self.user_looks();
        let (changes, now) = (self.ask("changes", json!({ "scope": scope })), self.project.listing());
        let log = self.ask("log", json!({}));
        let files = || list(&log).iter().flat_map(|turn| list(&turn["files"]));
        let is_being_written =
            |path: &Value| files().any(|it| it["path"] == *path && it["doubt"] == "unfinished");
        // A change that the scope itself may have taken back is listed as pending, beside its reversal.
        let has_uncertain = |path: &Value| {
            list(&changes["changes"]).iter().any(|it| it["path"] == *path && it["author"] == "uncertain")
        };
        for change in
            list(&changes["changes"]).iter().filter(|it| it["author"] == "agent" && it["kind"] == "modified")
        {
            let state = now.get(change["path"].as_str().unwrap()).and_then(state_of).unwrap_or_default();
            // An empty file may be a new one, with the change's own moved elsewhere.
            let is_out = state == change["before"]
                && !now.get(change["path"].as_str().unwrap()).is_some_and(is_empty)
                && change["content"] == "text"
                && !is_being_written(&change["path"])
                && !has_uncertain(&change["path"]);
            assert!(
                !is_out || change["status"] != "pending",
                "a change that is out of its file is not pending: {change}, after {}",
                self.ask("history", json!({ "path": change["path"] }))
            );
        }
    }

    /// A refusal names its obstacles, and the remedies that it offers remove those that they are for.
    pub fn check_way_through(&mut self, method: &str, mut request: Value, outcome: &Value) {
        if outcome["verdict"] != "refused" {
            return;
        }
        assert!(
            list(&outcome["obstacles"]).iter().any(|it| it["blocking"] == true),
            "a refusal gives its reason"
        );
        for option in ["uncertain", "dryRun"] {
            request[option] = true.into();
        }
        request["merge"] = false.into();
        if method == "undo" {
            request["withLater"] = true.into();
            let left = self.ask(method, request.clone());
            let conflict = list(&left["obstacles"])
                .iter()
                .find(|it| it["blocking"] == true && !list(&it["overlaps"]).is_empty());
            assert!(
                conflict.is_none(),
                "taking later work too settles every conflict in text, but not {conflict:?}"
            );
        }
        (request["withLater"], request["force"]) = (false.into(), true.into());
        for obstacle in
            list(&self.ask(method, request)["obstacles"]).iter().filter(|it| it["blocking"] == true)
        {
            // Markers wait for the user to settle them.
            let is_final = ["obstructed", "uncaptured", "readOnly", "unresolved"]
                .iter()
                .any(|reason| obstacle["reason"] == *reason);
            assert!(is_final, "there is a way through, but not past {obstacle}");
        }
    }
}
