//! What counts as a change. A path that is only captured late, or seen under new rules, has not changed.

use super::Seen;
use super::visibility::IGNORE_FILE;
use crate::history::{Aside, State, UncapturedReason};
use crate::paths;
use std::collections::{BTreeSet, HashMap};

/// A path at one time.
#[derive(Clone, Debug)]
pub struct Sample {
    pub state: State,
    /// What stays the same through a rename, where that is known.
    pub identity: Option<f64>,
    pub ignored: bool,
    /// It is ignored, and no small text file beside the source.
    pub is_aside: bool,
}

/// A path that was looked at again.
#[derive(Clone, Debug)]
pub struct Observation {
    pub path: String,
    pub before: Sample,
    pub after: Sample,
    /// Its size, mode or timestamps differ.
    pub restamped: bool,
    pub at: f64,
    pub unwatched: bool,
    /// When the file was made, if it has no other name and the store has never held its bytes.
    pub born: Option<f64>,
    /// When that file was last written.
    pub written: Option<f64>,
}

pub struct Differences {
    pub seen: Vec<Seen>,
    /// The folders whose ignore file differs.
    pub rules_changed_in: Vec<String>,
    /// The new names of what was private and never read. It stays private under them.
    pub revealed: Vec<String>,
}

impl Observation {
    fn differs(&self) -> bool {
        match self.before.state {
            // There are no bytes to compare.
            State::Uncaptured { .. } => self.restamped,
            _ => self.before.state != self.after.state,
        }
    }

    /// Another file, or none, is there now.
    fn has_left(&self) -> bool {
        self.before.identity.is_some() && self.before.identity != self.after.identity
    }

    fn into_seen(self, is_from_here: bool) -> Seen {
        let is_removal = self.after.state == State::Absent || self.has_left();
        let Observation { path, before, after, at, unwatched, born, written, .. } = self;
        let aside = (before.is_aside || after.is_aside).then_some(if is_removal {
            Aside::Taken
        } else {
            Aside::Left
        });
        let is_unmoved =
            before.identity == after.identity || (before.state.is_listed() && before.identity.is_none());
        let has_arrived = after.state != State::Absent && !is_from_here && !is_unmoved;
        Seen {
            identity: if after.state == State::Absent { before.identity } else { after.identity },
            born: born.filter(|_| has_arrived),
            written: written.filter(|_| has_arrived),
            ignored: after.ignored,
            before: before.state,
            after: after.state,
            missed: false,
            path,
            at,
            aside,
            unwatched,
        }
    }
}

