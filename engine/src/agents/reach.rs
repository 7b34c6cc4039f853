//! Which workspaces a call may write in, and which paths that lie in none.

use super::outside;
use super::targets::Targets;
use crate::exclusion::Exclusions;
use crate::location::{find_root, is_broad, is_work_tree};
use crate::project::find_recorded_root;
use crate::world::System;
use crate::{exclusion, git, local};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::history::WriteScope;
use turnback_core::record::ToolCall;
use turnback_parsers::Question;
use turnback_parsers::guard::Aim;

pub struct Reach<'a> {
    pub system: &'a dyn System,
    pub home: &'a str,
    /// The session's own workspace.
    pub root: &'a str,
}

#[derive(Default)]
pub(super) struct Spread {
    /// The call as each other workspace is to see it, by root.
    pub elsewhere: BTreeMap<String, ToolCall>,
    /// Folders that it aims at, and that hold too much to capture.
    pub uncaptured: BTreeSet<String>,
}

/// With links resolved as far as the path exists, and the nearest folder that does.
pub(super) fn real_path(system: &dyn System, path: &str) -> (String, String) {
    let platform = system.platform();
    let mut upwards = std::iter::successors(Some(path.to_owned()), |path| platform.parent(path));
    let found = upwards.find_map(|known| Some((system.files().real_path(&known).ok()?, known)));
    let Some((real, known)) = found else { return (path.to_owned(), path.to_owned()) };
    let whole = platform.resolve(&real, path[known.len()..].trim_start_matches(['/', '\\']));
    (whole, platform.parent(&real).filter(|_| !local::is_folder(system, &real)).unwrap_or(real))
}

impl Reach<'_> {
    /// The workspace that an absolute path lies in, if any.
    pub fn owner(&self, path: &str) -> Option<String> {
        let (system, platform, (_, folder)) =
            (self.system, self.system.platform(), real_path(self.system, path));
        let is_inside = |folder: &String| platform.is_within(folder, self.root);
        if is_inside(&folder) && !is_broad(system, self.root) {
            let mut upwards = std::iter::successors(Some(folder), |it| platform.parent(it).filter(is_inside));
            return upwards.find(|it| it == self.root || git::is_linked_worktree_at(system, it));
        }
        let work_tree = find_root(system, &folder).ok().filter(|root| is_work_tree(system, root));
        let root = work_tree.or_else(|| find_recorded_root(system, &folder, self.home).ok()?);
        root.filter(|root| !is_broad(system, root) && !outside::is_shared(system, root))
    }

    /// Narrows the call to what concerns the session's own workspace, and gives the rest.
    pub(super) fn spread(&self, call: &mut ToolCall, cwd: Option<&str>, is_start: bool) -> Spread {
        let cwd = self.system.platform().resolve(self.root, cwd.unwrap_or("."));
        let mut spread = match call.reach {
            WriteScope::Named => self.spread_paths(call, &cwd),
            WriteScope::Anywhere if is_start => self.spread_command(call, &cwd),
            _ => return Spread::default(),
        };
        let (paths, fragments) = Default::default();
        let idle = ToolCall { reach: WriteScope::Nowhere, paths, fragments, ..call.clone() };
        *call = spread.elsewhere.remove(self.root).unwrap_or(idle);
        spread.elsewhere.retain(|root, _| exclusion::is_recorded(self.system, self.home, root));
        spread
    }

    fn spread_paths(&self, call: &ToolCall, cwd: &str) -> Spread {
        let mut spread = Spread::default();
        for path in &call.paths {
            let owner =
                self.owner(&self.system.platform().resolve(cwd, path)).unwrap_or(self.root.to_owned());
            let (paths, fragments) = Default::default();
            let part = spread.elsewhere.entry(owner).or_insert_with(|| ToolCall {
                paths,
                fragments,
                ..call.clone()
            });
            part.paths.push(path.clone());
            part.fragments.extend(call.fragments.iter().filter(|it| it.path == *path).cloned());
        }
        spread
    }

    fn spread_command(&self, call: &ToolCall, cwd: &str) -> Spread {
        let root = find_root(self.system, cwd).unwrap_or(cwd.to_owned());
        let question = Question::Aims { cwd: cwd.to_owned(), root, home: self.system.home_folder() };
        let aims = call.command.as_ref().and_then(|command| self.system.parse(&question, command));
        let aims: Vec<Aim> = aims.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        let mut targets = Targets::new(self);
        for aim in [Aim::Folder { path: cwd.to_owned() }].into_iter().chain(aims) {
            targets.add(aim);
        }
        let call = &ToolCall { mentions: targets.mentions(), ..call.clone() };
        // An agent enters a worktree to keep out of the way of those who work in the main one.
        let worktree = self.owner(cwd).filter(|owner| git::is_linked_worktree_at(self.system, owner));
        let here = worktree.unwrap_or(self.root.to_owned());
        // A plain folder has no history until now, so what it holds seemed to be in no workspace.
        targets
            .loose
            .retain(|path| !targets.roots.iter().any(|it| self.system.platform().is_within(path, it)));
        let exclusions = Exclusions::read(self.system, self.home);
        let is_recorded = |path: &String| !exclusions.cover_outside(self.system, self.root, path);
        targets.loose.retain(is_recorded);
        targets.candidates.retain(is_recorded);
        let (stamped, mut own) = (targets.stamp_candidates(), call.clone());
        if !stamped.is_empty() {
            own.mentions.get_or_insert_default().stamped = stamped;
        }
        targets.uncaptured.retain(is_recorded);
        let mut elsewhere: BTreeMap<_, _> =
            targets.roots.into_iter().map(|root| (root, call.clone())).collect();
        elsewhere.insert(here, ToolCall { paths: targets.loose.into_iter().collect(), ..own });
        Spread { elsewhere, uncaptured: targets.uncaptured }
    }
}
