//! Applying a tool's replacements to a file, or taking them back. One that fits in no place, or in several,
//! fails.

use crate::text::LineStarts;
use crate::wire::{apply, wire};
use memchr::memmem;

#[apply(wire)]
pub struct Replacement {
    pub before: String,
    pub after: String,
    /// The first line of each side, counted from 0.
    pub lines: Option<(u32, u32)>,
}

/// `parts` are in the order of the file.
pub(crate) fn forwards(bytes: &[u8], parts: &[Replacement]) -> Option<Vec<u8>> {
    replace(bytes, parts, false)
}

pub(crate) fn backwards(bytes: &[u8], parts: &[Replacement]) -> Option<Vec<u8>> {
    replace(bytes, parts, true)
}

/// Agents spell the lines of a CRLF file with LF.
fn replace(bytes: &[u8], parts: &[Replacement], backwards: bool) -> Option<Vec<u8>> {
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
) -> Option<Vec<u8>> {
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
    Some(result)
}

pub(crate) fn only_place(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    let first = memmem::find(bytes, wanted)?;
    bytes.get(first + 1..).is_none_or(|rest| memmem::find(rest, wanted).is_none()).then_some(first)
}
