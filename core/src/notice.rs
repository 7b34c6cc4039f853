//! What a turn did that no undo takes back. It is named instead, with the command that recovers it if there is one.

use crate::history::{State, UncapturedReason};
use crate::paths;
use crate::review::net_change::NetChange;
use crate::wire::{apply, wire};
use std::collections::{BTreeMap, BTreeSet};

/// More paths than this make a command too long to be of use.
const MAX_PATHS_IN_COMMAND: usize = 12;
const MAX_PATHS_IN_SUBJECT: usize = 3;

#[apply(wire)]
#[derive(Copy)]
pub enum NoticeKind {
    RebuildableRemoved,
    /// A path that is past the budget or unreadable, or one that only a command line told of.
    NotCapturedChanged,
    NotCapturedRemoved,
    RepositoryDeleted,
    RepositoryMade,
    WorktreeRemoved,
    Committed,
    BranchMoved,
    BranchMade,
    BranchDeleted,
    BranchSwitched,
    StashMade,
    StashDropped,
    StagingChanged,
    /// Another workspace, whose own history holds that part of the turn.
    ChangedElsewhere,
    /// A command worked in this outside folder, which holds too much to capture.
    NotCapturedReached,
    /// Deleted or moved.
    TagChanged,
    /// A removed worktree has its files back, but is no longer on git's list.
    WorktreeUnlisted,
}

#[apply(wire)]
pub struct Notice {
    pub kind: NoticeKind,
    /// A path, or git's name for something.
    pub subject: String,
    /// For a POSIX shell, in the root.
    pub command: Option<String>,
}

impl Notice {
    /// For the command line and the agents' tools.
    pub fn text(&self) -> String {
        let Notice { kind, subject, .. } = self;
        match kind {
            NoticeKind::RebuildableRemoved => {
                format!("Removed {subject}, which was not stored. Install or build it again.")
            }
            NoticeKind::NotCapturedChanged => format!("Changed {subject}, which was not stored."),
            NoticeKind::NotCapturedRemoved => format!("Removed {subject}, which was not stored."),
            NoticeKind::RepositoryDeleted => format!("Deleted the repository {subject}, with its history."),
            NoticeKind::RepositoryMade => format!("Made the repository {subject}."),
            NoticeKind::WorktreeRemoved => {
                format!("Removed the worktree {subject}, which has a history of its own.")
            }
            NoticeKind::ChangedElsewhere => {
                format!("Also changed {subject}, which has a history of its own.")
            }
            NoticeKind::NotCapturedReached => {
                format!("May have changed {subject}, which holds too much to store.")
            }
            NoticeKind::Committed => format!("Committed on {subject}."),
            NoticeKind::BranchMoved => format!("Moved the branch {subject}."),
            NoticeKind::BranchMade => format!("Made the branch {subject}."),
            NoticeKind::BranchDeleted => format!("Deleted the branch {subject}."),
            NoticeKind::BranchSwitched => format!("Switched to {subject}."),
            NoticeKind::TagChanged => format!("Deleted or moved the tag {subject}."),
            NoticeKind::WorktreeUnlisted => {
                format!("Removed {subject} from git's worktrees, so git fails there.")
            }
            NoticeKind::StashMade => format!("Made the stash {subject}."),
            NoticeKind::StashDropped => format!("Dropped the stash {subject}."),
            NoticeKind::StagingChanged => format!("Changed what is staged of {subject}."),
        }
    }
}

/// Of the agent's changes.
pub fn of_changes<'a>(nets: impl IntoIterator<Item = &'a NetChange<'a>>) -> Vec<Notice> {
    use UncapturedReason::{Rebuildable, Repository, Worktree};
    let notice = |net: &NetChange| {
        let is_gone = net.after == State::Absent;
        let (kind, command) = match (&net.before, &net.after) {
            _ if net.from.is_some() => return None,
            (State::Uncaptured { reason: Rebuildable }, _) if is_gone => {
                (NoticeKind::RebuildableRemoved, None)
            }
            (State::Uncaptured { reason: Repository }, _) => (NoticeKind::RepositoryDeleted, None),
            (State::Uncaptured { reason: Worktree }, _) if is_gone => (NoticeKind::WorktreeRemoved, None),
            (State::Absent, State::Uncaptured { reason: Repository }) => (NoticeKind::RepositoryMade, None),
            // One of the source is listed with the turn's files.
            (State::Uncaptured { .. }, _) if net.before.is_opaque() || net.aside().is_none() => return None,
            (State::Uncaptured { .. }, _) if is_gone => (NoticeKind::NotCapturedRemoved, None),
            (State::Uncaptured { .. }, _) => (NoticeKind::NotCapturedChanged, None),
            _ => return None,
        };
        Some(Notice { kind, subject: net.path.to_owned(), command })
    };
    nets.into_iter().filter_map(notice).collect()
}

