//! Branches, stashes and what is staged.

use super::{Git, fields_of};
use crate::disk::stamp::Stamp;
use crate::local;
use std::collections::BTreeSet;
use turnback_core::notice::GitFacts;
use turnback_core::paths;

/// Past this, as after `git add` of a dependency folder, the rest of what is staged is not followed.
const MAX_STAGED: usize = 2000;

impl Git {
    /// The files and folders of which one changes whenever a ref does, given the branches that there are.
    pub fn ref_files(&self, facts: &GitFacts) -> Vec<String> {
        let (Some(own), Some(common)) = (self.folder(), self.common_folder()) else { return Vec::new() };
        let branches = facts.keys().filter_map(|name| name.strip_prefix("branch/"));
        let folders: BTreeSet<&str> = branches.flat_map(paths::ancestors).chain([""]).collect();
        let shared = ["packed-refs", "logs/refs/stash", "reftable"].map(|name| format!("{common}/{name}"));
        let heads = folders.into_iter().map(|folder| format!("{common}/refs/heads/{folder}"));
        [format!("{own}/HEAD")].into_iter().chain(shared).chain(heads).collect()
    }

    pub fn stamps(&self, files: &[String]) -> Vec<Option<Stamp>> {
        files.iter().map(|path| local::stat(&*self.world, path).map(|stat| Stamp::of(&stat))).collect()
    }

    /// Nothing if git cannot tell.
    pub fn refs(&self) -> Option<GitFacts> {
        let listed = self.output(&[
            "for-each-ref",
            "--format=%(objectname) %(HEAD)%(refname)",
            "refs/heads",
            "refs/stash",
        ])?;
        let head = self.head()?.name;
        let mut facts = GitFacts::from([("HEAD".to_owned(), head.trim_start_matches("ref: ").to_owned())]);
        for (id, name) in String::from_utf8_lossy(&listed).lines().filter_map(|line| line.split_once(' ')) {
            let (mark, name) = name.split_at_checked(1)?;
            // With reftables, the file `HEAD` names no real branch.
            facts.extend((mark == "*").then(|| ("HEAD".to_owned(), name.to_owned())));
            match name.strip_prefix("refs/heads/") {
                Some(branch) => drop(facts.insert(format!("branch/{branch}"), id.to_owned())),
                None => facts.extend(self.stashes()?),
            }
        }
        Some(facts)
    }

    fn stashes(&self) -> Option<GitFacts> {
        let listed = self.output(&["rev-list", "--walk-reflogs", "refs/stash"])?;
        Some(
            String::from_utf8_lossy(&listed)
                .lines()
                .map(|id| (format!("stash/{id}"), String::new()))
                .collect(),
        )
    }

    pub fn staged(&self) -> Option<GitFacts> {
        let listed = self.output(&[
            "diff",
            "--cached",
            "--raw",
            "-z",
            "--no-renames",
            "--no-abbrev",
            "--no-relative",
        ])?;
        let fields: Vec<String> = fields_of(&listed).take(MAX_STAGED * 2).collect();
        let fact = |[record, path]: &[String; 2]| {
            let [_, mode, _, blob, _] = record.split(' ').collect::<Vec<_>>().try_into().ok()?;
            Some((format!("staged/{path}"), format!("{mode},{blob}")))
        };
        Some(fields.as_chunks().0.iter().filter_map(fact).collect())
    }
}
