//! Comparisons that are worth keeping. One file's diff is wanted for its turn's summary, for the list of
//! changes and for each window of its rows, and again whenever another file of that list is edited.

use super::compare::Comparison;
use super::generated::has_generated_mark;
use super::{Content, Counts, HunkView};
use crate::file_diff::FileDiff;
use crate::history::{State, Status};
use crate::rows::RowCounts;
use crate::versions::Versions;
use lru::LruCache;
use std::rc::Rc;

const WHOLE_BYTES: usize = 8 << 20;
const OUTLINE_BYTES: usize = 4 << 20;
/// What an entry takes besides its contents.
const ENTRY_BYTES: usize = 400;
/// So many stay whatever their size: they may all be on screen.
const MIN_ENTRIES: usize = 4;

/// What a list of changes shows of a comparison. It holds none of the text.
pub(super) struct Outline {
    pub content: Content,
    pub counts: Counts,
    /// All are pending.
    pub hunks: Vec<HunkView>,
    pub rows: RowCounts,
    pub is_marked_generated: bool,
}

fn hunks_of(diff: &FileDiff) -> Vec<HunkView> {
    let views = diff.hunks().iter().map(|hunk| HunkView {
        before: hunk.before,
        after: hunk.after,
        added: diff.blocks_of(hunk).iter().map(|block| block.after.count).sum(),
        removed: diff.blocks_of(hunk).iter().map(|block| block.before.count).sum(),
        status: Status::Pending,
    });
    views.collect()
}

/// The hashes of the two sides. An absent side has none.
type Key = [Option<String>; 2];

/// The other states have no version to diff.
fn key_of(before: &State, after: &State) -> Option<Key> {
    let sides = [before, after];
    let are_files = sides.iter().all(|state| matches!(state, State::Absent | State::File { .. }));
    are_files.then(|| sides.map(|state| state.hash().map(str::to_owned)))
}

struct Recent<Value> {
    entries: LruCache<Key, (Rc<Value>, usize)>,
    bytes: usize,
    max_bytes: usize,
}

impl<Value> Recent<Value> {
    fn new(max_bytes: usize) -> Self {
        Self { entries: LruCache::unbounded(), bytes: 0, max_bytes }
    }

    fn get(&mut self, key: Option<&Key>) -> Option<Rc<Value>> {
        self.entries.get(key?).map(|(value, _)| value.clone())
    }

    /// A damaged version may be repaired, so nothing is kept of it.
    fn keep(&mut self, key: Option<Key>, content: Content, bytes: usize, value: Value) -> Rc<Value> {
        let value = Rc::new(value);
        if let Some(key) = key.filter(|_| content != Content::Damaged) {
            self.entries.put(key, (value.clone(), bytes + ENTRY_BYTES));
            self.bytes += bytes + ENTRY_BYTES;
        }
        while self.bytes > self.max_bytes && self.entries.len() > MIN_ENTRIES {
            self.bytes -= self.entries.pop_lru().map_or(0, |(_, (_, bytes))| bytes);
        }
        value
    }
}

/// The latest few comparisons whole, and thousands in outline.
pub struct Comparisons {
    whole: Recent<Comparison>,
    outlines: Recent<Outline>,
}

impl Default for Comparisons {
    fn default() -> Self {
        Self { whole: Recent::new(WHOLE_BYTES), outlines: Recent::new(OUTLINE_BYTES) }
    }
}

impl Comparisons {
    pub fn between(&mut self, before: &State, after: &State, versions: &dyn Versions) -> Rc<Comparison> {
        let key = key_of(before, after);
        self.whole.get(key.as_ref()).unwrap_or_else(|| {
            let comparison = Comparison::new(before, after, versions);
            let bytes = comparison.diff.as_ref().map_or(0, FileDiff::size);
            self.whole.keep(key, comparison.content, bytes, comparison)
        })
    }

    pub(super) fn outline(&mut self, before: &State, after: &State, versions: &dyn Versions) -> Rc<Outline> {
        let key = key_of(before, after);
        self.outlines.get(key.as_ref()).unwrap_or_else(|| {
            let comparison = self.between(before, after, versions);
            let diff = comparison.diff.as_ref();
            let outline = Outline {
                content: comparison.content,
                counts: comparison.counts(),
                hunks: diff.map(hunks_of).unwrap_or_default(),
                rows: diff.map(FileDiff::row_counts).unwrap_or_default(),
                is_marked_generated: diff.is_some_and(|diff| has_generated_mark(diff.lines().1.all())),
            };
            self.outlines.keep(key, outline.content, size_of_val(&*outline.hunks), outline)
        })
    }
}
