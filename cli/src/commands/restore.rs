use crate::context::number;
use crate::exit::Result;
use crate::frame::Run;
use crate::take_back::{REDO_HINT, UndoFlags, Wording};
use turnback_core::undo::{Scope, Target};
use turnback_engine::review::UndoRequest;

/// Go back to before a turn: undo it and the same session's later ones
#[derive(clap::Args)]
pub struct Restore {
    /// The turn's number
    #[arg(value_parser = number)]
    turn: u32,
    /// Undo the later turns of other sessions too
    #[arg(long)]
    all_sessions: bool,
    #[command(flatten)]
    flags: UndoFlags,
}

impl Run for Restore {
    fn run(self) -> Result {
        let Restore { turn, all_sessions, flags } = self;
        let wording = Wording {
            request: format!("restore the checkpoint before turn {turn}"),
            done: format!("Restored the checkpoint before turn {turn}"),
            afterwards: Some(REDO_HINT),
            prompt: None,
        };
        flags.with_history(|workspace| {
            let own = Scope::Since { turn, forks: Vec::new() };
            let others =
                if all_sessions { workspace.context.store.other_sessions(&own)? } else { Vec::new() };
            let forks = others.into_iter().map(|other| other.session).collect();
            let target = Target::of(Scope::Since { turn, forks });
            flags.take_back(
                &|options| workspace.review.undo(&UndoRequest { target: target.clone(), options }),
                &wording,
            )
        })
    }
}
