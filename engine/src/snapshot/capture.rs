//! Reads the folders that have never been captured: the whole tree at first, later those that come into view.
//! All are listed before any file is read, so that a tree past the limit is turned down quickly. Files that fall
//! under the budget are only put down by name, for `Fill`.

use super::allowance::{Allowance, over_budget};
use super::inspect::{Inspection, inspect};
use crate::context::WorkspaceContext;
use crate::disk::Found;
use crate::disk::stamp::Stamp;
use crate::store::block::{Block, Piece};
use crate::store::tree::Entry;
use crate::world::{Compression, FolderEntry, Names, Stat};
use crate::{Result, parallel};
use foldhash::{HashMap, HashSet};
use std::collections::{BTreeSet, VecDeque};
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::record::capture::{MAX_FILES, MAX_WHOLE_BYTES};
use turnback_core::record::visibility::Visibility;

/// Each batch is one transaction, so a capture that is killed resumes from the last.
const BATCH_BYTES: usize = 8 << 20;
const BATCH_FILES: usize = 2000;
/// A JavaScript host stalls while a batch is saved, and keeps the memory that it took.
const BATCH_PARTS_ON_ONE_THREAD: usize = 3;
/// A step's share of the work, for each thread.
const FOLDERS_AT_ONCE: usize = 64;
const FILES_AT_ONCE: usize = 192;
const BYTES_AT_ONCE: f64 = 2e6;
/// Where the host's event loop starts each compression, a step fills only the few blocks that it runs at once.
const BYTES_BETWEEN_BREATHERS: f64 = 2e5;

pub(super) enum Progress {
    Working,
    /// The next step would have to wait for another thread.
    Compressing,
    Done,
    TooManyFiles,
}

struct Folder {
    path: String,
    entry: Entry,
    /// Those that are still to be read.
    names: VecDeque<FolderEntry>,
}

#[derive(Default)]
struct Batch {
    entries: Vec<(String, Entry)>,
    /// The folders whose last entry is in this batch.
    finished: Vec<(String, Entry)>,
    /// Source that an outer repository ignores.
    private: Vec<String>,
    open: Block,
    sealed: Vec<(Box<dyn Compression>, Vec<Piece>)>,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Capture {
    /// Taken level by level, so that no ignored folder uses up the names of the others.
    unlisted: VecDeque<String>,
    /// Nothing while it is the source that is captured. Ignored folders come after.
    ignored: Option<Allowance>,
    /// These are in the tree as folders already, so they are finished whatever they turn out to be.
    starts: HashSet<String>,
    /// Each comes after its parent.
    unread: VecDeque<Folder>,
    /// Examined, and next to be read.
    examined: VecDeque<Examined>,
    /// It grows in small pieces, into the memory that the names leave as they are read.
    hashes: BTreeSet<[u128; 2]>,
    batch: Batch,
    /// It is compressed on other threads while this one reads on.
    previous: Option<Batch>,
    files: usize,
    pub done: usize,
    pub total: usize,
}

enum Examined {
    Path(String, Stat, Visibility),
    EndOfFolder(String, Entry),
}

impl Capture {
    pub fn of(folders: Vec<String>, are_ignored: bool) -> Capture {
        Capture {
            starts: folders.iter().cloned().collect(),
            unlisted: folders.into(),
            ignored: are_ignored.then(Allowance::default),
            ..Capture::default()
        }
    }

    /// With `may_block` it waits for other threads itself.
    pub fn advance(&mut self, context: &WorkspaceContext, may_block: bool) -> Result<Progress> {
        let is_all_read = self.unread.is_empty() && self.examined.is_empty();
        if !self.unlisted.is_empty() {
            self.list_some(context)?;
            return Ok(if self.files > MAX_FILES && self.ignored.is_none() {
                Progress::TooManyFiles
            } else {
                Progress::Working
            });
        }
        if !is_all_read && !self.batch.is_full(context) {
            if self.examined.is_empty() {
                self.examine_some(context);
            }
            return self.read_some(context, may_block).map(|()| Progress::Working);
        }
        self.batch.seal(context);
        let mut compressions = self.previous.iter().flat_map(|batch| &batch.sealed);
        if !may_block && compressions.any(|(compression, _)| compression.needs_event_loop()) {
            return Ok(Progress::Compressing);
        }
        let is_last = is_all_read && self.batch.entries.is_empty() && self.batch.finished.is_empty();
        if let Some(ready) = self.previous.replace(std::mem::take(&mut self.batch)) {
            ready.save(context)?;
        }
        if is_last {
            context.store.shorten_log(1.0);
        }
        Ok(if is_last { Progress::Done } else { Progress::Working })
    }

