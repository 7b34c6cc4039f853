//! What bears on the kind of paths from outside the tree, where no scan or watcher sees it change. It is read
//! when a turn begins and kept in the store, so that all processes agree on it.

use crate::Result;
use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::exclusion::Exclusions;
use crate::git::Git;
use crate::settings::Settings;
use crate::store::{Meta, Store};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::paths;

const OUTER_RULES: Meta<OuterRules> = Meta::new("outerRules");
/// The stamp of each repository's index when git was last asked what it tracks.
const INDEX_STAMPS: Meta<BTreeMap<String, Option<Stamp>>> = Meta::new("indexStamps");

#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct OuterRules {
    /// The text of git's exclude files.
    excludes: String,
    /// The user's patterns for what is never read.
    pub(super) excluded: String,
    /// The files that git tracks although a rule ignores them.
    tracked: BTreeSet<String>,
    /// Ignored folders in which a session began.
    pub session_folders: BTreeSet<String>,
    /// In MiB, and in files.
    pub budget: [f64; 2],
}

impl OuterRules {
    pub fn stored(store: &Store) -> Result<OuterRules> {
        Ok(store.meta(&OUTER_RULES)?.unwrap_or_default())
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        store.set_meta(&OUTER_RULES, self)
    }

    /// The path itself, or any under it.
    pub(super) fn tracks(&self, path: &str) -> bool {
        let first_inside = self.tracked.range(format!("{path}/")..).next();
        self.tracked.contains(path) || first_inside.is_some_and(|own| paths::is_within(own, path))
    }

    /// As they are now. Git is asked again only of a repository whose index has changed, or of all if `rules_changed`.
    pub fn read_again(
        &self,
        home: &str,
        disk: &Disk,
        git: &Git,
        store: &Store,
        settings: &Settings,
        rules_changed: bool,
    ) -> Result<OuterRules> {
        let excludes = format!("{}\n{}", git.user_excludes(), git.own_excludes());
        let known = store
            .meta(&INDEX_STAMPS)?
            .filter(|_| !rules_changed && excludes == self.excludes)
            .unwrap_or_default();
        let (mut stamps, mut tracked) = (BTreeMap::new(), self.tracked.clone());
        // Outer repositories come first, and an inner one then has the last word on its files.
        let mut redone: Vec<&str> = Vec::new();
        let work_trees: BTreeSet<String> =
            store.tree.work_trees()?.into_iter().chain([String::new()]).collect();
        for folder in &work_trees {
            let own = Git::new(&disk.world, &disk.native(folder));
            let stamp = own.index_stamp();
            if known.get(folder) != Some(&stamp) || redone.iter().any(|outer| paths::is_within(folder, outer))
            {
                tracked.retain(|path| !paths::is_within(path, folder));
                tracked.extend(
                    stamp
                        .iter()
                        .flat_map(|_| own.tracked_but_ignored())
                        .map(|path| paths::join(folder, &path)),
                );
                redone.push(folder);
            }
            stamps.insert(folder.clone(), stamp);
        }
        if stamps != known {
            store.set_meta(&INDEX_STAMPS, &stamps)?;
        }
        let excluded = Exclusions::read(&*disk.world, home).rules_for(&*disk.world, &disk.root);
        let excluded = excluded.unwrap_or_else(|| self.excluded.clone());
        let budget = [settings.ignored_mib, settings.ignored_files];
        Ok(OuterRules { excludes, excluded, tracked, session_folders: self.session_folders.clone(), budget })
    }
}
