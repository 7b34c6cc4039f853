//! What git did, read from the lines added to HEAD's reflog.

use crate::history::Head;
use crate::wire::{apply, wire};

struct Entry<'a> {
    old: &'a str,
    new: &'a str,
    seconds: f64,
    message: &'a str,
}

fn entries(reflog: &str) -> impl Iterator<Item = Entry<'_>> {
    reflog.lines().filter_map(|line| {
        let (fields, message) = line.split_once('\t')?;
        let mut words = fields.split(' ');
        let (old, new) = (words.next()?, words.next()?);
        Some(Entry { old, new, seconds: words.nth_back(1)?.parse().ok()?, message })
    })
}

/// Whether git itself rewrote the tree to other commits. A commit or a new branch changes no file.
pub fn branch_moved(start: &Head, now: &Head, reflog: &str) -> bool {
    const VERBS: [&str; 4] = ["checkout", "pull", "merge", "rebase"];
    if now.offset == 0.0 {
        return start.name != now.name;
    }
    entries(reflog)
        .any(|entry| entry.old != entry.new && VERBS.iter().any(|verb| entry.message.starts_with(verb)))
}

/// The branch that was checked out at that time, if another has been since.
pub fn branch_left_since(reflog: &str, at: f64) -> Option<String> {
    // Git counts whole seconds.
    let mut later = entries(reflog).filter(|entry| (entry.seconds + 1.0) * 1000.0 > at);
    let moved = later.find_map(|entry| entry.message.strip_prefix("checkout: moving from "))?;
    moved.split(' ').next().map(str::to_owned)
}

#[apply(wire)]
pub struct Commit {
    pub id: String,
    pub at: f64,
}

pub fn commits(reflog: &str) -> Vec<Commit> {
    entries(reflog)
        .filter(|entry| {
            entry.message.starts_with("commit") && entry.new.bytes().all(|b| b.is_ascii_hexdigit())
        })
        .map(|entry| Commit { id: entry.new.to_owned(), at: entry.seconds * 1000.0 })
        .collect()
}

pub(super) fn has_branch_moved_since(start: &Head, sources: &dyn super::Sources) -> bool {
    let now = sources.head().filter(|now| now != start);
    now.is_some_and(|now| branch_moved(start, &now, &sources.reflog_since(start.offset)))
}

pub fn are_all_commits(reflog: &str) -> bool {
    entries(reflog).all(|entry| entry.old == entry.new || entry.message.starts_with("commit"))
}
