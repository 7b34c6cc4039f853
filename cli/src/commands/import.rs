use crate::context::{current_folder, recorded_root, time};
use crate::exit::{Exit, Result, failure, refusal};
use crate::frame::Run;
use crate::native::{native_path, spell_path, world};
use crate::terminal::{Progress, Style, paint, plain, print, print_json, warn};
use crate::text::turn::prompt_text;
use crate::text::{plural, time_text};
use turnback_engine::import::{self, ImportProblem, ImportReport, ImportRequest, ImportedSession};
use turnback_engine::{Workspace, WorkspaceOptions, location};

const MIB: f64 = 1_048_576.0;
const FILES_PER_SESSION: usize = 8;

/// Add earlier turns, read-only, from the logs of DSH, Claude Code and Codex
#[derive(clap::Args)]
pub struct Import {
    /// Logs or folders to read in place of the agents' own folders
    logs: Vec<String>,
    /// Say what would be imported, and store nothing
    #[arg(long)]
    dry_run: bool,
    /// Only this session
    #[arg(long, value_name = "ID")]
    only: Option<String>,
    /// Only turns from this date or time on
    #[arg(long, value_name = "DATE", value_parser = time)]
    since: Option<f64>,
    /// Do not show commits for turns whose logs tell of no edits
    #[arg(long)]
    no_git: bool,
    /// Print the report
    #[arg(long)]
    json: bool,
}

impl Run for Import {
    fn run(self) -> Result {
        if let Some(missing) = self.logs.iter().find(|log| !native_path(log).exists()) {
            return Err(failure(format!("There is no {missing}.")));
        }
        let (world, recorded) = (world(), recorded_root()?);
        // A dry run must not leave a store where there was none.
        let home = (self.dry_run && recorded.is_none()).then(tempfile::tempdir).transpose()?;
        let root =
            recorded.map_or_else(|| Ok(location::find_root(&*world, &current_folder()?)?), Result::Ok)?;
        let options = WorkspaceOptions {
            home: home.as_ref().map(|home| spell_path(home.path())),
            exact: true,
            ..WorkspaceOptions::default()
        };
        let report = self.import_into(&Workspace::open(&world, &root, options)?)?;

        for ImportProblem { log, line, problem } in &report.problems {
            warn(&format!(
                "Skipped {log}{}: {problem}.",
                line.map(|line| format!(":{line}")).unwrap_or_default()
            ));
        }
        if let unlisted @ 1.. = report.problem_count as usize - report.problems.len() {
            warn(&format!("Skipped {unlisted} more."));
        }
        match (&self.only, report.logs) {
            (Some(only), 0) => return Err(refusal(format!("No session {only} began in {root}."))),
            _ if self.json => print_json(&report),
            (_, 0) => {
                print(format!("Found no DSH, Claude Code or Codex session that began in {}.", plain(&root)))
            }
            _ => self.print_report(&report),
        }
        Ok(Exit::DONE)
    }
}

impl Import {
    fn import_into(&self, Workspace { context, .. }: &Workspace) -> Result<ImportReport> {
        let request = ImportRequest {
            session: self.only.clone(),
            agent: None,
            logs: (!self.logs.is_empty()).then(|| self.logs.clone()),
            since: self.since,
            git: Some(!self.no_git),
            dry_run: self.dry_run,
        };
        let (mut import, bar) =
            (import::Import::new(context, request)?, Progress::new("Reading logs, in MiB"));
        loop {
            let progress = import.step(context)?;
            bar.show((progress.done / MIB).ceil() as u64, (progress.total / MIB).ceil() as u64);
            match progress.report {
                Some(report) => return Ok(report),
                None => context.world.sleep(progress.rest),
            }
        }
    }

    fn print_report(&self, ImportReport { sessions, known, running, .. }: &ImportReport) {
        sessions.iter().for_each(print_session);
        let turns: u32 = sessions.iter().map(|session| session.turns).sum();
        let amount = format!("{} from {}", plural(turns, "turn"), plural(sessions.len(), "session"));
        print(match turns {
            0 => "Nothing new to import.".into(),
            _ if self.dry_run => format!("Would import {amount}. Nothing was stored."),
            _ => format!("Imported {amount}, read-only."),
        });
        for (label, count) in
            [("Already recorded or imported", *known), ("Still running, so left for later", *running)]
        {
            if count > 0 {
                print(format!("{label}: {}.", plural(count, "turn")));
            }
        }
    }
}

fn print_session(
    ImportedSession { agent, session, prompt, started_at, turns, from_git, files }: &ImportedSession,
) {
    let from_git = if *from_git > 0 { format!(" ({from_git} from git)") } else { String::new() };
    let size = format!("{}{from_git}, {}", plural(*turns, "turn"), plural(files.len(), "file"));
    let facts = paint(Style::Dim, format!("{agent} · {}", time_text(*started_at)));
    print(format!("{}  {size}  {facts}", paint(Style::Bold, plain(session))));
    if !prompt.is_empty() {
        print(format!("  {}", paint(Style::Cyan, prompt_text(prompt))));
    }
    let (named, rest) = files.split_at(files.len().min(FILES_PER_SESSION));
    match rest.len() {
        _ if named.is_empty() => {}
        0 => print(format!("  {}", plain(&named.join(", ")))),
        more => print(format!("  {}, {more} more", plain(&named.join(", ")))),
    }
    print("");
}
