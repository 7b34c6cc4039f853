//! Each test plays events over a few files, and expects the record as `log` would tell it.

use super::*;
use crate::history::{Author, Call, Edit, EditOrigin, Head, Phase, State, Turn, WriteScope};
use crate::versions::Versions;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A version is named by its own text.
struct Texts;

impl Versions for Texts {
    fn read(&self, hash: &str) -> Option<Rc<[u8]>> {
        Some(hash.as_bytes().into())
    }

    fn offer(&self, bytes: &[u8]) -> String {
        String::from_utf8_lossy(bytes).into()
    }
}

/// Sessions A and B, each in a turn, and one file.
#[derive(Default)]
struct Stage {
    now: f64,
    known: String,
    written: Option<(String, f64)>,
    turns: BTreeMap<u32, Turn>,
    calls: BTreeMap<u32, Call>,
    edits: BTreeMap<u32, Edit>,
    last_edit: u32,
}

impl Sources for Stage {
    fn head(&self) -> Option<Head> {
        None
    }

    fn hooks_ended(&self, _: u32) -> Option<f64> {
        None
    }

    fn last_edit(&self, _: &str) -> Option<Edit> {
        None
    }

    fn is_layout(&self, _: &str, _: &str, _: &str) -> bool {
        false
    }

    fn reflog_since(&self, _: f64) -> String {
        String::new()
    }

    fn ending(&self, _: &Call) -> Option<Ending> {
        None
    }

    fn recent_calls(&self) -> &[Call] {
        &[]
    }

    fn edits_of(&self, call: &Call) -> Vec<Edit> {
        self.edits.values().filter(|edit| edit.call == Some(call.id)).cloned().collect()
    }

    fn edits_beside(&self, call: &Call) -> Vec<Edit> {
        self.edits
            .values()
            .filter(|edit| edit.turn != Some(call.turn) && edit.at >= call.started_at)
            .cloned()
            .collect()
    }
}

fn command() -> ToolCall {
    ToolCall::anywhere("sh".into(), "sh")
}

fn write_tool() -> ToolCall {
    ToolCall { reach: WriteScope::Named, paths: vec!["f".into()], ..command() }
}

fn edit_tool(before: &str, after: &str) -> ToolCall {
    let fragment = Fragment { path: "f".into(), before: Some(before.into()), after: Some(after.into()) };
    ToolCall { fragments: vec![fragment], ..write_tool() }
}

impl Stage {
    fn new(text: &str) -> Stage {
        let mut stage = Stage { known: text.into(), ..Stage::default() };
        for session in ["A", "B"] {
            stage.send(session, Action::TurnStart { prompt: "go".into(), automatic: false });
        }
        stage
    }

    fn wait(&mut self, seconds: f64) -> &mut Stage {
        self.now += seconds * 1000.0;
        self
    }

    fn write(&mut self, text: &str) -> &mut Stage {
        self.written = Some((text.into(), self.now));
        self.wait(0.1)
    }

    fn start(&mut self, session: &str, call: ToolCall) -> &mut Stage {
        self.send(session, Action::CallStart { call })
    }

    fn end(&mut self, session: &str, call: ToolCall, duration: Option<f64>) -> &mut Stage {
        self.send(session, Action::CallEnd { call, duration, original: None, unexplained: false })
    }

    fn poll(&mut self) -> &mut Stage {
        self.snapshot(Cause { waiting: true, ..Cause::default() })
    }

    fn user_looks(&mut self) -> &mut Stage {
        self.snapshot(Cause { settle: true, ..Cause::default() })
    }

    fn send(&mut self, session: &str, action: Action) -> &mut Stage {
        let (agent, turn, subagent, cwd, transcript) = Default::default();
        let event = HostEvent { agent, session: session.into(), turn, subagent, cwd, transcript, action };
        self.snapshot(Cause { event: Some(event), ..Cause::default() })
    }

    fn snapshot(&mut self, cause: Cause) -> &mut Stage {
        let session = cause.event.as_ref().map_or("", |event| &event.session);
        let live: Vec<Call> = self
            .calls
            .values()
            .filter(|call| matches!(call.phase, Phase::Open | Phase::Lapsed))
            .cloned()
            .collect();
        let call = live.iter().find(|call| call.session == session).cloned();
        let file = |text: &str| State::File { hash: text.into(), mode: 0o644 };
        let seen = self.written.take().map(|(text, at)| {
            let (after, before) = (file(&text), file(&std::mem::replace(&mut self.known, text)));
            let (ignored, missed, unwatched, born, written, aside, identity) = Default::default();
            Seen {
                path: "f".into(),
                before,
                after,
                at,
                ignored,
                missed,
                unwatched,
                born,
                written,
                aside,
                identity,
            }
        });
        let snapshot = Snapshot { seen: seen.into_iter().collect(), ..Snapshot::default() };
        let context = Context {
            latest: self.turns.values().rfind(|turn| turn.session == session).cloned(),
            running: self.turns.values().filter(|turn| turn.ended_at.is_none()).cloned().collect(),
            next_turn: self.turns.len() as u32 + 1,
            next_call: self.calls.len() as u32 + 1,
            call,
            live,
            ..Context::default()
        };
        let entries = record(&cause, &context, &snapshot, self.now, self, &Texts);
        self.turns.extend(entries.turns.into_iter().map(|turn| (turn.turn, turn)));
        self.calls.extend(entries.calls.into_iter().map(|call| (call.id, call)));
        for mut edit in entries.edits {
            if edit.id == 0 {
                self.last_edit += 1;
                edit.id = self.last_edit;
            }
            self.edits.insert(edit.id, edit);
        }
        self.edits.retain(|id, _| !entries.dropped.contains(id));
        self.wait(0.1)
    }

