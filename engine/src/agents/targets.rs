//! What the aims of a command come to on this machine.

use super::outside::{self, Listing};
use super::reach::{Reach, real_path};
use super::stamped;
use crate::location::{find_root, has_store, is_work_tree};
use crate::{git, local};
use std::collections::BTreeSet;
use turnback_core::history::{Mentions, StampedPath};
use turnback_core::sqlite;
use turnback_parsers::guard::Aim;

/// Each is looked at before and after the call. A folder with more becomes a workspace.
const MAX_LOOSE_FILES: usize = 2000;
const MAX_SOURCES: usize = 2000;

pub(super) struct Targets<'a> {
    reach: &'a Reach<'a>,
    pub roots: BTreeSet<String>,
    /// Files in no workspace.
    pub loose: BTreeSet<String>,
    /// Outside paths that are only named to a program.
    pub candidates: BTreeSet<String>,
    pub uncaptured: BTreeSet<String>,
    /// The folders whose files are among the `loose`.
    listed: Vec<String>,
    sources: BTreeSet<String>,
    destinations: BTreeSet<String>,
    repositories: BTreeSet<String>,
    /// Every path or pattern that it writes. Each workspace keeps those that it does not store.
    written: Vec<String>,
}

impl<'a> Targets<'a> {
    pub fn new(reach: &'a Reach<'a>) -> Self {
        let (roots, loose, candidates, uncaptured, listed, sources, destinations, repositories, written) =
            Default::default();
        Targets {
            reach,
            roots,
            loose,
            candidates,
            uncaptured,
            listed,
            sources,
            destinations,
            repositories,
            written,
        }
    }

    pub fn mentions(&self) -> Option<Mentions> {
        let [sources, destinations, repositories] = [&self.sources, &self.destinations, &self.repositories]
            .map(|paths| paths.iter().cloned().collect());
        Some(Mentions {
            sources,
            destinations,
            repositories,
            stamped: Vec::new(),
            unstored: self.written.clone(),
        })
        .filter(|it| *it != Mentions::default())
    }

    pub fn add(&mut self, aim: Aim) {
        let Reach { system, root, .. } = *self.reach;
        let native = |path: &str| system.platform().resolve(root, path);
        let expand = |pattern: &str| outside::expand(system, &native(pattern)).into_iter();
        let existing = |pattern: &str| {
            let has_contents = |path: &String| {
                local::stat(system, path).is_some_and(|it| (it.is_file() && it.size > 0.0) || it.is_folder())
            };
            expand(pattern).filter(has_contents).map(|path| real_path(system, &path).0)
        };
        match aim {
            Aim::Below { path } => drop(self.add_owner(&native(&path))),
            Aim::Folder { path } => {
                if self.add_owner(&native(&path)).is_none() {
                    self.add_plain_folder(real_path(system, &native(&path)).0);
                }
            }
            Aim::Path { path } if path.ends_with('/') => {
                self.written.push(native(&path));
                expand(&path).for_each(|path| self.add_path(&real_path(system, &path).0));
            }
            Aim::Path { path } => {
                self.written.push(native(&path));
                expand(&path).for_each(|path| self.add_path(&path));
            }
            Aim::Destination { path, name } => {
                self.destinations.insert(real_path(system, &native(&path)).0);
                let path = if local::is_folder(system, &path) { format!("{path}/{name}") } else { path };
                self.add(Aim::Path { path });
            }
            Aim::Worktree { path, name } => {
                let Ok(repository) = find_root(system, &native(&path)) else { return };
                let ending = format!("/{}", name.trim_end_matches('/'));
                let worktrees = git::linked_worktrees(system, &repository).into_iter();
                self.roots.extend(worktrees.filter(|it| it.replace('\\', "/").ends_with(&ending)));
            }
            Aim::Candidate { path } => existing(&path).for_each(|path| self.add_candidate(path)),
            Aim::Source { path } => existing(&path).for_each(|path| self.add_source(path)),
        }
    }

    /// Adds the workspace that the path lies in, and gives it.
    fn add_owner(&mut self, path: &str) -> Option<String> {
        let (system, root) = (self.reach.system, self.reach.owner(path)?);
        let upwards =
            std::iter::successors(Some(real_path(system, path).1), |it| system.platform().parent(it));
        let mut below_root = upwards.take_while(|it| *it != root && system.platform().is_within(it, &root));
        self.repositories.extend(below_root.find(|folder| is_work_tree(system, folder)));
        self.roots.insert(root.clone());
        Some(root)
    }

