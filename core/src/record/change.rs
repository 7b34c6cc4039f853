//! What counts as a change. A path that only comes into view or goes out of it has not changed.

use super::Seen;
use super::visibility::IGNORE_FILE;
use crate::history::State;
use crate::paths;
use crate::wire::{apply, wire};
use std::collections::{BTreeSet, HashSet};

/// A path that was looked at again. A side is missing where the path is out of view.
#[apply(wire)]
pub struct Observation {
    pub path: String,
    pub before: Option<State>,
    pub after: Option<State>,
    /// Its size, mode or timestamps differ.
    pub restamped: bool,
    /// Its mode, if it is a folder now, in view or not.
    pub folder_mode: Option<u32>,
    /// What stays the same through a rename: of what was out of view, or else of what is there now.
    pub identity: Option<f64>,
    pub at: f64,
    pub ignored: bool,
    pub unwatched: bool,
    /// As in `Seen`.
    pub born: Option<f64>,
}

#[apply(wire)]
pub struct Differences {
    pub seen: Vec<Seen>,
    /// The folders whose ignore file differs.
    pub rules_changed_in: Vec<String>,
    /// The new names of what was out of view. It stays private under them.
    pub revealed: Vec<String>,
}

impl Observation {
    fn differs(&self) -> bool {
        match &self.before {
            // In these two cases there are no bytes to compare.
            Some(State::Uncaptured { .. }) => self.restamped,
            None if self.after.is_none() => self.restamped,
            before => *before != self.after,
        }
    }

    fn into_seen(self) -> Option<Seen> {
        let before = self.before?;
        // A folder out of view that has taken a file's place has still removed that file.
        let usurper = self.folder_mode.filter(|_| before != State::Absent).map(|mode| State::Folder { mode });
        let after = self.after.or(usurper)?;
        let Observation { path, at, ignored, unwatched, born, .. } = self;
        Some(Seen { path, before, after, at, ignored, unwatched, born, missed: false })
    }
}

/// Of all that one look at the disk found.
pub fn differences(mut observations: Vec<Observation>) -> Differences {
    observations.retain(Observation::differs);
    let identity = |observation: &Observation| observation.identity.map(f64::to_bits);
    let vanished: HashSet<u64> =
        observations.iter().filter(|observation| observation.before.is_none()).filter_map(identity).collect();
    let revealed: BTreeSet<String> = (observations.iter())
        .filter(|it| {
            it.before == Some(State::Absent) && identity(it).is_some_and(|id| vanished.contains(&id))
        })
        .map(|observation| observation.path.clone())
        .collect();
    let rules_changed_in: BTreeSet<String> = (observations.iter())
        .filter(|observation| paths::name(&observation.path) == IGNORE_FILE)
        .map(|observation| paths::parent(&observation.path).to_owned())
        .collect();
    let is_revealed = |path: &str| paths::ancestors(path).chain([path]).any(|own| revealed.contains(own));
    Differences {
        seen: observations
            .into_iter()
            .filter(|it| !is_revealed(&it.path))
            .filter_map(Observation::into_seen)
            .collect(),
        rules_changed_in: rules_changed_in.into_iter().collect(),
        revealed: revealed.into_iter().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::UncapturedReason;

    const ABSENT: Option<State> = Some(State::Absent);
    const HIDDEN: Option<State> = None;

    fn file(hash: &str) -> Option<State> {
        Some(State::File { hash: hash.into(), mode: 0o644 })
    }

    fn observation(path: &str, before: Option<State>, after: Option<State>) -> Observation {
        let (folder_mode, identity, ignored, unwatched, born) = Default::default();
        let path = path.into();
        Observation {
            path,
            before,
            after,
            restamped: true,
            folder_mode,
            identity,
            at: 0.0,
            ignored,
            unwatched,
            born,
        }
    }

    fn changed(observations: Vec<Observation>) -> Vec<String> {
        differences(observations).seen.into_iter().map(|seen| seen.path).collect()
    }

    #[test]
    fn touching_a_file_or_moving_it_out_of_view_is_no_change() {
        let observations = vec![
            observation("touched", file("a"), file("a")),
            observation("hidden", file("a"), HIDDEN),
            observation("shown", HIDDEN, file("a")),
            observation("edited", file("a"), file("b")),
        ];
        assert_eq!(changed(observations), ["edited"]);
    }

    #[test]
    fn a_file_that_is_not_captured_changes_with_its_stamp() {
        let large = Some(State::Uncaptured { reason: UncapturedReason::TooLarge });
        let restamped = observation("restamped", large.clone(), large.clone());
        let same = Observation { restamped: false, ..observation("same", large.clone(), large) };
        assert_eq!(changed(vec![restamped, same]), ["restamped"]);
    }

    #[test]
    fn a_hidden_folder_counts_only_where_it_replaces_a_file() {
        let folder =
            |path, before| Observation { folder_mode: Some(0o755), ..observation(path, before, HIDDEN) };
        assert_eq!(changed(vec![folder("new", ABSENT), folder("usurper", file("a"))]), ["usurper"]);
    }

    #[test]
    fn a_hidden_folder_renamed_into_view_is_not_new_even_if_another_takes_its_place() {
        let known_as = |identity, observation| Observation { identity: Some(identity), ..observation };
        let found = differences(vec![
            known_as(7.0, observation("backup", ABSENT, Some(State::Folder { mode: 0o755 }))),
            known_as(8.0, observation("backup/key", ABSENT, file("a"))),
            known_as(9.0, observation("docs/.gitignore", ABSENT, file("b"))),
            known_as(7.0, observation("data", HIDDEN, HIDDEN)),
        ]);
        assert_eq!((found.seen.len(), &*found.seen[0].path), (1, "docs/.gitignore"));
        assert_eq!((found.revealed, found.rules_changed_in), (vec!["backup".into()], vec!["docs".into()]));
    }
}
