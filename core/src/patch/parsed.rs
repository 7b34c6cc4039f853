//! What every patch format is parsed into.

use crate::rows::Span;
use crate::wire::{apply, wire};

#[apply(wire)]
#[derive(Copy, Default)]
pub enum PatchAction {
    Add,
    Delete,
    #[default]
    Update,
    /// `path` stays, and its copy at `move_to` gets the hunks.
    Copy,
}

#[apply(wire)]
#[derive(Default)]
pub struct ParsedFile {
    pub action: PatchAction,
    /// The path before the patch; for an added file, its new path.
    pub path: String,
    /// The path after the patch, if it is another.
    pub move_to: Option<String>,
    /// Git modes such as 0o100644, where the patch gives them.
    pub before_mode: Option<u32>,
    pub after_mode: Option<u32>,
    /// The contents changed, but not by lines.
    pub binary: bool,
    pub hunks: Vec<ParsedHunk>,
}

#[apply(wire)]
#[derive(Default)]
pub struct ParsedHunk {
    /// Where the hunk lies. Codex's format does not say.
    pub before_lines: Option<Span>,
    pub after_lines: Option<Span>,
    /// What follows `@@`: usually the enclosing function.
    pub heading: String,
    /// The text of each side, with its context.
    pub before: String,
    pub after: String,
    pub added: u32,
    pub removed: u32,
}

impl ParsedHunk {
    /// Adds a line of the body, given without its line feed, and says which sides have it. An empty line
    /// is context that lost its space.
    pub(crate) fn push(&mut self, line: &str) -> Option<(bool, bool)> {
        let (text, in_before, in_after) = match line.split_at_checked(1) {
            _ if matches!(line, "" | "\r") => (line, true, true),
            Some((" ", text)) => (text, true, true),
            Some(("-", text)) => (text, true, false),
            Some(("+", text)) => (text, false, true),
            _ => return None,
        };
        for (side, _) in
            [(&mut self.before, in_before), (&mut self.after, in_after)].into_iter().filter(|s| s.1)
        {
            side.push_str(text);
            side.push('\n');
        }
        self.added += u32::from(!in_before);
        self.removed += u32::from(!in_after);
        Some((in_before, in_after))
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("Invalid patch at line {line}: {problem}")]
pub struct PatchError {
    /// Counted from 1.
    pub line: usize,
    pub problem: &'static str,
}

/// A patch's lines, without their line feeds.
pub(super) struct Reader<'a> {
    rest: &'a str,
    taken: usize,
}

impl<'a> Reader<'a> {
    pub fn new(patch: &'a str) -> Self {
        Self { rest: patch.trim_start_matches('\u{feff}'), taken: 0 }
    }

    /// Takes the next line if `read` makes something of it.
    pub fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        let value = read(line)?;
        *self = Self { rest, taken: self.taken + 1 };
        Some(value)
    }

    /// Takes the next line if it has this prefix, and gives the rest of it without a carriage return.
    pub fn field(&mut self, prefix: &str) -> Option<&'a str> {
        self.take(|line| line.trim_end_matches('\r').strip_prefix(prefix))
    }

    /// An error about the line taken last.
    pub fn error(&self, problem: &'static str) -> PatchError {
        PatchError { line: self.taken.max(1), problem }
    }
}
