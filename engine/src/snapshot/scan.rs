//! Finding the paths whose stamps differ from the stored ones. It takes no lock and reads no file: the
//! snapshotter confirms each suspect. A folder is a suspect if names may have come or gone in it.

use crate::context::WorkspaceContext;
use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::store::listing::Listing;
use crate::world::{Names, Stat};
use crate::{Result, parallel};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use turnback_core::paths;

/// A thread takes about so many names at a time.
const NAMES_PER_TASK: usize = 64;

struct Folder {
    path: String,
    stamp: Stamp,
    /// A large one is examined in parts. This is the name that the next begins with.
    next: Option<Box<str>>,
}

pub struct Scan {
    pending: Vec<Folder>,
    pub suspects: BTreeSet<String>,
}

impl Scan {
    /// Of the whole tree.
    pub fn whole(context: &WorkspaceContext) -> Result<Scan> {
        Scan::of(context, [""])
    }

    /// Of these paths and all under them.
    pub fn of<'a>(context: &WorkspaceContext, starts: impl IntoIterator<Item = &'a str>) -> Result<Scan> {
        let tree = &context.store.tree;
        tree.refresh()?;
        let mut scan = Scan { pending: Vec::new(), suspects: BTreeSet::new() };
        for path in starts {
            match tree.listed(path)?.filter(|listed| listed.is_folder) {
                Some(listed) => scan.enter(context, path.to_owned(), listed.stamp),
                None => drop(scan.suspects.insert(path.to_owned())),
            }
        }
        Ok(scan)
    }

    fn enter(&mut self, context: &WorkspaceContext, path: String, stamp: Stamp) {
        if stamp == Stamp::UNLISTED {
            context.watcher.borrow_mut().note_unlisted(path);
        } else {
            self.pending.push(Folder { path, stamp, next: None });
        }
    }

    pub fn is_done(&self) -> bool {
        self.pending.is_empty()
    }

    /// Examines about so many paths: in one batch, or shared among the threads.
    pub fn advance(&mut self, context: &WorkspaceContext, count: usize) -> Result<()> {
        let WorkspaceContext { world, disk, watcher, .. } = context;
        let per_task = if world.threads() > 1 { NAMES_PER_TASK.min(count) } else { count };
        let mut tasks = Vec::new();
        while !self.is_done() && tasks.len() * per_task < count {
            tasks.push(self.take_parts(context, per_task)?);
        }
        for finding in parallel::map(&**world, &tasks, |parts| examine(disk, parts)).into_iter().flatten() {
            match finding {
                Finding::Suspect(path) => drop(self.suspects.insert(path)),
                Finding::HardLinked(path, stat) => watcher.borrow_mut().note_links(&path, &stat),
            }
        }
        Ok(())
    }

    fn take_parts(&mut self, context: &WorkspaceContext, mut count: usize) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        while let Some(folder) = self.pending.pop_if(|_| count > 0) {
            context.watcher.borrow_mut().watch(&folder.path);
            let listing = context.store.tree.listing(&folder.path)?;
            let start = folder.next.as_ref().map_or(0, |name| listing.place_of(name));
            let places = start..listing.count().min(start + count);
            for (name, listed) in listing.entries(places.clone()).filter(|(_, listed)| listed.is_folder) {
                self.enter(context, paths::join(&folder.path, name), listed.stamp);
            }
            if let Some((name, _)) = listing.entries(places.end..listing.count()).next() {
                self.pending.push(Folder {
                    path: folder.path.clone(),
                    stamp: folder.stamp,
                    next: Some(name.into()),
                });
            }
            count -= places.len().max(1);
            parts.push(Part { folder, listing, places });
        }
        Ok(parts)
    }
}

/// Some of the names of a folder.
struct Part {
    folder: Folder,
    listing: Arc<Listing>,
    places: Range<usize>,
}

impl Part {
    /// The empty name is the folder itself.
    fn stamps(&self) -> impl Iterator<Item = (&str, Stamp)> {
        let own = self.folder.next.is_none().then_some(("", self.folder.stamp));
        let leaves = self.listing.entries(self.places.clone()).filter(|(_, listed)| !listed.is_folder);
        own.into_iter().chain(leaves.map(|(name, listed)| (name, listed.stamp)))
    }
}

enum Finding {
    Suspect(String),
    /// Unchanged, but a write through its other name would raise no event.
    HardLinked(String, Stat),
}

fn examine(disk: &Disk, parts: &[Part]) -> Vec<Finding> {
    let batch = parts.iter().map(|part| Names {
        folder: disk.native(&part.folder.path),
        names: part.stamps().map(|(name, _)| name).collect(),
    });
    let mut found = disk.stat_all(&batch.collect::<Vec<_>>()).into_iter();
    let mut findings = Vec::new();
    for part in parts {
        let folder = &part.folder.path;
        for ((name, stamp), stat) in part.stamps().zip(&mut found) {
            let path = || if name.is_empty() { folder.clone() } else { paths::join(folder, name) };
            match stat {
                Some(stat) if name.is_empty() && Stamp::of(&stat) == stamp => {}
                Some(stat) if !name.is_empty() && stamp.matches(&stat) => {
                    findings.extend((stat.links > 1).then(|| Finding::HardLinked(path(), stat)));
                }
                _ => findings.push(Finding::Suspect(path())),
            }
        }
    }
    findings
}
