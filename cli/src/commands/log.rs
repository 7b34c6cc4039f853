use crate::context::{NO_HISTORY, current_folder, number, recorded_root, with_history};
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::terminal::{Style, page, paint, plain, print, print_all, print_json, warn};
use crate::text::turn::{file_text, turn_heading, turn_text};
use std::collections::HashSet;
use turnback_core::review::TurnSummary;
use turnback_core::undo::Scope;
use turnback_engine::Workspace;
use turnback_engine::location::find_former_root;
use turnback_engine::review::{CallSummary, ChangesRequest};
use turnback_engine::store::LogRequest;

const FILES_PER_TURN: usize = 30;

/// List the turns and the files they changed, oldest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnback log -n 5    the latest five turns
  turnback log 3       turn 3, call by call")]
pub struct Log {
    /// List this turn's edits, with their numbers
    #[arg(value_parser = number)]
    turn: Option<u32>,
    /// Only the latest so many turns
    #[arg(short = 'n', long, value_name = "COUNT", value_parser = number)]
    limit: Option<u32>,
    /// Only this session's turns
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Print an array of turns
    #[arg(long)]
    json: bool,
}

/// One turn, edit by edit.
fn print_edits(Workspace { review, context, .. }: &Workspace, summary: &TurnSummary) -> Result<()> {
    let changes_in = |scope| review.changes(&ChangesRequest { scope, path: None, first: None });
    let label = |edit: u32| paint(Style::Dim, format_args!("edit {edit}"));
    let mut shown = HashSet::new();
    print_all(turn_heading(summary));
    for CallSummary { key, tool, .. } in review.calls(summary.turn.turn)? {
        let set = changes_in(Scope::Call { session: summary.turn.session.clone(), key })?;
        if !set.changes.is_empty() {
            print(format_args!("  {}", paint(Style::Bold, plain(&tool))));
        }
        for change in &set.changes {
            print(format_args!(
                "    {}  {}",
                label(change.edits.last().copied().unwrap_or_default()),
                file_text(change)
            ));
            shown.extend(change.edits.iter().copied());
        }
    }
    for edit in
        context.store.edits_of_turn(summary.turn.turn)?.iter().filter(|edit| !shown.contains(&edit.id))
    {
        let set = changes_in(Scope::Change { id: edit.id.to_string() })?;
        print_all(set.changes.iter().map(|change| format!("  {}  {}", label(edit.id), file_text(change))));
    }
    Ok(())
}

fn warn_of_former_root(workspace: &Workspace) -> Result<()> {
    let (world, home) = (&*workspace.context.world, &workspace.context.home);
    if let Some(former) = find_former_root(world, &current_folder()?, workspace.root(), home)? {
        let above = world.platform().parent(&former).unwrap_or_default();
        warn(&format!(
            "{former} has an earlier history, from before it lay in this repository. \
             To use that one, set GIT_CEILING_DIRECTORIES to {above} for the command."
        ));
    }
    Ok(())
}

impl Log {
    fn print_turns(&self, workspace: &Workspace) -> Result<()> {
        let request =
            LogRequest { limit: self.limit, session: self.session.clone(), ..LogRequest::default() };
        let turns = workspace.review.log(&request)?;
        warn_of_former_root(workspace)?;
        let dropped = Some(workspace.context.store.dropped_through()?).filter(|&turn| turn > 0);
        let dropped = dropped
            .map(|turn| format!("Turns up to {turn} were dropped to keep the history under its size cap."));
        if self.json {
            dropped.inspect(|note| warn(note));
            print_json(&turns);
            return Ok(());
        }
        print_all(dropped.map(|note| paint(Style::Dim, note) + "\n"));
        for (index, turn) in turns.iter().enumerate() {
            print_all((index > 0).then_some(""));
            print_all(turn_text(turn, FILES_PER_TURN));
        }
        match &self.session {
            _ if !turns.is_empty() => {}
            Some(session) => print(format_args!("No turn belongs to a session {}.", plain(session))),
            None => print("No turns yet."),
        }
        Ok(())
    }
}

impl Run for Log {
    fn run(self) -> Result {
        page();
        match self.turn {
            Some(turn) if self.json => {
                print_json(&[with_history(|workspace| Ok(workspace.review.turn(turn)?))?])
            }
            Some(turn) => with_history(|workspace| print_edits(workspace, &workspace.review.turn(turn)?))?,
            None if recorded_root()?.is_none() => print(if self.json { "[]" } else { NO_HISTORY }),
            None => with_history(|workspace| self.print_turns(workspace))?,
        }
        Ok(Exit::DONE)
    }
}
