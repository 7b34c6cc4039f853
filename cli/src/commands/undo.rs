use crate::exit::{Result, refusal};
use crate::frame::Run;
use crate::take_back::{REDO_HINT, UndoFlags, Wording};
use crate::target::{HunkFlag, Meant, TargetFlags};
use crate::terminal::warn;
use crate::text::gap_text;
use turnback_core::history::Status;
use turnback_core::undo::{ObstacleReason, Outcome, UndoOptions, Verdict};
use turnback_engine::review::UndoRequest;

const REDO_HINT_ELSEWHERE: &str = "`turnback redo` with the same --file takes this back.";

/// Take back a turn, file, edit or hunk; later changes survive
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnback undo                             the latest turn
  turnback undo 3 --dry-run                 what undoing turn 3 would write
  turnback undo 3 5                         two turns together
  turnback undo 3 --with-later              and the later hunks that build on it
  turnback undo 3 --file src/a.ts --hunk 2  one hunk, as `turnback diff` numbers them")]
pub struct Undo {
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    hunk: HunkFlag,
    /// Why; the agent is told with your next prompt
    #[arg(short = 'm', long = "message", value_name = "WHY")]
    reason: Option<String>,
    #[command(flatten)]
    flags: UndoFlags,
}

impl Run for Undo {
    fn run(mut self) -> Result {
        self.flags.with_history(|here| {
            let part = self.target.follow(here)?;
            let workspace = part.as_ref().unwrap_or(here);
            let redo_hint = if part.is_some() { REDO_HINT_ELSEWHERE } else { REDO_HINT };
            let Meant { mut target, label, turn } = self.target.meant(workspace, self.hunk.hunk)?;
            turn.iter().flat_map(|summary| &summary.turn.gaps).for_each(|&gap| warn(gap_text(gap)));
            let prompt = turn.as_ref().map(|summary| summary.turn.prompt.clone());
            // What was kept is undone only by name.
            let unnamed = turn.filter(|_| self.target.turns.is_empty() && target.paths.is_empty());
            target.pending_only = unnamed.is_some();
            let attempt = |options| {
                let options = UndoOptions { reason: self.reason.clone(), ..options };
                workspace.review.undo(&UndoRequest { target: target.clone(), options })
            };
            let preview = || attempt(UndoOptions { dry_run: true, ..UndoOptions::default() });
            if let Some(summary) = unnamed
                && let Some(status @ (Status::Kept | Status::Mixed)) = summary.changes.status
                && let Outcome { verdict: Verdict::Nothing, obstacles, .. } = preview()?
                && (status == Status::Kept || obstacles.iter().any(|it| it.reason == ObstacleReason::Kept))
            {
                let turn = summary.turn.turn;
                return Err(refusal(format!(
                    "Turn {turn} was kept or committed. To undo it all the same, name it: turnback undo {turn}"
                )));
            }
            let (request, done) = (format!("undo {label}"), format!("Undid {label}"));
            let wording = Wording { request, done, afterwards: Some(redo_hint), prompt };
            self.flags.take_back(&attempt, &wording)
        })
    }
}
