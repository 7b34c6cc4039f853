//! A diff for people to read in a terminal: decoded, coloured, with the changed words marked.

use super::phrases::{status_text, uncaptured_text, uncertain_text};
use super::turn::{FileLine, file_text};
use crate::terminal::{Style, paint, plain};
use turnback_core::history::{Author, Doubt, State, UncapturedReason};
use turnback_core::review::{Change, ChangeKind, Content};
use turnback_core::rows::{Line, LineEnding, Row, RowRequest, Span};
use turnback_engine::review::{Pair, Review, RowsRequest};

fn line_text(Line { text, words, cut, ending, .. }: &Line) -> String {
    let units: Vec<u16> = text.encode_utf16().collect();
    let part = |start: u32, end: u32| {
        plain(&String::from_utf16_lossy(units.get(start as usize..end as usize).unwrap_or_default()))
    };
    let (mut result, mut done) = (String::new(), 0);
    for word in words {
        result += &(part(done, word.start) + &paint(Style::Inverse, part(word.start, word.end())));
        done = word.end();
    }
    let remark = match (cut, ending) {
        (0, LineEnding::None) => " (no final newline)".into(),
        (0, _) => String::new(),
        _ => format!(" … {cut} more bytes"),
    };
    result + &part(done, units.len() as u32) + &paint(Style::Dim, remark)
}

/// Hunks are numbered through all of a file's changes, as `undo --hunk` counts them.
pub fn row_text(row: &Row, change: &Change, hunks_before: usize) -> Vec<String> {
    let side = |line: &Option<Line>, style, sign| {
        line.as_ref().map(|line| paint(style, format!("{sign}{}", line_text(line))))
    };
    match row {
        Row::Fold { .. } => vec![],
        Row::Same { after, .. } => vec![format!(" {}", line_text(after))],
        Row::Changed { before, after } => {
            [side(before, Style::Red, '-'), side(after, Style::Green, '+')].into_iter().flatten().collect()
        }
        &Row::Hunk { hunk: number } => {
            let Some(hunk) = change.hunks.get(number as usize - 1) else { return vec![] };
            let range =
                |Span { start, count }| format!("{},{count}", if count > 0 { start + 1 } else { start });
            let ranges =
                paint(Style::Cyan, format_args!("@@ −{} +{} @@", range(hunk.before), range(hunk.after)));
            let status =
                status_text(hunk.status, false).map(|status| format!(", {status}")).unwrap_or_default();
            vec![format!(
                "{ranges} {}",
                paint(Style::Dim, format_args!("hunk {}{status}", hunks_before + number as usize))
            )]
        }
    }
}

/// Nothing where there are no lines to show.
pub fn all_rows(
    review: &Review,
    change: &Change,
    ignore_whitespace: bool,
) -> turnback_engine::Result<Vec<Row>> {
    if !matches!(change.content, Content::Text | Content::Link | Content::Fragment) {
        return Ok(Vec::new());
    }
    let pair = Pair::States { before: change.before.clone(), after: change.after.clone() };
    let rows = RowRequest { count: u32::MAX, ignore_whitespace, ..RowRequest::default() };
    Ok(review.rows(&RowsRequest { pair, rows })?.rows)
}

fn content_note(change: &Change) -> Option<&'static str> {
    Some(match (change.content, change.kind) {
        (Content::Text, _) | (Content::Unchanged, ChangeKind::Modified) => return None,
        (Content::Unchanged, ChangeKind::Renamed) => "Renamed, with the same contents.",
        (Content::Unchanged, _) => "Empty file.",
        (Content::LineEndings, _) => "Only the line endings changed.",
        (Content::Binary, _) => "Binary file. There are no lines to show.",
        (Content::Link, _) => "A symbolic link. Its target is shown as the text.",
        (Content::Fragment, _) => {
            "Excerpts only. The line numbers are not the file's, and this cannot be undone."
        }
        (Content::Damaged, _) => "A stored version is missing or corrupt. Run turnback doctor.",
        (Content::Uncaptured, _) => uncaptured_text(match (&change.before, &change.after) {
            (State::Uncaptured { reason, .. }, _) | (_, State::Uncaptured { reason, .. }) => *reason,
            _ => UncapturedReason::NoSnapshot,
        }),
    })
}

/// The file's name, and what there is to say above its rows or in place of them.
pub fn change_heading(change: &Change) -> Vec<String> {
    let author = match change.author {
        Author::Uncertain => Some(uncertain_text(change.doubt.or(Some(Doubt::Unexplained)))),
        Author::Outside => Some("Not the agent's change. Undoing the turn leaves it alone.".into()),
        _ => None,
    };
    let modes = match (&change.before, &change.after) {
        (State::File { mode: before, .. }, State::File { mode: after, .. }) if before != after => {
            Some(format!("File mode changed from {before:o} to {after:o}."))
        }
        _ => None,
    };
    let name = paint(Style::Bold, file_text(FileLine { doubt: None, ..change.into() }));
    let notes = [author, modes, content_note(change).map(String::from)];
    [name].into_iter().chain(notes.into_iter().flatten().map(|note| paint(Style::Dim, note))).collect()
}
