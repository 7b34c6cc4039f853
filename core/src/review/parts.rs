//! A change as the parts that can be kept or undone one by one: its hunks, and the rest of it.

use super::compare::Comparison;
use super::net_change::NetChange;
use crate::file_diff::FileDiff;
use crate::history::{Review, State, Status};
use crate::versions::{Versions, digest};
use std::collections::HashMap;

/// The key of what is not a hunk: a new name or mode, or all of a change that has no separate hunks.
const REST: &str = "rest";

pub struct Parts<'a> {
    net: &'a NetChange<'a>,
    /// Present if the hunks are separate parts. They come first in `keys`.
    pub hunks: Option<&'a FileDiff>,
    keys: Vec<String>,
    pub statuses: Vec<Status>,
}

impl Status {
    /// The one status that all have, or `Mixed`.
    pub fn common(statuses: impl IntoIterator<Item = Status>) -> Option<Status> {
        statuses.into_iter().reduce(|one, other| if one == other { one } else { Status::Mixed })
    }
}

/// Identical hunks are told apart by their place among each other.
fn hunk_keys(diff: &FileDiff) -> Vec<String> {
    let text_digest = |index| digest(&<[&[u8]; 2]>::from(diff.hunk_bytes(index)));
    let digests: Vec<String> = (0..diff.hunks().len()).map(text_digest).collect();
    let mut totals: HashMap<&str, u32> = HashMap::new();
    let mut place_of = |digest| *totals.entry(digest).and_modify(|total| *total += 1).or_insert(1);
    let places: Vec<u32> = digests.iter().map(|digest| place_of(digest)).collect();
    digests
        .iter()
        .zip(places)
        .map(|(digest, place)| format!("{digest}.{place}.{}", totals[&**digest]))
        .collect()
}

impl<'a> Parts<'a> {
    /// Without a comparison the change is one part, which is right only if no hunk has its own status.
    pub fn new(net: &'a NetChange<'a>, comparison: Option<&'a Comparison>) -> Parts<'a> {
        let modes = match (&net.before, &net.after) {
            (State::File { mode: old, .. }, State::File { mode: new, .. }) => Some((old, new)),
            _ => None,
        };
        let hunks = comparison.and_then(|comparison| comparison.diff.as_ref()).filter(|_| modes.is_some());
        let mut keys = hunks.map(hunk_keys).unwrap_or_default();
        if hunks.is_none() || net.from.is_some() || modes.is_some_and(|(old, new)| old != new) {
            keys.push(REST.to_owned());
        }
        let parts = Parts { net, hunks, keys, statuses: Vec::new() };
        Parts { statuses: parts.statuses_in(&net.last().review), ..parts }
    }

    pub fn statuses_in(&self, review: &Review) -> Vec<Status> {
        self.keys.iter().map(|key| *review.hunks.get(key).unwrap_or(&review.status)).collect()
    }

    pub fn status(&self) -> Status {
        Status::common(self.statuses.iter().copied()).unwrap_or_default()
    }

    /// Names a part among those of all changes.
    pub fn id_of(&self, part: usize) -> String {
        format!("{}:{}", self.net.last().id, self.keys[part])
    }

    /// The part that a shown hunk belongs to.
    pub fn of_hunk(&self, hunk: usize) -> usize {
        if self.hunks.is_some() { hunk } else { 0 }
    }

    /// The review that gives the parts these statuses.
    pub fn review(&self, statuses: &[Status]) -> Review {
        let mut review = self.net.last().review.clone();
        for ((key, old), new) in
            self.keys.iter().zip(&self.statuses).zip(statuses).filter(|it| it.0.1 != it.1)
        {
            review.hunks.remove(key);
            if *new == Status::Undone {
                review.departure.was_kept = *old == Status::Kept;
            }
        }
        match Status::common(statuses.iter().copied()) {
            Some(Status::Mixed) | None => {
                // What is pending is looked up by this status alone.
                if review.status == Status::Kept && statuses.contains(&Status::Pending) {
                    review.status = Status::Pending;
                }
                review.hunks.extend(self.keys.iter().cloned().zip(statuses.iter().copied()));
                review.hunks.retain(|_, status| *status != review.status);
            }
            Some(common) => {
                review.hunks.retain(|_, status| *status == Status::Undone && common != Status::Undone);
                review.status = common;
            }
        }
        review
    }

    /// The path and state that the file has if only the parts not undone are applied.
    pub fn outcome(&self, statuses: &[Status], versions: &dyn Versions) -> (&'a str, State) {
        let NetChange { path, from, before, after, .. } = self.net;
        let applied = |part: usize| statuses[part] != Status::Undone;
        let rest_applied = self.keys.last().is_some_and(|key| key != REST) || applied(statuses.len() - 1);
        let (path, whole) = if rest_applied { (*path, after) } else { (from.unwrap_or(path), before) };
        let (Some(diff), State::File { mode, .. }) = (self.hunks, whole) else {
            return (path, whole.clone());
        };
        (path, State::File { hash: versions.offer(&diff.with_hunks(applied)), mode: *mode })
    }
}