/// Of all that one snapshot found.
pub fn differences(mut observations: Vec<Observation>) -> Differences {
    observations.retain(Observation::differs);
    let rules = observations.iter().filter(|it| paths::name(&it.path) == IGNORE_FILE);
    let rules_changed_in: BTreeSet<String> = rules.map(|it| paths::parent(&it.path).to_owned()).collect();
    let departed: HashMap<u64, Sample> = (observations.iter().filter(|it| it.has_left()))
        .filter_map(|it| Some((it.before.identity?.to_bits(), it.before.clone())))
        .collect();
    let origin = |it: &Observation| departed.get(&it.after.identity?.to_bits());

    let (mut revealed, mut moved_whole) = (Vec::new(), BTreeSet::new());
    for observation in &mut observations {
        let Some(origin) = origin(observation).filter(|origin| origin.state.is_uncaptured()) else {
            continue;
        };
        let is_secret = origin.state == State::Uncaptured { reason: UncapturedReason::Secret };
        revealed.extend((origin.ignored || is_secret).then(|| observation.path.clone()));
        // What had no room has none under its new name, and its next change must begin where this one ends.
        if origin.state == (State::Uncaptured { reason: UncapturedReason::OverBudget })
            && observation.after.state == (State::Uncaptured { reason: UncapturedReason::NotYet })
        {
            observation.after.state = origin.state.clone();
        }
        // A folder that was never entered is one thing under its new name too, and nothing in it is new.
        if observation.after.state.is_folder() && observation.before.state == State::Absent {
            observation.after = origin.clone();
            moved_whole.insert(observation.path.clone());
        }
    }
    observations.retain(|it| {
        moved_whole.is_empty() || !paths::ancestors(&it.path).any(|own| moved_whole.contains(own))
    });
    let seen = observations.into_iter().map(|it| (origin(&it).is_some(), it));
    Differences {
        seen: seen.map(|(is_from_here, it)| it.into_seen(is_from_here)).collect(),
        rules_changed_in: rules_changed_in.into_iter().collect(),
        revealed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::UncapturedReason::{self, OverBudget, Rebuildable};

    const ABSENT: Sample = Sample { state: State::Absent, identity: None, ignored: false, is_aside: false };

    fn source(state: State, identity: f64) -> Sample {
        Sample { state, identity: Some(identity), ..ABSENT }
    }

    fn file(hash: &str, identity: f64) -> Sample {
        source(State::File { hash: hash.into(), mode: 0o644 }, identity)
    }

    fn ignored(sample: Sample) -> Sample {
        Sample { ignored: true, is_aside: true, ..sample }
    }

    fn by_name(reason: UncapturedReason, identity: f64) -> Sample {
        ignored(source(State::Uncaptured { reason }, identity))
    }

    fn at(path: &str, before: Sample, after: Sample) -> Observation {
        Observation {
            path: path.into(),
            before,
            after,
            restamped: true,
            at: 0.0,
            unwatched: false,
            born: Some(1.0),
            written: None,
        }
    }

    fn changed(observations: Vec<Observation>) -> Vec<String> {
        let line = |seen: Seen| {
            let aside = seen.aside.map(|aside| format!(" {aside:?}")).unwrap_or_default();
            format!("{}{aside}{}", seen.path, if seen.born.is_some() { " from elsewhere" } else { "" })
        };
        differences(observations).seen.into_iter().map(line).collect()
    }

    #[test]
    fn touching_a_file_or_capturing_it_late_is_no_change() {
        let observations = vec![
            at("touched", file("a", 1.0), file("a", 1.0)),
            Observation { restamped: false, ..at("late", by_name(OverBudget, 2.0), file("b", 2.0)) },
            at("grown", by_name(OverBudget, 3.0), by_name(OverBudget, 3.0)),
            at("edited", file("a", 4.0), file("b", 4.0)),
        ];
        assert_eq!(changed(observations), ["grown Left", "edited"]);
    }

    #[test]
    fn an_ignored_file_is_given_back_if_it_was_deleted_or_replaced() {
        let observations = vec![
            at("deleted", ignored(file("a", 1.0)), ABSENT),
            at("remade", ignored(file("a", 2.0)), ignored(file("b", 3.0))),
            at("written", ignored(file("a", 4.0)), ignored(file("b", 4.0))),
        ];
        assert_eq!(changed(observations), ["deleted Taken", "remade Taken from elsewhere", "written Left"]);
    }

    #[test]
    fn a_file_is_from_elsewhere_unless_it_left_another_path_here() {
        let observations = vec![
            at("old", file("a", 1.0), ABSENT),
            at("renamed and edited", ABSENT, file("b", 1.0)),
            at("stale", file("c", 2.0), ABSENT),
            at("scan", ABSENT, file("d", 3.0)),
        ];
        assert_eq!(changed(observations), ["old", "renamed and edited", "stale", "scan from elsewhere"]);
    }

    #[test]
    fn a_folder_that_was_never_entered_moves_as_one_thing() {
        let observations = vec![
            at("backup", ABSENT, source(State::Folder { mode: 0o755 }, 7.0)),
            at("backup/key", ABSENT, file("a", 8.0)),
            at("dist", by_name(Rebuildable, 7.0), ABSENT),
        ];
        assert_eq!(differences(observations.clone()).revealed, ["backup"]);
        assert_eq!(changed(observations), ["backup Left", "dist Taken"]);
    }
}
