//! From what a log tells of a change to edits: whole texts where they are known, else excerpts, else
//! nothing but the path.

use super::session::OpenCall;
use crate::history::{Author, Edit, EditOrigin, Review, State, Status, UncapturedReason};
use crate::patch::{ParsedHunk, PatchAction, parse_apply_patch};
use crate::paths;
use crate::record::Fragment;
use crate::versions::Versions;
use std::collections::HashMap;

const MAX_KNOWN_BYTES: usize = 8 << 20;
const MAX_KNOWN_PATHS: usize = 100_000;
const UNKNOWN: State = State::Uncaptured { reason: UncapturedReason::NoSnapshot };

pub struct Change {
    pub path: String,
    pub how: How,
}

pub enum How {
    Created(String),
    /// Codex adds a file in the same words whether or not one is there.
    Added(String),
    Written {
        before: Option<String>,
        after: String,
    },
    Deleted(Option<String>),
    Patched {
        excerpts: Vec<Excerpt>,
        to: Option<String>,
    },
    /// Every match, of which the log does not give the number.
    ReplacedAll(Excerpt),
    Unknown,
}

/// A piece of the file and what took its place.
#[derive(Default)]
pub struct Excerpt {
    pub before: String,
    pub after: String,
}

impl From<ParsedHunk> for Excerpt {
    fn from(hunk: ParsedHunk) -> Excerpt {
        Excerpt { before: hunk.before, after: hunk.after }
    }
}

impl How {
    pub fn patched(excerpts: impl IntoIterator<Item = Excerpt>) -> How {
        How::Patched { excerpts: excerpts.into_iter().collect(), to: None }
    }
}

/// For a file tool that succeeded and logged no more than that.
pub fn from_arguments(open: &OpenCall, created: bool) -> Vec<Change> {
    let arguments = &open.arguments;
    if open.call.tool == "apply_patch" {
        return from_patch(open);
    }
    let replaces_all = |edit: &serde_json::Value| edit["replace_all"] == true || edit["replaceAll"] == true;
    let mut changes = Vec::new();
    for Fragment { path, before, after } in open.call.fragments.iter().cloned() {
        let after = after.unwrap_or_default();
        let how = match before {
            _ if created => How::Created(after),
            // A cell's source is not the file's text.
            _ if open.call.tool == "NotebookEdit" => How::Unknown,
            _ if arguments["edits"].as_array().is_some_and(|edits| edits.iter().any(replaces_all)) => {
                How::Unknown
            }
            Some(before) if replaces_all(arguments) => How::ReplacedAll(Excerpt { before, after }),
            Some(before) => How::patched([Excerpt { before, after }]),
            None if arguments["command"] == "insert" => {
                How::patched([Excerpt { before: String::new(), after: after + "\n" }])
            }
            None => How::Written { before: None, after },
        };
        changes.push(Change { path, how });
    }
    let is_told = |path: &&String| open.call.fragments.iter().any(|fragment| fragment.path == **path);
    let untold = open.call.paths.iter().filter(|path| !is_told(path));
    changes.extend(untold.map(|path| Change { path: path.clone(), how: How::Unknown }));
    changes
}

/// The patch is the call's input, or stands in its command line.
pub fn from_patch(open: &OpenCall) -> Vec<Change> {
    fn texts(value: &serde_json::Value) -> Vec<&str> {
        match value {
            serde_json::Value::Array(items) => items.iter().flat_map(texts).collect(),
            serde_json::Value::Object(fields) => fields.values().flat_map(texts).collect(),
            other => other.as_str().into_iter().collect(),
        }
    }
    let folder = open.arguments["workdir"].as_str().unwrap_or_default();
    let files = texts(&open.arguments).into_iter().find_map(|text| parse_apply_patch(text).ok());
    let changes = files.unwrap_or_default().into_iter().map(|file| Change {
        path: resolve(folder, &file.path),
        how: match file.action {
            PatchAction::Add => How::Added(file.hunks.into_iter().map(|hunk| hunk.after).collect()),
            PatchAction::Delete => How::Deleted(None),
            _ => How::Patched {
                excerpts: file.hunks.into_iter().map(Excerpt::from).collect(),
                to: file.move_to.map(|to| resolve(folder, &to)),
            },
        },
    });
    changes.collect()
}

fn resolve(folder: &str, path: &str) -> String {
    if paths::is_native_absolute(path) { path.to_owned() } else { paths::join(folder, path) }
}

/// An edit is past reviewing by the time it is imported.
pub fn imported(edit: Edit) -> Edit {
    let origin = if edit.origin.is_excerpt() { EditOrigin::ImportedExcerpt } else { EditOrigin::Import };
    Edit { origin, review: Review { status: Status::Kept, ..Review::default() }, ..edit }
}