    fn list_some(&mut self, context: &WorkspaceContext) -> Result<()> {
        let WorkspaceContext { disk, ignore, world, .. } = context;
        let count = self.unlisted.len().min(FOLDERS_AT_ONCE * world.threads());
        let folders: Vec<String> = self.unlisted.drain(..count).collect();
        let listings = parallel::map(&**world, &folders, |folder| -> Result<_> {
            let (found, listed_at) = (disk.find(folder)?, disk.world.now());
            // One that cannot be read stays unlisted. One that is gone is empty, and a scan will say that it went.
            let names = match found {
                Found::Unknown => None,
                _ if found.is_folder() => disk.list(folder)?,
                _ => Some(Vec::new()),
            };
            Ok(names.map(|names| (found.stat(), listed_at, names)))
        });
        for (path, listing) in folders.into_iter().zip(listings) {
            let Some((stat, listed_at, mut listed)) = listing? else { continue };
            ignore.note_listing(&path, &listed);
            let visibility = ignore.visibility(&path, true);
            let mut entry = Entry {
                stamp: stat.map_or(Stamp::UNTRUSTED, |stat| Stamp::trusted(&stat, listed_at)),
                state: State::Folder { mode: stat.map_or(0o755, |stat| stat.permissions()) },
                identity: stat.as_ref().map(Stamp::identity),
                ..Entry::absent(visibility.is_ignored())
            };
            let fits = match &mut self.ignored {
                None if visibility.is_ignored() && !self.starts.contains(&path) => continue,
                _ if !visibility.is_entered() && !self.starts.contains(&path) => continue,
                Some(allowance) if visibility.is_ignored() => allowance.take_names(context, listed.len())?,
                Some(_) => self.files + listed.len() <= MAX_FILES,
                None => true,
            };
            if let Some(stat) = stat.filter(|_| !fits) {
                (entry, listed) = (over_budget(&stat), Vec::new());
            }
            listed.sort_unstable_by(|one, other| one.name.cmp(&other.name));
            let inner = listed.iter().filter(|own| own.is_folder).map(|own| paths::join(&path, &own.name));
            let is_due = |folder: &String| {
                let own = || ignore.visibility(folder, true);
                ignore.may_be_source(folder)
                    || if self.ignored.is_some() { own().is_entered() } else { !own().is_ignored() }
            };
            let inner: Vec<String> = inner.filter(is_due).collect();
            self.unlisted.extend(inner);
            self.files += listed.iter().filter(|own| !own.is_folder).count();
            self.total += listed.len();
            self.unread.push_back(Folder { path, entry, names: listed.into() });
        }
        Ok(())
    }

    fn examine_some(&mut self, context: &WorkspaceContext) {
        let WorkspaceContext { disk, ignore, world, .. } = context;
        let (mut room, mut parts) = (FILES_AT_ONCE * world.threads(), Vec::new());
        while let Some(folder) = self.unread.front_mut().filter(|_| room > 0) {
            let names: Vec<FolderEntry> = folder.names.drain(..room.min(folder.names.len())).collect();
            room -= names.len().max(1);
            let finished = folder.names.is_empty().then(|| folder.entry.clone());
            parts.push((folder.path.clone(), names, finished));
            self.unread.pop_front_if(|folder| folder.names.is_empty());
        }
        let batch: Vec<Names> = (parts.iter())
            .map(|(folder, names, _)| Names {
                folder: disk.native(folder),
                names: names.iter().map(|own| &*own.name).collect(),
            })
            .collect();
        let mut stats = disk.stat_all(&batch).into_iter();
        for (folder, names, finished) in parts {
            self.done += names.len();
            for (listed, stat) in names.iter().zip(&mut stats) {
                let (Some(stat), path) = (stat, paths::join(&folder, &listed.name)) else { continue };
                // A folder has taken a file's place since the listing.
                self.unlisted.extend((stat.is_folder() && !listed.is_folder).then(|| path.clone()));
                let visibility = ignore.visibility(&path, stat.is_folder());
                self.examined.push_back(Examined::Path(path, stat, visibility));
            }
            self.examined.extend(finished.map(|entry| Examined::EndOfFolder(folder, entry)));
        }
    }

