//! Finding the paths whose stamps differ from the stored ones. It takes no lock and reads no file: the
//! snapshotter confirms each suspect. A folder is a suspect if names may have come or gone in it.

use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::store::tree::Listing;
use crate::world::Names;
use std::collections::BTreeSet;
use std::ops::Bound;
use std::rc::Rc;
use turnback_core::paths;

struct Folder {
    path: String,
    stamp: Stamp,
    /// A large one is examined in parts. This is the last name so far.
    done_through: Option<Box<str>>,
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
            self.pending.push(Folder { path, stamp, done_through: None });
        }
    }

    pub fn is_done(&self) -> bool {
        self.pending.is_empty()
    }

    /// Examines about so many paths, in one batch.
    pub fn advance(&mut self, context: &WorkspaceContext, count: usize) -> Result<()> {
        let parts = self.take_parts(context, count)?;
        let stored: Vec<Vec<(&str, Stamp)>> = parts.iter().map(Part::stamps).collect();
        let batch: Vec<Names> = (parts.iter().zip(&stored))
            .map(|(part, stamps)| Names {
                folder: context.disk.native(&part.folder.path),
                names: stamps.iter().map(|(name, _)| *name).collect(),
            })
            .collect();
        let mut found = context.disk.files.stat_all(&batch).into_iter();
        for (Part { folder, .. }, stamps) in parts.iter().zip(stored) {
            for ((name, stamp), stat) in stamps.into_iter().zip(&mut found) {
                let path =
                    || if name.is_empty() { folder.path.clone() } else { paths::join(&folder.path, name) };
                match stat {
                    Some(stat) if name.is_empty() && Stamp::of(&stat) == stamp => {}
                    Some(stat) if !name.is_empty() && stamp.matches(&stat) => {
                        if stat.links > 1 {
                            context.watcher.borrow_mut().note_links(&path(), &stat);
                        }
                    }
                    _ => drop(self.suspects.insert(path())),
                }
            }
        }
        Ok(())
    }

    fn take_parts(&mut self, context: &WorkspaceContext, mut count: usize) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        while let Some(folder) = self.pending.pop_if(|_| count > 0) {
            context.watcher.borrow_mut().watch(&folder.path);
            let listing = context.store.tree.listing(&folder.path)?;
            let part = Part { folder, listing, count };
            let mut taken = 0;
            for (name, listed) in part.entries() {
                taken += 1;
                if listed.is_folder {
                    self.enter(context, paths::join(&part.folder.path, name), listed.stamp);
                }
                if taken == count {
                    let (path, stamp) = (part.folder.path.clone(), part.folder.stamp);
                    self.pending.push(Folder { path, stamp, done_through: Some(name.into()) });
                }
            }
            count -= taken.max(1);
            parts.push(part);
        }
        Ok(parts)
    }
}

/// The next `count` names of a folder.
struct Part {
    folder: Folder,
    listing: Rc<Listing>,
    count: usize,
}

impl Part {
    fn entries(&self) -> impl Iterator<Item = (&str, crate::store::tree::Listed)> {
        let start = self.folder.done_through.as_deref().map_or(Bound::Unbounded, Bound::Excluded);
        self.listing
            .range::<str, _>((start, Bound::Unbounded))
            .take(self.count)
            .map(|(name, listed)| (&**name, *listed))
    }

    /// The empty name is the folder itself.
    fn stamps(&self) -> Vec<(&str, Stamp)> {
        let own = self.folder.done_through.is_none().then_some(("", self.folder.stamp));
        let leaves = self.entries().filter(|(_, listed)| !listed.is_folder);
        own.into_iter().chain(leaves.map(|(name, listed)| (name, listed.stamp))).collect()
    }
}
