//! Which words differ between two texts.

use crate::diff::{Block, Diff, Placement, diff_pieces};
use crate::{rows::Span, text::Pieces};

/// Compares by word. The blocks count UTF-16 units, and changes parted only by spaces are one block.
/// The texts are UTF-8, which may hold lone surrogates as JavaScript's strings do.
pub fn diff_words(before: &[u8], after: &[u8]) -> Diff {
    let (old_starts, new_starts) = (word_starts(before), word_starts(after));
    let old = Pieces { bytes: before, starts: &old_starts };
    let new = Pieces { bytes: after, starts: &new_starts };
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
        '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'.. => Class::Single,
        '\u{300}'..='\u{36f}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' => {
            Class::Mark
        }
        _ if character.is_alphanumeric() => Class::Letter,
        _ => Class::Single,
    }
}

const ASCII_CLASSES: [Class; 128] = {
    let mut classes = [Class::Single; 128];
    let mut byte = 0u8;
    while byte < 128 {
        if byte.is_ascii_alphanumeric() || byte == b'_' {
            classes[byte as usize] = Class::Letter;
        } else if byte == b' ' || byte == b'\t' {
            classes[byte as usize] = Class::Space;
        }
        byte += 1;
    }
    classes
};

pub(crate) fn word_starts(text: &[u8]) -> Vec<u32> {
    let mut starts = vec![0; text.len() + 1];
    let (mut count, mut offset, mut previous) = (0, 0, Class::Single);
    while let Some(&lead) = text.get(offset) {
        let (class, length) = match ASCII_CLASSES.get(usize::from(lead)) {
            Some(&class) => (class, 1),
            None => {
                let length = (lead.leading_ones() as usize).min(text.len() - offset);
                let character =
                    str::from_utf8(&text[offset..][..length]).ok().and_then(|text| text.chars().next());
                (character.map_or(Class::Single, class_of), length)
            }
        };
        if class != Class::Mark || offset == 0 {
            // Written without a branch: where words end cannot be predicted.
            starts[count] = offset as u32;
            count += usize::from((class != previous) | (class == Class::Single));
            previous = class;
        }
        offset += length;
    }
    starts[count] = text.len() as u32;
    starts.truncate(count + 1);
    starts
}
