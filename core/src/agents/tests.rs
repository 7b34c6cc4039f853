use super::*;
use crate::history::WriteScope;
use crate::record::Action;
use serde_json::{Value, json};

macro_rules! capture {
    ($name:literal) => {
        include_str!(concat!("../../../tests/fixtures/agents/", $name, ".jsonl"))
    };
}

fn read(agent: &str, payload: &[u8]) -> Result<Option<Hook>, String> {
    read_hook(adapter(agent).unwrap(), payload, None)
}

fn hook(payload: Value) -> Hook {
    read("claude-code", payload.to_string().as_bytes()).unwrap().unwrap()
}

fn hooks(capture: &str) -> Vec<Hook> {
    let agent = if capture.contains("turn_id") { "codex" } else { "claude-code" };
    capture.lines().filter_map(|line| read(agent, line.as_bytes()).unwrap()).collect()
}

#[test]
fn every_spelling_of_a_replacement_gives_the_same_fragment() {
    for (tool, arguments) in [
        ("Edit", json!({"file_path": "a", "old_string": "x", "new_string": "y"})),
        (
            "str_replace_editor",
            json!({"command": "str_replace", "path": "a", "old_str": "x", "new_str": "y"}),
        ),
        ("replace_string_in_file", json!({"filePath": "a", "oldString": "x", "newString": "y"})),
        (
            "multi_replace_string_in_file",
            json!({"replacements": [{"filePath": "a", "oldString": "x", "newString": "y"}]}),
        ),
        ("multi_edit", json!({"file_path": "a", "edits": [{"old_string": "x", "new_string": "y"}]})),
        ("edit_file", json!({"path": "a", "edits": [{"oldText": "x", "newText": "y"}]})),
    ] {
        let call = describe_call("k", tool, &arguments);
        assert_eq!((call.reach, call.paths), (WriteScope::Named, vec!["a".to_owned()]), "{tool}");
        assert_eq!(json!(call.fragments), json!([{"path": "a", "before": "x", "after": "y"}]), "{tool}");
    }
}

#[test]
fn a_patch_names_both_ends_of_a_move() {
    let patch = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n\
                 *** Add File: c\n+z\n*** Delete File: d\n*** End Patch";
    for arguments in [json!(patch), json!({"command": patch})] {
        let call = describe_call("k", "apply_patch", &arguments);
        assert_eq!(call.paths, ["a", "b", "c", "d"]);
        assert_eq!(
            json!(call.fragments),
            json!([{"path": "b", "before": "x\n", "after": "y\n"}, {"path": "c", "after": "z\n"}])
        );
    }
}

#[test]
fn what_is_not_understood_may_reach_anywhere() {
    for (tool, arguments, reach) in [
        ("Write", json!({"where": "a"}), WriteScope::Anywhere),
        ("apply_patch", json!("no patch"), WriteScope::Anywhere),
        ("mcp__files__read", json!({"path": "a"}), WriteScope::Anywhere),
        ("", json!(null), WriteScope::Anywhere),
        ("str_replace_editor", json!({"command": "view", "path": "a"}), WriteScope::Nowhere),
        ("collaborationwait_agent", json!({}), WriteScope::Nowhere),
        ("mcp__turnback__revert_file", json!({"path": "a"}), WriteScope::Nowhere),
    ] {
        assert_eq!(describe_call("k", tool, &arguments).reach, reach, "{tool}");
    }
}

#[test]
fn a_template_filled_with_text_reads_like_the_payload() {
    let input = json!({"file_path": "/p/a", "old_string": "x", "new_string": "y"});
    let mut payload = json!({
        "hook_event_name": "PostToolUse", "session_id": "s", "prompt_id": "t", "tool_name": "Edit",
        "tool_use_id": "k", "tool_input": input, "duration_ms": 7, "tool_response": {"originalFile": "x\n"},
    });
    let whole = hook(payload.clone());
    assert!(
        matches!(&whole.event.action, Action::CallEnd { duration: Some(7.0), original: Some(text), .. } if text == "x\n")
    );
    payload["tool_input"] = json!(input.to_string());
    payload["duration_ms"] = json!("7");
    payload["agent_id"] = json!("");
    assert_eq!(hook(payload).event, whole.event);
}

#[test]
fn only_the_notification_of_a_background_task_is_automatic() {
    let automatic: Vec<bool> = hooks(capture!("claude-hooks-lifecycle"))
        .iter()
        .filter_map(|hook| match hook.event.action {
            Action::TurnStart { automatic, .. } => Some(automatic),
            _ => None,
        })
        .collect();
    assert_eq!(automatic, [false, false, false, false, true]);
}

#[test]
fn a_subagent_is_known_by_its_id_or_thread_and_has_a_log_of_its_own() {
    let inner =
        |capture| hooks(capture).into_iter().find(|hook| hook.event.subagent.is_some()).unwrap().event;
    assert!(inner(capture!("codex-hooks-lifecycle")).transcript.unwrap().ends_with("2f85e08.jsonl"));
    let claude = inner(capture!("claude-hooks-lifecycle"));
    assert!(claude.transcript.unwrap().ends_with("3738/subagents/agent-a88567247555b9e00.jsonl"));
    for (thread, subagent) in [("s", None), ("child", Some("child"))] {
        let payload = json!({"hook_event_name": "Stop", "session_id": "s"}).to_string();
        let hook = read_hook(adapter("codex").unwrap(), payload.as_bytes(), Some(thread)).unwrap().unwrap();
        assert_eq!(hook.event.subagent.as_deref(), subagent);
    }
}

