//! Claude Code transcripts, those of subagents too.

use super::LogHeader;
use super::changes::{Change, Excerpt, How, fits, from_arguments};
use super::session::{OpenCall, Session};
use crate::agents::{fields::Fields, log_time};
use crate::history::WriteScope;
use crate::patch::ParsedHunk;
use crate::versions::Versions;

/// How the rows begin that the CLI writes about commands that never reach the model.
const LOCAL_ROWS: [&str; 3] = ["<command-name>", "<local-command-", "<bash-"];

pub fn read(
    kind: &str,
    row: &Fields,
    session: &mut Session,
    versions: &dyn Versions,
) -> Result<(), &'static str> {
    if kind != "user" && kind != "assistant" {
        return Ok(());
    }
    let at = row.text("timestamp").and_then(|time| log_time(&time)).ok_or("the row has no time")?;
    let message = row.object("message").ok_or("the row has no message")?;
    let cwd = row.text("cwd");
    if session.header.is_none() {
        let (id, cwd) =
            row.text("sessionId").zip(cwd.clone()).ok_or("the row has no session or no folder")?;
        let (id, parent) = match row.text("agentId").filter(|_| row.flag("isSidechain")) {
            Some(subagent) => (subagent, Some(id)),
            None => (id, None),
        };
        session.begin(LogHeader {
            agent: "claude-code".into(),
            session: id,
            parent,
            cwd,
            is_fork: key_of(row) != row.text("promptId"),
            unique_keys: true,
        });
    }
    if let Some(cwd) = cwd {
        session.cwd = cwd;
    }
    // Early releases wrote a subagent's rows into its parent's log.
    let is_main = !row.flag("isSidechain") || session.is_subagent();
    let blocks = message.list("content");
    if kind == "assistant" {
        session.goes_on(at);
        for block in blocks.iter().filter(|block| block.is("type", "tool_use")) {
            let (key, tool) =
                block.text("id").zip(block.text("name")).ok_or("the call has no id or no name")?;
            session.start_call(OpenCall::new(&key, &tool, block.json("input").unwrap_or_default(), at));
        }
        // Early releases left the reason out, and a last reply is one that calls nothing.
        let is_reply = !blocks.is_empty() && blocks.iter().all(|block| block.is("type", "text"));
        match message.text("stop_reason") {
            Some(reason) if is_main && reason != "tool_use" => session.end_turn(at, false),
            None if is_main && is_reply => session.end_turn(at, false),
            _ => {}
        }
        return Ok(());
    }

    let results: Vec<_> = blocks.iter().filter(|block| block.is("type", "tool_result")).collect();
    if results.is_empty() && is_main {
        read_prompt(row, &message.words("content"), at, session);
    }
    for result in results {
        let key = result.text("tool_use_id").ok_or("the result names no call")?;
        let Some(open) = session.answer(&key) else { continue };
        // A result names its turn too, so a damaged prompt loses nothing else.
        if let Some(key) = row.text("promptId").filter(|_| is_main && session.has_lost_row) {
            session.start_turn(key.clone(), session.is_subagent().then_some(key), at);
        }
        let changes = if result.flag("is_error") { Vec::new() } else { changes_of(&open, result, row) };
        session.end_call(open, changes, at, versions);
    }
    Ok(())
}

/// A fork rewrites `promptId` in all the rows that it copies.
fn key_of(row: &Fields) -> Option<String> {
    row.text("turnPromptId").or_else(|| row.text("promptId"))
}

fn read_prompt(row: &Fields, text: &str, at: f64, session: &mut Session) {
    if text.starts_with("[Request interrupted by user") {
        return session.end_turn(at, true);
    }
    let is_prompt = !row.flag("isMeta")
        && !row.flag("isCompactSummary")
        && !LOCAL_ROWS.iter().any(|start| text.starts_with(start));
    if let Some(key) = key_of(row).or_else(|| row.text("uuid")).filter(|_| is_prompt) {
        if !session.is_in_turn(&key) || session.current().is_some_and(|turn| turn.has_ended) {
            session.open_turn(key.clone(), row.text("uuid"), session.is_subagent().then_some(key), at);
        }
        session.prompt(&as_typed(text).unwrap_or_else(|| text.to_owned()));
    }
}

