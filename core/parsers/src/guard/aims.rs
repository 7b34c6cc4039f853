//! Where a command may write, so that those places can be captured before it runs.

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
    /// A file, or a folder with all that it holds. It may be a glob.
    Path { path: String },
    /// The end of a move or copy: that name in `path` if it is a folder, else `path` itself.
    Destination { path: String, name: String },
    /// Something in this folder, whose name is known only once the command runs.
    Below { path: String },
}

#[derive(Default)]
pub struct Aims(pub Vec<Aim>);

impl Aims {
    pub fn add(&mut self, path: String, aim: impl FnOnce(String) -> Aim) {
        let aim = match path.split_once(UNKNOWN) {
            _ if path.starts_with([UNKNOWN]) || path.starts_with(TEMPORARY) => return,
            Some((known, _)) => Aim::Below { path: known[..known.rfind('/').unwrap_or(0)].to_owned() },
            None => aim(path),
        };
        if self.0.len() < MAX_AIMS && !self.0.contains(&aim) {
            self.0.push(aim);
        }
    }
}