/// Of the roots of the other workspaces that a turn changed, and of the folders that it could not capture.
pub fn of_parts(turn: u32, changed: Vec<String>, uncaptured: Vec<String>) -> Vec<Notice> {
    let changed = changed.into_iter().map(|subject| Notice {
        kind: NoticeKind::ChangedElsewhere,
        command: Some(format!("turnback undo {turn} --file {}", quoted(&subject))),
        subject,
    });
    let kind = NoticeKind::NotCapturedReached;
    changed.chain(uncaptured.into_iter().map(|subject| Notice { kind, subject, command: None })).collect()
}

/// Of the worktree at `root`, whose `HEAD` held `head`. Git adds none over files, so it borrows
/// a new one's entry.
pub fn of_unlisted_worktree(root: &str, repository: &str, head: Option<&str>) -> Notice {
    let command = |head: &str| {
        let start = head.strip_prefix("ref: refs/heads/").map_or_else(|| short(head).to_owned(), quoted);
        let [own, spare, repository] = [root, &format!("{root}.new"), repository].map(quoted);
        format!(
            "git -C {repository} worktree add --no-checkout {spare} {start} && mv {spare}/.git {own} && \
             rmdir {spare} && git -C {own} worktree repair && git -C {own} reset -q"
        )
    };
    Notice { kind: NoticeKind::WorktreeUnlisted, subject: root.to_owned(), command: head.map(command) }
}

/// What a repository holds, as facts by name: `HEAD`, `branch/NAME`, `tag/NAME`, `stash/ID` and
/// `staged/PATH`. Their values are a ref or commit, a commit, an object, a message, and `MODE,BLOB`.
pub type GitFacts = BTreeMap<String, String>;

/// The fact, with no value, that a branch's commit is missing.
pub const OBJECTS_LOST: &str = "objectsLost";

/// The facts that a turn changed, with their first and last values.
#[apply(wire)]
#[derive(Default)]
pub struct GitChanges {
    facts: BTreeMap<String, [Option<String>; 2]>,
    /// What `HEAD` named at the end.
    head: String,
    /// The current branch moved otherwise than by commits.
    was_rewritten: bool,
    /// Those of nested repositories, by folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    nested: BTreeMap<String, GitChanges>,
}

/// As one word for a POSIX shell.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_ascii_alphanumeric() || "_-./,:+@".contains(it));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn short(id: &str) -> &str {
    id.get(..12).unwrap_or(id)
}

