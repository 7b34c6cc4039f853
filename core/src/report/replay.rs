//! Applying a step to a file, forwards or backwards. A step that fits in no place, or in several, fails.

use super::{Effect, Replacement};
use crate::text::LineStarts;
use memchr::memmem;
use std::rc::Rc;

/// A file's bytes. Nothing if it is absent.
pub(super) type Text = Option<Rc<[u8]>>;

fn text(content: &str) -> Text {
    Some(content.as_bytes().into())
}

impl Effect {
    pub(super) fn forwards(&self, before: &Text) -> Option<Text> {
        match self {
            Effect::Replace { parts } => replace(before.as_ref()?, parts, false).map(Some),
            Effect::Write { content } | Effect::Create { content } => Some(text(content)),
            Effect::Delete { content } => (*before == text(content)).then_some(None),
            Effect::Unknown => None,
        }
    }

    pub(super) fn backwards(&self, after: &Text) -> Option<Text> {
        match self {
            Effect::Replace { parts } => replace(after.as_ref()?, parts, true).map(Some),
            Effect::Delete { content } => after.is_none().then(|| text(content)),
            Effect::Write { .. } | Effect::Create { .. } | Effect::Unknown => None,
        }
    }

    /// It gives the same result whatever the file held, so replaying it proves nothing about that.
    pub(super) fn overwrites(&self) -> bool {
        matches!(self, Effect::Write { .. } | Effect::Create { .. })
    }
}

/// Agents spell the lines of a CRLF file with LF.
fn replace(bytes: &[u8], parts: &[Replacement], backwards: bool) -> Option<Rc<[u8]>> {
    let as_crlf = || replace_spelled(bytes, parts, backwards, |text| text.replace('\n', "\r\n"));
    let as_given = || replace_spelled(bytes, parts, backwards, str::to_owned);
    match memmem::find(bytes, b"\r\n") {
        Some(_) if !parts.iter().any(|part| part.before.contains('\r') || part.after.contains('\r')) => {
            as_crlf().or_else(as_given)
        }
        _ => as_given(),
    }
}

fn replace_spelled(
    bytes: &[u8],
    parts: &[Replacement],
    backwards: bool,
    spell: fn(&str) -> String,
) -> Option<Rc<[u8]>> {
    let starts = LineStarts::of(bytes);
    let lines = starts.over(bytes);
    let mut result = Vec::with_capacity(bytes.len());
    let mut done = 0;
    for part in parts {
        let (from, to) = if backwards { (&part.after, &part.before) } else { (&part.before, &part.after) };
        let (from, to) = (spell(from), spell(to));
        let numbered = (part.lines.map(|(before, after)| if backwards { after } else { before }))
            .filter(|line| *line <= lines.count())
            .map(|line| lines.join(0..line).len())
            .filter(|at| *at >= done && bytes[*at..].starts_with(from.as_bytes()));
        let at = numbered.or_else(|| Some(done + only_place(&bytes[done..], from.as_bytes())?))?;
        result.extend_from_slice(&bytes[done..at]);
        result.extend_from_slice(to.as_bytes());
        done = at + from.len();
    }
    result.extend_from_slice(&bytes[done..]);
    Some(result.into())
}

fn only_place(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    let first = memmem::find(bytes, wanted)?;
    bytes.get(first + 1..).is_none_or(|rest| memmem::find(rest, wanted).is_none()).then_some(first)
}