    fn read_some(&mut self, context: &WorkspaceContext, may_block: bool) -> Result<()> {
        let WorkspaceContext { disk, world, .. } = context;
        let share = if may_block || world.threads() > 1 { BYTES_AT_ONCE } else { BYTES_BETWEEN_BREATHERS };
        let (mut room, mut files) = (share * world.threads() as f64, Vec::new());
        while let Some(next) = self.examined.pop_front_if(|_| room > 0.0) {
            match next {
                Examined::EndOfFolder(path, entry) => self.batch.finished.push((path, entry)),
                Examined::Path(path, stat, visibility) => {
                    room -= stat.size.min(MAX_WHOLE_BYTES);
                    files.push((path, stat, visibility));
                }
            }
        }
        let read = parallel::map(&**world, &files, |(path, stat, visibility)| {
            inspect(disk, path, stat, *visibility, false)
        });
        for ((path, _, visibility), inspection) in files.into_iter().zip(read) {
            let Some(inspection): Option<Inspection> = inspection? else { continue };
            self.batch
                .private
                .extend((visibility.is_private && !visibility.is_ignored()).then(|| path.clone()));
            if let Some((hash, bytes)) =
                inspection.version().filter(|(hash, _)| self.hashes.insert(as_numbers(hash)))
            {
                self.batch.add_version(context, hash, bytes);
            }
            self.batch.entries.push((path, inspection.entry));
        }
        Ok(())
    }
}

fn as_numbers(hash: &str) -> [u128; 2] {
    <[&str; 2]>::from(hash.split_at(32))
        .map(|half| u128::from_str_radix(half, 16).expect("it was just hashed"))
}

impl Batch {
    fn is_full(&self, context: &WorkspaceContext) -> bool {
        let parts = if context.world.threads() > 1 { 1 } else { BATCH_PARTS_ON_ONE_THREAD };
        self.bytes * parts >= BATCH_BYTES || self.entries.len() * parts >= BATCH_FILES
    }

    fn add_version(&mut self, context: &WorkspaceContext, hash: &str, bytes: &[u8]) {
        self.open.add_whole(hash, bytes);
        self.bytes += bytes.len();
        if self.open.is_full() {
            self.seal(context);
        }
    }

    fn seal(&mut self, context: &WorkspaceContext) {
        let Block { bytes, pieces } = std::mem::take(&mut self.open);
        if !pieces.is_empty() {
            self.sealed.push((context.world.start_compressing(bytes), pieces));
        }
    }

    /// Where another process has finished a folder, what it has recorded since is newer than this.
    fn save(self, context: &WorkspaceContext) -> Result<()> {
        let Batch { entries, finished, private, sealed, .. } = self;
        let blocks: Vec<_> =
            sealed.into_iter().map(|(compression, pieces)| (compression.finish(), pieces)).collect();
        let store = &context.store;
        store.in_bulk(|| {
            blocks.iter().try_for_each(|(data, pieces)| store.versions.insert_compressed(data, pieces))?;
            let mut ours: HashSet<String> =
                store.tree.unlisted()?.into_iter().map(|(path, _)| path).collect();
            private.iter().try_for_each(|path| store.make_private(path))?;
            let mut finished: HashMap<String, Entry> = finished.into_iter().collect();
            let mut fresh = Vec::with_capacity(entries.len());
            for (path, entry) in entries {
                if !ours.contains(paths::parent(&path)) {
                    continue;
                }
                if entry.stamp == Stamp::UNLISTED
                    && store.tree.get(&path)?.is_none_or(|known| known.is_absent())
                {
                    ours.insert(path.clone());
                }
                fresh.push((path, entry));
            }
            store.tree.add_all(&fresh)?;
            finished.retain(|path, _| ours.contains(path));
            store.tree.put_all(finished.into_iter().collect())
        })
    }
}
