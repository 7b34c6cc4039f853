use crate::context::number;
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::native::utc_offset;
use crate::take_back::{REDO_HINT, UndoFlags, Wording};
use crate::terminal::{Style, ask_key, can_ask, paint, plain, print, print_all, print_json};
use turnback_core::time::second_text;
use turnback_core::undo::{Scope, Target, UndoOptions, Verdict};
use turnback_engine::Workspace;
use turnback_engine::review::{RestoreRequest, Restored, UndoRequest};

/// Go back to before a turn and its session's later ones, or --at a time or checkpoint
#[derive(clap::Args)]
pub struct Restore {
    /// The turn's number
    #[arg(value_parser = number, required_unless_present = "at")]
    turn: Option<u32>,
    /// Put all source back as it was at a checkpoint, or at a time such as 12:00 or "2 hours ago"
    #[arg(long, value_name = "TIME|NAME", conflicts_with = "turn")]
    at: Option<String>,
    /// Undo the later turns of other sessions too
    #[arg(long, conflicts_with = "at")]
    all_sessions: bool,
    #[command(flatten)]
    flags: UndoFlags,
}

impl Run for Restore {
    fn run(self) -> Result {
        let Restore { turn, at, all_sessions, flags } = self;
        let Some(turn) = turn else {
            return flags.with_history(|workspace| restore_at(workspace, at.unwrap_or_default(), &flags));
        };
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

fn restore_at(workspace: &Workspace, at: String, flags: &UndoFlags) -> Result {
    let attempt = |options| workspace.review.restore_at(&RestoreRequest { at: at.clone(), options });
    if flags.json {
        let restored = attempt(flags.options())?;
        print_json(&restored);
        return Ok(if restored.outcome.verdict == Verdict::Done { Exit::DONE } else { Exit::REFUSED });
    }
    let Restored { outcome, taken_at, warnings } = attempt(UndoOptions { dry_run: true, ..flags.options() })?;
    let snapshot = format!("the snapshot taken at {}", second_text(taken_at, utc_offset));
    let warnings = if outcome.verdict == Verdict::Nothing { Vec::new() } else { warnings };
    print_all(warnings.iter().map(|warning| paint(Style::Yellow, plain(warning))));
    let asks = can_ask() && !flags.dry_run;
    // On a terminal, the undo itself asks about these.
    let running = outcome.running.iter().filter(|_| !asks);
    print_all(running.map(|turn| format!("Turn {turn} has not ended, so an agent may still be writing.")));
    if asks
        && !warnings.is_empty()
        && ask_key(&format!("Restore {snapshot} all the same? [y/N] ")) != Some('y')
    {
        print("Nothing was written.");
        return Ok(Exit::REFUSED);
    }
    let (request, done) = (format!("restore {snapshot}"), format!("Restored {snapshot}"));
    flags.take_back(
        &|options| Ok(attempt(options)?.outcome),
        &Wording { request, done, afterwards: Some(REDO_HINT), prompt: None },
    )
}
