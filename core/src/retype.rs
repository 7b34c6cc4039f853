//! A file's way through a text box, which knows no byte order mark and only one kind of line end.

use crate::diff::diff;
use crate::merge::merge;
use crate::text;
use crate::wire::{apply, wire};

const BOM: &str = "\u{feff}";

/// Nothing unless the file is UTF-8 text. A text box would turn a lone carriage return into a line end.
pub fn editable(bytes: &[u8]) -> Option<String> {
    let text = str::from_utf8(bytes).ok()?;
    let plain = text.strip_prefix(BOM).unwrap_or(text).replace("\r\n", "\n");
    (!plain.contains(['\0', '\r'])).then_some(plain)
}

/// The file with the typed text. Untouched lines keep their ends, and the others get the commoner one.
pub fn retype(original: &[u8], typed: &str) -> Vec<u8> {
    let (shown, typed) = (editable(original).unwrap_or_default(), typed.replace("\r\n", "\n"));
    let (mark, body) = original.split_at(if original.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 });
    let (old, new) = (text::lines(body), text::lines(typed.as_bytes()));
    let is_crlf = old.iter().filter(|line| line.ends_with(b"\r\n")).count() * 2
        > old.iter().filter(|line| line.ends_with(b"\n")).count();
    let mut result = mark.to_vec();
    let mut done = 0;
    for block in diff(shown.as_bytes(), typed.as_bytes()).blocks {
        result.extend(old[done..block.before.start as usize].concat());
        for line in &new[block.after.start as usize..block.after.end() as usize] {
            match line.strip_suffix(b"\n").filter(|_| is_crlf) {
                Some(content) => result.extend([content, b"\r\n"].concat()),
                None => result.extend_from_slice(line),
            }
        }
        done = block.before.end() as usize;
    }
    result.extend(old[done..].concat());
    result
}

#[apply(wire)]
pub struct MergedDraft {
    pub text: String,
    /// Places where both changed the same lines. `text` has both there, between git's markers.
    pub conflicts: u32,
}

/// Brings into a draft of `base` what has been changed in the file since.
pub fn merge_draft(base: &str, draft: &str, file: &str) -> MergedDraft {
    let [base, draft, file] = [base, draft, file].map(str::as_bytes);
    // The two differ only where one side wins over the other.
    let (by_draft, by_file) = (merge(base, file, draft).bytes, merge(base, draft, file).bytes);
    let (ours, theirs) = (text::lines(&by_draft), text::lines(&by_file));
    let ended = |lines: &[&[u8]]| {
        let text = String::from_utf8_lossy(&lines.concat()).into_owned();
        if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
    };
    let blocks = diff(&by_draft, &by_file).blocks;
    let (mut text, mut done) = (String::new(), 0);
    for block in &blocks {
        text += &ended(&ours[done..block.before.start as usize]);
        done = block.before.end() as usize;
        let mine = ended(&ours[block.before.start as usize..done]);
        let newer = ended(&theirs[block.after.start as usize..block.after.end() as usize]);
        text += &format!("<<<<<<< draft\n{mine}=======\n{newer}>>>>>>> file\n");
    }
    text += &String::from_utf8_lossy(&ours[done..].concat());
    MergedDraft { text, conflicts: blocks.len() as u32 }
}
