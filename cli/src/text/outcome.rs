//! What an undo writes, and what stands in its way.

use super::conflict::{clashing_text, conflict_text, culprits_text};
use super::phrases::uncertain_text;
use super::{capped, counts_text, join_facts, plural};
use crate::terminal::{Style, paint, plain};
use turnback_core::history::State;
use turnback_core::undo::{FileWrite, Obstacle, ObstacleReason, OtherSession, Outcome, Remedy};

const MAX_LISTED: usize = 50;
const MAX_OVERLAPS: usize = 3;
const MAX_LINES: usize = 6;

/// Its option's name, and what it would do about this refusal.
pub fn remedy_text(remedy: Remedy, outcome: &Outcome) -> (&'static str, String) {
    let blocking = || outcome.obstacles.iter().filter(|obstacle| obstacle.blocking);
    let conflicts: Vec<_> = blocking().flat_map(|obstacle| &obstacle.overlaps).collect();
    let whole = blocking()
        .filter(|obstacle| obstacle.overlaps.is_empty() && obstacle.reason.yields_to_force())
        .count();
    match remedy {
        Remedy::Partial => (
            "partial",
            format!(
                "write the {} with nothing in the way, and leave the rest",
                plural(outcome.files.len(), "file")
            ),
        ),
        Remedy::Uncertain => ("uncertain", "take the uncertain changes too".into()),
        Remedy::WithLater => {
            let dependents = culprits_text(blocking().flat_map(|obstacle| &obstacle.dependents));
            ("with-later", format!("also take back the hunks that build on it, by {dependents}"))
        }
        Remedy::Merge => ("merge", "remove nothing later: write conflict markers for you to settle".into()),
        Remedy::Force => {
            if whole == 0 && conflicts.iter().all(|it| it.moved_to.is_some() && it.wanted.trim().is_empty()) {
                return ("force", "undo the rest, and leave the moved lines where they are".into());
            }
            let lost = [
                (!conflicts.is_empty()).then(|| clashing_text(&conflicts)),
                (whole > 0).then(|| plural(whole, "whole file")),
            ];
            ("force", format!("overwrite {}", join_facts(lost, ", and ")))
        }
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
        (write.merged && write.markers == 0).then(|| paint(Style::Dim, "later changes stay")),
        write.forced.then(|| match &write.overwritten[..] {
            [] => paint(Style::Red, "later changes are overwritten"),
            lost => paint(Style::Red, format_args!("overwritten: later changes by {}", culprits_text(lost))),
        }),
        (write.markers > 0)
            .then(|| paint(Style::Yellow, format_args!("{} marked", plural(write.markers, "conflict")))),
        write.incidental.then(|| paint(Style::Yellow, "changed during a long command")),
    ];
    vec![join_facts(facts, "  ")]
}

fn reason_text(obstacle: &Obstacle) -> String {
    let detail = |otherwise| plain(obstacle.detail.as_deref().unwrap_or(otherwise));
    let text = match obstacle.reason {
        ObstacleReason::Conflict => {
            &format!("Changed since by {}, in a way that does not merge.", culprits_text(&obstacle.by))
        }
        ObstacleReason::Unresolved => {
            "It still holds conflict markers. Settle them and add --resolved, or run `turnback redo`."
        }
        ObstacleReason::Unencodable => "Its encoding cannot hold the result.",
        ObstacleReason::Uncertain => &uncertain_text(obstacle.doubt),
        ObstacleReason::Uncaptured => "Its contents were not captured.",
        ObstacleReason::Damaged => "A stored version is missing or corrupt.",
        ObstacleReason::Obstructed => "Something else stands in its place, or in place of a folder above it.",
        ObstacleReason::OutsideRoot => match &obstacle.detail {
            Some(from) => &format!("It was moved in from {}. --file moves it back.", plain(from)),
            None => "It lies outside the workspace. --file takes it.",
        },
        ObstacleReason::Ignored => {
            "The turn did not name it, so a running program may have changed it. --file takes it."
        }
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
            "It may hold the only copy of what was in {}, which this undo does not bring back.",
            detail("elsewhere")
        ),
        ObstacleReason::CutShort => "It would go back to being cut short, as if in the middle of a write.",
        ObstacleReason::Leftovers => {
            "This folder stays, because it holds other files too, such as ignored ones."
        }
    };
    match obstacle.reason {
        ObstacleReason::Conflict => format!("conflict: {text}"),
        ObstacleReason::Uncertain => format!("uncertain: {text}"),
        ObstacleReason::Damaged => format!("damaged: {text}"),
        _ => text.to_owned(),
    }
}

fn obstacle_text(obstacle: &Obstacle) -> Vec<String> {
    let path = paint(if obstacle.blocking { Style::Yellow } else { Style::Dim }, plain(&obstacle.path));
    let heading = format!("  {path}  {}", reason_text(obstacle));
    [
        vec![heading],
        capped(&obstacle.overlaps, MAX_OVERLAPS, "    ", |conflict| conflict_text(conflict, MAX_LINES)),
    ]
    .concat()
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

/// The later turns that a restore leaves.
pub fn other_sessions_text(Outcome { other_sessions, .. }: &Outcome) -> Vec<String> {
    if other_sessions.is_empty() {
        return Vec::new();
    }
    let line = |OtherSession { session, agent, turns }: &OtherSession| {
        let numbers: Vec<String> = turns.iter().take(MAX_LINES).map(u32::to_string).collect();
        let more = if turns.len() > MAX_LINES {
            format!(" and {} more", turns.len() - MAX_LINES)
        } else {
            String::new()
        };
        let noun = if turns.len() == 1 { "turn" } else { "turns" };
        vec![format!("  {noun} {}{more}  {}, session {}", numbers.join(", "), plain(agent), plain(session))]
    };
    let heading = "The later turns of other sessions stay (--all-sessions takes them too):".to_owned();
    [vec![heading], capped(other_sessions, MAX_LISTED, "  ", line)].concat()
}
