//! Which edit wrote each line of a file.

use super::History;
use super::file::FileHistory;
use super::line_writers::LineWriters;
use super::lineage::{Stretch, VersionOutline, lineage};
use super::replay::{Replayed, replay};
use crate::history::{Author, Edit};
use crate::rows::Span;
use crate::versions::hash_of;
use crate::wire::{apply, wire};
use foldhash::{HashMap, HashSet};

/// Versions replayed at a time.
const BATCH: u32 = 4096;

#[apply(wire)]
pub struct Blame {
    pub path: String,
    /// The file as it is on disk, decoded for display, without line ends.
    pub lines: Vec<String>,
    /// In order. Together they cover every line.
    pub runs: Vec<BlameRun>,
}

#[apply(wire)]
pub struct BlameRun {
    pub lines: Span,
    /// Missing for lines that are older than the history.
    pub origin: Option<Origin>,
}

#[apply(wire)]
pub struct Origin {
    pub edit: u32,
    pub author: Author,
    pub at: f64,
    /// The rest is missing unless an agent wrote the lines.
    pub turn: Option<u32>,
    pub agent: Option<String>,
    pub session: Option<String>,
    pub prompt: Option<String>,
    pub tool: Option<String>,
}

/// Follows renames. A line that an undo or a revert brought back belongs to whoever first wrote it.
pub fn blame(typed: &str, history: &dyn History) -> Result<Blame, String> {
    let file = FileHistory::open(typed, history)?;
    let current = file.text(&file.current()?)?;
    let lineage = lineage(&file);
    let mut walk = Walk::default();
    for stretch in &lineage {
        walk.go_through(stretch);
    }
    walk.lines.advance(&current, None, false);

    let writers = walk.lines.writers.iter().map(|edit| edit.filter(|edit| !walk.doubted.contains(edit)));
    let mut origins = HashMap::default();
    let mut start = 0;
    let writers: Vec<_> = writers.collect();
    let runs = writers.chunk_by(PartialEq::eq).map(|run| {
        let lines = Span { start, count: run.len() as u32 };
        start += lines.count;
        let look_up = |&edit: &u32| {
            let version = lineage.iter().rev().find_map(|stretch| stretch.file.version_by(edit))?;
            Some(origin(&version.edit, history))
        };
        BlameRun {
            lines,
            origin: run[0].and_then(|edit| origins.entry(edit).or_insert_with_key(look_up).clone()),
        }
    });
    Ok(Blame { runs: runs.collect(), lines: current.lines().map(String::from).collect(), path: file.path })
}

#[derive(Default)]
struct Walk<'a> {
    lines: LineWriters,
    hashes: HashSet<&'a str>,
    /// The version before was not captured or is damaged, so what the next edit changed is not known.
    is_blind: bool,
    /// The edits since a version was last checked against its hash.
    unchecked: Vec<u32>,
    /// The edits that may have been judged on damaged bytes.
    doubted: HashSet<u32>,
}

impl<'a> Walk<'a> {
    fn go_through(&mut self, Stretch { file, entries }: &'a Stretch) {
        let Some(last) = entries.last().map(|entry| entry.number) else { return };
        let mut rest = entries.as_slice();
        while let Some(first) = rest.first() {
            let through = last.min(first.number + BATCH - 1);
            let stored = file.history.stored_versions(&file.path, first.number, through);
            // Old turns may be dropped meanwhile.
            let Some(newest) = stored.last().map(|version| version.number) else { return };
            replay(&stored, |version| {
                if let Ok(place) = rest.binary_search_by_key(&version.number, |entry| entry.number) {
                    self.step(file, &rest[place], &version);
                }
            });
            rest = &rest[rest.partition_point(|entry| entry.number <= newest)..];
        }
    }

    /// What is not text is passed over, and the next version is compared with the last that was.
    fn step(&mut self, file: &FileHistory, entry: &'a VersionOutline, version: &Replayed) {
        let was_blind = std::mem::take(&mut self.is_blind);
        let state = || {
            let edit = file.version_by(entry.edit)?.edit;
            Some(if entry.found { edit.before } else { edit.after })
        };
        let Some(hash) = &entry.hash else {
            let Some(state) = state() else { return };
            self.is_blind = state.is_uncaptured();
            if !state.is_listed() {
                self.lines.advance("", None, false);
            }
            return;
        };
        let restores = !self.hashes.insert(hash) || entry.takes_back;
        self.unchecked.push(entry.edit);
        // Hashing every version would take longer than all the rest.
        if version.ends_chain || version.bytes.is_empty() {
            self.is_blind = hash_of(version.bytes) != *hash;
            self.doubted.extend(self.unchecked.drain(..).filter(|_| self.is_blind));
        }
        match version.text().filter(|_| !self.is_blind) {
            Some(text) => {
                self.lines.advance(&text, (!entry.found && !was_blind).then_some(entry.edit), restores)
            }
            // What is read of a large file is only the list of its chunks.
            None => self.is_blind |= state().is_some_and(|state| state.is_large()),
        }
    }
}

fn origin(edit: &Edit, history: &dyn History) -> Origin {
    let by_agent = matches!(edit.author, Author::Agent | Author::Uncertain);
    let turn = edit.turn.filter(|_| by_agent).and_then(|turn| history.turn(turn));
    Origin {
        edit: edit.id,
        author: edit.author,
        at: edit.at,
        turn: turn.as_ref().map(|turn| turn.turn),
        agent: turn.as_ref().map(|turn| turn.agent.clone()),
        session: turn.as_ref().map(|turn| turn.session.clone()),
        prompt: turn.map(|turn| turn.prompt),
        tool: edit.call.filter(|_| by_agent).and_then(|call| history.call(call)).map(|call| call.tool),
    }
}