/// A slash command is logged in tags.
fn as_typed(text: &str) -> Option<String> {
    let inside =
        |tag: &str| Some(text.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0);
    let name = inside("command-name").filter(|_| text.starts_with("<command-message>"))?;
    Some(format!("{name} {}", inside("command-args").unwrap_or_default()).trim_end().to_owned())
}

fn changes_of(open: &OpenCall, block: &Fields, row: &Fields) -> Vec<Change> {
    if open.call.reach == WriteScope::Nowhere {
        return Vec::new();
    }
    let result = row.under(&["toolUseResult"]);
    let path = result.text("filePath").or_else(|| result.text("notebook_path"));
    match path.zip(file_tool_change(&result)) {
        Some((path, how)) => vec![Change { path, how }],
        None if open.call.reach == WriteScope::Named && result.text("error").is_none() => {
            from_arguments(open, block.words("content").starts_with("File created"))
        }
        None => result.under(&["bashEditDiff"]).list("files").iter().filter_map(shell_change).collect(),
    }
}

fn file_tool_change(result: &Fields) -> Option<How> {
    if let Some(after) = result.text("updated_file") {
        return Some(How::Written { before: result.string("original_file"), after });
    }
    if result.is("type", "create") {
        return result.string("content").map(How::Created);
    }
    let hunks = hunks_in(result, "structuredPatch");
    let before = result.string("originalFile");
    if result.is("oldString", "") && before.as_deref().is_none_or(str::is_empty) {
        return result.string("newString").map(How::Created);
    }
    // The old text has lost its carriage returns, so the new one must not show as having gained them.
    let after = (result.string("content").map(|content| content.replace("\r\n", "\n")))
        .or_else(|| replaced(before.as_deref()?, result, &hunks));
    match after {
        Some(after) if before.is_some() => Some(How::Written { before, after }),
        _ => (!hunks.is_empty()).then(|| How::patched(hunks.into_iter().map(Excerpt::from))),
    }
}

/// Edit takes liberties, such as dropping an emptied line, so the result must agree with the hunks.
fn replaced(text: &str, result: &Fields, hunks: &[ParsedHunk]) -> Option<String> {
    let (old, new) = (result.text("oldString")?, result.string("newString")?);
    let count = if result.flag("replaceAll") { usize::MAX } else { 1 };
    let growth: i64 = hunks.iter().map(|hunk| i64::from(hunk.added) - i64::from(hunk.removed)).sum();
    [old.clone(), old + "\n"]
        .iter()
        .filter(|old| fits(text, old, &new))
        .map(|old| text.replacen(old, &new, count))
        .find(|after| {
            hunks.is_empty() || after.lines().count() as i64 - text.lines().count() as i64 == growth
        })
}

/// With the setting `bashEditDiffEnabled`, a command's result lists what it changed.
fn shell_change(file: &Fields) -> Option<Change> {
    let hunks = hunks_in(file, "hunks");
    let how = match &hunks[..] {
        [hunk] if file.flag("created") => How::Created(hunk.after.clone()),
        [hunk] if file.flag("deleted") => How::Deleted(Some(hunk.before.clone())),
        [] if file.flag("deleted") => How::Deleted(None),
        [] => How::Unknown,
        _ => How::patched(hunks.into_iter().map(Excerpt::from)),
    };
    Some(Change { path: file.text("filePath")?, how })
}

fn hunks_in(fields: &Fields, name: &str) -> Vec<ParsedHunk> {
    let read = |logged: &Fields| {
        let mut hunk = ParsedHunk::default();
        for line in logged.json("lines")?.as_array()? {
            hunk.push(line.as_str()?);
        }
        Some(hunk)
    };
    fields.list(name).iter().map(read).collect::<Option<_>>().unwrap_or_default()
}
