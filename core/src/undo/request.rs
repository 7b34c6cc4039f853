//! What can be asked for, and the answers.

use crate::history::{Author, Doubt, State};
use crate::notice::Notice;
use crate::review::Counts;
use crate::rows::Span;
use crate::wire::{apply, wire, wire_union};

/// A set of edits to look at or act on.
#[apply(wire_union)]
pub enum Scope {
    Turn {
        turn: u32,
    },
    Turns {
        turns: Vec<u32>,
    },
    /// The turn and the same session's later ones. Undoing this restores the checkpoint.
    Since {
        turn: u32,
        /// Sessions that carry on that one's conversation. Their later turns are taken too.
        #[serde(default)]
        forks: Vec<String>,
    },
    Session {
        session: String,
        /// For a fork, the turns of other sessions that its conversation begins with.
        #[serde(default)]
        inherited: Vec<u32>,
    },
    /// One tool call, by the host's key.
    Call {
        session: String,
        key: String,
    },
    Edit {
        edit: u32,
    },
    /// One entry of a `ChangeSet`.
    Change {
        id: String,
    },
    /// All that is neither kept nor undone, in one session or in all.
    Pending {
        #[serde(default)]
        session: Option<String>,
        /// As for `session`.
        #[serde(default)]
        inherited: Vec<u32>,
    },
}

impl Scope {
    pub const ALL_PENDING: Scope = Scope::Pending { session: None, inherited: Vec::new() };
}

#[apply(wire)]
pub struct Target {
    pub scope: Scope,
    /// Only this file, or the files under this folder.
    #[serde(default)]
    pub path: Option<String>,
    /// Several such, in place of `path`.
    #[serde(default)]
    pub paths: Vec<String>,
    /// Only this hunk, counted from 1 through the changes of one file. Numbers stay as hunks are undone.
    #[serde(default)]
    pub hunk: Option<u32>,
    /// Leave alone what was kept.
    #[serde(default)]
    pub pending_only: bool,
    /// The `view` of the change as it was shown. The request is refused if that is outdated.
    #[serde(default)]
    pub view: Option<String>,
}

impl Target {
    /// All of a scope.
    pub fn of(scope: Scope) -> Target {
        Target { scope, path: None, paths: Vec::new(), hunk: None, pending_only: false, view: None }
    }

    /// The files and folders that it is narrowed to, if any.
    pub fn named_paths(&self) -> impl Iterator<Item = &str> {
        self.path.iter().chain(&self.paths).map(String::as_str)
    }

    pub fn covers(&self, path: &str) -> bool {
        self.named_paths().next().is_none()
            || self.named_paths().any(|named| crate::paths::is_within(path, named))
    }

    pub fn spares_kept(&self) -> bool {
        self.pending_only || matches!(self.scope, Scope::Pending { .. })
    }
}

#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct UndoOptions {
    /// Do what is safe and name the rest.
    pub partial: bool,
    /// Take uncertain edits too.
    pub uncertain: bool,
    /// Overwrite the lines that clash.
    pub force: bool,
    /// Also take back the later hunks that depend on the target.
    pub with_later: bool,
    /// Write git's markers at each conflict. Those files stay pending until `resolved`.
    pub merge: bool,
    /// The conflicts were settled in the files, so leave them as they are.
    pub resolved: bool,
    /// These come before the options above.
    pub choices: Vec<Choice>,
    pub dry_run: bool,
    /// Why, in the user's words. The agent is told with its next prompt.
    pub reason: Option<String>,
    /// The `digest` of a previewed outcome. Nothing is written if the plan is no longer that one.
    pub expect: Option<String>,
}

/// How to settle one conflict.
#[apply(wire)]
pub struct Choice {
    /// Its `id`, or a path for every conflict in that file.
    pub conflict: String,
    pub take: Take,
    /// For `text`. It is given the file's encoding and line ends.
    #[serde(default)]
    pub text: Option<String>,
}

#[apply(wire)]
#[derive(Copy)]
pub enum Take {
    Current,
    Wanted,
    Suggestion,
    Text,
}

#[apply(wire)]
#[derive(Copy)]
pub enum Verdict {
    /// Carried out or, in a dry run, ready to be.
    Done,
    /// Something in `obstacles` blocks it. Nothing was written.
    Refused,
    /// The view or preview behind the request is outdated. Nothing was written.
    Stale,
    /// There is nothing left to take back.
    Nothing,
}

#[apply(wire)]
pub struct Outcome {
    pub verdict: Verdict,
    pub dry_run: bool,
    /// What is written; after a refusal, what `partial` would write.
    pub files: Vec<FileWrite>,
    /// What is left as it is, and why.
    pub obstacles: Vec<Obstacle>,
    /// Later work that may break. It blocks nothing.
    pub uses: Vec<Use>,
    /// The options that would change the answer.
    pub remedies: Vec<Remedy>,
    /// Turns that have not reported their end, so an agent may still be writing. 0 is one not yet numbered.
    pub running: Vec<u32>,
    pub digest: String,
    /// The identity of the undo that was carried out. A redo takes it.
    pub undo: Option<u32>,
    /// What the turns did that no undo takes back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// What going back to before a turn leaves in place. Name them in `forks` to take them too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_sessions: Vec<OtherSession>,
}

