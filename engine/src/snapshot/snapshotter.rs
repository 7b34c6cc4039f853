//! One snapshot, inside a transaction: brings the stored tree up to date and says what changed.

mod named;

use super::inspect::inspect;
use super::reclassify::{apply_rules, hide_ignored_history, reclassify};
use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::{Stamp, birth_of};
use crate::disk::{ExactNames, Found};
use crate::store::tree::{Contents, Entry};
use crate::world::Stat;
use foldhash::{HashMap, HashSet};
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::record::capture::MAX_FILES;
use turnback_core::record::{Observation, Seen, differences};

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
    names: ExactNames,
    folders_above: HashMap<String, named::Cover>,
    arrivals: usize,
}

impl<'a> Snapshotter<'a> {
    pub fn new(context: &'a WorkspaceContext) -> Snapshotter<'a> {
        context.ignore.expire();
        let (unknown, observations, visited, pending, names, folders_above) = Default::default();
        Snapshotter {
            context,
            unknown,
            is_over_limit: false,
            observations,
            visited,
            pending,
            names,
            folders_above,
            arrivals: 0,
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
        let WorkspaceContext { disk, ignore, store, watcher, world, .. } = self.context;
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
        let is_new = known.as_ref().is_none_or(Entry::is_absent);
        let is_unchanged = known.as_ref().is_some_and(|known| known.stamp == Stamp::of_leaf(&stat));
        // A new file's folder may be going out of view in this very snapshot.
        if is_unchanged || (is_new && !ignore.is_in_view(paths::parent(path))) {
            return Ok(());
        }
        self.arrivals += usize::from(is_new);
        self.is_over_limit = self.arrivals > MAX_FILES;

        let found = inspect(disk, path, &stat, ignore.visibility(path, stat.is_folder()), false)?;
        let base = known.as_ref().and_then(Entry::hash);
        let is_unheard_of =
            found.version().map_or(Ok(false), |(hash, bytes)| store.versions.put(hash, bytes, base))?;
        let found = found.entry;
        match &known {
            Some(known) if known.is_folder() => self.remove_under(path)?,
            Some(known) if known.is_hidden() && !found.is_hidden() => store.tree.remove_under(path)?,
            _ => {}
        }
        let at = stat.changed_at.max(arrived_at);
        let observation = self.observe(path, known.as_ref(), &found, Some(at));
        observation.folder_mode = stat.is_folder().then(|| stat.permissions());
        if is_new {
            observation.identity = Some(Stamp::identity(&stat).0 as f64);
            observation.born = birth_of(&stat, world.platform()).filter(|_| is_unheard_of && stat.links == 1);
        }
        store.tree.put(path, &found)?;
        if found.is_folder() && !known.is_some_and(|known| known.is_hidden()) {
            self.list(path, &stat, at)?;
        }
        Ok(())
    }

    fn visit_folder(&mut self, path: &str, stat: &Stat, known: &Entry, arrived_at: f64) -> Result<()> {
        // What a folder holds can take it out of view, as when it has become a worktree.
        if known.stamp == Stamp::UNLISTED
            || (!path.is_empty()
                && self.context.ignore.belongs_to_git(path)
                && reclassify(self.context, path, known)?)
        {
            return Ok(());
        }
        let found = Entry { ignored: known.ignored, ..Entry::folder(Stamp::UNTRUSTED, stat.permissions()) };
        if !path.is_empty() {
            self.observe(path, Some(known), &found, Some(stat.changed_at));
        }
        if !self.list(path, stat, arrived_at)? {
            self.context.store.tree.put(path, &found)?;
        }
        Ok(())
    }

    /// Queues what has come into or gone from a folder. One that cannot be read keeps its entries, and gives false.
    fn list(&mut self, folder: &str, stat: &Stat, arrived_at: f64) -> Result<bool> {
        let WorkspaceContext { disk, store, watcher, .. } = self.context;
        watcher.borrow_mut().watch(folder);
        let stamp = Stamp::trusted(stat, self.context.now());
        let Some(mut names) = disk.names(folder)? else { return Ok(false) };
        store.tree.put(folder, &Entry::folder(stamp, stat.permissions()))?;
        names.sort_unstable();
        let listing = store.tree.listing(folder)?;
        let gone = listing
            .keys()
            .map(|name| &**name)
            .filter(|name| names.binary_search_by(|own| (**own).cmp(name)).is_err());
        let is_settled =
            |name: &str| listing.get(name).is_some_and(|own| own.is_folder || own.stamp != Stamp::UNTRUSTED);
        let come = names.iter().map(String::as_str).filter(|name| !is_settled(name));
        self.pending.extend(gone.chain(come).rev().map(|name| (paths::join(folder, name), arrived_at)));
        Ok(true)
    }

    fn remove(&mut self, path: &str, known: Entry) -> Result<()> {
        let tree = &self.context.store.tree;
        if known.is_folder() {
            self.remove_under(path)?;
        } else if known.is_hidden() {
            tree.remove_under(path)?;
        }
        if !path.is_empty() {
            self.observe(path, Some(&known), &Entry::absent(known.ignored), None);
            tree.remove(path)?;
        }
        Ok(())
    }

    /// The folder that was here is no longer there.
    fn remove_under(&mut self, folder: &str) -> Result<()> {
        let tree = &self.context.store.tree;
        let (mut pending, mut removed) = (tree.children(folder)?, Vec::new());
        while let Some(path) = pending.pop() {
            let Some(known) = tree.get(&path)? else { continue };
            if known.is_folder() {
                pending.extend(tree.children(&path)?);
            } else if known.is_hidden() {
                tree.remove_under(&path)?;
            }
            removed.push((path, known));
        }
        let at = Some(self.removed_at(&paths::join(folder, "any")));
        for (path, known) in removed.into_iter().rev() {
            self.observe(&path, Some(&known), &Entry::absent(known.ignored), at);
            tree.remove(&path)?;
            self.visited.insert(path);
        }
        Ok(())
    }

    /// With no date, it is a removal's.
    fn observe(
        &mut self,
        path: &str,
        known: Option<&Entry>,
        found: &Entry,
        at: Option<f64>,
    ) -> &mut Observation {
        let at = at.unwrap_or_else(|| self.removed_at(path)).min(self.context.now());
        self.observations.push_mut(Observation {
            path: path.to_owned(),
            before: known.map_or(Some(&State::Absent), Entry::state).cloned(),
            after: found.state().cloned(),
            restamped: known.map(|known| known.stamp) != Some(found.stamp),
            folder_mode: None,
            identity: match known {
                Some(Entry { contents: Contents::Hidden(identity), .. }) => Some(identity.0 as f64),
                _ => None,
            },
            at,
            ignored: found.ignored,
            unwatched: false,
            born: None,
        })
    }

    /// A removal leaves its date on the nearest folder that is still there.
    fn removed_at(&self, path: &str) -> f64 {
        let nearest = paths::ancestors(path).chain([""]).find_map(|folder| self.context.disk.stat(folder));
        nearest.map_or_else(|| self.context.now(), |folder| folder.changed_at)
    }

    /// What has changed since the last call of this.
    pub fn take_seen(&mut self) -> Result<Vec<Seen>> {
        let found = differences(std::mem::take(&mut self.observations));
        found.rules_changed_in.iter().try_for_each(|folder| apply_rules(self.context, folder))?;
        if !found.rules_changed_in.is_empty() {
            let files = found.seen.iter().filter(|seen| seen.before.hash().is_some());
            hide_ignored_history(self.context, files.map(|seen| seen.path.clone()).collect())?;
        }
        found.revealed.iter().try_for_each(|path| self.context.store.make_private(path))?;
        Ok(found.seen)
    }
}
