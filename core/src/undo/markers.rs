//! git's conflict markers, as `merge` writes them.

use super::Culprit;
use crate::history::Author;
use crate::unpick::Plain;
use std::rc::Rc;

const OPENING: &str = "<<<<<<< current";
const CLOSING: &str = ">>>>>>> without ";
const MAX_NAMED: usize = 3;

fn target_name(turn: Option<u32>) -> String {
    turn.map_or("the change".to_owned(), |turn| format!("turn {turn}"))
}

pub(super) fn marked(current: &[u8], wanted: &[u8], by: &[Culprit], turn: Option<u32>) -> Vec<u8> {
    let name = |culprit: &Culprit| match culprit.author {
        Author::Outside => "an edit outside any turn".to_owned(),
        Author::Undo | Author::Redo => "an undo".to_owned(),
        Author::Agent | Author::Uncertain => target_name(culprit.turn),
    };
    let names: Vec<String> = by[by.len().saturating_sub(MAX_NAMED)..].iter().map(name).collect();
    let opening = if names.is_empty() {
        format!("{OPENING}\n")
    } else {
        format!("{OPENING}, from {}\n", names.join(", "))
    };
    let closing = format!("{CLOSING}{}\n", target_name(turn));
    [opening.as_bytes(), current, b"=======\n", wanted, closing.as_bytes()].concat()
}

fn has_line(file: Option<Rc<[u8]>>, is_wanted: impl Fn(&[u8]) -> bool) -> bool {
    let file = file.filter(|bytes| memchr::memchr2(b'<', b'>', bytes).is_some()).and_then(Plain::of);
    file.is_some_and(|plain| plain.text().split(|byte| *byte == b'\n').any(is_wanted))
}

pub fn has_markers_of(file: Option<Rc<[u8]>>, turn: Option<u32>) -> bool {
    let closing = format!("{CLOSING}{}", target_name(turn));
    has_line(file, |line| line.trim_ascii_end() == closing.as_bytes())
}

pub(super) fn has_any_marker(file: Option<Rc<[u8]>>) -> bool {
    has_line(file, |line| [OPENING, CLOSING].iter().any(|marker| line.starts_with(marker.as_bytes())))
}
