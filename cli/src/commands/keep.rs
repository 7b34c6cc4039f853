use crate::context::with_history;
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::target::{HunkFlag, Meant, TargetFlags};
use crate::terminal::print;
use crate::text::plural;
use turnback_core::undo::Verdict;

/// Take a turn, file, edit or hunk off the pending list; writes no file
#[derive(clap::Args)]
pub struct Keep {
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    hunk: HunkFlag,
    /// Everything that is pending, or with --file all that is pending there
    #[arg(long, conflicts_with_all = ["turns", "edit", "hunk"])]
    all: bool,
}

impl Run for Keep {
    fn run(self) -> Result {
        with_history(|workspace| {
            let Meant { target, label, .. } = if self.all {
                self.target.pending(workspace)
            } else {
                self.target.meant(workspace, self.hunk.hunk)
            }?;
            let kept = workspace.review.keep(&target)?;
            print(match kept.verdict {
                Verdict::Done => format!("Kept {label}: {}.", plural(kept.paths.len(), "file")),
                _ if self.all => "Nothing is pending.".into(),
                _ => format!("Nothing is pending in {label}."),
            });
            Ok(Exit::DONE)
        })
    }
}
