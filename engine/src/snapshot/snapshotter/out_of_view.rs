//! Finding what was never stored, and has been moved into a folder that is not entered.

use super::Snapshotter;
use crate::disk::stamp::Stamp;
use std::collections::{BTreeSet, HashSet};
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::record::{Observation, Sample};

/// Each is searched for all that is gone.
const MAX_PLACES: usize = 16;

impl Snapshotter<'_> {
    /// It looks in such folders as have just come, and in the `destinations` of running commands.
    pub fn follow_out_of_view<'p>(&mut self, destinations: impl Iterator<Item = &'p String>) {
        let (disk, all) = (&self.context.disk, &self.observations);
        let is_gone = |it: &&Observation| it.before.state.is_uncaptured() && it.after.state == State::Absent;
        if !all.iter().any(|it| is_gone(&it)) {
            return;
        }
        let present: HashSet<u64> = all.iter().filter_map(|it| it.after.identity).map(f64::to_bits).collect();
        let come =
            all.iter().filter(|it| it.after.state.is_uncaptured() && it.before.identity != it.after.identity);
        let come = come.map(|it| &*it.path).filter(|path| disk.stat(path).is_some_and(|it| it.is_folder()));
        let places: Vec<&str> = destinations.map(String::as_str).collect();
        let places: BTreeSet<&str> = places.into_iter().chain(come).take(MAX_PLACES).collect();
        let arrival = |gone: &Observation| {
            let identity = gone.before.identity.filter(|it| !present.contains(&it.to_bits()))?;
            let path = &gone.path;
            let endings = || path.match_indices('/').map(|(slash, _)| &path[slash + 1..]).chain([&**path]);
            let mut guesses = places.iter().flat_map(|place| {
                endings().map(|ending| paths::join(place, ending)).chain([(*place).to_owned()])
            });
            let is_it =
                |path: &String| disk.stat(path).is_some_and(|it| Stamp::identity(&it).0 as f64 == identity);
            Some(Observation {
                path: guesses.find(is_it)?,
                before: gone.after.clone(),
                after: Sample { ignored: true, ..gone.before.clone() },
                ..gone.clone()
            })
        };
        let arrivals: Vec<Observation> = all.iter().filter(is_gone).filter_map(arrival).collect();
        self.observations.extend(arrivals);
    }
}
