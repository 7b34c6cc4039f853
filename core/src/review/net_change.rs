//! Folding edits into net changes.

use super::{ChangeKind, renames};
use crate::history::{Aside, Edit, EditOrigin, State};
use crate::paths;
use crate::undo::reverse::reverse_apart;
use crate::versions::{Versions, digest_of};
use std::collections::BTreeMap;

/// Successive edits to one file that share an author and a status, as one change.
#[derive(Clone)]
pub struct NetChange<'a> {
    pub path: &'a str,
    pub from: Option<&'a str>,
    /// If others wrote between the edits, this holds their lines too, so that no diff shows them.
    pub before: State,
    pub after: State,
    /// Oldest first. Never empty.
    pub edits: Vec<&'a Edit>,
}

impl<'a> NetChange<'a> {
    pub fn of(edit: &'a Edit) -> NetChange<'a> {
        let (before, after) = (edit.before.clone(), edit.after.clone());
        NetChange { path: &edit.path, from: edit.from.as_deref(), before, after, edits: vec![edit] }
    }

    pub fn last(&self) -> &'a Edit {
        self.edits[self.edits.len() - 1]
    }

    pub fn id(&self) -> String {
        self.edits.iter().map(|edit| edit.id.to_string()).collect::<Vec<_>>().join(",")
    }

    pub fn view(&self) -> String {
        digest_of(&(self.id(), &self.last().review, self.last().author))
    }

    /// Its edits cancel out. Two uncaptured states look alike, but are not known to be.
    pub fn is_void(&self) -> bool {
        self.from.is_none() && self.before == self.after && !self.after.is_uncaptured()
    }

    pub fn is_listed(&self) -> bool {
        !self.is_void() && (self.before.is_listed() || self.after.is_listed())
    }

    /// The identity of what was renamed, if it must be moved back rather than written from the store.
    pub fn carried(&self) -> Option<f64> {
        let is_by_content = self.before.hash().is_some() && self.after.hash().is_some();
        self.last().identity.filter(|_| self.from.is_some() && !is_by_content)
    }

    /// Nothing unless all its edits are listed apart.
    pub fn aside(&self) -> Option<Aside> {
        let is_taken = self
            .edits
            .iter()
            .try_fold(false, |is_taken, edit| Some(is_taken || edit.aside? == Aside::Taken))?;
        Some(if is_taken { Aside::Taken } else { Aside::Left })
    }

    /// A folder that is never entered has come, gone or been replaced. That is at most a notice.
    pub fn is_only_opaque(&self) -> bool {
        let sides = [&self.before, &self.after];
        self.from.is_none()
            && sides.iter().any(|it| it.is_opaque())
            && sides.iter().all(|it| it.is_opaque() || !it.is_listed())
    }

    pub fn is_within(&self, path: &str) -> bool {
        self.paths().any(|own| paths::is_within(own, path))
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        [self.path].into_iter().chain(self.from)
    }

    pub fn kind(&self) -> ChangeKind {
        if self.from.is_some() { ChangeKind::Renamed } else { ChangeKind::between(&self.before, &self.after) }
    }

    /// Extends this change back over an earlier one, unless lines that others wrote in between overlap it.
    fn absorb(&mut self, earlier: &NetChange<'a>, versions: &dyn Versions) -> bool {
        if !are_alike(earlier.last(), self.last()) || self.before.is_uncaptured() {
            return false;
        }
        let Some(state) = reverse_apart(&self.before, &earlier.before, &earlier.after, versions) else {
            return false;
        };
        self.before = state;
        self.edits.splice(..0, earlier.edits.iter().copied());
        true
    }
}

impl ChangeKind {
    pub(super) fn between(before: &State, after: &State) -> ChangeKind {
        match (before.is_listed(), after.is_listed()) {
            (false, _) => ChangeKind::Created,
            (_, false) => ChangeKind::Deleted,
            _ => ChangeKind::Modified,
        }
    }
}

pub(super) fn are_alike(one: &Edit, other: &Edit) -> bool {
    (one.author, one.review.status, &one.review.hunks, one.origin.is_imported())
        == (other.author, other.review.status, &other.review.hunks, other.origin.is_imported())
        && !one.origin.is_excerpt()
        && !other.origin.is_excerpt()
}

/// Ordered by path, then by time. Folders and edits that cancel out are kept; see `NetChange::is_listed`.
pub fn fold<'a>(edits: impl IntoIterator<Item = &'a Edit>, versions: &dyn Versions) -> Vec<NetChange<'a>> {
    let mut by_path: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
    for edit in edits {
        by_path.entry(&edit.path).or_default().push(edit);
    }
    let nets = by_path.into_values().flat_map(|edits| fold_path(edits, versions)).collect();
    renames::pair(nets, versions)
}

fn fold_path<'a>(mut edits: Vec<&'a Edit>, versions: &dyn Versions) -> Vec<NetChange<'a>> {
    // An imported edit is numbered after the recorded ones that followed it.
    edits.sort_by_key(|edit| (!edit.origin.is_imported(), edit.id));
    // So is an echo for a call that ended late.
    if edits.iter().any(|edit| edit.origin == EditOrigin::Echo) {
        edits.sort_by(|one, other| one.at.total_cmp(&other.at));
    }
    let is_echo = |one: &Edit, next: &Edit| {
        next.origin == EditOrigin::Echo && one.before == next.before && one.after == next.after
    };
    let back_to_back =
        |one: &&Edit, next: &&Edit| (one.after == next.before || is_echo(one, next)) && are_alike(one, next);
    let mut nets: Vec<NetChange> = Vec::new();
    for run in edits.chunk_by(back_to_back).rev() {
        let (first, last) = (run[0], run[run.len() - 1]);
        let net = NetChange {
            path: &last.path,
            from: first.from.as_deref(),
            before: first.before.clone(),
            after: last.after.clone(),
            edits: run.to_vec(),
        };
        if !nets.last_mut().is_some_and(|later| later.absorb(&net, versions)) {
            nets.push(net);
        }
    }
    nets.reverse();
    nets
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::rc::Rc;

    struct NoVersions;

    impl Versions for NoVersions {
        fn read(&self, _: &str) -> Option<Rc<[u8]>> {
            None
        }

        fn offer(&self, bytes: &[u8]) -> String {
            crate::versions::hash_of(bytes)
        }
    }

    #[test]
    fn a_late_echo_folds_with_the_edit_that_it_repeats() {
        let version = |number: u32| State::File { hash: number.to_string(), mode: 0o644 };
        let edit = |id, step: u32, origin| {
            let author = crate::history::Author::Uncertain;
            Edit {
                id,
                origin,
                ..Edit::new("a".into(), version(step - 1), version(step), author, step.into())
            }
        };
        let edits = [
            edit(1, 1, EditOrigin::Snapshot),
            edit(2, 2, EditOrigin::Snapshot),
            edit(3, 1, EditOrigin::Echo),
        ];
        let nets = fold(&edits, &NoVersions);
        assert_eq!(
            Vec::from_iter(nets.iter().map(|net| [&net.before, &net.after])),
            [[&version(0), &version(2)]]
        );
    }
}
