//! Status is a fact about the disk. A hunk is undone when its place holds its earlier lines again, whoever
//! did that, and regains its status when its own lines come back.

use super::Workspace;
use super::later::{Moves, Trail, is_midway_through_save, past_versions};
use super::receivers::Receivers;
use super::reverse::{Reversal, reverse};
use crate::history::{Author, Departure, Edit, Review, State, Status};
use crate::review::compare::Comparison;
use crate::review::net_change::{NetChange, fold};
use crate::review::parts::Parts;
use crate::unpick::{self, Course, Fate};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// Of one file's changes, the newest so many are followed line by line. An agent seldom goes far back, and
/// its next prompt waits for this.
const MAX_FOLLOWED_AFTER_AGENT: usize = 10;
const MAX_FOLLOWED: usize = 200;
const MAX_BYTES_FOLLOWED: usize = 32 << 20;
const RECENT_EDITS: usize = 48;
const MAX_RENAMES: usize = 16;
const MAX_HANDOVERS: usize = 4;
const MAX_TAKERS: usize = 32;
/// Git counts whole seconds.
const ROUNDING_MS: f64 = 1000.0;

/// What has happened since statuses were last brought up to date.
pub struct News<'a> {
    /// The latest edit at that time.
    pub since: u32,
    /// Those with later edits.
    pub paths: &'a [String],
    /// Those that may have been seen half written. They are not followed, even by way of a rename.
    pub waiting: &'a [String],
    /// When git's newest stash was made.
    pub stashed_at: &'a dyn Fn() -> Option<f64>,
}

/// The edits whose status the news changes, as they should be stored.
pub fn follow_disk(news: &News, workspace: &dyn Workspace) -> Vec<Edit> {
    let mut moves = Moves::default();
    let mut histories = BTreeMap::new();
    for path in news.paths {
        let mut name = Some(path.clone());
        for _ in 0..MAX_RENAMES {
            let Some(own) = name.take().filter(|own| !histories.contains_key(own)) else { break };
            let edits = edits_in_reach(&own, news, workspace);
            let arrival = edits.iter().rfind(|edit| edit.before == State::Absent);
            name = arrival.and_then(|arrival| moves.other_end(arrival, workspace));
            histories.insert(own, edits);
        }
    }
    let changed_in = |(path, edits): (String, Vec<Edit>)| {
        let files = File::of(&path, edits, news, &mut moves, workspace).into_iter();
        let is_whole = |file: &File| file.edits.last().is_none_or(|last| !news.waiting.contains(&last.path));
        files.filter(is_whole).flat_map(|file| file.changed_edits(&path)).collect::<Vec<_>>()
    };
    histories.into_iter().flat_map(changed_in).collect()
}

/// All the path's edits, unless an agent has only gone on from its latest ones.
fn edits_in_reach(path: &str, news: &News, workspace: &dyn Workspace) -> Vec<Edit> {
    let mut recent = workspace.last_edits(path, RECENT_EDITS);
    let goes_on = |edit: &Edit| edit.id <= news.since || edit.author == Author::Agent;
    match (recent.first().cloned(), recent.last()) {
        _ if recent.len() < RECENT_EDITS => recent,
        (Some(first), Some(last))
            if first.turn != last.turn && recent.iter().all(goes_on) && !workspace.has_gone_back(last) =>
        {
            // The oldest turn may be cut short.
            let cut = recent.iter().rposition(|edit| edit.turn == first.turn && edit.turn.is_some());
            recent.split_off(cut.map_or(0, |cut| cut + 1))
        }
        _ => workspace.edits_after(path, 0),
    }
}

/// Puts back the decisions on changes that one of these edits took out, since the two together change nothing.
pub fn with_cancelled(mut edits: Vec<Edit>) -> Vec<Edit> {
    let standing: HashSet<u32> = edits
        .iter()
        .filter(|edit| edit.review.status != Status::Undone && edit.author != Author::Outside)
        .map(|edit| edit.id)
        .collect();
    for Edit { review, .. } in &mut edits {
        if review.departure.by.iter().any(|taker| standing.contains(taker)) {
            review.hunks.retain(|_, status| *status != Status::Undone);
            review.status = review.regained(review.status);
        }
    }
    edits
}

