//! Paths that a file tool or an undo names. They are read afresh and stored, in view or not.

use super::Snapshotter;
use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::Found;
use crate::disk::stamp::Stamp;
use crate::snapshot::inspect::{Inspection, inspect};
use crate::store::tree::Entry;
use crate::world::Stat;
use turnback_core::history::{State, UncapturedReason};
use turnback_core::paths;

const UNREADABLE: State = State::Uncaptured { reason: UncapturedReason::Unreadable };

/// What the folders above a path say of it.
#[derive(Clone, Copy)]
pub(super) enum Cover {
    /// With whether the scan covers what lies there.
    Present(bool),
    Missing(bool),
    /// A file or link stands where one of them should be.
    Blocked,
    Unreadable,
}

impl Snapshotter<'_> {
    /// Nothing watches a path out of view, so a difference there can be a call's only if `was_announced`: it
    /// was looked at when this call began.
    pub fn check_named(&mut self, path: &str, was_announced: bool) -> Result<State> {
        let WorkspaceContext { disk, ignore, store, .. } = self.context;
        let (found, is_covered) = match self.check_folders_above(path, was_announced)? {
            Cover::Present(is_covered) => (self.names.find(disk, path)?, is_covered),
            Cover::Missing(is_covered) => (Found::Nothing, is_covered),
            Cover::Blocked => return Ok(State::Absent),
            Cover::Unreadable => return Ok(UNREADABLE),
        };
        if matches!(found, Found::Unknown) {
            return Ok(UNREADABLE);
        }
        let mut known = store.tree.get(path)?;
        if is_covered
            && (found.is_folder()
                || known.as_ref().is_some_and(|known| known.is_folder() || known.state.is_opaque()))
        {
            self.visit_all(path)?;
            known = store.tree.get(path)?;
        }
        let stat = found.stat();
        if let Some(folder) = stat.filter(Stat::is_folder) {
            return Ok(State::Folder { mode: folder.permissions() });
        }

        let visibility = ignore.visibility(path, false);
        let found = match &stat {
            // It would take long to learn that a large file has not changed.
            Some(stat)
                if known
                    .as_ref()
                    .is_some_and(|known| known.state.is_large() && known.stamp.matches(stat)) =>
            {
                return Ok(known.map_or(UNREADABLE, |known| known.state));
            }
            Some(stat) => match inspect(disk, path, stat, visibility, true)? {
                Some(found) => self.allowance.admit(self.context, path, stat, found, known.as_ref())?,
                None => return Ok(State::Uncaptured { reason: UncapturedReason::Special }),
            },
            None => Inspection { entry: Entry::absent(visibility.is_ignored()), bytes: None },
        };
        if let Some((hash, bytes)) = found.version() {
            store.versions.repair(hash, bytes, known.as_ref().and_then(|known| known.state.hash()))?;
        }
        if is_covered || known.is_some() {
            let at = stat.filter(|_| !found.entry.is_absent()).map(|stat| stat.changed_at);
            self.observe(path, known.as_ref(), &found.entry, at).unwatched = !is_covered && !was_announced;
        } else {
            self.unknown.push(path.to_owned());
        }
        store.tree.put(path, &found.entry)?;
        self.visited.insert(path.to_owned());
        Ok(found.entry.state)
    }

    /// Whether it is an outside file that is stored, and has not been touched since.
    pub fn is_as_stored(&self, path: &str) -> Result<bool> {
        let WorkspaceContext { disk, store, .. } = self.context;
        let known =
            store.tree.get(path)?.filter(|it| paths::is_outside(path) && it.state.version().is_some());
        Ok(known.zip(disk.stat(path)).is_some_and(|(known, stat)| known.stamp.matches(&stat)))
    }

    fn check_folders_above(&mut self, path: &str, was_announced: bool) -> Result<Cover> {
        let unchecked: Vec<&str> =
            paths::ancestors(path).take_while(|own| !self.folders_above.contains_key(*own)).collect();
        let mut cover = match self.folders_above.get(paths::parent(unchecked.last().unwrap_or(&path))) {
            Some(cover) => *cover,
            None => Cover::Present(!paths::is_outside(path) && self.context.store.tree.is_listed("")?),
        };
        for folder in unchecked.into_iter().rev() {
            cover = match cover {
                Cover::Present(is_covered) => match self.names.find(&self.context.disk, folder)? {
                    Found::Unknown => Cover::Unreadable,
                    found => self.check_folder(folder, found.stat(), is_covered, was_announced)?,
                },
                Cover::Missing(is_covered) => self.check_folder(folder, None, is_covered, was_announced)?,
                stopped => stopped,
            };
            self.folders_above.insert(folder.to_owned(), cover);
        }
        Ok(cover)
    }

    fn check_folder(
        &mut self,
        folder: &str,
        stat: Option<Stat>,
        is_covered: bool,
        was_announced: bool,
    ) -> Result<Cover> {
        let tree = &self.context.store.tree;
        let known = tree.get(folder)?;
        if let Some(known) =
            known.as_ref().filter(|known| known.is_folder() && stat.is_some_and(|it| it.is_folder()))
        {
            return Ok(Cover::Present(is_covered && known.stamp != Stamp::UNLISTED));
        }
        if is_covered {
            self.visit_all(folder)?;
        }
        let Some(stat) = stat else {
            if tree.get(folder)?.is_none() {
                tree.put(folder, &Entry::absent(false))?;
            }
            return Ok(Cover::Missing(is_covered));
        };
        if !stat.is_folder() {
            return Ok(Cover::Blocked);
        }
        let is_listed = is_covered && tree.is_listed(folder)?;
        if let Some(known) = known.filter(|known| !is_listed && known.is_absent()) {
            if !is_covered {
                tree.remove(folder)?;
            }
            if was_announced {
                self.observe(
                    folder,
                    Some(&known),
                    &Entry { state: State::Folder { mode: stat.permissions() }, ..known.clone() },
                    Some(stat.changed_at),
                );
            }
        }
        Ok(Cover::Present(is_listed))
    }
}
