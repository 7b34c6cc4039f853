//! What `list_turns` and `undo_turn` tell the model. They name files, and quote none.

use super::Answer;
use super::wording::{count, shown};
use crate::history::{Author, Status};
use crate::notice::NoticeKind;
use crate::review::{ChangeKind, FileSummary, TurnSummary};
use crate::session_id;
use crate::undo::{Culprit, Obstacle, ObstacleReason, Outcome, Verdict};

pub const TURNS_PER_PAGE: u32 = 15;
const MAX_FILES: usize = 10;
const MAX_PROMPT_CHARS: usize = 300;

fn file_line(FileSummary { path, kind, counts, status, uncertain, .. }: &FileSummary) -> String {
    let kind = match kind {
        ChangeKind::Created => "created",
        ChangeKind::Modified => "modified",
        ChangeKind::Deleted => "deleted",
        ChangeKind::Renamed => "renamed to",
    };
    let status = match status {
        Status::Pending => "",
        Status::Kept => ", kept by the user",
        Status::Undone => ", undone",
        Status::Mixed => ", partly kept or undone",
    };
    let doubt = if *uncertain { ", perhaps not by the agent" } else { "" };
    format!("  {kind} {} +{} -{}{status}{doubt}", shown(path), counts.added, counts.removed)
}

fn capped(lines: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = lines.len().checked_sub(MAX_FILES).filter(|more| *more > 0);
    lines.take(MAX_FILES).chain(more.map(|more| format!("  and {more} more")))
}

/// `turns` are oldest first, with no secrets in their prompts. `own` is the turn that is asking.
pub fn turns_text(turns: &[TurnSummary], own: Option<u32>, clock: impl Fn(f64) -> String) -> String {
    let mut lines = Vec::new();
    for TurnSummary { turn, changes, .. } in turns.iter().rev() {
        let state = match &turn.source {
            Some(_) => " | imported, so it cannot be undone",
            None if own == Some(turn.turn) => " | this turn",
            None if turn.ended_at.is_none() => " | not ended",
            None => "",
        };
        let (session, time) = (session_id::short(&turn.session), clock(turn.started_at));
        lines.push(shown(&format!("Turn {} | {time} | {} session {session}{state}", turn.turn, turn.agent)));
        let prompt: String = turn.prompt.chars().take(MAX_PROMPT_CHARS).collect();
        lines.push(format!("  prompt: {}", serde_json::Value::from(prompt)));
        lines.extend(capped(changes.files.iter().map(file_line)));
        lines.extend(changes.files.is_empty().then(|| "  no files listed".to_owned()));
        let notices = changes.notices.iter().filter(|notice| notice.kind != NoticeKind::ChangedElsewhere);
        let notices: Vec<_> =
            notices.map(|it| format!("  no undo takes back: {}", shown(&it.text()))).collect();
        lines.extend(capped(notices.into_iter()));
    }
    match turns {
        [] => lines.push("No turn matches.".into()),
        [oldest, ..] if turns.len() == TURNS_PER_PAGE as usize => {
            lines.push(format!("More: before {}.", oldest.turn.turn))
        }
        _ => {}
    }
    lines.join("\n")
}

fn obstacle_line(Obstacle { path, reason, by, .. }: &Obstacle) -> String {
    let who = |culprit: &Culprit| match (culprit.author, culprit.turn) {
        (Author::Agent | Author::Uncertain, Some(turn)) => format!("turn {turn}"),
        _ => "the user".to_owned(),
    };
    let why = match reason {
        ObstacleReason::Conflict if by.is_empty() => "later work depends on it".to_owned(),
        ObstacleReason::Conflict => {
            format!("later work by {} depends on it", by.iter().map(who).collect::<Vec<_>>().join(", "))
        }
        ObstacleReason::Uncertain => "the change may not be the agent's".to_owned(),
        ObstacleReason::Uncaptured | ObstacleReason::Damaged => {
            "its contents are not in the history".to_owned()
        }
        ObstacleReason::OutsideRoot => "it lies outside the workspace".to_owned(),
        _ => "it cannot be written safely".to_owned(),
    };
    format!("  {}: {why}", shown(path))
}

pub fn undo_text(turn: u32, outcome: &Outcome) -> Answer {
    let list = |heading: String, lines: Vec<String>| {
        [heading].into_iter().chain(capped(lines.into_iter())).collect::<Vec<_>>().join("\n")
    };
    let obstacles: Vec<String> = outcome.obstacles.iter().map(obstacle_line).collect();
    let by_user = format!("`turnback undo {turn}` shows the user the details, and the ways through.");
    let done = match outcome.verdict {
        Verdict::Stale => return Err("The files changed meanwhile. Nothing was written; try again.".into()),
        Verdict::Refused => {
            return Err(list(format!("Cannot undo turn {turn}. Nothing was written."), obstacles)
                + "\n"
                + &by_user);
        }
        Verdict::Nothing => format!("Turn {turn} has nothing left to undo."),
        Verdict::Done => {
            let files = outcome.files.iter().map(|file| format!("  {}", shown(&file.path))).collect();
            let amount = count(outcome.files.len(), "file");
            match outcome.dry_run {
                true => list(format!("Undoing turn {turn} would write {amount}:"), files),
                false => {
                    list(format!("Undid turn {turn}, and wrote {amount}:"), files)
                        + "\nRead them again before you edit them. The user can take this back with `turnback redo`."
                }
            }
        }
    };
    Ok(if obstacles.is_empty() { done } else { done + "\n" + &list("Left as it is:".into(), obstacles) })
}
