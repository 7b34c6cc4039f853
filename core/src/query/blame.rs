//! Which edit wrote each line of a file.

use super::file::FileHistory;
use super::{History, Version};
use crate::diff::diff;
use crate::history::{Author, Edit, State};
use crate::review::net::fold;
use crate::rows::Span;
use crate::text;
use crate::wire::{apply, wire};
use std::collections::{HashMap, HashSet};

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

/// A place in the lineage, or nothing for a line whose writing was not seen.
type Writer = Option<usize>;

/// Follows renames. A line that an undo or a revert brought back belongs to whoever first wrote it.
pub fn blame(typed: &str, history: &dyn History) -> Result<Blame, String> {
    let file = FileHistory::open(typed, history)?;
    let current = file.text(&file.current()?)?;
    let lineage = lineage(&file);
    let mut tracker = Tracker::default();
    let mut hashes = HashSet::new();
    for (place, version) in lineage.iter().enumerate() {
        let is_repeat = version.state().hash().is_some_and(|hash| !hashes.insert(hash));
        let restores = is_repeat || matches!(version.edit.author, Author::Undo | Author::Redo);
        let was_readable = !matches!(version.edit.before, State::Uncaptured { .. });
        // What cannot be read is passed over, and the next version is compared with the last that could.
        let text =
            if version.state().is_listed() { file.text(&version.into()).ok() } else { Some(String::new()) };
        if let Some(text) = text {
            tracker.advance(text, (!version.found && was_readable).then_some(place), restores);
        }
    }
    tracker.advance(current, None, false);

    let mut start = 0;
    let runs = tracker.writers.chunk_by(PartialEq::eq).map(|run| {
        let lines = Span { start, count: run.len() as u32 };
        start += lines.count;
        BlameRun { lines, origin: run[0].map(|place| origin(&lineage[place].edit, history)) }
    });
    Ok(Blame {
        runs: runs.collect(),
        lines: tracker.text.lines().map(String::from).collect(),
        path: file.path,
    })
}

/// The file's versions, oldest first, under this name and those it had before.
fn lineage(file: &FileHistory) -> Vec<Version> {
    let mut lineage = Vec::new();
    let mut next = Some((file.path.clone(), u32::MAX));
    while let Some((path, before)) = next.take() {
        let Ok(file) = FileHistory::at(path, file.history) else { break };
        let is_earlier =
            |version: &Version| version.edit.id < before || (version.edit.id == before && version.found);
        for version in file.versions(u32::MAX, u32::MAX).into_iter().filter(is_earlier) {
            next = renamed_from(&version, file.history).filter(|(_, deletion)| *deletion < before);
            lineage.push(version);
            if next.is_some() {
                break;
            }
        }
    }
    lineage.reverse();
    lineage
}

/// The path that a new file came from, and the edit that deleted it there.
fn renamed_from(Version { edit, found, .. }: &Version, history: &dyn History) -> Option<(String, u32)> {
    if *found || edit.before != State::Absent {
        return None;
    }
    let together = history.siblings(edit);
    let rivals =
        together.iter().filter(|other| !other.echo && (other.id == edit.id || other.after == State::Absent));
    let net = fold(rivals, history).into_iter().find(|net| net.path == edit.path)?;
    let deletion = net.edits.iter().find(|other| Some(other.path.as_str()) == net.from)?;
    Some((deletion.path.clone(), deletion.id))
}

#[derive(Default)]
struct Tracker {
    text: String,
    /// One for each line of `text`.
    writers: Vec<Writer>,
    /// Who wrote the lines that have been removed, the latest removal last.
    removed: HashMap<String, Vec<Writer>>,
}

impl Tracker {
    fn advance(&mut self, text: String, writer: Writer, restores: bool) {
        let blocks = diff(self.text.as_bytes(), text.as_bytes()).blocks;
        let starts =
            [&self.text, &text].map(|side| text::LineStarts::new(side.as_bytes(), text::Units::Bytes));
        let (before, after) = (starts[0].over(self.text.as_bytes()), starts[1].over(text.as_bytes()));
        let content = |line: &[u8]| String::from_utf8_lossy(text::Units::Bytes.content(line).0).into_owned();
        let mut writers = Vec::with_capacity(after.count() as usize);
        let mut kept = 0;
        for block in blocks {
            writers.extend(&self.writers[kept..block.before.start as usize]);
            kept = block.before.end() as usize;
            let mut replaced = HashMap::<String, usize>::new();
            for line in block.before.range().rev() {
                let text = content(before.get(line));
                self.removed.entry(text.clone()).or_default().push(self.writers[line as usize]);
                *replaced.entry(text).or_default() += 1;
            }
            for line in block.after.range() {
                let text = content(after.get(line));
                // The same line with another line end is no new line.
                let is_same =
                    replaced.get_mut(&text).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
                let earlier = self.removed.get_mut(&text).filter(|_| restores || is_same).and_then(Vec::pop);
                writers.push(earlier.unwrap_or(writer));
            }
        }
        writers.extend(&self.writers[kept..]);
        (self.text, self.writers) = (text, writers);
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