    fn add_source(&mut self, path: String) {
        if self.sources.len() < MAX_SOURCES {
            self.sources.insert(path);
        }
    }

    /// Most likely it is only read, so it brings no other workspace in.
    fn add_candidate(&mut self, path: String) {
        let Reach { system, home, root } = *self.reach;
        let is_captured = match self.reach.owner(&path) {
            Some(owner) => owner == root || self.roots.contains(&owner),
            // A plain folder has no history until now.
            None => self.roots.iter().any(|it| system.platform().is_within(&path, it)),
        };
        if is_captured {
            self.add_owner(&path);
        } else if !system.platform().is_within(root, &path) && !outside::is_off_limits(system, home, &path) {
            self.candidates.insert(path.clone());
        }
        if !local::is_folder(system, &path) {
            self.add_source(path);
        }
    }

    /// Of the candidates that are not captured after all. One that holds too much is named instead.
    pub fn stamp_candidates(&mut self) -> Vec<StampedPath> {
        let (system, mut room, mut stamps) = (self.reach.system, stamped::MAX_ENTRIES, Vec::new());
        for path in std::mem::take(&mut self.candidates) {
            if self.loose.contains(&path)
                || self.listed.iter().any(|it| system.platform().is_within(&path, it))
            {
                continue;
            }
            match stamped::stamp_of(system, &path, &mut room).filter(|_| stamps.len() < MAX_LOOSE_FILES) {
                Some(stamp) => stamps.push(StampedPath { path, stamp }),
                None if local::is_folder(system, &path) => drop(self.uncaptured.insert(path)),
                None => self.pass_over(&path),
            }
        }
        stamps
    }

    fn add_path(&mut self, path: &str) {
        let (system, platform) = (self.reach.system, self.reach.system.platform());
        let is_link = system.files().stat(path).is_ok_and(|stat| stat.is_link());
        let is_folder = local::is_folder(system, path);
        // Removing or moving a link to a folder leaves that folder alone, unless an option says to follow it.
        if let Some(parent) = platform.parent(path).filter(|_| is_link && is_folder) {
            self.add_owner(&parent);
            return self.add_candidate(real_path(system, path).0);
        }
        let (path, _) = real_path(system, path);
        match self.add_owner(&path) {
            Some(root) if is_folder => {
                let worktrees = git::linked_worktrees(system, &root).into_iter();
                self.roots.extend(worktrees.filter(|it| platform.is_within(it, &path)));
            }
            Some(_) => {}
            None => self.add_loose(path),
        }
    }

    /// A file or folder that lies in no workspace.
    fn add_loose(&mut self, path: String) {
        let Reach { system, home, root } = *self.reach;
        if outside::is_off_limits(system, home, &path) {
            return;
        }
        if !local::is_folder(system, &path) {
            let files =
                if outside::is_database(system, &path) { sqlite::files_of(&path).into() } else { vec![path] };
            return if self.loose.len() < MAX_LOOSE_FILES {
                self.loose.extend(files)
            } else {
                self.pass_over(&files[0])
            };
        }
        match outside::list(system, &path, root) {
            Some(Listing { files, roots, .. }) if self.loose.len() + files.len() <= MAX_LOOSE_FILES => {
                self.loose.extend(files);
                self.listed.push(path);
                self.roots.extend(roots);
            }
            _ => self.add_plain_folder(path),
        }
    }

    /// There is no room for it, so the folder around it is named.
    fn pass_over(&mut self, path: &str) {
        let Reach { system, home, .. } = *self.reach;
        if !outside::is_off_limits(system, home, path) {
            self.uncaptured.extend(system.platform().parent(path));
        }
    }

    /// A folder that is in no repository becomes a workspace of its own, if it could be a project.
    fn add_plain_folder(&mut self, folder: String) {
        let Reach { system, home, root } = *self.reach;
        let could_be_project = local::is_folder(system, &folder)
            && !system.platform().is_within(root, &folder)
            && !system.platform().is_within(&folder, root)
            && !outside::is_off_limits(system, home, &folder)
            && !outside::holds_user_settings(system, &folder);
        if !could_be_project {
            return;
        }
        let fits = has_store(system, home, &folder)
            || outside::list(system, &folder, root).is_some_and(|listing| listing.roots.is_empty());
        if fits { &mut self.roots } else { &mut self.uncaptured }.insert(folder);
    }
}
