use crate::context::{
    current_folder, home, no_history_text, number, open_root, path_meant, recorded_root, time, with_history,
};
use crate::exit::{Exit, Result, failure};
use crate::frame::Run;
use crate::native::world;
use crate::parts::{ListedPart, listed_parts, parts_text};
use crate::terminal::{Style, page, paint, plain, print, print_all, print_json, warn};
use crate::text::notice::notices_text;
use crate::text::turn::{file_text, turn_heading, turn_text};
use std::collections::HashSet;
use std::path::PathBuf;
use turnback_core::history::Call;
use turnback_core::review::TurnSummary;
use turnback_core::session_id;
use turnback_core::undo::Scope;
use turnback_engine::Workspace;
use turnback_engine::location::all_stores;
use turnback_engine::project::find_former_root;
use turnback_engine::review::ChangesRequest;
use turnback_engine::store::{LogRequest, root_of_store};

const FILES_PER_TURN: usize = 30;

/// List the turns and the files they changed, oldest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnback log -n 5                            the latest five turns
  turnback log 3                               turn 3, call by call
  turnback log --file src/a.ts --since 12:00   what has changed that file since noon
  turnback log --all --grep login              prompts about it, in every project")]
pub struct Log {
    /// List this turn's edits, with their numbers
    #[arg(value_parser = number)]
    turn: Option<u32>,
    /// Only the latest so many turns
    #[arg(short = 'n', long, value_name = "COUNT", value_parser = number)]
    limit: Option<u32>,
    /// Only turns that changed this file or folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["turn", "all"])]
    file: Option<PathBuf>,
    /// Only turns from this time on, such as 12:00, "2 hours ago" or 2026-03-31
    #[arg(long, value_name = "TIME", value_parser = time, conflicts_with = "turn")]
    since: Option<f64>,
    /// Only turns whose prompt holds this text, in any case
    #[arg(long, value_name = "TEXT", conflicts_with = "turn")]
    grep: Option<String>,
    /// The turns of every project
    #[arg(long, conflicts_with = "turn")]
    all: bool,
    /// Only this session's turns. Its short id will do
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Print an array of turns
    #[arg(long)]
    json: bool,
}

/// With its further lines under the first.
fn command_text(line: &str) -> String {
    line.trim().lines().map(plain).collect::<Vec<_>>().join("\n      ")
}

