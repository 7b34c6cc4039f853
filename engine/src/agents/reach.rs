//! Which workspaces a call may write in, and which paths that lie in none.

use super::outside::{self, Listing};
use crate::location::{find_root, has_store, is_broad, is_work_tree};
use crate::project::find_recorded_root;
use crate::world::System;
use crate::{exclusion, git, local};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::history::WriteScope;
use turnback_core::record::ToolCall;
use turnback_parsers::Question;
use turnback_parsers::guard::Aim;

/// Each is read before and after the call. A folder with more becomes a workspace.
const MAX_LOOSE_FILES: usize = 2000;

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

#[derive(Default)]
struct Targets {
    roots: BTreeSet<String>,
    /// Files in no workspace.
    loose: BTreeSet<String>,
    uncaptured: BTreeSet<String>,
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
        let question = Question::Aims { cwd: cwd.to_owned(), home: self.system.home_folder() };
        let aims = call.command.as_ref().and_then(|command| self.system.parse(&question, command));
        let aims: Vec<Aim> = aims.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        let mut targets = Targets::default();
        for aim in aims.into_iter().chain([Aim::Folder { path: cwd.to_owned() }]) {
            self.add_aim(aim, &mut targets);
        }
        // An agent enters a worktree to keep out of the way of those who work in the main one.
        let worktree = self.owner(cwd).filter(|owner| git::is_linked_worktree_at(self.system, owner));
        let here = worktree.unwrap_or(self.root.to_owned());
        let mut elsewhere: BTreeMap<_, _> =
            targets.roots.into_iter().map(|root| (root, call.clone())).collect();
        targets.loose.retain(|path| exclusion::is_recorded(self.system, self.home, path));
        elsewhere.insert(here, ToolCall { paths: targets.loose.into_iter().collect(), ..call.clone() });
        Spread { elsewhere, uncaptured: targets.uncaptured }
    }

    fn add_aim(&self, aim: Aim, targets: &mut Targets) {
        let native = |path: &str| self.system.platform().resolve(self.root, path);
        let pattern = match aim {
            Aim::Below { path } => return targets.roots.extend(self.owner(&native(&path))),
            Aim::Folder { path } => match self.owner(&native(&path)) {
                Some(root) => return targets.roots.extend([root]),
                None => return self.add_plain_folder(real_path(self.system, &native(&path)).0, targets),
            },
            Aim::Destination { path, name } if local::is_folder(self.system, &path) => {
                format!("{path}/{name}")
            }
            Aim::Destination { path, .. } | Aim::Path { path } => path,
        };
        for path in outside::expand(self.system, &native(&pattern)) {
            self.add_path(&path, targets);
        }
    }

    fn add_path(&self, path: &str, targets: &mut Targets) {
        let (system, platform) = (self.system, self.system.platform());
        let is_link = system.files().stat(path).is_ok_and(|stat| stat.is_link());
        let is_folder = local::is_folder(system, path);
        // Removing or moving a link to a folder leaves that folder alone.
        if let Some(parent) = platform.parent(path).filter(|_| is_link && is_folder) {
            return targets.roots.extend(self.owner(&parent));
        }
        let (path, _) = real_path(self.system, path);
        match self.owner(&path) {
            Some(root) => {
                let worktrees = if is_folder { git::linked_worktrees(system, &root) } else { Vec::new() };
                targets
                    .roots
                    .extend(worktrees.into_iter().filter(|it| platform.is_within(it, &path)).chain([root]));
            }
            None if outside::is_off_limits(system, self.home, &path) => {}
            None if !is_folder => {
                targets.loose.extend((targets.loose.len() < MAX_LOOSE_FILES).then_some(path))
            }
            None => match outside::list(system, &path, self.root) {
                Some(Listing { files, roots }) if targets.loose.len() + files.len() <= MAX_LOOSE_FILES => {
                    targets.loose.extend(files);
                    targets.roots.extend(roots);
                }
                _ => self.add_plain_folder(path, targets),
            },
        }
    }

    /// A folder that is in no repository becomes a workspace of its own, if it could be a project.
    fn add_plain_folder(&self, folder: String, targets: &mut Targets) {
        let system = self.system;
        let could_be_project = local::is_folder(system, &folder)
            && !system.platform().is_within(self.root, &folder)
            && !system.platform().is_within(&folder, self.root)
            && !outside::is_off_limits(system, self.home, &folder)
            && !outside::holds_user_settings(system, &folder);
        if !could_be_project {
            return;
        }
        let fits = has_store(system, self.home, &folder)
            || outside::list(system, &folder, self.root).is_some_and(|listing| listing.roots.is_empty());
        if fits { &mut targets.roots } else { &mut targets.uncaptured }.insert(folder);
    }
}
