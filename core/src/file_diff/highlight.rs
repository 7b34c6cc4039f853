//! Marks the changed words of lines that replace each other.

use crate::rows::{Line, Span};
use crate::words::{diff_words, utf16_length};

/// A line with less than this share of its text unchanged reads better with no marks.
const MIN_PERCENT_KEPT: u32 = 20;

pub fn highlight(before: &mut [Line], after: &mut [Line]) {
    if before.is_empty() || after.is_empty() {
        return;
    }
    let joined = |lines: &[Line]| lines.iter().flat_map(|line| [&line.text, "\n"]).collect::<String>();
    let (old, new) = (joined(before), joined(after));
    let blocks = diff_words(old.as_bytes(), new.as_bytes()).blocks;
    mark(before, onto_whole_lines(&old, blocks.iter().map(|block| block.before)));
    mark(after, onto_whole_lines(&new, blocks.iter().map(|block| block.after)));
}

/// A new line that begins like the next one shows up as the end of the first and the start of the second.
/// Sliding such a span back to the start of its line marks the same text, and leaves the old line clean.
fn onto_whole_lines(text: &str, spans: impl Iterator<Item = Span>) -> impl Iterator<Item = Span> {
    const NEWLINE: u16 = b'\n' as u16;
    let units: Vec<u16> = text.encode_utf16().collect();
    let mut floor = 0;
    spans.map(move |span| {
        let (start, end) = (span.start as usize, span.end() as usize);
        let (gap, changed) = (&units[floor..start], &units[start..end]);
        let opens_line = floor == 0 || units[floor - 1] == NEWLINE || gap.contains(&NEWLINE);
        let opening = gap.rsplit(|unit| *unit == NEWLINE).next().unwrap_or_default();
        floor = end;
        match changed.strip_suffix(opening) {
            Some([.., NEWLINE]) if opens_line => Span { start: span.start - opening.len() as u32, ..span },
            _ => span,
        }
    })
}

/// Deals spans of the joined text out to its lines.
fn mark(lines: &mut [Line], spans: impl Iterator<Item = Span>) {
    let mut spans = spans.peekable();
    let mut start = 0;
    for line in lines {
        let end = start + utf16_length(line.text.as_bytes());
        while let Some(span) = spans.peek().filter(|span| span.start <= end) {
            let inside = span.start.max(start) - start..span.end().min(end).saturating_sub(start);
            if !inside.is_empty() {
                line.words.push(inside.into());
            }
            if span.end() > end {
                break;
            }
            spans.next();
        }
        if is_mostly_marked(line) {
            line.words.clear();
        }
        start = end + 1;
    }
}

fn is_mostly_marked(line: &Line) -> bool {
    let indent = line.text.bytes().take_while(u8::is_ascii_whitespace).count() as u32;
    let length = utf16_length(line.text.as_bytes()) - indent;
    let marked: u32 = line.words.iter().map(|word| word.end().saturating_sub(word.start.max(indent))).sum();
    (length - marked) * 100 < length * MIN_PERCENT_KEPT
}
