//! What a turn did that no undo takes back.

use super::capped;
use crate::terminal::{Style, paint, plain};
use turnback_core::notice::{Notice, NoticeKind};

const MAX_LISTED: usize = 20;

fn notice_text(Notice { kind, subject, command }: &Notice) -> Vec<String> {
    let subject = plain(subject);
    let what = match kind {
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
        NoticeKind::ChangedElsewhere => format!("Also changed {subject}, which has a history of its own."),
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
    };
    let way_back = command
        .as_ref()
        .map(|command| format!("  {} {}", paint(Style::Dim, "To take it back:"), plain(command)));
    vec![format!("  {} {what}{}", paint(Style::Yellow, "!"), way_back.unwrap_or_default())]
}

pub fn notices_text(notices: &[Notice]) -> Vec<String> {
    capped(notices, MAX_LISTED, "  ", notice_text)
}
