//! What an undo writes, and what stands in its way.

use super::phrases::uncertain_text;
use super::{capped, counts_text, join_facts};
use crate::terminal::{Style, paint, plain};
use turnback_core::history::{Author, State};
use turnback_core::undo::{Culprit, FileWrite, Obstacle, ObstacleReason, Outcome, Overlap, Remedy};

const MAX_LISTED: usize = 50;
const MAX_OVERLAPS: usize = 3;
const MAX_LINES: usize = 6;
const MAX_LINE_BYTES: usize = 200;

/// Its option's name, and what it does.
pub const fn remedy_text(remedy: Remedy) -> (&'static str, &'static str) {
    match remedy {
        Remedy::Partial => ("partial", "do what is safe, and leave the rest"),
        Remedy::Uncertain => ("uncertain", "take the uncertain changes too"),
        Remedy::Force => ("force", "write those files all the same (`turnback redo` takes that back)"),
    }
}

fn write_text(write: &FileWrite) -> Vec<String> {
    let letter = match (&write.before, &write.after) {
        (_, State::Absent) => 'D',
        (State::Absent, _) => 'A',
        _ => 'M',
    };
    let facts = [
        Some(format!("  {letter} {}", plain(&write.path))),
        (write.counts.added + write.counts.removed > 0).then(|| counts_text(write.counts)),
        write.merged.then(|| paint(Style::Dim, "later changes stay")),
        write.forced.then(|| paint(Style::Red, "later changes are overwritten")),
        write.incidental.then(|| paint(Style::Yellow, "changed during a long command")),
    ];
    vec![join_facts(facts, "  ")]
}

fn overlap_text(overlap: &Overlap) -> Vec<String> {
    let side = |label: &str, text: &str, style| {
        let lines: Vec<_> = if text.is_empty() { vec!["(nothing)"] } else { text.lines().collect() };
        capped(&lines, MAX_LINES, "      ", |line| {
            let shown = plain(&line[..line.floor_char_boundary(MAX_LINE_BYTES)]);
            vec![format!("      {} {}", paint(Style::Dim, label), paint(style, shown))]
        })
    };
    let (first, last) = (overlap.lines.start + 1, overlap.lines.end());
    let place =
        if last > first { format!("    Lines {first}–{last}") } else { format!("    Line {first}") };
    [vec![place], side("now   ", &overlap.current, Style::Red), side("wanted", &overlap.wanted, Style::Green)]
        .concat()
}

fn conflict_text(by: &[Culprit]) -> String {
    let mut names: Vec<String> = Vec::new();
    for culprit in by {
        let name = match (culprit.author, culprit.turn) {
            (Author::Agent, Some(turn)) => format!("turn {turn}"),
            (Author::Agent, None) => "an agent".into(),
            (Author::Uncertain, _) => "someone unknown".into(),
            (Author::Outside, _) => "you or another program".into(),
            (Author::Undo, _) => "an undo".into(),
            (Author::Redo, _) => "a redo".into(),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let since = if names.is_empty() {
        "It has changed since".into()
    } else {
        format!("Changed since by {}", names.join(" and "))
    };
    since + ", in a way that does not merge."
}

fn reason_text(obstacle: &Obstacle) -> String {
    let detail = |otherwise| plain(obstacle.detail.as_deref().unwrap_or(otherwise));
    let text = match obstacle.reason {
        ObstacleReason::Conflict => &conflict_text(&obstacle.by),
        ObstacleReason::Uncertain => &uncertain_text(obstacle.doubt),
        ObstacleReason::Uncaptured => "Its contents were not captured.",
        ObstacleReason::Damaged => "A stored version is missing or corrupt.",
        ObstacleReason::Obstructed => "Something else stands in its place, or in place of a folder above it.",
        ObstacleReason::OutsideRoot => "It lies outside the workspace. Undo it on its own.",
        ObstacleReason::Kept => "You kept it.",
        ObstacleReason::ReadOnly => "It was imported or is only an excerpt.",
        ObstacleReason::Unwritable => "You may not write to its folder.",
        ObstacleReason::InUse => {
            &format!("{} has it open for writing, and would lose what it writes next.", detail("A program"))
        }
        ObstacleReason::DatabaseInUse => {
            &format!("{} has this database open. Stop it first.", detail("A program"))
        }
        ObstacleReason::HardLinked => {
            "It has other hard links, which would keep the change and be cut off from it."
        }
        ObstacleReason::OnlyCopy => &format!(
            "It holds the only copy of what was moved here from {}. Undo both together.",
            detail("elsewhere")
        ),
        ObstacleReason::Leftovers => {
            "This folder stays, because it holds other files too, such as ignored ones."
        }
    };
    format!("{}: {text}", serde_json::json!(obstacle.reason).as_str().unwrap_or_default())
}

fn obstacle_text(obstacle: &Obstacle) -> Vec<String> {
    let path = paint(if obstacle.blocking { Style::Yellow } else { Style::Dim }, plain(&obstacle.path));
    let heading = format!("  {path}  {}", reason_text(obstacle));
    [vec![heading], capped(&obstacle.overlaps, MAX_OVERLAPS, "    ", overlap_text)].concat()
}

pub fn files_text(outcome: &Outcome) -> Vec<String> {
    capped(&outcome.files, MAX_LISTED, "  ", write_text)
}

/// Those that block come first.
pub fn obstacles_text(outcome: &Outcome) -> Vec<String> {
    let mut obstacles: Vec<_> = outcome.obstacles.iter().collect();
    obstacles.sort_by_key(|obstacle| !obstacle.blocking);
    capped(&obstacles, MAX_LISTED, "  ", |obstacle| obstacle_text(obstacle))
}
