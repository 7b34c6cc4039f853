//! A sentence for each of the engine's reasons.

use turnback_core::history::{Doubt, IncompleteReason, Status, UncapturedReason};

pub fn status_text(status: Status, is_finished: bool) -> Option<&'static str> {
    match status {
        Status::Pending => None,
        Status::Kept => Some("kept"),
        Status::Undone => Some("undone"),
        Status::Mixed if is_finished => Some("part kept, part undone"),
        Status::Mixed => Some("partly decided"),
    }
}

pub fn doubt_text(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Overlap => "Another session's command ran at the same time.",
        Doubt::Unfinished => "The tool call never reported its end.",
        Doubt::Unannounced => "The tool call never reported its start.",
        Doubt::BranchMoved => "The command switched branch, pulled, merged or rebased.",
        Doubt::MovedIn => {
            "It was moved in from a place that is not recorded. An undo removes it, and does not move it back."
        }
        Doubt::Missed => "A later scan found it.",
        Doubt::Unexplained => "No tool call accounts for it.",
    }
}

pub fn uncertain_text(doubt: Option<Doubt>) -> String {
    let reason = doubt.map(|doubt| format!(" {}", doubt_text(doubt)));
    format!("This may not be the agent's change.{}", reason.unwrap_or_default())
}

pub fn gap_text(gap: IncompleteReason) -> &'static str {
    match gap {
        IncompleteReason::BroadRoot => {
            "Shell commands were not recorded: the workspace is a home folder or a whole drive."
        }
        IncompleteReason::TooManyFiles => {
            "Shell commands were not recorded: the workspace has too many files."
        }
        IncompleteReason::CaptureUnfinished => {
            "Changes may be missing: the agent began before the first capture had finished."
        }
        IncompleteReason::RecordingFailed => "Changes may be missing: recording failed during this turn.",
        IncompleteReason::ReportIncomplete => {
            "The host's record of this turn is incomplete, so some changes may be missing or uncertain."
        }
    }
}

pub fn uncaptured_text(reason: UncapturedReason) -> &'static str {
    match reason {
        UncapturedReason::TooLarge => "This file changed, but is too large to capture. It cannot be undone.",
        UncapturedReason::NotYet => "This file changed before it had been read. It cannot be undone.",
        UncapturedReason::OverBudget => {
            "This file is past the budget for ignored and large files. Only a move of it can be undone."
        }
        UncapturedReason::Rebuildable => {
            "This can be built or installed again, so it is not stored. Only a move of it can be undone."
        }
        UncapturedReason::Repository => {
            "This is a repository's own folder, which is not stored. Only a move of it can be undone."
        }
        UncapturedReason::Secret => "This is a secret outside the workspace, so it is not stored.",
        UncapturedReason::Worktree => "This is a linked worktree, which has a history of its own.",
        UncapturedReason::Unreadable => "This file changed, but could not be read. It cannot be undone.",
        UncapturedReason::Special => "This is a socket, pipe or device. It cannot be undone.",
        UncapturedReason::NoSnapshot => {
            "This file changed, but its contents were not recorded. It cannot be undone."
        }
    }
}
