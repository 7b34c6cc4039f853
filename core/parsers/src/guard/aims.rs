//! Where a command may write, so that those places can be captured before it runs, and what it may copy.

use super::UNKNOWN;
use super::places::TEMPORARY;
use crate::wire::{apply, wire_union};

/// Far more than a person would spell out.
const MAX_AIMS: usize = 1000;

/// Paths are absolute, with `/`.
#[apply(wire_union)]
pub enum Aim {
    /// A program that may write anything works in this folder.
    Folder { path: String },
    /// A file, or a folder with all that it holds. It may be a glob. With a closing `/`, a link is followed.
    Path { path: String },
    /// The end of a move or copy: that name in `path` if it is a folder, else `path` itself.
    Destination { path: String, name: String },
    /// Something in this folder, whose name is known only once the command runs.
    Below { path: String },
    /// A linked worktree of the repository at `path`, whose own path ends in `name`.
    Worktree { path: String, name: String },
    /// A word given to a program that is not known. It may be a path or glob, and most likely is only read.
    Candidate { path: String },
    /// A path or glob that is not written, but whose contents may be passed on.
    Source { path: String },
}

#[derive(Default)]
pub struct Aims {
    certain: Vec<Aim>,
    /// Apart, so that their number crowds out no certain one.
    possible: Vec<Aim>,
    /// All that programs read or list.
    read: Vec<String>,
    has_unknown_target: bool,
    /// Folders whose listing is on its way to another command, by a pipe or a substitution.
    pub listed: Vec<String>,
    /// How often a program was met that edits or removes a path which is known only at run time.
    pub blind_changes: usize,
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < MAX_AIMS && !list.contains(&item) {
        list.push(item);
    }
}

impl Aims {
    pub fn add(&mut self, path: String, aim: impl FnOnce(String) -> Aim) {
        let aim = match path.split_once(UNKNOWN) {
            _ if path.starts_with(TEMPORARY) => return,
            Some(("", _)) => return self.has_unknown_target = true,
            Some((known, _)) => Aim::Below { path: known[..known.rfind('/').unwrap_or(0)].to_owned() },
            None => aim(path),
        };
        add_new(&mut self.certain, aim);
    }

    pub fn add_candidate(&mut self, path: String) {
        let path = match path.split_once(UNKNOWN) {
            _ if path.starts_with(TEMPORARY) => return,
            Some(("", _)) => return self.has_unknown_target = true,
            Some((known, _)) => known[..known.rfind('/').unwrap_or(0)].to_owned(),
            None => path,
        };
        add_new(&mut self.possible, Aim::Candidate { path });
    }

    pub fn add_listed(&mut self, path: &str) {
        add_new(&mut self.listed, path.to_owned());
    }

    /// As in `find … | xargs rm`, the names come from what was listed.
    pub fn add_blind_change(&mut self) {
        self.blind_changes += 1;
        for path in std::mem::take(&mut self.listed) {
            self.add(path, |path| Aim::Path { path });
        }
    }

    pub fn add_read(&mut self, path: &str, passes_on: bool) {
        if path.starts_with([UNKNOWN]) || path.starts_with(TEMPORARY) {
            return;
        }
        let path = path.replace(UNKNOWN, "*");
        if passes_on {
            add_new(&mut self.possible, Aim::Source { path: path.clone() });
        }
        add_new(&mut self.read, path);
    }

    /// Names that are known only at run time may come from anything that was read.
    pub fn into_list(self) -> Vec<Aim> {
        let read = self.read.into_iter().filter(|_| self.has_unknown_target);
        self.certain
            .into_iter()
            .chain(self.possible)
            .chain(read.map(|path| Aim::Candidate { path }))
            .collect()
    }
}