/// Another session's later turns whose changes are still in the files.
#[apply(wire)]
pub struct OtherSession {
    pub session: String,
    pub agent: String,
    pub turns: Vec<u32>,
}

#[apply(wire)]
#[derive(Copy)]
pub enum Remedy {
    Partial,
    Uncertain,
    WithLater,
    Merge,
    Force,
}

/// A name that the undo takes the definition of, in lines that were written later.
#[apply(wire)]
pub struct Use {
    pub name: String,
    /// Where it is used.
    pub path: String,
    pub by: Culprit,
}

#[apply(wire)]
pub struct FileWrite {
    pub path: String,
    /// What is on disk.
    pub before: State,
    /// What will be.
    pub after: State,
    /// Later changes to the file survive in it.
    pub merged: bool,
    /// Later changes to the file are overwritten.
    pub forced: bool,
    /// Whose they were.
    pub overwritten: Vec<Culprit>,
    /// How many conflicts are written with markers.
    pub markers: u32,
    /// It counts as the agent's only because it changed during a long command.
    pub incidental: bool,
    #[serde(flatten)]
    pub counts: Counts,
}

#[apply(wire)]
pub struct Obstacle {
    pub path: String,
    pub reason: ObstacleReason,
    /// Whether it stops an all-or-nothing request.
    pub blocking: bool,
    pub doubt: Option<Doubt>,
    /// For a conflict in text, the lines at stake.
    pub overlaps: Vec<Conflict>,
    /// For a conflict, who made the later changes.
    pub by: Vec<Culprit>,
    /// Whose changes `withLater` would take back: those, and any that build on them.
    pub dependents: Vec<Culprit>,
    /// For a conflict in text.
    pub sides: Option<MergeSides>,
    /// The process that has the file open, or the path that its contents came from.
    pub detail: Option<String>,
}

impl Obstacle {
    pub fn new(path: &str, reason: ObstacleReason) -> Obstacle {
        let (doubt, overlaps, by, dependents, sides, detail) = Default::default();
        Obstacle {
            path: path.to_owned(),
            reason,
            blocking: true,
            doubt,
            overlaps,
            by,
            dependents,
            sides,
            detail,
        }
    }
}

#[apply(wire)]
#[derive(Copy)]
pub enum ObstacleReason {
    /// Changed since, in a way that does not merge.
    Conflict,
    /// It still holds the markers that `merge` wrote.
    Unresolved,
    /// The result holds a character that the file's encoding lacks.
    Unencodable,
    Uncertain,
    /// The earlier or the present bytes are not in the store.
    Uncaptured,
    /// A stored version is missing or corrupt.
    Damaged,
    /// A link or file stands where a folder above it should be, or a folder in its place is not empty.
    Obstructed,
    /// It lies outside the root, and was not named.
    OutsideRoot,
    /// An ignored file that the turn neither deleted nor named, so a running program may have changed it.
    Ignored,
    /// It was kept, and only pending changes were asked for.
    Kept,
    /// An imported turn or an excerpt.
    ReadOnly,
    /// A folder that files are moved back out of also holds others, such as ignored ones.
    Leftovers,
    /// This user may not change the folder that it is in.
    Unwritable,
    /// A process has it open for writing, and what it writes next would vanish.
    InUse,
    /// The same of a database, which no `force` passes.
    DatabaseInUse,
    /// It has other names, which would no longer share its contents.
    HardLinked,
    /// Its contents were moved here from a file that does not get them back.
    OnlyCopy,
    /// It would go back to a state that lacks its end, as one seen in the middle of a write does.
    CutShort,
}

/// A place where later work depends on the target. Its texts are decoded, with `\n` for line ends.
#[apply(wire)]
pub struct Conflict {
    /// Names it in a `Choice`, for as long as its sides stay the same.
    pub id: String,
    /// In the file as it is now.
    pub lines: Span,
    /// What the target left there.
    pub written: String,
    /// The target's turn.
    pub turn: Option<u32>,
    pub current: String,
    /// Who made `current` of `written`.
    pub by: Vec<Culprit>,
    /// The other file that they moved the lines to. No way through the conflict changes that file.
    pub moved_to: Option<String>,
    /// What `force` would put there.
    pub wanted: String,
    /// The undo made word by word. It can be wrong and still parse.
    pub suggestion: Option<String>,
    /// A text is too long to be given whole, so it must not be offered for editing.
    pub cut: bool,
}

/// The whole file with the rest of the undo made, and one side at every conflict, for a merge editor.
#[apply(wire)]
pub struct MergeSides {
    pub written: State,
    pub current: State,
    pub wanted: State,
}

#[apply(wire)]
pub struct Culprit {
    pub author: Author,
    pub turn: Option<u32>,
    pub at: f64,
}
