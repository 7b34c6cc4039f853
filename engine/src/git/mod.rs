//! Reads the root's repository, if there is one. Only a `CommitDraft` writes there, by running git.

mod draft;
mod excludes;
mod facts;
mod layout;
mod objects;

pub use draft::{CommitDraft, IndexEntry, state_of};
pub use layout::{
    former_repository, is_linked_worktree, is_linked_worktree_at, is_repository_data, linked_worktrees,
};
pub use objects::{ChangedFile, fields_of};

use crate::world::{Command, World};
use crate::{Error, Result, local};
use std::cell::OnceCell;
use turnback_core::history::Head;

const MAX_REFLOG_BYTES: usize = 64 << 20;
const REFLOG: &str = "logs/HEAD";
const REFTABLES: &str = "reftable/tables.list";

pub struct Git {
    world: World,
    root: String,
    /// The path of the user's own exclude file.
    user_excludes: OnceCell<Option<String>>,
}

impl Git {
    pub fn new(world: &World, root: &str) -> Git {
        Git { world: world.clone(), root: root.to_owned(), user_excludes: OnceCell::new() }
    }

    /// Git's own folder for this work tree. Looked up each time: an agent may well run `git init`.
    pub fn folder(&self) -> Option<String> {
        layout::git_folder(&*self.world, &self.root)
    }

    /// The one that all work trees of the repository share.
    pub fn common_folder(&self) -> Option<String> {
        layout::common_folder(&*self.world, &self.root)
    }

    fn text(&self, folder: &str, name: &str) -> String {
        local::text_or_empty(&*self.world, &format!("{folder}/{name}"))
    }

    fn reflog_offset_in(&self, folder: &str) -> f64 {
        let stat = |name| local::stat(&*self.world, &format!("{folder}/{name}"));
        stat(REFLOG).map(|log| log.size).or_else(|| Some(stat(REFTABLES)?.modified_at)).unwrap_or(0.0)
    }

    /// The `offset` of `head`, alone.
    pub fn reflog_offset(&self) -> f64 {
        self.folder().map_or(0.0, |folder| self.reflog_offset_in(&folder))
    }

    /// When the newest stash was made.
    pub fn stashed_at(&self) -> Option<f64> {
        let folder = self.common_folder()?;
        let stat = |name| local::stat(&*self.world, &format!("{folder}/{name}"));
        if stat(REFTABLES).is_none() {
            return Some(stat("logs/refs/stash")?.modified_at);
        }
        let seconds = self.output(&["log", "-1", "--format=%ct", "refs/stash", "--"])?;
        Some(String::from_utf8_lossy(&seconds).trim().parse::<f64>().ok()? * 1000.0)
    }

    pub fn head(&self) -> Option<Head> {
        let folder = self.folder()?;
        Some(Head {
            name: self.text(&folder, "HEAD").trim().to_owned(),
            offset: self.reflog_offset_in(&folder),
        })
    }

    /// The lines that HEAD's reflog has gained since it had this offset.
    pub fn reflog_since(&self, offset: f64) -> Result<String> {
        let Some(folder) = self.folder() else { return Ok(String::new()) };
        if local::stat(&*self.world, &format!("{folder}/{REFTABLES}")).is_some() {
            return self.reflog_after(offset);
        }
        let log =
            local::read_tail(&*self.world, &format!("{folder}/{REFLOG}"), offset as u64, MAX_REFLOG_BYTES);
        Ok(String::from_utf8_lossy(&log.unwrap_or_default()).into_owned())
    }

    /// Reftables have no log file, so the offset is a time, and git prints the lines that the file would hold.
    fn reflog_after(&self, time: f64) -> Result<String> {
        let format = ["--date=unix", "--no-show-signature", "--format=%H %gd %gs", "--ignore-missing"];
        let printed = self.run(&[&["log", "--walk-reflogs"], &format[..], &["HEAD", "--"]].concat(), b"")?;
        let printed = String::from_utf8_lossy(printed.as_deref().unwrap_or_default());
        let (mut lines, mut previous) = (String::new(), "0");
        for line in printed.lines().rev() {
            let Some((id, rest)) = line.split_once(" HEAD@{") else { continue };
            let Some((seconds, message)) = rest.split_once("} ") else { continue };
            if seconds.parse().is_ok_and(|seconds: f64| seconds * 1000.0 > time) {
                lines += &format!("{previous} {id} {seconds} +0000\t{message}\n");
            }
            previous = id;
        }
        Ok(lines)
    }

    fn command(&self, args: &[&str]) -> Command {
        let env = [("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")];
        Command {
            program: "git".to_owned(),
            // A repository that an agent cloned must not get to name a program for this to run.
            args: ["-c", "core.fsmonitor=false"].iter().chain(args).map(|&arg| arg.to_owned()).collect(),
            cwd: Some(self.root.clone()),
            env: env.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
            timeout: None,
        }
    }

    /// What git prints. Nothing if it is not installed, and an error if it fails.
    pub fn run(&self, args: &[&str], input: &[u8]) -> Result<Option<Vec<u8>>> {
        self.finish(&self.command(args), input)
    }

    fn finish(&self, command: &Command, input: &[u8]) -> Result<Option<Vec<u8>>> {
        match self.world.run(command, input) {
            Ok(output) if output.status == Some(0) => Ok(Some(output.stdout)),
            Ok(output) => {
                let cause = String::from_utf8_lossy(&output.stderr);
                Err(Error::failure(format!(
                    "`git {}` failed: {}",
                    command
                        .args
                        .iter()
                        .find(|arg| !arg.contains(['=']) && *arg != "-c")
                        .map_or("", String::as_str),
                    cause.lines().next().unwrap_or("no cause given")
                )))
            }
            Err(error) if error.fault == crate::world::IoFault::Missing => Ok(None),
            Err(error) => Err(Error::from(error).while_doing("Cannot run git")),
        }
    }

    /// The same, for callers that can do without.
    pub fn output(&self, args: &[&str]) -> Option<Vec<u8>> {
        self.run(args, b"").ok()?
    }
}
