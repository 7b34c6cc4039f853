//! One file's change as `git diff --binary` prints it.

use super::{binary::push_binary, quote::quote};
use crate::file_diff::FileDiff;
use crate::rows::Span;
use crate::text::{self, Pieces, Units};
use sha1::{Digest, Sha1};
use std::{ops::Range, rc::Rc};

const FILE_TYPE_BITS: u32 = 0o170000;
const MAX_HEADING_BYTES: usize = 80;

#[derive(Clone, Debug)]
pub struct PatchSide {
    pub path: String,
    /// 0o100644, 0o100755, or 0o120000 for a link, whose bytes are its target.
    pub mode: u32,
    pub bytes: Rc<[u8]>,
}

/// A side is missing where the file is.
#[derive(Clone, Debug)]
pub struct PatchFile {
    pub before: Option<PatchSide>,
    pub after: Option<PatchSide>,
}

/// Empty if nothing changed. UTF-16 is printed as binary, which is how git sees it.
pub fn print(file: &PatchFile) -> Vec<u8> {
    let mut patch = Vec::new();
    match (file.before.as_ref(), file.after.as_ref()) {
        (Some(before), Some(after)) if (before.mode ^ after.mode) & FILE_TYPE_BITS != 0 => {
            push_file(&mut patch, Some(before), None);
            push_file(&mut patch, None, Some(after));
        }
        (before, after) => push_file(&mut patch, before, after),
    }
    patch
}

macro_rules! push_line {
    ($patch:expr, $($format:tt)+) => {{
        $patch.extend_from_slice(format!($($format)+).as_bytes());
        $patch.push(b'\n');
    }};
}

fn push_file(patch: &mut Vec<u8>, before: Option<&PatchSide>, after: Option<&PatchSide>) {
    let (Some(old), Some(new)) = (before.or(after), after.or(before)) else { return };
    let [old_bytes, new_bytes] =
        [before, after].map(|side| side.map_or_else(Rc::default, |side| side.bytes.clone()));
    let on_both_sides = before.is_some() && after.is_some();
    let same_bytes = crate::scan::equal(&old_bytes, &new_bytes);
    if on_both_sides && same_bytes && old.mode == new.mode && old.path == new.path {
        return;
    }
    let binary = [&old_bytes, &new_bytes]
        .iter()
        .any(|bytes| text::is_binary(bytes) || Units::of(bytes) != Units::Bytes);
    let diff = (!binary).then(|| FileDiff::new(old_bytes.clone(), new_bytes.clone()));

    let (old_name, new_name) = (quote("a/", &old.path), quote("b/", &new.path));
    push_line!(patch, "diff --git {old_name} {new_name}");
    match (before, after) {
        (None, _) => push_line!(patch, "new file mode {:06o}", new.mode),
        (_, None) => push_line!(patch, "deleted file mode {:06o}", old.mode),
        _ if old.mode != new.mode => {
            push_line!(patch, "old mode {:06o}\nnew mode {:06o}", old.mode, new.mode)
        }
        _ => {}
    }
    if old.path != new.path {
        push_line!(
            patch,
            "similarity index {}%",
            if same_bytes { 100 } else { diff.as_ref().map_or(0, similarity) }
        );
        push_line!(patch, "rename from {}\nrename to {}", quote("", &old.path), quote("", &new.path));
    }
    if on_both_sides && same_bytes {
        return;
    }
    // Git applies a binary patch only if it names both sides in full.
    let digits = if binary { 40 } else { 7 };
    let mode =
        if on_both_sides && old.mode == new.mode { format!(" {:06o}", old.mode) } else { String::new() };
    push_line!(patch, "index {}..{}{mode}", &blob_id(before)[..digits], &blob_id(after)[..digits]);
    match diff {
        None => push_binary(patch, &old_bytes, &new_bytes),
        Some(_) if same_bytes => {}
        Some(diff) => {
            for (marker, side, name) in [("---", before, &*old_name), ("+++", after, &*new_name)] {
                let name = if side.is_some() { name } else { "/dev/null" };
                push_line!(patch, "{marker} {name}{}", if name.contains(' ') { "\t" } else { "" });
            }
            push_hunks(patch, &diff);
        }
    }
}

fn blob_id(side: Option<&PatchSide>) -> String {
    let hash = side.map_or_else(Default::default, |PatchSide { bytes, .. }| {
        Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize()
    });
    crate::versions::hex(&hash)
}

/// The share of the longer side's bytes that are in unchanged lines, in percent.
fn similarity(diff: &FileDiff) -> u64 {
    let (before, after) = diff.lines();
    let removed: usize = diff.blocks().iter().map(|block| before.join(block.before.range()).len()).sum();
    (before.all().len() - removed) as u64 * 100 / before.all().len().max(after.all().len()) as u64
}

pub(crate) fn push_hunks(patch: &mut Vec<u8>, diff: &FileDiff) {
    let (before, after) = diff.lines();
    let (mut heading, mut searched) = (None, 0);
    for hunk in diff.hunks() {
        heading =
            (searched..hunk.before.start).rev().find_map(|line| as_heading(before.get(line))).or(heading);
        searched = hunk.before.start;
        patch.extend_from_slice(format!("@@ -{} +{} @@", range(hunk.before), range(hunk.after)).as_bytes());
        if let Some(heading) = heading {
            patch.push(b' ');
            patch.extend_from_slice(heading);
        }
        patch.push(b'\n');
        let mut printed = hunk.before.start;
        for block in diff.blocks_of(hunk) {
            push_lines(patch, b' ', before, printed..block.before.start);
            push_lines(patch, b'-', before, block.before.range());
            push_lines(patch, b'+', after, block.after.range());
            printed = block.before.end();
        }
        push_lines(patch, b' ', before, printed..hunk.before.end());
    }
}

/// Git's default for the enclosing function: a line that starts like an identifier.
fn as_heading(line: &[u8]) -> Option<&[u8]> {
    matches!(line.first()?, b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$').then_some(())?;
    let start = line[..line.len().min(MAX_HEADING_BYTES)].trim_ascii_end();
    Some(start.utf8_chunks().next()?.valid().as_bytes())
}

fn range(lines: Span) -> String {
    match lines.count {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.start + 1),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn push_lines(patch: &mut Vec<u8>, sign: u8, lines: Pieces, range: Range<u32>) {
    for line in lines.slice(range).iter() {
        patch.push(sign);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}
