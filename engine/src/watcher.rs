//! Says which paths to look at, so that a call costs as much as it changed. It is only a hint: whenever it
//! cannot vouch for having seen everything, the caller scans.

use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::world::{Events, IoFault, Stat, Watch};
use foldhash::HashMap;
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::paths;
use turnback_core::record::visibility::IGNORE_FILE;

/// Where barriers never arrive, as in some sandboxes, each call would wait for one in vain.
const MAX_LOSSES_IN_A_ROW: u32 = 8;

pub enum Drained {
    /// Where to scan for everything that has changed since the last snapshot.
    Paths(BTreeSet<String>),
    Unknown,
    NeedsEventLoop,
}

pub struct Watcher {
    disk: Disk,
    /// Nothing if there never was one, or once it was given up.
    watch: Option<Box<dyn Watch>>,
    watches: BTreeMap<String, u32>,
    folders: HashMap<u32, String>,
    /// A write through another name of these files raises no event here.
    hard_linked: BTreeSet<String>,
    /// Not captured when a scan met them, so unwatched. Any process may capture them.
    unlisted: BTreeSet<String>,
    /// Drained, but not yet in a snapshot.
    dirty: BTreeSet<String>,
    losses: u32,
    /// The root's identity when a scan last put a watch on every folder.
    primed_for: Option<Stamp>,
}

impl Watcher {
    /// With no `scratch` folder, or where events are not reliable, it watches nothing and never vouches.
    pub fn new(disk: &Disk, scratch: Option<&str>) -> Watcher {
        let watch = scratch.filter(|_| disk.is_local("")).and_then(|scratch| disk.world.watch(scratch));
        let (watches, folders, hard_linked, unlisted, dirty) = Default::default();
        Watcher {
            disk: disk.clone(),
            watch,
            watches,
            folders,
            hard_linked,
            unlisted,
            dirty,
            losses: 0,
            primed_for: None,
        }
    }

    pub fn is_active(&self) -> bool {
        self.watch.is_some()
    }

    /// Call it before reading the folder, so that no change falls between the two.
    pub fn watch(&mut self, folder: &str) {
        let Some(watch) = self.watch.as_mut().filter(|_| !self.watches.contains_key(folder)) else { return };
        self.unlisted.remove(folder);
        match watch.add(&self.disk.native(folder)) {
            Ok(number) => {
                self.watches.insert(folder.to_owned(), number);
                // The folder was watched under the name that it had before.
                if let Some(former) = self.folders.insert(number, folder.to_owned()) {
                    self.watches.remove(&former);
                }
            }
            Err(error) if matches!(error.fault, IoFault::Missing | IoFault::Denied) => {}
            // Out of watches: hand back the ones we hold, since the user's other programs need them too.
            Err(_) => self.watch = None,
        }
    }

    pub fn note_links(&mut self, path: &str, stat: &Stat) {
        if self.is_active() && stat.links > 1 && stat.is_file() {
            self.hard_linked.insert(path.to_owned());
        } else {
            self.hard_linked.remove(path);
        }
    }

    pub fn note_unlisted(&mut self, folder: String) {
        self.unlisted.extend(self.is_active().then_some(folder));
    }

    fn root_identity(&self) -> Option<Stamp> {
        self.disk.stat("").map(|root| Stamp::identity(&root))
    }

    /// All that was drained is in the store. If nothing could be, a scan has put a watch on every folder.
    pub fn confirm(&mut self) {
        self.dirty.clear();
        if self.is_active() && self.primed_for.is_none() {
            self.primed_for = self.root_identity();
        }
    }

    /// Folders have come into view unwatched.
    pub fn distrust(&mut self) {
        self.primed_for = None;
    }

    pub fn drain(&mut self) -> Drained {
        let events = match self.watch.as_mut().map(|watch| watch.take_events()) {
            None => return Drained::Unknown,
            Some(Events::NeedsEventLoop) => return Drained::NeedsEventLoop,
            Some(Events::Lost) => None,
            Some(Events::All(events)) => Some(events),
        };
        self.losses = if events.is_some() { 0 } else { self.losses + 1 };
        let is_primed = self.primed_for.is_some() && self.primed_for == self.root_identity();
        let Some(events) = events.filter(|_| is_primed) else {
            self.unwatch("");
            self.primed_for = None;
            self.watch.take_if(|_| self.losses == MAX_LOSSES_IN_A_ROW);
            return Drained::Unknown;
        };
        let changed: BTreeSet<String> = (events.iter())
            .filter_map(|(number, name)| {
                let folder = self.folders.get(number)?;
                Some(if name.is_empty() { folder.clone() } else { paths::join(folder, name) })
            })
            .collect();
        for path in changed {
            // A watch follows its folder through a rename and dies with it, so those are set up again.
            if self.watches.contains_key(&path) {
                self.unwatch(&path);
            }
            // Another process may already have brought folders into view for the new rules.
            if paths::name(&path) == IGNORE_FILE {
                self.dirty.insert(paths::parent(&path).to_owned());
            }
            self.dirty.insert(path);
        }
        Drained::Paths(
            [&self.dirty, &self.hard_linked, &self.unlisted].into_iter().flatten().cloned().collect(),
        )
    }

    /// The folder and all under it.
    fn unwatch(&mut self, folder: &str) {
        let following =
            self.watches.range(folder.to_owned()..).take_while(|(own, _)| own.starts_with(folder));
        let under: Vec<u32> =
            following.filter(|(own, _)| paths::is_within(own, folder)).map(|(_, &number)| number).collect();
        for number in under {
            self.folders.remove(&number).and_then(|own| self.watches.remove(&own));
            self.watch.iter_mut().for_each(|watch| watch.remove(number));
        }
    }
}
