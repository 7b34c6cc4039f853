//! Branches, tags, stashes and what is staged.

use super::{Git, fields_of};
use crate::disk::stamp::Stamp;
use crate::local;
use std::collections::BTreeSet;
use turnback_core::notice::GitFacts;
use turnback_core::paths;

/// Past this, as after `git add` of a dependency folder, the rest of what is staged is not followed.
const MAX_STAGED: usize = 2000;
/// How the facts of each kind of ref are named, and how git names them.
const REF_GROUPS: [(&str, &str); 2] = [("branch/", "refs/heads/"), ("tag/", "refs/tags/")];
const SHARED_FILES: [&str; 5] = ["packed-refs", "logs/refs/stash", "reftable", "objects", "objects/pack"];

impl Git {
    /// The paths of which one changes whenever a ref does or objects go, given the refs that there are.
    pub fn ref_files(&self, facts: &GitFacts) -> Vec<String> {
        let (Some(own), Some(common)) = (self.folder(), self.common_folder()) else { return Vec::new() };
        let mut shared = BTreeSet::from(SHARED_FILES.map(str::to_owned));
        for (group, place) in REF_GROUPS {
            let names = facts.keys().filter_map(|name| name.strip_prefix(group));
            shared.extend(
                names.flat_map(paths::ancestors).chain([""]).map(|folder| format!("{place}{folder}")),
            );
        }
        [format!("{own}/HEAD")]
            .into_iter()
            .chain(shared.iter().map(|name| format!("{common}/{name}")))
            .collect()
    }

    /// Whether the commit of the current branch, as these facts have it, is missing.
    pub fn has_lost_objects(&self, facts: &GitFacts) -> bool {
        let commit = facts.get("HEAD").and_then(|head| match head.strip_prefix("refs/heads/") {
            Some(branch) => facts.get(&format!("branch/{branch}")),
            None => Some(head),
        });
        commit.is_some_and(|commit| self.run(&["cat-file", "-e", commit], b"").is_err())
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
            "refs/tags",
            "refs/stash",
        ])?;
        let head = self.head()?.name;
        let mut facts = GitFacts::from([("HEAD".to_owned(), head.trim_start_matches("ref: ").to_owned())]);
        for (id, name) in String::from_utf8_lossy(&listed).lines().filter_map(|line| line.split_once(' ')) {
            let (mark, name) = name.split_at_checked(1)?;
            // With reftables, the file `HEAD` names no real branch.
            facts.extend((mark == "*").then(|| ("HEAD".to_owned(), name.to_owned())));
            match REF_GROUPS
                .iter()
                .find_map(|(group, place)| Some([group, name.strip_prefix(place)?].concat()))
            {
                Some(fact) => drop(facts.insert(fact, id.to_owned())),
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
