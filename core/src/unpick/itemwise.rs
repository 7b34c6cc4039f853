//! A place undone through the lists in it.

use super::form::Text;
use super::layout::{Texts, reindented};
use super::lists::{ListEdit, Rewritten, undo_items};
use super::nesting::{is_blank, is_import};
use super::place::{Place, overlaps};
use super::settle::{Check, Fate, Part, conflict, part};
use super::split::split;
use crate::rows::Span;
use crate::scan::{common_prefix, common_suffix};
use std::ops::Range;

/// The part of an edit that changes anything: in the current text, and in its own.
fn trimmed(edit: &ListEdit, texts: &Texts) -> (Range<usize>, Range<usize>) {
    let old = &texts.current.bytes[edit.bytes.clone()];
    let head = common_prefix(old, &edit.text);
    let tail = common_suffix(&old[head..], &edit.text[head..]);
    (edit.bytes.start + head..edit.bytes.end - tail, head..edit.text.len() - tail)
}

/// The place undone as one list, or else line by line, each line as a list or as it stands.
pub(super) fn itemwise(place: &Place, texts: &Texts) -> Option<Part> {
    let current = texts.current;
    let (mut edits, mut lists, mut rewritten) = (Vec::new(), Vec::new(), Rewritten::Nothing);
    let mut take = |edit: ListEdit, edits: &mut Vec<(Range<usize>, Vec<u8>)>| {
        let (bytes, text) = trimmed(&edit, texts);
        edits.push((bytes, edit.text[text].to_vec()));
        lists.push(edit.expected);
        rewritten = if edit.rewritten > rewritten { edit.rewritten } else { rewritten };
    };
    if let Some(edit) = undo_items(place.origin, place, texts) {
        take(edit, &mut edits);
    } else {
        let mut understood: Vec<Span> = Vec::new();
        for piece in split(place.origin, texts.before.lines(), texts.after.lines()) {
            let (written, wanted) =
                (texts.after.join(&piece.after.range()), texts.before.join(&piece.before.range()));
            let found = current.find_once(written, &place.lines);
            if let Some(lines) = found.or_else(|| texts.find_relaid(&piece.after.range(), &place.lines)) {
                edits.push((current.offsets(&lines), reindented(wanted, written, current.join(&lines))));
                understood.push(lines.into());
            } else {
                let edit = undo_items(piece, place, texts)?;
                understood.push(Span::from(
                    current.line_at(edit.bytes.start).saturating_sub(1)..current.line_at(edit.bytes.end) + 2,
                ));
                take(edit, &mut edits);
            }
        }
        let is_known = |line: u32| {
            let text = current.lines().get(line);
            is_blank(text)
                || is_import(text)
                || understood.iter().any(|own| overlaps(*own, &(line..line + 1)))
        };
        edits.sort_by_key(|edit| edit.0.start);
        if lists.is_empty()
            || !place.lines.clone().all(is_known)
            || !edits.is_sorted_by(|a, b| a.0.end <= b.0.start)
        {
            return None;
        }
    }
    let (lines, wanted) = in_whole_lines(&edits, &place.lines, current)?;
    let is_out = wanted == current.join(&lines);
    Some(match rewritten {
        Rewritten::Nothing => {
            let fate = if is_out { Fate::Out } else { Fate::Clear };
            Part { lines, wanted, is_itemwise: true, check: Check::Lists(lists), ..part(place, fate) }
        }
        Rewritten::Neighbour if lines == place.lines => {
            Part { suggestion: Some(wanted), ..conflict(place, texts) }
        }
        Rewritten::Neighbour => conflict(place, texts),
        Rewritten::Own => {
            let mut part =
                Part { lines, wanted, suggestion: None, is_itemwise: true, ..conflict(place, texts) };
            part.clashes
                .retain(|clash| clash.is_rewrite || place.clashes.iter().all(|other| !other.is_rewrite));
            part
        }
    })
}

/// The lines that the edits change, along with `own`, and their new text.
fn in_whole_lines(
    edits: &[(Range<usize>, Vec<u8>)],
    own: &Range<u32>,
    text: &Text,
) -> Option<(Range<u32>, Vec<u8>)> {
    let top = text.line_at(edits.first()?.0.start).min(own.start);
    let (mut copied, mut new) = (text.offsets(&(top..top)).start, Vec::new());
    for (bytes, replacement) in edits {
        new.extend_from_slice(&text.bytes[copied..bytes.start]);
        new.extend_from_slice(replacement);
        copied = bytes.end;
    }
    let line = text.line_at(copied);
    let is_at_line_end =
        text.offsets(&(line..line)).start == copied && new.last().is_none_or(|last| *last == b'\n');
    let bottom = (line + u32::from(!is_at_line_end)).clamp(own.end, text.lines().count());
    new.extend_from_slice(&text.bytes[copied..text.offsets(&(top..bottom)).end]);
    Some((top..bottom, new))
}
