//! Whether a later line builds on the lines beside it. These rules read characters, so they only ever make
//! a conflict of what would else be a neighbour.

use super::form::lines_of;
use super::split::words;

/// They carry on a statement from the same column.
const SEQUELS: [&[u8]; 7] = [b"else", b"elif", b"elsif", b"except", b"catch", b"finally", b"rescue"];
/// They describe whatever comes next.
const PREFIXES: [&[u8]; 3] = [b"@", b"#[", b"///"];
const IMPORTS: [&[u8]; 6] = [b"import ", b"from ", b"use ", b"pub use ", b"using ", b"#include "];

pub(super) fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

pub(super) fn indentation(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|byte| b" \t".contains(byte)).count()]
}

pub(super) fn depth(line: &[u8]) -> usize {
    indentation(line).iter().map(|byte| if *byte == b'\t' { 8 } else { 1 }).sum()
}

pub(super) fn filled(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    lines_of(text).filter(|line| !is_blank(line))
}

pub(super) fn first_depth(text: &[u8]) -> Option<usize> {
    filled(text).next().map(depth)
}

/// Whether it says enough to be known again, as a brace or a blank line does not.
pub(super) fn has_substance(text: &[u8]) -> bool {
    text.iter().any(super::split::is_word_byte)
}

/// Brackets opened less brackets closed, outside double quotes.
pub(super) fn balance(text: &[u8]) -> i32 {
    let unquoted = lines_of(text).flat_map(|line| line.split(|byte| *byte == b'"').step_by(2)).flatten();
    unquoted.map(|byte| i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte))).sum()
}

/// A whole import on one line. Each stands alone, whoever wrote the ones around it.
pub(super) fn is_import(line: &[u8]) -> bool {
    IMPORTS.iter().any(|keyword| line.starts_with(keyword)) && balance(line) == 0
}

pub(super) fn is_prefix(line: &[u8]) -> bool {
    PREFIXES.iter().any(|prefix| line.trim_ascii_start().starts_with(prefix))
}

/// It makes a title of the line above it.
pub(super) fn is_underline(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    line.len() > 3 && b"-=~".iter().any(|mark| line.iter().all(|byte| byte == mark))
}

/// The level of a title in Markdown. One `#` starts a comment in too many languages.
fn title_level(line: &[u8]) -> Option<usize> {
    let level = line.iter().take_while(|byte| **byte == b'#').count();
    (level > 1 && line.get(level) == Some(&b' ')).then_some(level)
}

pub(super) fn is_section(line: &[u8]) -> bool {
    line.starts_with(b"[") && line.trim_ascii_end().ends_with(b"]")
}

/// Whether `line`, put after `block`, would lose its context if `wanted` took the block's place.
pub(super) fn continues(block: &[u8], wanted: &[u8], line: &[u8]) -> bool {
    let is_shallower = |own: &&[u8]| depth(own) < depth(line);
    let is_new = |parent: &[u8]| match filled(wanted).rfind(is_shallower) {
        Some(earlier) if earlier == parent => false,
        // The target only reworded the head of a block that was there.
        Some(earlier) if filled(block).next_back() == Some(parent) => {
            let opener =
                |line: &[u8]| line.trim_ascii_end().last().copied().filter(|last| b":{([".contains(last));
            depth(earlier) != depth(parent) || opener(earlier) != opener(parent)
        }
        _ => true,
    };
    let has_peer = |text: &[u8]| filled(text).any(|own| depth(own) == depth(line));
    let is_sequel = words(line).find(|word| *word != b"}").is_some_and(|word| SEQUELS.contains(&word));
    let is_title_above = |own: &[u8]| match title_level(own) {
        Some(level) => title_level(line).is_none_or(|own| own > level),
        None => is_underline(own) && title_level(line).is_none(),
    };
    let has_title = |text: &[u8]| lines_of(text).any(is_title_above);
    let has_section = |text: &[u8]| lines_of(text).any(is_section);
    filled(block).rfind(is_shallower).is_some_and(is_new)
        || balance(block) > balance(wanted).max(0)
        || (is_sequel && has_peer(block) && !has_peer(wanted))
        || (has_title(block) && !has_title(wanted) && !line.starts_with(b"# "))
        || (line.contains(&b'=') && has_section(block) && !has_section(wanted))
}

/// The same for a line put just above it.
pub(super) fn leads_into(block: &[u8], wanted: &[u8], line: &[u8]) -> bool {
    let is_described = wanted.is_empty()
        && lines_of(block).next().is_some_and(|first| !is_blank(first))
        && !filled(block).all(is_prefix);
    (is_described && is_prefix(line)) || (!is_blank(line) && balance(block) < balance(wanted).min(0))
}

/// Whether removing `above` takes away the line that `lines` are nested under.
pub(super) fn holds_parent(above: &[u8], lines: &[u8]) -> bool {
    first_depth(lines).is_some_and(|own| filled(above).any(|line| depth(line) < own))
}