impl GitChanges {
    pub fn add(&mut self, before: &GitFacts, after: &GitFacts, only_commits: bool) {
        for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            if before.get(name) != after.get(name) {
                self.facts.entry(name.clone()).or_insert([before.get(name).cloned(), None])[1] =
                    after.get(name).cloned();
            }
        }
        self.facts.retain(|_, [first, last]| first != last);
        self.head = after.get("HEAD").cloned().unwrap_or_default();
        self.was_rewritten |= !only_commits;
    }

    /// Those of the repository in this folder, which may be the root.
    pub fn of_folder(&mut self, folder: &str) -> &mut GitChanges {
        if folder.is_empty() { self } else { self.nested.entry(folder.to_owned()).or_default() }
    }

    pub fn notices(&self) -> Vec<Notice> {
        let facts = self
            .facts
            .iter()
            .filter_map(|(name, [before, after])| self.notice(name, before.as_deref(), after.as_deref()));
        let nested = self.nested.iter().flat_map(|(folder, changes)| {
            changes.notices().into_iter().map(move |Notice { kind, subject, command }| Notice {
                kind,
                subject: format!("{subject} ({folder})"),
                command: command.map(|it| format!("(cd {} && {it})", quoted(&format!("./{folder}")))),
            })
        });
        facts.chain(self.staging()).chain(nested).collect()
    }

    fn notice(&self, name: &str, before: Option<&str>, after: Option<&str>) -> Option<Notice> {
        let (group, subject) = name.split_once('/').unwrap_or((name, ""));
        let is_current = self.head.strip_prefix("refs/heads/") == Some(subject);
        let branch = quoted(subject);
        let (kind, subject, command) = match (group, before, after) {
            ("HEAD", Some(before), Some(after)) => {
                let back = before
                    .strip_prefix("refs/heads/")
                    .map_or_else(|| format!("--detach {}", short(before)), quoted);
                (
                    NoticeKind::BranchSwitched,
                    after.strip_prefix("refs/heads/").unwrap_or(short(after)),
                    format!("git switch {back}"),
                )
            }
            ("branch", None, _) if is_current && !self.facts.contains_key("HEAD") => {
                (NoticeKind::Committed, subject, "git update-ref -d HEAD".to_owned())
            }
            ("branch", None, _) => (NoticeKind::BranchMade, subject, format!("git branch -D {branch}")),
            ("branch", Some(id), None) => {
                (NoticeKind::BranchDeleted, subject, format!("git branch {branch} {}", short(id)))
            }
            ("branch", Some(id), _) if is_current => {
                let kind = if self.was_rewritten { NoticeKind::BranchMoved } else { NoticeKind::Committed };
                (kind, subject, format!("git reset {}", short(id)))
            }
            ("branch", Some(id), _) => {
                (NoticeKind::BranchMoved, subject, format!("git branch -f {branch} {}", short(id)))
            }
            ("tag", Some(id), _) => {
                (NoticeKind::TagChanged, subject, format!("git tag -f {branch} {}", short(id)))
            }
            (OBJECTS_LOST, None, _) => {
                let subject = ".git/objects".to_owned();
                return Some(Notice { kind: NoticeKind::RepositoryDeleted, subject, command: None });
            }
            ("stash", None, _) => {
                return Some(Notice {
                    kind: NoticeKind::StashMade,
                    subject: short(subject).to_owned(),
                    command: None,
                });
            }
            ("stash", Some(_), None) => {
                (NoticeKind::StashDropped, short(subject), format!("git stash store {}", short(subject)))
            }
            _ => return None,
        };
        Some(Notice { kind, subject: subject.to_owned(), command: Some(command) })
    }

    /// What is staged is a difference from `HEAD`, so it means nothing once that has moved or is lost.
    fn staging(&self) -> Option<Notice> {
        let branch = self.head.strip_prefix("refs/heads/").map(|name| paths::join("branch", name));
        let staged =
            self.facts.iter().filter_map(|(name, [before, _])| Some((name.strip_prefix("staged/")?, before)));
        let staged: Vec<(&str, &Option<String>)> = staged.collect();
        let has_moved = branch.is_some_and(|branch| self.facts.contains_key(&branch));
        if staged.is_empty() || has_moved || self.facts.contains_key(OBJECTS_LOST) {
            return None;
        }
        let step = |(path, before): &(&str, &Option<String>)| match before {
            None => format!("git reset -q -- {}", quoted(path)),
            Some(entry) if entry.starts_with("000000") => format!("git rm -q --cached -- {}", quoted(path)),
            Some(entry) => {
                format!("git update-index --add --cacheinfo {}", quoted(&format!("{entry},{path}")))
            }
        };
        let command = match staged.len() {
            ..=MAX_PATHS_IN_COMMAND => Some(staged.iter().map(step).collect::<Vec<_>>().join(" && ")),
            _ => staged.iter().all(|(_, before)| before.is_none()).then(|| "git reset -q".to_owned()),
        };
        let named: Vec<&str> = staged.iter().take(MAX_PATHS_IN_SUBJECT).map(|(path, _)| *path).collect();
        let subject = named.join(", ") + if staged.len() > named.len() { ", …" } else { "" };
        Some(Notice { kind: NoticeKind::StagingChanged, subject, command })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each state is its facts, as `name=value` between bars.
    fn told(states: &[&str], only_commits: bool) -> Vec<String> {
        let facts = |state: &str| -> GitFacts {
            let own = state.split('|').filter_map(|fact| fact.split_once('='));
            [("HEAD", "refs/heads/main")]
                .into_iter()
                .chain(own)
                .map(|(name, value)| (name.into(), value.into()))
                .collect()
        };
        let mut changes = GitChanges::default();
        states.windows(2).for_each(|pair| changes.add(&facts(pair[0]), &facts(pair[1]), only_commits));
        let line = |Notice { kind, subject, command }| {
            format!("{kind:?} {subject}: {}", command.unwrap_or_default())
        };
        changes.notices().into_iter().map(line).collect()
    }

    #[test]
    fn each_change_comes_with_its_way_back() {
        assert_eq!(
            told(&["branch/main=a|staged/x=1", "branch/main=b", "branch/main=c"], true),
            ["Committed main: git reset a"]
        );
        assert_eq!(told(&["branch/main=b", "branch/main=a"], false), ["BranchMoved main: git reset b"]);
        assert_eq!(
            told(&["branch/it's=a|stash/s=wip", ""], true),
            [r"BranchDeleted it's: git branch 'it'\''s' a", "StashDropped s: git stash store s"]
        );
        assert_eq!(
            told(&["staged/a b=100644,f0", "staged/c=100644,f1"], true),
            [
                "StagingChanged a b, c: git update-index --add --cacheinfo '100644,f0,a b' && git reset -q -- c"
            ]
        );
    }

    #[test]
    fn what_the_turn_took_back_itself_is_not_named() {
        assert_eq!(told(&["", "stash/s=wip|HEAD=f00", ""], false), [""; 0]);
    }
}
