//! A file's way through a text box, which knows no byte order mark and only one kind of line end.

use crate::diff::diff;
use crate::text;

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
