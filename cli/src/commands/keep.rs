use crate::context::{paths_meant, paths_text, with_history};
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::target::{HunkFlag, Meant, MoreTurns, TargetFlags};
use crate::terminal::{plain, print};
use crate::text::plural;
use turnback_core::undo::{Scope, Target, Verdict};
use turnback_engine::Workspace;

/// Take a turn, file, edit or hunk off the pending list; writes no file
#[derive(clap::Args)]
pub struct Keep {
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    more: MoreTurns,
    #[command(flatten)]
    hunk: HunkFlag,
    /// Everything that is pending, or with --file all that is pending there
    #[arg(long, conflicts_with_all = ["turn", "edit", "hunk"])]
    all: bool,
}

impl Keep {
    fn meant(&self, workspace: &Workspace) -> Result<Meant> {
        if !self.all {
            return self.more.meant(&self.target, workspace, self.hunk.hunk);
        }
        let paths = paths_meant(workspace, &self.target.files)?;
        let place =
            if paths.is_empty() { String::new() } else { format!(" in {}", plain(&paths_text(&paths))) };
        let target = Target { paths, ..Target::of(Scope::ALL_PENDING) };
        Ok(Meant { target, label: format!("all that was pending{place}"), turn: None })
    }
}

impl Run for Keep {
    fn run(self) -> Result {
        with_history(|workspace| {
            let Meant { target, label, .. } = self.meant(workspace)?;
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