#[test]
fn a_patch_inside_a_shell_call_keeps_its_parent_and_both_folders() {
    let inner =
        hooks(capture!("codex-hooks")).into_iter().find(|hook| hook.event.cwd != hook.folder).unwrap();
    assert_eq!(inner.folder.as_deref(), Some("/home/dev/project"));
    assert!(
        matches!(inner.event.action, Action::CallStart { call } if call.parent.as_deref() == Some("call_51"))
    );
}

#[test]
fn a_remote_target_names_no_local_file() {
    let remote = hook(json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Write", "tool_use_id": "k",
        "tool_input": {"file_path": "a"}, "tool_target_is_remote": true,
    }));
    assert!(
        matches!(remote.event.action, Action::CallStart { call } if call.reach == WriteScope::Nowhere && call.paths.is_empty())
    );
}

#[test]
fn half_an_emoji_or_deep_output_spoils_nothing() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let payload = format!(
        r#"{{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"a\ud83d","tool_input":{deep}}}"#
    );
    let action = read("claude-code", payload.as_bytes()).unwrap().unwrap().event.action;
    assert!(matches!(action, Action::TurnStart { prompt, .. } if prompt.starts_with("a\u{fffd}")));
}

#[test]
fn output_holds_only_what_the_event_takes() {
    let reply = HookReply { context: Some("c".into()), warning: Some("w".into()), denial: None };
    let at = |name| hook(json!({"hook_event_name": name, "session_id": "s"}));
    assert_eq!(at("Stop").output(reply.clone()), r#"{"systemMessage":"w"}"#);
    assert_eq!(at("UserPromptSubmit").output(HookReply::default()), "");
    assert_eq!(
        serde_json::from_str::<Value>(&at("UserPromptSubmit").output(reply)).unwrap()["hookSpecificOutput"],
        json!({"hookEventName": "UserPromptSubmit", "additionalContext": "c"})
    );
}

#[test]
fn only_plain_reading_commands_write_nowhere() {
    let reach = |command| describe_call("k", "Bash", &json!({"command": command})).reach;
    for command in [
        "sleep 30",
        "ls -la src && git status --short",
        "git --no-pager log -5 | head -n 2; pwd",
        "cd src\ngrep -rn 'a b' . 2>/dev/null || echo none",
    ] {
        assert_eq!(reach(command), WriteScope::Nowhere, "{command}");
    }
    for command in [
        "",
        "ls > list",
        "ls >/dev/null.txt",
        "ls $(rm a)",
        "cat `rm a`",
        "sleep 1 & rm a",
        "ls\nrm a",
        "ls | tee a",
        "./ls",
        "PATH=. ls",
        "git stash",
        "git -c core.pager=rm log",
        "git diff --output=a",
        "git diff --out''put=a",
        "git diff 'a|ls' --output=a",
        "rg --pre rm a",
        "ls () ( rm a ); ls",
    ] {
        assert_eq!(reach(command), WriteScope::Anywhere, "{command}");
    }
}

#[test]
fn logs_date_denials_interrupts_and_slow_commands() {
    let (claude, codex) = (capture!("claude-unended-calls"), capture!("codex-unended-calls"));
    let ended = |log: &str, key| call_ending(&log.as_bytes()[20..], 1, key).map(|ending| ending.at);
    let refused = |log: &str, key| call_ending(log.as_bytes(), 1, key).unwrap().refused;
    assert!(refused(claude, "call_18133_1") && refused(codex, "call_18178_1"));
    assert!(!refused(claude, "call_18133_4") && !refused(codex, "call_18178_4"));
    let slow = call_ending(codex.as_bytes(), 1, "call_18178_6").unwrap();
    assert_eq!((slow.at - slow.began.unwrap()).round(), 880.0);
    assert_eq!(ended(claude, "call_18133_1"), Some(1_798_876_161_449.0));
    assert!(ended(claude, "call_18133_4") > ended(claude, "call_18133_1"));
    assert_eq!(ended(claude, "call_18133_6"), log_time("2027-01-02T07:49:26.180Z"));
    assert_eq!(ended(claude, "call_18133"), None);
    assert_eq!(ended(codex, "call_18178_1"), log_time("2027-01-02T07:49:28.373Z"));
    assert_eq!(ended(codex, "call_18178_4"), log_time("2027-01-02T07:49:28.791Z"));
    assert_eq!(ended(codex, "call_18178_6"), log_time("2027-01-02T07:49:33.195Z"));
    // Without the whole of its last row, the log shows that command still running.
    assert_eq!(ended(&codex[..codex.len() - 9], "call_18178_6"), None);
}

#[test]
fn damaged_payloads_and_logs_never_panic() {
    let captures = [capture!("claude-hooks"), capture!("codex-hooks"), capture!("codex-unended-calls")];
    let lines: Vec<&str> = captures.iter().flat_map(|capture| capture.lines()).collect();
    let splices =
        ["\"", "\\ud800", "{", "]", "null", "-1e999", "\\n*** ", "é", "\\u0000", "\":[],\"", "9999"];
    let mut random = fastrand::Rng::with_seed(7);
    let mut understood = 0;
    for _ in 0..30_000 {
        let mut bytes = lines[random.usize(..lines.len())].as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..bytes.len());
            let end = bytes.len().min(start + random.usize(..12));
            let splice = match random.usize(..=splices.len()).checked_sub(1) {
                Some(index) => splices[index].as_bytes().to_vec(),
                None => vec![random.u8(..)],
            };
            bytes.splice(start..end, splice);
        }
        call_ending(&bytes, 1, "call_18178_6");
        if let Ok(Some(hook)) = read("claude-code", &bytes) {
            understood += 1;
            if let Action::CallStart { call } | Action::CallEnd { call, .. } = hook.event.action {
                assert_eq!(call.reach == WriteScope::Named, !call.paths.is_empty());
            }
        }
    }
    assert!(understood > 1000, "only {understood} damaged payloads got past the JSON parser");
}
