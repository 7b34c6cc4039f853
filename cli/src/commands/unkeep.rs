use crate::context::{paths_meant, with_history};
use crate::exit::{Exit, Result, refusal};
use crate::frame::Run;
use crate::target::{HunkFlag, Meant, TargetFlags};
use crate::terminal::print;
use crate::text::plural;
use turnback_core::undo::Verdict;
use turnback_engine::review::UnkeepRequest;

/// Put what was kept back on the pending list; with no TURN, of the latest turn that has some
#[derive(clap::Args)]
pub struct Unkeep {
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    hunk: HunkFlag,
}

impl Run for Unkeep {
    fn run(mut self) -> Result {
        with_history(|workspace| {
            if self.target.turns.is_empty() && self.target.edit.is_none() {
                let latest =
                    workspace.review.latest_kept_turn(&paths_meant(workspace, &self.target.files)?)?;
                self.target.turns.push(latest.ok_or_else(|| refusal("Nothing is kept."))?.into());
            }
            let Meant { target, label, .. } = self.target.meant(workspace, self.hunk.hunk)?;
            let unkept = workspace.review.unkeep(&UnkeepRequest { target, sparing: Vec::new() })?;
            print(match unkept.verdict {
                Verdict::Done => format!("Pending again in {label}: {}.", plural(unkept.paths.len(), "file")),
                _ => format!("Nothing is kept in {label}."),
            });
            Ok(Exit::DONE)
        })
    }
}
