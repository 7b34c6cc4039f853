//! A conflict's sides, who wrote each, and what each way through it would cost.

use super::{capped, plural};
use crate::terminal::{Style, paint, plain};
use turnback_core::history::Author;
use turnback_core::undo::{Conflict, Culprit, Use};

const MAX_LINE_BYTES: usize = 200;
const MAX_TURNS_NAMED: usize = 3;

/// "turns 2, 3 and 11 more, and your own edits"
pub fn culprits_text<'a>(culprits: impl IntoIterator<Item = &'a Culprit>) -> String {
    let (mut turns, mut others) = (Vec::new(), Vec::new());
    for culprit in culprits {
        let name = match (culprit.author, culprit.turn) {
            (Author::Agent | Author::Uncertain, Some(turn)) => {
                turns.push(turn);
                continue;
            }
            (Author::Agent | Author::Uncertain, None) => "an agent",
            (Author::Outside, _) => "you or another program",
            (Author::Undo, _) => "an undo",
            (Author::Redo, _) => "a redo",
        };
        if !others.contains(&name) {
            others.push(name);
        }
    }
    turns.sort_unstable();
    turns.dedup();
    let list = |turns: &[u32]| turns.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let turns = match &turns[..] {
        [] => None,
        [turn] => Some(format!("turn {turn}")),
        [first, .., last] if turns.len() > MAX_TURNS_NAMED => {
            Some(format!("{} turns from {first} to {last}", turns.len()))
        }
        [rest @ .., last] => Some(format!("turns {} and {last}", list(rest))),
    };
    let names: Vec<&str> = turns.as_deref().into_iter().chain(others).collect();
    if names.is_empty() { "a later change".to_owned() } else { names.join(", and ") }
}

pub fn conflict_text(conflict: &Conflict, max_lines: usize) -> Vec<String> {
    let target = conflict.turn.map_or("was".to_owned(), |turn| format!("turn {turn}"));
    let width = target.len().max("wanted".len());
    let side = |label: &str, text: &str, style| {
        let lines: Vec<_> = if text.is_empty() { vec!["(nothing)"] } else { text.lines().collect() };
        capped(&lines, max_lines, "      ", |line| {
            let shown = plain(&line[..line.floor_char_boundary(MAX_LINE_BYTES)]);
            vec![format!(
                "      {} {}",
                paint(Style::Dim, format_args!("{label:width$}")),
                paint(style, shown)
            )]
        })
    };
    let (first, last) = (conflict.lines.start + 1, conflict.lines.end());
    let place = if last > first { format!("Lines {first}–{last}") } else { format!("Line {first}") };
    let deed =
        conflict.moved_to.as_ref().map_or("changed".to_owned(), |path| format!("moved to {}", plain(path)));
    [
        vec![format!("    {place}, {deed} by {}:", culprits_text(&conflict.by))],
        side(&target, &conflict.written, Style::Dim),
        side("now", &conflict.current, Style::Red),
        side("wanted", &conflict.wanted, Style::Green),
        conflict.suggestion.iter().flat_map(|text| side("or", text, Style::Yellow)).collect(),
    ]
    .concat()
}

/// "3 lines that turn 2 changed"
pub fn clashing_text(conflicts: &[&Conflict]) -> String {
    let lines: u32 = conflicts.iter().map(|conflict| conflict.lines.count).sum();
    format!(
        "{} changed by {}",
        plural(lines, "line"),
        culprits_text(conflicts.iter().flat_map(|conflict| &conflict.by))
    )
}

pub fn use_text(Use { name, path, by }: &Use) -> String {
    let user = if by.author == Author::Outside { "your own edit".to_owned() } else { culprits_text([by]) };
    paint(
        Style::Yellow,
        format_args!("Note: {user} uses `{}`, which this removes ({}).", plain(name), plain(path)),
    )
}
