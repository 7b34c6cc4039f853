//! DSH session logs, from version 0 to version 4.

use super::LogHeader;
use super::changes::{Change, Excerpt, How, from_arguments};
use super::session::{OpenCall, Session};
use crate::agents::fields::Fields;
use crate::history::WriteScope;
use crate::versions::Versions;

#[derive(Default)]
pub struct Reader {
    /// A fork begins with a copy of its parent's events: so many of them, or else those older than itself.
    seed_length: Option<f64>,
    forked_at: Option<f64>,
}

impl Reader {
    pub fn read(
        &mut self,
        kind: &str,
        row: &Fields,
        session: &mut Session,
        versions: &dyn Versions,
    ) -> Result<(), &'static str> {
        if kind == "session" {
            return self.read_header(row, session);
        }
        // A fork works where its parent did, so inherited moves count.
        if matches!(kind, "working-directory/change" | "workspace-root/change") {
            session.cwd = row.under(&["data"]).text("cwd").ok_or("the move names no folder")?;
        }
        if !["turn/", "tool/", "user/"].iter().any(|family| kind.starts_with(family)) {
            return Ok(());
        }
        let at = row.millis("time").ok_or("the row has no time")?;
        let is_inherited = match self.seed_length {
            Some(length) => row.number("seq").is_some_and(|seq| seq < length),
            None => self.forked_at.is_some_and(|forked_at| at < forked_at),
        };
        // Compaction repeats rows, to replace them in what the model sees.
        if is_inherited || row.object("surfaceOp").is_some_and(|surface| !surface.is("op", "append")) {
            return Ok(());
        }
        let data = row.object("data").ok_or("the row has no data")?;
        // Each of a turn's rows names it, so a damaged start loses nothing else.
        if let Some(turn) = data.number("turn") {
            session.start_turn(turn.to_string(), None, at);
        }
        let open_call = |key: &str| -> Result<OpenCall, &'static str> {
            let (key, tool) = data.text(key).zip(data.text("name")).ok_or("the call has no id or no name")?;
            Ok(OpenCall::new(&key, &tool, data.json("arguments").unwrap_or_default(), at))
        };
        match kind {
            "turn/end" => {
                let reason = data.under(&["reason"]);
                session.end_turn(at, reason.is("kind", "aborted") || reason.is("kind", "interrupted"));
            }
            "user/message" if data.under(&["source"]).is("kind", "user") => {
                session.prompt(&data.words("content"));
            }
            "tool/call" => session.start_call(open_call("callId")?),
            "tool/result" => {
                // Version 4 moved the fields of the result's one block up into the message.
                let message = data.under(&["message"]);
                let block = message.list("content").into_iter().find(|block| block.is("type", "tool-result"));
                let result = block.unwrap_or(message);
                let key = result.text("toolCallId").ok_or("the result names no call")?;
                if let Some(open) = session.answer(&key) {
                    let changes = changes_of(&open, &result, &data.under(&["meta"]));
                    session.end_call(open, changes, at, versions);
                }
            }
            "tool/code-dispatch" | "tool/ptc-dispatch" => {
                let open = open_call("subCallId")?;
                let changes = changes_of(&open, &data, &data.under(&["meta"]));
                session.end_call(open, changes, at, versions);
            }
            _ => {}
        }
        Ok(())
    }

    fn read_header(&mut self, row: &Fields, session: &mut Session) -> Result<(), &'static str> {
        let (id, cwd) = row.text("id").zip(row.text("cwd")).ok_or("the header has no id or no folder")?;
        let parent = row.text("parentSession");
        self.seed_length = row.number("seedLength");
        self.forked_at = row.millis("createdAt").filter(|_| parent.is_some() || row.flag("isSeeded"));
        let parent = parent.filter(|_| row.is("origin", "subagent"));
        session.begin(LogHeader {
            agent: "dsh".into(),
            session: id,
            parent,
            cwd,
            is_fork: self.forked_at.is_some(),
            unique_keys: false,
        });
        Ok(())
    }
}

fn changes_of(open: &OpenCall, result: &Fields, meta: &Fields) -> Vec<Change> {
    let diffs = meta.list("diffs");
    if result.flag("isError") || (open.call.reach != WriteScope::Named && diffs.is_empty()) {
        return Vec::new();
    }
    // A hunk's lines are joined, so its last line feed is missing.
    let side = |diff: &Fields, name| diff.text(name).map(|text| text + "\n").unwrap_or_default();
    let mut changes = Vec::new();
    for hunks in diffs.chunk_by(|one, next| one.text("path") == next.text("path")) {
        let excerpts =
            hunks.iter().map(|diff| Excerpt { before: side(diff, "oldText"), after: side(diff, "newText") });
        changes.extend(hunks[0].text("path").map(|path| Change { path, how: How::patched(excerpts) }));
    }
    if !changes.is_empty() {
        return changes;
    }
    let created =
        open.arguments["command"] == "create" || result.words("content").contains("\nCreated file\n");
    from_arguments(open, created)
}