    fn log(&self) -> Vec<String> {
        let line = |edit: &Edit| {
            let who = match (edit.author, edit.doubt) {
                (Author::Outside, _) => "outside".into(),
                (_, None) => self.turns[&edit.turn.unwrap()].session.clone(),
                (_, Some(doubt)) => format!("{} {doubt:?}", self.turns[&edit.turn.unwrap()].session),
            };
            let echo = if edit.origin == EditOrigin::Echo { " too" } else { "" };
            format!("{who}{echo}: {} -> {}", edit.before.hash().unwrap(), edit.after.hash().unwrap())
        };
        self.edits.values().map(line).collect()
    }
}

#[test]
fn a_change_is_the_commands_that_ran_over_it() {
    let mut stage = Stage::new("1");
    stage.write("2").start("A", command()).write("3").start("B", command()).write("4");
    stage.end("A", command(), None).write("5").end("B", command(), None);
    assert_eq!(
        stage.log(),
        ["outside: 1 -> 2", "A: 2 -> 3", "A Overlap: 3 -> 4", "B Overlap too: 3 -> 4", "B: 4 -> 5"]
    );
}

#[test]
fn a_file_tool_owns_its_path_while_a_command_runs() {
    let mut stage = Stage::new("1");
    stage.start("A", write_tool()).start("B", command()).write("2").end("B", command(), None);
    assert_eq!(stage.log(), ["A Unfinished: 1 -> 2"]);
    assert_eq!(stage.end("A", write_tool(), None).log(), ["A: 1 -> 2"]);
}

#[test]
fn a_call_that_was_never_announced_is_in_doubt() {
    assert_eq!(Stage::new("1").write("2").end("A", command(), None).log(), ["A Unannounced: 1 -> 2"]);
}

#[test]
fn a_save_during_a_permission_prompt_is_the_users() {
    let mut stage = Stage::new("1");
    stage.start("A", command()).write("2").poll().wait(5.0).write("3").end("A", command(), Some(200.0));
    assert_eq!(stage.log(), ["outside: 1 -> 2", "A: 2 -> 3"]);
}

#[test]
fn states_in_the_middle_of_a_write_are_no_versions() {
    for (tool, duration) in [(edit_tool("old", "new"), None), (write_tool(), Some(900.0)), (command(), None)]
    {
        for is_seen_whole in [false, true] {
            let mut stage = Stage::new("an old text");
            stage.start("A", tool.clone()).write("").poll().write("an n").poll().write("an new text");
            if is_seen_whole {
                stage.poll();
            }
            assert_eq!(stage.end("A", tool.clone(), duration).log(), ["A: an old text -> an new text"]);
        }
    }
}

#[test]
fn nor_are_they_if_the_tool_never_reports_its_end() {
    let mut stage = Stage::new("old");
    stage.start("A", write_tool()).write("").poll().write("ne").poll().write("new").user_looks();
    assert_eq!(stage.log(), ["A Unfinished: old -> new"]);
}

#[test]
fn nor_are_they_when_another_session_comes_between() {
    let mut stage = Stage::new("old");
    stage.start("A", command()).write("").start("B", command()).write("new").end("B", command(), None);
    assert_eq!(stage.end("A", command(), None).log(), ["B Overlap: old -> new", "A Overlap too: old -> new"]);
}

#[test]
fn a_save_that_the_tool_then_adds_to_is_a_version() {
    let mut stage = Stage::new("a b");
    stage.start("A", edit_tool("a", "a c")).write("a").poll().write("a c");
    assert_eq!(stage.end("A", edit_tool("a", "a c"), None).log(), ["outside: a b -> a", "A: a -> a c"]);

    let mut stage = Stage::new("old");
    stage.start("A", write_tool()).write("").poll().wait(5.0).write("new");
    assert_eq!(stage.end("A", write_tool(), Some(200.0)).log(), ["outside: old -> ", "A:  -> new"]);
}

#[test]
fn a_tool_that_was_taken_for_denied_gets_its_edit_back() {
    for (tool, duration, expected) in [
        (edit_tool("1", "2"), None, &["A: 1 -> 2"][..]),
        (write_tool(), Some(300.0), &["A: 1 -> 2"]),
        (write_tool(), None, &["B Overlap: 1 -> 2", "A Overlap too: 1 -> 2"]),
        (edit_tool("1", "9"), Some(300.0), &["B Overlap: 1 -> 2", "A Overlap too: 1 -> 2"]),
    ] {
        let mut stage = Stage::new("1");
        stage.start("A", tool.clone()).user_looks().start("B", command()).write("2").end(
            "B",
            command(),
            None,
        );
        assert_eq!(stage.end("A", tool, duration).log(), expected);
    }
}