/// One turn, edit by edit.
fn print_edits(
    workspace @ Workspace { review, context, .. }: &Workspace,
    summary: &TurnSummary,
) -> Result<()> {
    let changes_in = |scope| review.changes(&ChangesRequest { scope, path: None, first: None });
    let label = |edit: u32| paint(Style::Dim, format_args!("edit {edit}"));
    let mut shown = HashSet::new();
    print_all(turn_heading(summary));
    for Call { key, tool, command, .. } in context.store.calls_of(summary.turn.turn)? {
        let set = changes_in(Scope::Call { session: summary.turn.session.clone(), key })?;
        if !set.changes.is_empty() || command.is_some() {
            let command = command.map(|line| format!("  {}", command_text(&line))).unwrap_or_default();
            print(format_args!("  {}{command}", paint(Style::Bold, plain(&tool))));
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
    for edit in context
        .store
        .edits_of_turn(summary.turn.turn)?
        .iter()
        .filter(|edit| edit.aside.is_none() && !shown.contains(&edit.id))
    {
        let set = changes_in(Scope::Change { id: edit.id.to_string() })?;
        print_all(set.changes.iter().map(|change| format!("  {}  {}", label(edit.id), file_text(change))));
    }
    if !summary.changes.ignored.is_empty() {
        print(paint(Style::Dim, "  Ignored files:"));
    }
    print_all(summary.changes.ignored.iter().map(|file| {
        format!("    {}  {}", label(file.edits.last().copied().unwrap_or_default()), file_text(file))
    }));
    print_all(notices_text(&summary.changes.notices));
    print_all(parts_text(&listed_parts(workspace, summary)?, usize::MAX));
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

/// A turn, with its project if several are listed.
#[derive(serde::Serialize)]
struct Listed {
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<String>,
    #[serde(flatten)]
    summary: TurnSummary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<ListedPart>,
}

impl Listed {
    fn new(workspace: &Workspace, root: Option<String>, summary: TurnSummary) -> Result<Listed> {
        Ok(Listed { root, parts: listed_parts(workspace, &summary)?, summary })
    }
}

impl Log {
    fn find_in(&self, workspace: &Workspace) -> Result<Vec<Listed>> {
        let request = LogRequest {
            limit: self.limit,
            session: self
                .session
                .as_ref()
                .map(|typed| workspace.context.store.session_meant(typed))
                .transpose()?,
            path: self.file.as_ref().map(|typed| path_meant(workspace, typed)).transpose()?,
            since: self.since,
            grep: self.grep.clone(),
            ..LogRequest::default()
        };
        let listed = |summary| Listed::new(workspace, self.all.then(|| workspace.root().to_owned()), summary);
        workspace.review.log(&request)?.into_iter().map(listed).collect()
    }

    /// One history that cannot be read does not hide the others.
    fn find_everywhere(&self) -> Vec<Listed> {
        let mut turns = Vec::new();
        for store in all_stores(&*world(), &home()) {
            let root = root_of_store(&*world(), &store).ok_or_else(|| failure("It cannot be read."));
            match root.and_then(|root| self.find_in(&open_root(&root)?)) {
                Ok(own) => turns.extend(own),
                Err(stop) => warn(&format!("Left out the history in {store}: {}", stop.message)),
            }
        }
        turns.sort_by(|one, other| one.summary.turn.started_at.total_cmp(&other.summary.turn.started_at));
        turns.split_off(self.limit.map_or(0, |limit| turns.len().saturating_sub(limit as usize)))
    }

    fn print_here(&self, workspace: &Workspace) -> Result<()> {
        let turns = self.find_in(workspace)?;
        warn_of_former_root(workspace)?;
        if let Err(off) = workspace.context.check_recorded() {
            warn(&off.message);
        }
        let dropped = Some(workspace.context.store.dropped_through()?).filter(|&turn| turn > 0);
        let dropped = dropped
            .map(|turn| format!("Turns up to {turn} were dropped to keep the history under its size cap."));
        match dropped {
            Some(note) if self.json => warn(&note),
            note => print_all(note.map(|note| paint(Style::Dim, note) + "\n")),
        }
        self.print_turns(&turns);
        Ok(())
    }

    fn print_turns(&self, turns: &[Listed]) {
        if self.json {
            return print_json(&turns);
        }
        let mut previous: Option<&Listed> = None;
        for listed @ Listed { root, summary, parts } in turns {
            print_all(previous.map(|_| ""));
            let is_new_project = previous.is_none_or(|previous| previous.root != *root);
            print_all(root.iter().filter(|_| is_new_project).map(|root| paint(Style::Bold, plain(root))));
            let earlier =
                previous.filter(|_| !is_new_project).map_or("run", |previous| &previous.summary.turn.session);
            if summary.turn.session != earlier {
                print(paint(
                    Style::Dim,
                    format_args!("── session {}", plain(session_id::short(&summary.turn.session))),
                ));
            }
            print_all(turn_text(summary, FILES_PER_TURN));
            print_all(parts_text(parts, FILES_PER_TURN));
            previous = Some(listed);
        }
        match &self.session {
            _ if !turns.is_empty() => {}
            _ if self.file.is_some() || self.since.is_some() || self.grep.is_some() => {
                print("No turn matches.")
            }
            Some(session) => print(format_args!("No turn belongs to a session {}.", plain(session))),
            None => print("No turns yet."),
        }
    }
}

impl Run for Log {
    fn run(self) -> Result {
        page();
        match self.turn {
            Some(turn) if self.json => print_json(&[with_history(|workspace| {
                Listed::new(workspace, None, workspace.review.turn(turn)?)
            })?]),
            Some(turn) => with_history(|workspace| print_edits(workspace, &workspace.review.turn(turn)?))?,
            None if self.all => self.print_turns(&self.find_everywhere()),
            None if recorded_root()?.is_none() => {
                print(if self.json { "[]".into() } else { no_history_text() })
            }
            None => with_history(|workspace| self.print_here(workspace))?,
        }
        Ok(Exit::DONE)
    }
}