struct File<'a> {
    /// Its edits, under later names too.
    edits: Vec<Edit>,
    /// The changes that begin with one of these edits are followed through them.
    followed: Range<u32>,
    /// How many of them are not news.
    known: usize,
    news: &'a News<'a>,
    workspace: &'a dyn Workspace,
}

impl<'a> File<'a> {
    fn of(
        path: &str,
        mut edits: Vec<Edit>,
        news: &'a News,
        moves: &mut Moves,
        workspace: &'a dyn Workspace,
    ) -> Vec<File<'a>> {
        let file = |edits: Vec<Edit>, followed| {
            let known = edits.iter().position(|edit| edit.id > news.since).unwrap_or(edits.len());
            File { edits, followed, known, news, workspace }
        };
        let exists =
            |path: &str| workspace.last_edits(path, 1).pop().is_some_and(|last| last.after != State::Absent);
        let (mut files, mut since) = (Vec::new(), edits.first().map_or(0, |first| first.id - 1));
        // Each file that has left the path to another has a history of its own.
        while let Some((at, _)) = moves.departure(&edits, workspace).filter(|(at, _)| at + 1 < edits.len()) {
            let moved = moves.follow(path, since, workspace, exists);
            files.extend(moved.map(|(_, moved)| file(moved, since..edits[at].id)));
            since = edits[at].id;
            edits.drain(..=at);
        }
        let is_gone = edits.last().is_some_and(|last| last.after == State::Absent);
        let Some((name, moved)) = is_gone.then(|| moves.follow(path, since, workspace, exists)).flatten()
        else {
            files.push(file(edits, since..u32::MAX));
            return files;
        };
        // If it is back under the name it came from, that rename is undone, and only what came after has moved on.
        let arrival = edits.iter().rfind(|edit| edit.before == State::Absent);
        match arrival.filter(|edit| moves.other_end(edit, workspace) == Some(name)).map(|edit| edit.id + 1) {
            Some(later) => files.extend([file(edits, since..later), file(moved, later..u32::MAX)]),
            None => files.push(file(moved, since..u32::MAX)),
        }
        files
    }

    /// What git or a hand brought back is seen as it was, before an agent went on from there.
    fn changed_edits(mut self, path: &str) -> Vec<Edit> {
        let all = std::mem::take(&mut self.edits);
        let is_handed_over =
            |end: &usize| all[end - 1].author == Author::Outside && all[*end].author != Author::Outside;
        let ends = (self.known + 1..all.len()).filter(is_handed_over).take(MAX_HANDOVERS);
        let mut changed = BTreeMap::new();
        for end in ends.chain([all.len()]) {
            self.edits.extend_from_slice(&all[self.edits.len()..end]);
            changed.extend(self.changed_by_news(path).into_iter().map(|edit| (edit.id, edit)));
            for edit in &mut self.edits {
                if let Some(own) = changed.get(&edit.id) {
                    edit.review = own.review.clone();
                }
            }
            self.known = end;
        }
        changed.into_values().collect()
    }

    fn changed_by_news(&self, path: &str) -> Vec<Edit> {
        let Some(latest) = self.edits[self.known..].last() else { return Vec::new() };
        let mut by_turn: BTreeMap<u32, Vec<&Edit>> = BTreeMap::new();
        for edit in self
            .edits
            .iter()
            .filter(|edit| edit.path == path && matches!(edit.author, Author::Agent | Author::Uncertain))
        {
            by_turn.entry(edit.turn.unwrap_or_default()).or_default().push(edit);
        }
        let is_agents = self.edits[self.known..].iter().all(|edit| edit.author == Author::Agent);
        let size = std::cell::LazyCell::new(|| {
            latest.after.hash().and_then(|hash| self.workspace.read(hash)).map_or(0, |bytes| bytes.len())
        });
        let most = if is_agents { MAX_FOLLOWED_AFTER_AGENT } else { MAX_FOLLOWED };
        let has_gone_back = self.edits.iter().any(|edit| edit.before == latest.after);
        let is_concerned = |net: &&NetChange| net.is_listed() && self.followed.contains(&net.edits[0].id);
        let mut changed = Vec::new();
        // Oldest first, since each version is stored as a change to the one before.
        for (age, edits) in by_turn.into_values().rev().enumerate().rev() {
            let is_followed = age < most && (age < 2 || age * *size <= MAX_BYTES_FOLLOWED);
            let is_whole_run = edits.windows(2).all(|pair| pair[0].after == pair[1].before);
            if !(is_followed || (has_gone_back && is_whole_run)) {
                continue;
            }
            for net in fold(edits, self.workspace).iter().filter(is_concerned) {
                let review = self.review_of(net, is_followed);
                changed.extend(review.iter().flat_map(|review| {
                    net.edits.iter().map(|&edit| Edit { review: review.clone(), ..edit.clone() })
                }));
            }
        }
        changed
    }

    /// Nothing if it stays as it is.
    fn review_of(&self, net: &NetChange, is_followed: bool) -> Option<Review> {
        let (review, end) = (&net.last().review, self.edits.len());
        let first_later = self.edits.iter().position(|edit| edit.id == net.last().id)? + 1;
        let fresh = &self.edits[self.known.max(first_later)..];
        let has_returned =
            self.edits[first_later - 1..end - 1].iter().any(|edit| edit.after == self.edits[end - 1].after);
        let is_save_ended =
            is_midway_through_save(&self.edits[end - fresh.len() - 1], fresh.first()?, self.workspace);
        let departure = &review.departure;
        let may_return = review.has(Status::Undone)
            && match fresh.last()?.author {
                _ if is_save_ended => true,
                // What was committed can come back by a merge or a rebase too.
                _ if departure.is_stashed || (departure.is_found && departure.was_kept) => true,
                Author::Undo | Author::Redo => !departure.by.is_empty(),
                // An agent that does the same work again has done new work.
                Author::Agent | Author::Uncertain => {
                    has_returned
                        && self
                            .edits
                            .iter()
                            .any(|it| it.author != Author::Outside && departure.by.contains(&it.id))
                }
                Author::Outside => {
                    has_returned
                        || fresh.iter().any(|it| {
                            self.edits[first_later - 1..self.known.max(first_later)]
                                .iter()
                                .any(|old| old.after == it.after)
                        })
                }
            };
        let is_all_undone = review.status == Status::Undone && review.hunks.is_empty();
        if is_all_undone && !may_return {
            return None;
        }
        let whole = self.whole_fate(net, first_later, end);
        if whole.is_none() && !is_followed || (whole.is_some_and(|fate| fate != Fate::Out) && !may_return) {
            return None;
        }
        let is_by_hunk = whole.is_none() || may_return || !review.hunks.is_empty();
        let comparison = is_by_hunk.then(|| Comparison::new(&net.before, &net.after, self.workspace));
        let parts = Parts::new(net, comparison.as_ref());
        let fates = |end: usize, since: usize| self.fates(net, &parts, first_later..end, since);
        let now = fates(end, if may_return { 0 } else { self.known.saturating_sub(first_later) });
        let earlier = may_return.then(|| fates(end - fresh.len(), 0));
        let is_redone = |edit: &Edit| edit.author == Author::Undo && edit.review.status == Status::Undone;
        let is_taker_redone = fresh.last()?.author == Author::Redo
            && self.edits[..end - fresh.len()]
                .last()
                .is_some_and(|edit| is_redone(edit) && departure.by.contains(&edit.id));
        let is_back = has_returned || is_save_ended;
        let status_of = |(part, &status): (usize, &Status)| match now[part] {
            Fate::Out => Status::Undone,
            Fate::Conflict if !is_back && fresh.iter().all(|edit| edit.author != Author::Undo) => status,
            _ if is_taker_redone || earlier.as_ref().is_some_and(|earlier| earlier[part] == Fate::Out) => {
                review.regained(status)
            }
            _ => status,
        };
        let statuses: Vec<Status> = parts.statuses.iter().enumerate().map(status_of).collect();
        let has_left =
            parts.statuses.iter().zip(&statuses).any(|(old, new)| old != new && *new == Status::Undone);
        let mut review = (statuses != parts.statuses).then(|| parts.review(&statuses))?;
        let Departure { is_found, is_stashed, by, .. } = &mut review.departure;
        *is_found = has_left;
        *is_stashed =
            has_left && (self.news.stashed_at)().is_some_and(|at| at + ROUNDING_MS >= net.last().at);
        // A redo does nothing new, so what it seems to take out is the work of an earlier edit.
        let is_redo = fresh.iter().any(|edit| edit.author == Author::Redo);
        let earlier = self.edits[first_later..end - fresh.len()].iter().filter(|_| is_redo);
        let takers = fresh.iter().chain(earlier).filter(|_| has_left);
        by.extend(takers.map(|edit| edit.id).take(MAX_TAKERS.saturating_sub(by.len())));
        Some(review)
    }

    /// Where the file's states alone can tell, once it has had `end` edits.
    fn whole_fate(&self, net: &NetChange, first_later: usize, end: usize) -> Option<Fate> {
        let current = &self.edits[end - 1].after;
        let mut older = self.edits[..first_later].iter().take_while(|edit| edit.id != net.edits[0].id);
        match reverse(current, &net.before, &net.after) {
            Reversal::Uncaptured => Some(Fate::Conflict),
            _ if *current == net.after => Some(Fate::Clear),
            Reversal::Clean { state, .. } => Some(if state == *current { Fate::Out } else { Fate::Clear }),
            // The file has gone back to a time before the change.
            _ if older.any(|edit| edit.before == *current) => Some(Fate::Out),
            Reversal::Conflict => Some(Fate::Conflict),
            Reversal::Merge { .. } => None,
        }
    }

    /// One for each part. Only places that a step from `since` on has touched are shown to the parser.
    fn fates(&self, net: &NetChange, parts: &Parts, later: Range<usize>, since: usize) -> Vec<Fate> {
        let all = |fate| vec![fate; parts.statuses.len()];
        if let Some(fate) = self.whole_fate(net, later.start, later.end) {
            return all(fate);
        }
        let trail = Trail::new(&self.edits[later.clone()], [], Author::Undo, self.workspace);
        let earlier = trail.witnesses(net.path, net.last().id, self.workspace);
        let Some(((before, after), diff)) = net.before.hash().zip(net.after.hash()).zip(parts.hunks) else {
            return all(Fate::Conflict);
        };
        let receivers = Receivers::new(&trail, self.workspace);
        let receiver = &|sighting: &_| receivers.of(sighting);
        let past = &|| past_versions(net.path, self.workspace);
        let course =
            Course { path: net.path, before, after, later: &trail.steps, earlier: &earlier, past, receiver };
        let mut fates = vec![None; parts.statuses.len()];
        for (origin, fate) in unpick::fates(&course, since, self.workspace, self.workspace) {
            let first = diff.hunks().partition_point(|hunk| hunk.after.end() < origin.after.start);
            let count = diff.hunks()[first..]
                .iter()
                .take_while(|hunk| hunk.after.start <= origin.after.end())
                .count();
            for own in &mut fates[first..first + count] {
                *own = Some(if own.is_none_or(|own| own == fate) { fate } else { Fate::Conflict });
            }
        }
        fates.into_iter().map(|fate| fate.unwrap_or(Fate::Conflict)).collect()
    }
}
