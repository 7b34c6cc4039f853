//! Phrases that several answers share.

use super::{History, Syntax};
use crate::wire::{apply, wire};

/// An answer stops near this size and says how to get the rest.
pub const PAGE_BYTES: usize = 16_000;
const MAX_LINE_BYTES: usize = 2000;
const MAX_NOTED_FILES: usize = 20;

pub fn short(hash: &str) -> &str {
    hash.get(..12).unwrap_or(hash)
}

/// A name with a line end in it must not pass for lines of the answer.
pub fn shown(name: &str) -> String {
    if name.contains(char::is_control) { format!("{name:?}") } else { name.into() }
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn cut(line: &str) -> String {
    let (kept, rest) = line.split_at(line.floor_char_boundary(MAX_LINE_BYTES));
    if rest.is_empty() { kept.into() } else { format!("{kept}… [{} more bytes]", rest.len()) }
}

pub fn status(syntax: &Syntax) -> String {
    match syntax {
        Syntax::Clean => "clean".into(),
        Syntax::Unchecked { reason } => format!("not checked ({reason})"),
        Syntax::Broken { errors } => {
            let first =
                errors.first().map(|error| format!(" at {}:{}: {}", error.line, error.column, error.message));
            format!("syntax error{}", first.unwrap_or_default())
        }
    }
}

/// Counted from 0.
pub fn page_index(page: Option<u32>) -> Result<u32, String> {
    page.unwrap_or(1).checked_sub(1).ok_or_else(|| "Pages are counted from 1.".into())
}

#[apply(wire)]
pub struct WrittenFile {
    pub path: String,
    pub hash: String,
}

/// What a file tool's result gains. A private file gets no hash, since a short secret can be guessed from one.
pub fn version_note(files: &[WrittenFile], history: &dyn History) -> Option<String> {
    let public = files.iter().filter(|file| !history.is_private(&file.path)).take(MAX_NOTED_FILES);
    let lines: Vec<String> = public
        .map(|WrittenFile { path, hash }| match files.len() {
            1 => format!("[sha256: {hash}]"),
            _ => format!("{} [sha256: {hash}]", shown(path)),
        })
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
