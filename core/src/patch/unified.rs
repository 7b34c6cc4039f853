//! Unified patches, with or without git's headers.

use super::parsed::{ParsedFile, ParsedHunk, PatchAction, PatchError, Reader};
use super::quote::unquote;
use crate::rows::Span;

const NO_FILE: &str = "/dev/null";

/// Text between files, such as a commit message, is skipped. Git's `a/` and `b/` are taken off the paths.
pub fn parse(patch: &str) -> Result<Vec<ParsedFile>, PatchError> {
    let mut reader = Reader::new(patch);
    let mut files: Vec<ParsedFile> = Vec::new();
    loop {
        if let Some(names) = reader.field("diff --git ") {
            files.push(read_git_header(&mut reader, names)?);
        } else if let Some(before) = reader.field("--- ") {
            files.extend(reader.field("+++ ").map(|after| file_named(&name_in(before), &name_in(after))));
        } else if let Some(header) = reader.field("@@ -") {
            let file = files.last_mut().ok_or_else(|| reader.error("a hunk comes before any file's name"))?;
            file.hunks.push(read_hunk(&mut reader, header)?);
        } else if reader.field("").is_none() {
            break;
        }
    }
    if files.is_empty() && !patch.trim().is_empty() {
        return Err(PatchError {
            line: 1,
            problem: "it has no `diff --git` line, nor `---` and `+++` lines",
        });
    }
    Ok(files)
}

/// A name that is quoted, or else runs to a tab or the end.
fn name_in(field: &str) -> String {
    unquote(field).map_or_else(|| field.split('\t').next().unwrap_or(field).into(), |(name, _)| name)
}

fn file_named(before: &str, after: &str) -> ParsedFile {
    let [old, new] = [(before, "a/"), (after, "b/")].map(|(name, prefix)| name.strip_prefix(prefix));
    let (action, path, move_to) = match (old, new) {
        _ if before == NO_FILE => (PatchAction::Add, new.unwrap_or(after), None),
        _ if after == NO_FILE => (PatchAction::Delete, old.unwrap_or(before), None),
        (Some(old), Some(new)) => (PatchAction::Update, old, Some(new)),
        _ => (PatchAction::Update, before, Some(after)),
    };
    let move_to = move_to.filter(|target| *target != path).map(String::from);
    ParsedFile { action, path: path.into(), move_to, ..Default::default() }
}

/// Bare names may hold spaces. If they differ, later lines give them again; if not, each is half the line.
fn file_in_git_line(names: &str) -> Option<ParsedFile> {
    if let Some((before, rest)) = unquote(names) {
        return Some(file_named(&before, &name_in(rest.trim_start())));
    }
    let (before, rest) = names.split_at_checked(names.len() / 2)?;
    Some(file_named(before, rest.strip_prefix(' ')?))
}

fn read_git_header(reader: &mut Reader, names: &str) -> Result<ParsedFile, PatchError> {
    let mut file = file_in_git_line(names).unwrap_or_default();
    let mode = |reader: &Reader, text: &str| {
        u32::from_str_radix(text.trim(), 8)
            .map(Some)
            .map_err(|_| reader.error("the mode is not an octal number"))
    };
    loop {
        if let Some(text) = reader.field("old mode ") {
            file.before_mode = mode(reader, text)?;
        } else if let Some(text) = reader.field("new mode ") {
            file.after_mode = mode(reader, text)?;
        } else if let Some(text) = reader.field("deleted file mode ") {
            (file.action, file.before_mode) = (PatchAction::Delete, mode(reader, text)?);
        } else if let Some(text) = reader.field("new file mode ") {
            (file.action, file.after_mode) = (PatchAction::Add, mode(reader, text)?);
        } else if let Some(name) = reader.field("rename from ") {
            file.path = name_in(name);
        } else if let Some(name) = reader.field("copy from ") {
            (file.action, file.path) = (PatchAction::Copy, name_in(name));
        } else if let Some(name) = reader.field("rename to ").or_else(|| reader.field("copy to ")) {
            file.move_to = Some(name_in(name));
        } else if let Some(hashes) = reader.field("index ") {
            if let Some((_, text)) = hashes.split_once(' ') {
                file.before_mode = mode(reader, text)?;
                file.after_mode = file.before_mode;
            }
        } else if reader.field("Binary files ").or_else(|| reader.field("GIT binary patch")).is_some() {
            file.binary = true;
        } else if reader.field("similarity index ").or_else(|| reader.field("dissimilarity index ")).is_none()
        {
            break;
        }
    }
    if let Some(before) = reader.field("--- ") {
        let after = reader.field("+++ ").ok_or_else(|| reader.error("`---` is not followed by `+++`"))?;
        let named = file_named(&name_in(before), &name_in(after));
        if file.path.is_empty() || named.action != PatchAction::Update {
            (file.action, file.path, file.move_to) = (named.action, named.path, named.move_to);
        }
    }
    if file.path.is_empty() { Err(reader.error("the file has no name")) } else { Ok(file) }
}

/// Reads `1,3 +1,4 @@ heading`.
fn parse_hunk_header(header: &str) -> Option<(Span, Span, &str)> {
    let (ranges, heading) = header.split_once(" @@")?;
    let (before, after) = ranges.split_once(" +")?;
    let span = |range: &str| {
        let (first, count) = range.split_once(',').unwrap_or((range, "1"));
        let (first, count): (u32, u32) = (first.parse().ok()?, count.parse().ok()?);
        // An empty range is named by the line before it.
        Some(Span { start: first.checked_sub(count.min(1))?, count })
    };
    Some((span(before)?, span(after)?, heading.trim()))
}

fn read_hunk(reader: &mut Reader, header: &str) -> Result<ParsedHunk, PatchError> {
    let (before, after, heading) =
        parse_hunk_header(header).ok_or_else(|| reader.error("expected `@@ -LINE,COUNT +LINE,COUNT @@`"))?;
    let mut hunk = ParsedHunk {
        before_lines: Some(before),
        after_lines: Some(after),
        heading: heading.into(),
        ..Default::default()
    };
    let mut missing = (before.count, after.count);
    while missing != (0, 0) {
        let (in_before, in_after) = reader
            .take(|line| hunk.push(line))
            .ok_or_else(|| reader.error("the hunk has fewer lines than its header says"))?;
        missing =
            Option::zip(missing.0.checked_sub(in_before.into()), missing.1.checked_sub(in_after.into()))
                .ok_or_else(|| reader.error("the hunk has more lines than its header says"))?;
        if reader.field("\\").is_some() {
            hunk.before.truncate(hunk.before.len() - usize::from(in_before));
            hunk.after.truncate(hunk.after.len() - usize::from(in_after));
        }
    }
    Ok(hunk)
}
