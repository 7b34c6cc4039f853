//! Putting down what a snapshot finds, for the core to say which of it is a change.

use super::Snapshotter;
use crate::Result;
use crate::disk::stamp::{Stamp, birth_of};
use crate::store::tree::Entry;
use crate::world::Stat;
use turnback_core::history::{State, UncapturedReason};
use turnback_core::paths;
use turnback_core::record::{Observation, Sample};

fn sample(entry: &Entry) -> Sample {
    let is_beside_source = entry.charge.is_none()
        && matches!(entry.state, State::Absent | State::File { .. } | State::Link { .. });
    Sample {
        // Of a folder that was never listed, nothing is known but its name.
        state: if entry.stamp == Stamp::UNLISTED {
            State::Uncaptured { reason: UncapturedReason::NotYet }
        } else {
            entry.state.clone()
        },
        identity: entry.identity.map(|identity| identity.0 as f64),
        ignored: entry.ignored,
        is_aside: entry.ignored && !is_beside_source,
    }
}

impl Snapshotter<'_> {
    /// With no date, it is a removal's.
    pub(super) fn observe(
        &mut self,
        path: &str,
        known: Option<&Entry>,
        found: &Entry,
        at: Option<f64>,
    ) -> &mut Observation {
        let at = at.unwrap_or_else(|| self.removed_at(path)).min(self.context.now());
        self.observations.push_mut(Observation {
            path: path.to_owned(),
            before: sample(known.unwrap_or(&Entry::absent(false))),
            after: sample(found),
            restamped: known.map(|known| known.stamp) != Some(found.stamp),
            at,
            unwatched: false,
            born: None,
            written: None,
        })
    }

    /// `unheard_of` is the file, if the store has never held its contents.
    pub(super) fn observe_arrival(
        &mut self,
        path: &str,
        known: Option<&Entry>,
        found: &Entry,
        at: f64,
        unheard_of: Option<&Stat>,
    ) {
        let platform = self.context.world.platform();
        let observation = self.observe(path, known, found, Some(at));
        if let Some(file) = unheard_of.filter(|stat| stat.is_file() && stat.links == 1) {
            observation.born = birth_of(file, platform);
            observation.written = Some(file.modified_at);
        }
    }

    pub(super) fn remove(&mut self, path: &str, known: Entry) -> Result<()> {
        let tree = &self.context.store.tree;
        if known.is_folder() {
            self.remove_under(path)?;
        } else if known.state.is_uncaptured() {
            tree.remove_under(path)?;
        }
        if !path.is_empty() {
            self.observe(path, Some(&known), &Entry::absent(known.ignored), None);
            tree.remove(path)?;
        }
        Ok(())
    }

    /// The folder that was here is no longer there.
    pub(super) fn remove_under(&mut self, folder: &str) -> Result<()> {
        let tree = &self.context.store.tree;
        let (mut pending, mut removed) = (tree.children(folder)?, Vec::new());
        while let Some(path) = pending.pop() {
            let Some(known) = tree.get(&path)? else { continue };
            if known.is_folder() {
                pending.extend(tree.children(&path)?);
            } else if known.state.is_uncaptured() {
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

    /// A removal leaves its date on the nearest folder that is still there.
    fn removed_at(&self, path: &str) -> f64 {
        let nearest = paths::ancestors(path).chain([""]).find_map(|folder| self.context.disk.stat(folder));
        nearest.map_or_else(|| self.context.now(), |folder| folder.changed_at)
    }
}
