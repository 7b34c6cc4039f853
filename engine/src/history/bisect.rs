//! The whole tree at each point of the history where a command can be tried.

use crate::{Error, Result, Workspace};
use std::collections::BTreeMap;
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::query::bisect::{BisectPoint, points};

/// What each path of a tree holds. No state for what is out of view.
pub type Layout = BTreeMap<String, Option<State>>;

pub struct Bisection<'a> {
    pub points: Vec<BisectPoint>,
    workspace: &'a Workspace,
    present: Layout,
}

impl Workspace {
    pub fn bisection(&self) -> Result<Bisection<'_>> {
        self.context.check_recorded()?;
        if self.recorder.snapshot_everything()?.is_some() {
            let message =
                "Only file tools are recorded here, so earlier states of the whole tree are not known.";
            return Err(Error::bad_request(message));
        }
        let store = &self.context.store;
        store.transaction(|| {
            let (mut present, mut unread) = (Layout::new(), store.tree.children("")?);
            while let Some(path) = unread.pop() {
                let Some(entry) = store.tree.get(&path)? else { continue };
                // What is ignored or not stored whole is copied as it is now.
                let is_as_now = entry.charge.is_some()
                    || entry.state.is_opaque()
                    || (entry.ignored && !entry.state.is_listed());
                if entry.is_folder() && !is_as_now {
                    unread.extend(store.tree.children(&path)?);
                }
                present.insert(path, Some(entry.state).filter(|_| !is_as_now));
            }
            Ok(Bisection { points: points(&store.edit_sequence()?), workspace: self, present })
        })
    }
}

impl Bisection<'_> {
    /// The files and folders in `keep` stay as they are now.
    pub fn layout_at(&self, point: usize, keep: &[String]) -> Result<Layout> {
        let last = self.points.last().map_or(0, |last| last.edit);
        let earlier = self.workspace.context.store.states_before(self.points[point].edit, last)?;
        let is_kept =
            |path: &str| keep.iter().any(|kept| paths::is_within(path, kept) || paths::is_within(kept, path));
        let mut layout = self.present.clone();
        layout.extend(
            earlier
                .into_iter()
                .filter(|(path, _)| !is_kept(path))
                .map(|(path, state)| (path, Some(state).filter(|state| !state.is_large()))),
        );
        Ok(layout)
    }

    /// The paths that changed since the point before.
    pub fn paths_changed_at(&self, point: usize) -> Result<Vec<String>> {
        let (after, through) = (self.points[point.saturating_sub(1)].edit, self.points[point].edit);
        Ok(self
            .workspace
            .context
            .store
            .states_before(after, through)?
            .into_iter()
            .map(|(path, _)| path)
            .collect())
    }
}
