//! Turns, and the files that they changed.

use super::notice::notices_text;
use super::phrases::{doubt_text, gap_text, status_text};
use super::{counts_text, join_facts, plural, time_text};
use crate::terminal::{Style, paint, plain};
use turnback_core::history::{Author, Doubt, Status};
use turnback_core::review::{Change, ChangeKind, Content, Counts, FileSummary, TurnSummary};

/// Of files that a turn changed only in passing, a list shows no more.
const MAX_UNFOLDED: usize = 5;
const PROMPT_LENGTH: usize = 100;

/// What a file's line says, be it of one change or of a whole turn's.
pub struct FileLine<'a> {
    pub path: &'a str,
    pub from: Option<&'a str>,
    pub kind: ChangeKind,
    pub content: Content,
    pub counts: Counts,
    pub status: Status,
    pub finished: bool,
    pub author: Author,
    pub doubt: Option<Doubt>,
    pub outside_root: bool,
}

impl<'a> From<&'a Change> for FileLine<'a> {
    fn from(change: &'a Change) -> Self {
        let Change { kind, content, counts, status, author, doubt, outside_root, .. } = *change;
        let (path, from) = (&change.path, change.from.as_deref());
        FileLine {
            path,
            from,
            kind,
            content,
            counts,
            status,
            finished: !change.has_pending(),
            author,
            doubt,
            outside_root,
        }
    }
}

impl<'a> From<&'a FileSummary> for FileLine<'a> {
    fn from(file: &'a FileSummary) -> Self {
        let FileSummary { kind, content, counts, status, doubt, outside_root, .. } = *file;
        let (path, from) = (&file.path, file.from.as_deref());
        let author = if file.uncertain { Author::Uncertain } else { Author::Agent };
        FileLine {
            path,
            from,
            kind,
            content,
            counts,
            status,
            finished: file.finished,
            author,
            doubt,
            outside_root,
        }
    }
}

pub fn file_text<'a>(file: impl Into<FileLine<'a>>) -> String {
    let file = file.into();
    let letter = match file.kind {
        ChangeKind::Created => 'A',
        ChangeKind::Modified => 'M',
        ChangeKind::Deleted => 'D',
        ChangeKind::Renamed => 'R',
    };
    let from = file.from.map(|from| format!("{} → ", plain(from))).unwrap_or_default();
    let (remark, warning) = (|text: &str| paint(Style::Dim, text), |text: &str| paint(Style::Yellow, text));
    let content = match file.content {
        Content::Text | Content::Unchanged => None,
        Content::Binary => Some(remark("binary")),
        Content::Link => Some(remark("link")),
        Content::Fragment => Some(remark("excerpt")),
        Content::LineEndings => Some(remark("line endings")),
        Content::Uncaptured => Some(warning("not captured")),
        Content::Damaged => Some(warning("damaged")),
    };
    let facts = [
        Some(format!("{letter} {from}{}", plain(file.path))),
        (file.counts.added + file.counts.removed > 0).then(|| counts_text(file.counts)),
        content,
        (file.author == Author::Uncertain).then(|| warning("uncertain")),
        (file.author == Author::Outside).then(|| remark("outside")),
        file.outside_root.then(|| remark("outside the workspace")),
        status_text(file.status, file.finished).map(remark),
        file.doubt.map(doubt_text).map(remark),
    ];
    join_facts(facts, "  ")
}

/// Its start, on one line.
pub fn prompt_text(prompt: &str) -> String {
    let words: Vec<_> = prompt.split_whitespace().take(PROMPT_LENGTH).collect();
    let line = words.join(" ");
    match line.char_indices().nth(PROMPT_LENGTH) {
        Some((end, _)) => plain(&line[..end]) + "…",
        None => plain(&line),
    }
}

pub fn turn_heading(TurnSummary { turn, changes, .. }: &TurnSummary) -> Vec<String> {
    let state = match &turn.source {
        Some(source) => Some(format!("imported from {}", plain(source))),
        None if turn.interrupted => Some("interrupted".into()),
        None => turn.ended_at.is_none().then(|| "not ended".into()),
    };
    let facts = join_facts([Some(plain(&turn.agent)), Some(time_text(turn.started_at)), state], " · ");
    let size = match changes.files.len() {
        0 if turn.source.is_some() => paint(Style::Dim, "no edits in its log"),
        0 if !changes.ignored.is_empty() => plural(changes.ignored.len(), "ignored file"),
        0 if !changes.notices.is_empty() => paint(Style::Dim, "no source changed"),
        0 => paint(Style::Dim, "no files changed"),
        files => format!("{} {}", plural(files, "file"), counts_text(changes.counts)),
    };
    let number = paint(Style::Bold, format_args!("Turn {}", turn.turn));
    let mut lines = vec![format!("{number}  {size}  {}", paint(Style::Dim, facts))];
    if !turn.prompt.is_empty() {
        lines.push(format!("  {}", paint(Style::Cyan, prompt_text(&turn.prompt))));
    }
    lines.extend(turn.gaps.iter().map(|&gap| format!("  {}", paint(Style::Yellow, gap_text(gap)))));
    lines
}

pub fn turn_text(summary: &TurnSummary, max_files: usize) -> Vec<String> {
    let listed = |files: &[FileSummary], max_files: usize| {
        let (rest, turn) = (files.len().saturating_sub(max_files), summary.turn.turn);
        let more = (rest > 0).then(|| paint(Style::Dim, format_args!("  {rest} more: turnback log {turn}")));
        files
            .iter()
            .take(max_files)
            .map(|file| format!("  {}", file_text(file)))
            .chain(more)
            .collect::<Vec<_>>()
    };
    let list = |files: &[FileSummary]| listed(files, max_files);
    let mut lines = turn_heading(summary);
    let (by_git, own): (Vec<_>, Vec<_>) =
        summary.changes.files.iter().cloned().partition(|file| file.doubt == Some(Doubt::BranchMoved));
    if by_git.len() > MAX_UNFOLDED && max_files < usize::MAX {
        lines.extend(list(&own));
        let folded = format!(
            "  {} from a checkout, pull or merge: turnback log {}",
            plural(by_git.len(), "file"),
            summary.turn.turn
        );
        lines.push(paint(Style::Dim, folded));
    } else {
        lines.extend(list(&summary.changes.files));
    }
    if !summary.changes.ignored.is_empty() {
        lines.push(paint(Style::Dim, "  Ignored files:"));
        lines.extend(listed(
            &summary.changes.ignored,
            if max_files < usize::MAX { MAX_UNFOLDED } else { max_files },
        ));
    }
    lines.extend(notices_text(&summary.changes.notices));
    if !summary.changes.outside.is_empty() {
        lines.push(paint(Style::Dim, "  Changed meanwhile, not by the agent:"));
        lines.extend(list(&summary.changes.outside));
    }
    lines
}
