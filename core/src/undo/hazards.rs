//! Writes that would fail, or harm something other than the file's own contents.

use super::{Obstacle, ObstacleReason, StatusChange, Workspace, Write, only_copy};
use crate::history::Edit;
use crate::sqlite::{self, database_of};

impl ObstacleReason {
    pub(super) fn is_hazard(self) -> bool {
        matches!(
            self,
            Self::Unwritable
                | Self::InUse
                | Self::DatabaseInUse
                | Self::HardLinked
                | Self::OnlyCopy
                | Self::CutShort
        )
    }

    /// Whether `force` writes the file all the same.
    pub fn yields_to_force(self) -> bool {
        matches!(self, Self::Conflict | Self::InUse | Self::HardLinked | Self::OnlyCopy | Self::CutShort)
    }
}

/// `taken` are edits of the changes that the writes take back, with these `marks`.
pub(super) fn find(
    writes: &[Write],
    marks: &[StatusChange],
    taken: &[Edit],
    workspace: &dyn Workspace,
) -> Vec<Obstacle> {
    if writes.is_empty() {
        return Vec::new();
    }
    let is_database = |path: &str| {
        let state = workspace.state(database_of(path));
        state.hash().and_then(|hash| workspace.read(hash)).is_some_and(|bytes| sqlite::is_database(&bytes))
    };
    let mut found = workspace.hindrances(writes);
    for obstacle in found.iter_mut().filter(|it| it.reason == ObstacleReason::InUse && is_database(&it.path))
    {
        // Swapping it under a connection corrupts it, which nobody can mean.
        obstacle.reason = ObstacleReason::DatabaseInUse;
    }
    found.extend(only_copy::find(writes, marks, taken, workspace));
    found
}
