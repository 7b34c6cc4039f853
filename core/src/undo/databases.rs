//! A SQLite database and its sidecars are one thing. They go back to one moment together, or not at all.

use super::draft::Draft;
use super::{Obstacle, ObstacleReason, Workspace};
use crate::history::{Edit, State, Status};
use crate::review::net_change::NetChange;
use crate::sqlite::{self, database_of, files_of};
use crate::versions::hash_of;
use std::collections::{BTreeMap, HashMap, HashSet};

/// In the order of `files_of`.
type States = [State; 4];
/// What each of a database's files is to hold.
pub(super) type Rewind = Result<Vec<(String, State)>, ObstacleReason>;

/// The databases that have a sidecar, now or among these changes.
pub(super) fn concerned<'a>(
    nets: impl Iterator<Item = &'a NetChange<'a>>,
    workspace: &dyn Workspace,
) -> HashSet<&'a str> {
    let has_sidecar = |path: &str| files_of(path)[1..3].iter().any(|sidecar| workspace.exists(sidecar));
    let paths = nets.filter(|net| net.is_listed()).flat_map(NetChange::paths);
    paths.filter(|path| database_of(path) != *path || has_sidecar(path)).map(database_of).collect()
}

pub(super) fn is_of(net: &NetChange, databases: &HashSet<&str>) -> bool {
    net.is_listed() && net.paths().any(|path| databases.contains(database_of(path)))
}

/// For the databases that these changes concern, by path. With `force`, later rows are lost.
pub(super) fn rewinds(
    nets: &[&NetChange],
    force: bool,
    workspace: &dyn Workspace,
) -> BTreeMap<String, Rewind> {
    let mut taken: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
    for edit in nets.iter().flat_map(|net| &net.edits) {
        taken.entry(database_of(&edit.path)).or_default().push(edit);
    }
    let rewind = |(database, edits): (&str, Vec<&Edit>)| {
        Some((database.to_owned(), rewind(database, &edits, force, workspace)?))
    };
    taken.into_iter().filter_map(rewind).collect()
}

/// Drafts all the files of the databases that the change concerns. Nothing if it concerns none.
pub(super) fn draft(
    net: &NetChange,
    rewinds: &BTreeMap<String, Rewind>,
    barred: &HashMap<String, Obstacle>,
    draft: &mut Draft,
) -> Option<Result<(), Obstacle>> {
    let own: Vec<&Rewind> = net.paths().map(|path| rewinds.get(database_of(path))).collect::<Option<_>>()?;
    let mut files = Vec::new();
    for rewind in own {
        match rewind {
            Ok(states) => files.extend(states),
            Err(reason) => return Some(Err(Obstacle::new(net.path, *reason))),
        }
    }
    if let Some(obstacle) = files.iter().find_map(|(path, _)| barred.get(path)) {
        return Some(Err(Obstacle { path: net.path.to_owned(), ..obstacle.clone() }));
    }
    for (path, state) in files {
        let slot = draft.slot(path);
        (slot.state, slot.ignored) = (state.clone(), net.last().ignored && database_of(path) == net.path);
    }
    Some(Ok(()))
}

/// Nothing if the files are only named like a database's.
fn rewind(database: &str, taken: &[&Edit], force: bool, workspace: &dyn Workspace) -> Option<Rewind> {
    let files = files_of(database);
    let first = taken.iter().min_by_key(|edit| edit.id)?;
    // What one call did to the others goes along, even if it would be left for being ignored.
    let is_taken = |edit: &Edit| {
        let goes_along =
            |own: &Edit| own.call.is_some() && own.call == edit.call && edit.review.status == Status::Pending;
        taken
            .iter()
            .any(|own| own.id == edit.id || (own.at == edit.at && own.path == edit.path) || goes_along(own))
    };
    let mut history: Vec<Edit> = files.iter().flat_map(|file| workspace.edits_after(file, 0)).collect();
    history.sort_by_key(|edit| edit.id);
    let history = &history[history.iter().position(is_taken)?..];
    let start: States = files.each_ref().map(|file| match history.iter().find(|edit| edit.path == *file) {
        Some(edit) => edit.before.clone(),
        None => workspace.state(file),
    });
    let could_be_one = |state: &State| match state {
        State::File { hash, .. } => workspace.read(hash).is_some_and(|bytes| sqlite::is_database(&bytes)),
        other => other.is_uncaptured(),
    };
    if !could_be_one(&start[0])
        && !history.iter().any(|edit| edit.path == database && could_be_one(&edit.after))
    {
        return None;
    }
    let now = files.each_ref().map(|file| workspace.state(file));
    if start.iter().chain(&now).any(State::is_uncaptured)
        || files[..2].iter().any(|file| workspace.changed_unseen(file, first))
    {
        return Some(Err(ObstacleReason::Uncaptured));
    }

    let (mut states, mut has_own_rows, mut has_later_rows) = (start.clone(), false, false);
    for stretch in history.chunk_by(|one, next| is_taken(one) == is_taken(next)) {
        let before = states.clone();
        for edit in stretch {
            files
                .iter()
                .zip(&mut states)
                .filter(|(file, _)| **file == edit.path)
                .for_each(|(_, state)| *state = edit.after.clone());
        }
        // Reading a database changes its sidecars, and closing it moves the log's pages into it.
        let is_change = !hold_the_same(&before, &states, workspace);
        *(if is_taken(&stretch[0]) { &mut has_own_rows } else { &mut has_later_rows }) |= is_change;
    }
    Some(match () {
        _ if !has_own_rows || hold_the_same(&start, &now, workspace) => Ok(Vec::new()),
        _ if has_later_rows && !force => Err(ObstacleReason::Conflict),
        _ => Ok(files.into_iter().zip(start).collect()),
    })
}

fn hold_the_same(one: &States, other: &States, workspace: &dyn Workspace) -> bool {
    let pages = |[database, log, ..]: &States| {
        let log = log.hash().map_or(Some([].into()), |hash| workspace.read(hash))?;
        Some(hash_of(&sqlite::checkpointed(&workspace.read(database.hash()?)?, &log)))
    };
    let mode = |states: &States| if let State::File { mode, .. } = states[0] { Some(mode) } else { None };
    let is_checkpoint = || one[1] != other[1] && pages(one).is_some_and(|own| Some(own) == pages(other));
    one[2] == other[2] && mode(one) == mode(other) && (one[..2] == other[..2] || is_checkpoint())
}
