//! Adds a workspace's earlier turns from the agents' logs. Turns that the history has are left as they are.

mod commits;
mod find;
mod gather;
mod known;
mod log_file;
mod report;
mod save;

pub use log_file::{LogBatch, LogFile};
pub use report::{ImportProblem, ImportReport, ImportedSession};

use crate::Result;
use crate::context::WorkspaceContext;
use crate::store::spool::Spool;
use commits::Commits;
use find::Finder;
use gather::Gatherer;
use report::Tally;
use save::Saver;
use turnback_core::wire::{apply, wire};

/// A step ends soon after this long.
const STEP_MS: f64 = 8.0;

#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct ImportRequest {
    /// Only this session, with its subagents.
    pub session: Option<String>,
    /// Only this agent's sessions: `dsh`, `claude-code` or `codex`.
    pub agent: Option<String>,
    /// Logs, or folders to search for them, in place of the agents' own folders.
    pub logs: Option<Vec<String>>,
    /// Only turns that started at or after this time, in Unix milliseconds.
    pub since: Option<f64>,
    /// False leaves a turn empty when its log tells of no edits, and asks git nothing.
    pub git: Option<bool>,
    /// Report what would be imported, and store nothing.
    pub dry_run: bool,
}

#[apply(wire)]
#[derive(Default)]
pub struct ImportProgress {
    /// In bytes of the logs.
    pub done: f64,
    pub total: f64,
    /// Milliseconds to leave the store to other processes before the next step.
    pub rest: f64,
    /// Present once the import is over.
    pub report: Option<ImportReport>,
}

enum Stage {
    Finding(Finder),
    Gathering(Box<Gatherer>),
    /// The turns that are still to be given commits, the oldest last.
    Filling(Vec<(u32, Vec<usize>)>),
    Saving(Saver),
    Done,
}

/// What every stage works on.
struct Work {
    request: ImportRequest,
    spool: Spool,
    tally: Tally,
    commits: Commits,
    progress: ImportProgress,
}

pub struct Import {
    work: Work,
    stage: Stage,
}

impl Import {
    pub fn new(context: &WorkspaceContext, request: ImportRequest) -> Result<Import> {
        let stage = Stage::Finding(Finder::new(context, &request)?);
        let (spool, commits) = (Spool::open(&*context.world)?, Commits::new(request.git != Some(false)));
        let work =
            Work { request, spool, commits, tally: Tally::default(), progress: ImportProgress::default() };
        Ok(Import { work, stage })
    }

    /// Works for a few milliseconds.
    pub fn step(&mut self, context: &WorkspaceContext) -> Result<ImportProgress> {
        let (work, began_at) = (&mut self.work, context.now());
        let is_due = || (context.now() - began_at).abs() > STEP_MS;
        work.progress.rest = 0.0;
        while !is_due() && work.progress.rest == 0.0 {
            self.stage = match &mut self.stage {
                Stage::Finding(finder) => match finder.advance(context, work) {
                    Some(logs) => Stage::Gathering(Box::new(Gatherer::new(logs))),
                    None => continue,
                },
                Stage::Gathering(gatherer) => match gatherer.advance(context, work)? {
                    true => continue,
                    false => Stage::Filling(work.commits.of_empty_turns(context, &work.spool)?),
                },
                Stage::Filling(turns) => match turns.pop() {
                    Some((turn, places)) => {
                        work.commits.add_to(context, &work.spool, turn, &places)?;
                        continue;
                    }
                    None => Stage::Saving(Saver::new(context, work.spool.wanted_turns()?)),
                },
                Stage::Saving(saver) => match saver.advance(context, work, is_due)? {
                    true => continue,
                    false => Stage::Done,
                },
                Stage::Done => {
                    return Ok(ImportProgress { report: Some(work.tally.report.clone()), ..work.progress });
                }
            };
        }
        Ok(work.progress.clone())
    }
}
