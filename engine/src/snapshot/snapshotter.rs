//! One snapshot, inside a transaction: brings the stored tree up to date and says what changed.

mod named;
mod observe;
mod out_of_view;

use super::allowance::{Allowance, OVER_BUDGET, over_budget};
use super::inspect::inspect;
use super::reclassify::{apply_rules, hide_ignored_history, refresh_outer_rules};
use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::disk::{ExactNames, Found};
use crate::ignore::Ignore;
use crate::store::tree::Entry;
use crate::world::Stat;
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use turnback_core::history::{State, UncapturedReason};
use turnback_core::paths;
use turnback_core::record::capture::MAX_FILES;
use turnback_core::record::visibility::Kind;
use turnback_core::record::{Observation, Seen, differences};

/// So many new names in an ignored folder are taken in whatever the budget says.
const FEW_NAMES: usize = 64;

pub struct Snapshotter<'a> {
    context: &'a WorkspaceContext,
    /// Named paths that had never been looked at.
    pub unknown: Vec<String>,
    /// So many files are new that the rest were left.
    pub is_over_limit: bool,
    observations: Vec<Observation>,
    visited: HashSet<String>,
    /// Still to be visited, each with the date of a new folder above it: files moved in with that keep their ctime.
    pending: Vec<(String, f64)>,
    /// Folders that are of another kind now, by what they hold.
    reclassified: BTreeSet<String>,
    /// Ignored folders that now hold more than can be known even by name, with their new entries.
    overflowing: Vec<(String, Entry)>,
    names: ExactNames,
    folders_above: HashMap<String, named::Cover>,
    allowance: Allowance,
    arrivals: usize,
}

impl<'a> Snapshotter<'a> {
    pub fn new(context: &'a WorkspaceContext) -> Snapshotter<'a> {
        context.ignore.expire();
        let (
            unknown,
            is_over_limit,
            observations,
            visited,
            pending,
            reclassified,
            overflowing,
            names,
            folders_above,
            allowance,
            arrivals,
        ) = Default::default();
        Snapshotter {
            context,
            unknown,
            is_over_limit,
            observations,
            visited,
            pending,
            reclassified,
            overflowing,
            names,
            folders_above,
            allowance,
            arrivals,
        }
    }

    /// These are left as the tree has them.
    pub fn pass_over(&mut self, paths: impl IntoIterator<Item = String>) {
        self.visited.extend(paths);
    }

    /// Looks at paths in view that may have changed. Given in order, parents come first, so that nothing is
    /// reached through a folder that has become a link.
    pub fn check_all<'p>(&mut self, suspects: impl IntoIterator<Item = &'p String>) -> Result<()> {
        for path in suspects {
            if !self.visited.contains(path) && self.context.store.tree.is_listed(paths::parent(path))? {
                self.visit_all(path)?;
            }
        }
        Ok(())
    }

