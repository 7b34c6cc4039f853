//! The user's remarks on lines, and what the agent is told of them.

use super::lines::{LineState, Lines};
use crate::history::{Author, Edit};
use crate::rows::Span;
use crate::secrets;
use crate::versions::Versions;
use crate::wire::{apply, wire};

const MAX_QUOTED_LINES: usize = 20;
const MAX_QUOTED_LINE_BYTES: usize = 300;
/// Hosts cut a long note short, so past this the comments come without their lines.
const MAX_QUOTED_BYTES: usize = 6000;

#[apply(wire)]
pub struct Comment {
    pub id: u32,
    /// Where the file is now.
    pub path: String,
    pub text: String,
    pub at: f64,
    /// The turn that wrote the lines.
    pub turn: Option<u32>,
    /// Where the lines are now, or in the version that was asked for. Empty if they are gone.
    pub lines: Span,
    /// The lines as they were. Missing for a private file.
    pub quote: Option<String>,
    /// What has become of the lines since.
    pub state: LineState,
    /// The turn that first changed or removed them.
    pub changed_by: Option<u32>,
    /// An agent has been given it, or it was copied for one.
    pub told: bool,
}

pub struct Followed {
    pub lines: Span,
    pub state: LineState,
    pub changed_by: Option<u32>,
}

/// Carries `lines` of `text` through the file's later edits, oldest first.
pub fn follow(text: &Lines, lines: Span, later: &[Edit], versions: &dyn Versions) -> Followed {
    let text_after = |edit: &Edit| Lines::of_state(&edit.after, versions);
    let Some(last) = later.last() else {
        return Followed { lines, state: LineState::Unchanged, changed_by: None };
    };
    let (place, state) = text.place_in(&text_after(last).unwrap_or_default(), lines);
    if state == LineState::Unchanged {
        return Followed { lines: place, state, changed_by: None };
    }
    // Halving finds an edit that changed them without reading every version.
    let is_intact = |edit: &Edit| {
        text_after(edit).is_some_and(|own| text.place_in(&own, lines).1 == LineState::Unchanged)
    };
    let (earlier, rest) = later.split_at(later.partition_point(is_intact).min(later.len() - 1));
    let changed_by = rest[0].turn.filter(|_| matches!(rest[0].author, Author::Agent | Author::Uncertain));
    // From the last version that had them, no earlier change beside them is taken for theirs.
    let closer = earlier.last().and_then(text_after).map(|intact| {
        intact.place_in(&text_after(last).unwrap_or_default(), text.place_in(&intact, lines).0)
    });
    let (lines, state) = closer.unwrap_or((place, state));
    Followed { lines, state, changed_by }
}

pub fn quote(text: &Lines, lines: Span) -> String {
    let filtered = secrets::filter_text(text.text()).text;
    let cut = |line: &str| match line.split_at(line.floor_char_boundary(MAX_QUOTED_LINE_BYTES)) {
        (line, "") => line.to_owned(),
        (start, _) => format!("{start}…"),
    };
    let own = filtered.lines().skip(lines.start as usize).take(MAX_QUOTED_LINES.min(lines.count as usize));
    let more = (lines.count as usize > MAX_QUOTED_LINES).then(|| "…".to_owned());
    own.map(cut).chain(more).collect::<Vec<_>>().join("\n")
}

/// `7` or `7-12`, counted from 1.
pub fn lines_text(lines: Span) -> String {
    match lines.count {
        0 | 1 => (lines.start + 1).to_string(),
        _ => format!("{}-{}", lines.start + 1, lines.end()),
    }
}

pub fn note_for_agent(comments: &[Comment]) -> Option<String> {
    let mut note = "The user left review comments. Address each of them.".to_owned();
    for Comment { path, text, lines, quote, state, .. } in comments {
        let since = match state {
            LineState::Unchanged => "",
            LineState::Changed => " (changed since the comment)",
            LineState::Removed => " (removed since the comment)",
        };
        let place = if path.contains(char::is_control) { format!("{path:?}") } else { path.clone() };
        note += &format!("\n\n{place}:{}{since}\n", lines_text(*lines));
        if let Some(quote) = quote.as_ref().filter(|_| note.len() < MAX_QUOTED_BYTES) {
            note.extend(quote.split('\n').flat_map(|line| ["> ", line, "\n"]));
        }
        note += text;
    }
    (!comments.is_empty()).then_some(note)
}
