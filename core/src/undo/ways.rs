//! A conflict as a value, and the way through it that a request asks for.

use super::{Conflict, Culprit, Take, UndoOptions};
use crate::history::Edit;
use crate::versions::digest;
use std::ops::Range;

const MAX_QUOTED_BYTES: usize = 64 << 10;

pub(super) enum Way {
    Current,
    Wanted,
    Suggestion,
    Text(Vec<u8>),
    WithLater,
    Markers,
}

#[derive(Clone, Copy)]
pub(super) struct Ways<'a> {
    pub options: &'a UndoOptions,
    /// An ignored file's conflict blocks nothing, so an option meant for other files passes it by.
    pub applies_to_file: bool,
}

fn as_lines(text: &str) -> Vec<u8> {
    let mut bytes = text.replace("\r\n", "\n").into_bytes();
    bytes.extend(bytes.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
    bytes
}

impl Ways<'_> {
    pub fn is_resolved(self) -> bool {
        self.options.resolved
    }

    pub fn through(self, path: &str, conflict: Option<&Conflict>) -> Option<Way> {
        let chosen = |name: &str| self.options.choices.iter().rfind(|choice| choice.conflict == name);
        let Some(choice) = conflict.and_then(|conflict| chosen(&conflict.id)).or_else(|| chosen(path)) else {
            let UndoOptions { resolved, with_later, force, merge, .. } = *self.options;
            let ways = [
                (resolved, Way::Current),
                (with_later, Way::WithLater),
                (force, Way::Wanted),
                (merge, Way::Markers),
            ];
            return ways.into_iter().find(|way| way.0 && self.applies_to_file).map(|way| way.1);
        };
        Some(match choice.take {
            Take::Current => Way::Current,
            Take::Wanted => Way::Wanted,
            Take::Suggestion => Way::Suggestion,
            Take::Text => Way::Text(as_lines(choice.text.as_deref()?)),
        })
    }
}

/// Plain text, with a line feed after every line.
pub(super) struct Sides<'a> {
    pub lines: Range<u32>,
    pub written: &'a [u8],
    pub current: &'a [u8],
    pub wanted: &'a [u8],
    pub suggestion: Option<&'a [u8]>,
}

fn quote(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_QUOTED_BYTES + 4)]);
    match bytes.len() > MAX_QUOTED_BYTES {
        true => format!("{}…", &text[..text.floor_char_boundary(MAX_QUOTED_BYTES)]),
        false => text.into_owned(),
    }
}

impl Sides<'_> {
    /// `start` is the target's first line there. Unlike `lines`, it stays as other conflicts are settled.
    pub fn describe(&self, target: &Edit, start: u32, by: Vec<Culprit>) -> Conflict {
        let texts = [self.written, self.current, self.wanted, self.suggestion.unwrap_or_default()];
        Conflict {
            id: digest(&[&target.id.to_le_bytes(), &start.to_le_bytes(), self.current, self.wanted]),
            lines: self.lines.clone().into(),
            written: quote(self.written),
            turn: target.turn,
            current: quote(self.current),
            by,
            moved_to: None,
            wanted: quote(self.wanted),
            suggestion: self.suggestion.map(quote),
            cut: texts.iter().any(|text| text.len() > MAX_QUOTED_BYTES || str::from_utf8(text).is_err()),
        }
    }
}