/// What the log has told about files so far.
#[derive(Default)]
pub struct Files {
    /// Whole texts that nothing can have changed since.
    texts: HashMap<String, String>,
    bytes: usize,
    exists: HashMap<String, bool>,
}

impl Files {
    pub fn forget_texts(&mut self) {
        (self.texts, self.bytes) = (HashMap::new(), 0);
    }

    pub fn presumed_new(&self, change: &Change, cwd: &str) -> Option<String> {
        matches!(change.how, How::Added(_))
            .then(|| resolve(cwd, &change.path))
            .filter(|path| !self.exists.contains_key(path))
    }

    pub fn edits(&mut self, change: Change, cwd: &str, at: f64, versions: &dyn Versions) -> Vec<Edit> {
        let source = resolve(cwd, &change.path);
        let path = match &change.how {
            How::Patched { to: Some(to), .. } => resolve(cwd, to),
            _ => source.clone(),
        };
        let known = self.texts.remove(&source);
        self.bytes -= known.as_ref().map_or(0, String::len);
        let existed = self.exists.remove(&source) == Some(true);
        if self.exists.len() < MAX_KNOWN_PATHS {
            self.exists.insert(source.clone(), false);
            self.exists.insert(path.clone(), !matches!(change.how, How::Deleted(_)));
        }

        let file = |text: &str| State::File { hash: versions.offer(text.as_bytes()), mode: 0o644 };
        let side = |text: Option<String>| text.map_or(UNKNOWN, |text| file(&text));
        let whole = |before, after| Edit::new(path.clone(), before, after, Author::Agent, at);
        let written = |before, after: String| (vec![whole(before, file(&after))], Some(after));
        let (mut edits, text) = match change.how {
            How::Added(after) if existed => written(side(known), after),
            How::Created(after) | How::Added(after) => written(State::Absent, after),
            How::Written { before, after } => written(side(before.or(known)), after),
            How::Deleted(before) => (vec![whole(side(before.or(known)), State::Absent)], None),
            How::ReplacedAll(Excerpt { before, after }) => match known {
                Some(text) if fits(&text, &before, &after) => {
                    written(file(&text), text.replace(&before, &after))
                }
                _ => (vec![whole(UNKNOWN, UNKNOWN)], None),
            },
            How::Patched { mut excerpts, .. } => {
                match known.as_deref().filter(|_| path == source).and_then(|text| patch(text, &excerpts)) {
                    Some(after) => written(side(known), after),
                    None => {
                        if excerpts.is_empty() && path != source {
                            excerpts.push(Excerpt::default());
                        }
                        let to_edit = |excerpt| as_lines(excerpt, &path).to_edit(at, versions);
                        (excerpts.into_iter().map(to_edit).collect(), None)
                    }
                }
            }
            How::Unknown => (vec![whole(UNKNOWN, UNKNOWN)], None),
        };
        if let Some(first) = edits.first_mut().filter(|_| path != source) {
            first.from = Some(source);
            self.forget_texts();
        }
        if let Some(text) = text.filter(|text| self.bytes + text.len() <= MAX_KNOWN_BYTES) {
            self.bytes += text.len();
            self.texts.insert(path, text);
        }
        edits.into_iter().map(imported).collect()
    }
}

/// Whether `before` is in the text, and replacing it everywhere gives a text of a size that is kept.
pub fn fits(text: &str, before: &str, after: &str) -> bool {
    let matches = if before.is_empty() { 0 } else { text.matches(before).count() };
    matches > 0 && matches.saturating_mul(after.len()) <= MAX_KNOWN_BYTES
}

/// Nothing unless each excerpt has exactly one place in the text.
fn patch(text: &str, excerpts: &[Excerpt]) -> Option<String> {
    if text.len().saturating_mul(excerpts.len()) > 8 * MAX_KNOWN_BYTES {
        return None;
    }
    excerpts.iter().try_fold(text.to_owned(), |text, Excerpt { before, after }| {
        let start =
            text.find(before).filter(|&start| !before.is_empty() && text.rfind(before) == Some(start))?;
        Some([&text[..start], after, &text[start + before.len()..]].concat())
    })
}

/// An excerpt that stops inside a line must not read as a file with no final line feed.
fn as_lines(Excerpt { before, after }: Excerpt, path: &str) -> Fragment {
    let is_lines = |text: &String| text.is_empty() || text.ends_with('\n');
    let end = if is_lines(&before) && is_lines(&after) { "" } else { "\n" };
    Fragment { path: path.to_owned(), before: Some(before + end), after: Some(after + end) }
}
