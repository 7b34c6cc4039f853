//! The format of Codex's `apply_patch` tool.

use super::parsed::{ParsedFile, ParsedHunk, PatchAction, PatchError, Reader};

const BEGIN: &str = "*** Begin Patch";
const HEADERS: [(&str, PatchAction); 3] = [
    ("*** Add File:", PatchAction::Add),
    ("*** Delete File:", PatchAction::Delete),
    ("*** Update File:", PatchAction::Update),
];

/// Text around the patch, such as the shell command that holds it, is skipped. An added file has one hunk
/// with its contents; a deleted file has none.
pub fn parse_apply_patch(patch: &str) -> Result<Vec<ParsedFile>, PatchError> {
    let mut reader = Reader::new(patch);
    loop {
        match reader.field("") {
            Some(line) if line.trim_end().ends_with(BEGIN) => break,
            Some(_) => {}
            None => return Err(reader.error("there is no `*** Begin Patch`")),
        }
    }
    let mut files = Vec::new();
    loop {
        let line = reader.field("").ok_or_else(|| reader.error("there is no `*** End Patch`"))?.trim();
        if line.starts_with("*** End Patch") {
            return Ok(files);
        }
        if line.is_empty() || line.starts_with("*** Environment ID:") {
            continue;
        }
        let header =
            HEADERS.iter().find_map(|(prefix, action)| Some((line.strip_prefix(prefix)?.trim(), *action)));
        let (path, action) = header.filter(|(path, _)| !path.is_empty()).ok_or_else(|| {
            reader.error("expected a file's header, or a line starting with a space, `+` or `-`")
        })?;
        let mut file = ParsedFile { action, path: path.into(), ..Default::default() };
        match action {
            PatchAction::Add => file.hunks.push(read_body(&mut reader, |line| line.starts_with('+'))),
            PatchAction::Update => read_update(&mut reader, &mut file),
            _ => {}
        }
        files.push(file);
    }
}

fn read_update(reader: &mut Reader, file: &mut ParsedFile) {
    file.move_to = reader.field("*** Move to:").map(|path| path.trim().into());
    // The first hunk may go without `@@`.
    let mut heading = Some("");
    while let Some(text) = heading {
        let hunk = ParsedHunk { heading: text.trim().into(), ..read_body(reader, |_| true) };
        if hunk.added + hunk.removed > 0 {
            file.hunks.push(hunk);
        }
        heading = reader.field("*** End of File").or_else(|| reader.field("@@"));
    }
}

fn read_body(reader: &mut Reader, belongs: impl Fn(&str) -> bool) -> ParsedHunk {
    let mut hunk = ParsedHunk::default();
    let mut push = |line: &str| belongs(line).then(|| hunk.push(line.strip_suffix('\r').unwrap_or(line)))?;
    while reader.take(&mut push).is_some() {}
    hunk
}
