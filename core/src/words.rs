//! Which words differ between two texts.

use crate::diff::{Block, Diff, Placement, diff_pieces};
use crate::{rows::Span, text::Pieces};

/// Compares by word. The blocks count UTF-16 units, and changes parted only by spaces are one block.
pub fn diff_words(before: &str, after: &str) -> Diff {
    let (old_starts, new_starts) = (word_starts(before), word_starts(after));
    let old = Pieces { bytes: before.as_bytes(), starts: &old_starts };
    let new = Pieces { bytes: after.as_bytes(), starts: &new_starts };
    let diff = diff_pieces(old, new, Placement::Lowest);

    let mut joined: Vec<Block> = Vec::with_capacity(diff.blocks.len());
    for block in diff.blocks {
        match joined.last_mut() {
            Some(last)
                if old.join(last.before.end()..block.before.start).iter().all(|byte| *byte == b' ') =>
            {
                *last = last.through(block);
            }
            _ => joined.push(block),
        }
    }
    let (mut old_units, mut new_units) = (utf16_spans(old), utf16_spans(new));
    let in_units = |block: Block| Block { before: old_units(block.before), after: new_units(block.after) };
    Diff::new(joined.into_iter().map(in_units).collect(), diff.exact)
}

/// Converts spans of words, given in order, to spans of UTF-16 units.
fn utf16_spans(words: Pieces) -> impl FnMut(Span) -> Span {
    let (mut word, mut unit) = (0, 0);
    move |span| {
        let start = unit + utf16_length(words.join(word..span.start));
        let count = utf16_length(words.join(span.range()));
        (word, unit) = (span.end(), start + count);
        Span { start, count }
    }
}

pub(crate) fn utf16_length(utf8: &[u8]) -> u32 {
    utf8.iter().map(|&byte| u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0)).sum()
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Space,
    /// A word by itself: punctuation, a line end, or a character of a script written without spaces.
    Single,
    /// Belongs to the character before it: accents, variation selectors, joiners and skin tones.
    Mark,
}

fn class_of(character: char) -> Class {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => Class::Letter,
        ' ' | '\t' => Class::Space,
        '\0'..='\x7f' | '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'.. => Class::Single,
        '\u{300}'..='\u{36f}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' => {
            Class::Mark
        }
        _ if character.is_alphanumeric() => Class::Letter,
        _ => Class::Single,
    }
}

fn word_starts(text: &str) -> Vec<u32> {
    let mut starts = Vec::with_capacity(text.len() / 2 + 2);
    let mut previous = Class::Single;
    for (offset, character) in text.char_indices() {
        let class = class_of(character);
        if class == Class::Mark && offset > 0 {
            continue;
        }
        if class != previous || class == Class::Single {
            starts.push(offset as u32);
        }
        previous = class;
    }
    starts.push(text.len() as u32);
    starts
}
