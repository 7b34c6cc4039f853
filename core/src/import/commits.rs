//! Git commits as the edits of a turn whose log tells of none.

use super::changes::imported;
use crate::history::{Author, Doubt, Edit, State, UncapturedReason};

/// Git's times are whole seconds.
pub const SECOND: f64 = 1000.0;

pub struct Commit {
    pub id: String,
    /// When it was authored, which a rebase leaves as it is.
    pub at: f64,
    pub parents: Vec<String>,
    pub author: String,
    /// The reflog shows it being made in this clone.
    pub made_here: bool,
}

/// For each turn, by its start and end, the places of the commits that were made while it ran. Each goes
/// to one turn only. `commits` come oldest first, and `user` is the configured address, if any.
pub fn commits_of_turns(turns: &[[f64; 2]], commits: &[Commit], user: &str) -> Vec<Vec<usize>> {
    let is_own = |commit: &Commit| {
        let by_user = user.is_empty() || commit.author.to_lowercase() == user.to_lowercase();
        commit.parents.len() < 2 && (by_user || commit.made_here)
    };
    let mut is_free: Vec<bool> = commits.iter().map(is_own).collect();
    let of_turn = |&[started_at, ended_at]: &[f64; 2]| {
        let first = commits.partition_point(|commit| commit.at + SECOND <= started_at);
        let during = first..commits.partition_point(|commit| commit.at <= ended_at);
        during.filter(|place| std::mem::take(&mut is_free[*place])).collect()
    };
    turns.iter().map(of_turn).collect()
}

/// What a commit, or its parent, has at a path.
pub struct CommitSide(State);

impl CommitSide {
    /// `mode` is git's, and zero where there is nothing. `blob` has its hash and bytes, if it was read.
    pub fn new(mode: u32, blob: Option<(String, &[u8])>) -> CommitSide {
        CommitSide(match (mode & 0o170000, blob) {
            (0, _) => State::Absent,
            (0o100000, Some((hash, _))) => State::File { hash, mode: mode & 0o777 },
            (0o100000, None) => State::Uncaptured { reason: UncapturedReason::TooLarge },
            (0o120000, Some((_, target))) => State::Link { target: String::from_utf8_lossy(target).into() },
            _ => State::Uncaptured { reason: UncapturedReason::NoSnapshot },
        })
    }
}

/// Anyone may have written what was committed during a turn, so the edit is uncertain.
pub fn commit_edit(path: &str, before: CommitSide, after: CommitSide, at: f64) -> Edit {
    imported(Edit {
        doubt: Some(Doubt::Unexplained),
        ..Edit::new(path.to_owned(), before.0, after.0, Author::Uncertain, at)
    })
}

/// Whether a commit's parent already holds what the latest known edit to a file wrote. If it does not,
/// the commit would count that edit a second time.
pub fn holds_edit(parent: Option<&[u8]>, edit: &Edit, written: Option<&[u8]>) -> bool {
    let lines = |bytes: &[u8]| bytes.iter().copied().filter(|byte| *byte != b'\r').collect::<Vec<_>>();
    match (parent, written) {
        (Some(parent), Some(written)) if edit.origin.is_excerpt() => {
            memchr::memmem::find(&lines(parent), lines(written).trim_ascii_end()).is_some()
        }
        (Some(parent), Some(written)) => lines(parent) == lines(written),
        _ => parent.is_none() && edit.after == State::Absent,
    }
}