    /// The path, and whatever has come or gone under it.
    fn visit_all(&mut self, path: &str) -> Result<()> {
        self.pending.push((path.to_owned(), 0.0));
        while let Some((path, arrived_at)) = self.pending.pop() {
            if !self.is_over_limit && self.visited.insert(path.clone()) {
                self.visit(&path, arrived_at)?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, path: &str, arrived_at: f64) -> Result<()> {
        let WorkspaceContext { disk, ignore, store, watcher, .. } = self.context;
        let known = store.tree.get(path)?;
        let stat = match self.names.find(disk, path)? {
            Found::Unknown => return Ok(()),
            Found::Nothing => return known.map_or(Ok(()), |known| self.remove(path, known)),
            Found::Something(stat) => stat,
        };
        if let Some(known) = known.as_ref().filter(|known| known.is_folder() && stat.is_folder()) {
            return self.visit_folder(path, &stat, known, arrived_at);
        }
        watcher.borrow_mut().note_links(path, &stat);
        if known.as_ref().is_some_and(|known| known.stamp.matches(&stat)) {
            return Ok(());
        }
        let visibility = ignore.visibility(path, stat.is_folder());
        // A file that is stored is followed to the end of this snapshot, even into a folder that was just closed.
        let is_followed = matches!(visibility.kind, Kind::Opaque(_))
            && known.as_ref().is_some_and(|known| known.state.version().is_some());
        let Some(found) = inspect(disk, path, &stat, visibility, is_followed)? else {
            return match known {
                Some(known) if visibility.kind != Kind::Hidden => self.remove(path, known),
                _ => Ok(()),
            };
        };
        self.arrivals += usize::from(known.is_none() && !visibility.is_ignored());
        self.is_over_limit = self.arrivals > MAX_FILES;
        if visibility.is_private && !visibility.is_ignored() {
            store.make_private(path)?;
        }

        let found = self.allowance.admit(self.context, path, &stat, found, known.as_ref())?;
        let base = known.as_ref().and_then(|known| known.state.hash());
        let is_new_content =
            found.version().map_or(Ok(true), |(hash, bytes)| store.versions.put(hash, bytes, base))?;
        let (mut found, at) = (found.entry, stat.changed_at.max(arrived_at));
        match &known {
            Some(known) if known.is_folder() => self.remove_under(path)?,
            Some(known) if known.state.is_uncaptured() && known.state != found.state => {
                store.tree.remove_under(path)?
            }
            _ => {}
        }
        if found.is_folder() {
            let was_too_full = known
                .as_ref()
                .is_some_and(|known| known.state == OVER_BUDGET && known.identity == found.identity);
            found = if was_too_full { over_budget(&stat) } else { self.list(path, &stat, found, at)? };
        }
        if !known.as_ref().is_some_and(|known| self.is_same_repository(path, known, &found, &stat)) {
            self.observe_arrival(path, known.as_ref(), &found, at, is_new_content.then_some(&stat));
        }
        store.tree.put(path, &found)
    }

    /// An overlay file system gives a folder a new birth when it is first written to. What is in it keeps its own.
    fn is_same_repository(&self, path: &str, known: &Entry, found: &Entry, stat: &Stat) -> bool {
        let is_older = |name| {
            self.context.disk.stat(&paths::join(path, name)).is_some_and(|own| own.born_at < stat.born_at)
        };
        known.state == found.state
            && found.state == State::Uncaptured { reason: UncapturedReason::Repository }
            && ["description", "hooks", "info"].into_iter().any(is_older)
    }

    fn visit_folder(&mut self, path: &str, stat: &Stat, known: &Entry, arrived_at: f64) -> Result<()> {
        if known.stamp == Stamp::UNLISTED {
            return Ok(());
        }
        let (state, identity) = (State::Folder { mode: stat.permissions() }, Some(Stamp::identity(stat)));
        let found = Entry { stamp: Stamp::UNTRUSTED, state, identity, ..known.clone() };
        if !path.is_empty() {
            self.observe(path, Some(known), &found, Some(stat.changed_at));
        }
        let listed = self.list(path, stat, found, arrived_at)?;
        self.context.store.tree.put(path, &listed)
    }

    /// Queues what has come into or gone from a folder, and gives its entry. One that cannot be read keeps what it had.
    fn list(&mut self, folder: &str, stat: &Stat, entry: Entry, arrived_at: f64) -> Result<Entry> {
        let WorkspaceContext { disk, ignore, store, watcher, .. } = self.context;
        watcher.borrow_mut().watch(folder);
        let stamp = Stamp::trusted(stat, self.context.now());
        let Some(mut names) = disk.names(folder)? else { return Ok(entry) };
        names.sort_unstable();
        let listing = store.tree.listing(folder)?;
        let added = names.iter().filter(|name| !listing.has(name)).count();
        let is_ignored =
            || added > FEW_NAMES && entry.ignored && ignore.visibility(folder, true).is_ignored();
        if is_ignored() && !self.allowance.take_names(self.context, added)? {
            if listing.is_empty() {
                return Ok(over_budget(stat));
            }
            names.retain(|name| listing.has(name));
            self.overflowing.push((folder.to_owned(), over_budget(stat)));
        } else if added > 0
            && !listing.is_empty()
            && !folder.is_empty()
            && names.iter().any(|name| Ignore::is_telling(name) && !listing.has(name))
        {
            self.reclassified.insert(folder.to_owned());
        }
        let gone = listing.names().filter(|name| names.binary_search_by(|own| (**own).cmp(name)).is_err());
        // No scan enters an unlisted folder, so only its parent can tell that a file has taken its place.
        let is_settled = |name: &str| {
            let unsettled = |is_folder| if is_folder { Stamp::UNLISTED } else { Stamp::UNTRUSTED };
            listing.get(name).is_some_and(|own| own.stamp != unsettled(own.is_folder))
        };
        let come = names.iter().map(String::as_str).filter(|name| !is_settled(name));
        self.pending.extend(gone.chain(come).rev().map(|name| (paths::join(folder, name), arrived_at)));
        Ok(Entry { stamp, ..entry })
    }

    /// What has changed since the last call of this.
    pub fn take_seen(&mut self) -> Result<Vec<Seen>> {
        let context = self.context;
        let found = differences(std::mem::take(&mut self.observations));
        for (folder, entry) in std::mem::take(&mut self.overflowing) {
            context.store.tree.remove_under(&folder)?;
            context.store.tree.put(&folder, &entry)?;
        }
        let mut folders = std::mem::take(&mut self.reclassified);
        if !found.rules_changed_in.is_empty() && refresh_outer_rules(context, true, None)? {
            folders.insert(String::new());
        }
        folders.extend(found.rules_changed_in.iter().cloned());
        let is_topmost = |folder: &&String| {
            folder.is_empty() || !paths::ancestors(folder).chain([""]).any(|above| folders.contains(above))
        };
        folders.iter().filter(is_topmost).try_for_each(|folder| apply_rules(context, folder))?;
        if !found.rules_changed_in.is_empty() {
            let files = found.seen.iter().filter(|seen| seen.before.hash().is_some());
            hide_ignored_history(context, files.map(|seen| seen.path.clone()).collect())?;
        }
        found.revealed.iter().try_for_each(|path| context.store.make_private(path))?;
        Ok(found.seen)
    }
}
