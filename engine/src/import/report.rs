use crate::store::spool::SpooledTurn;
use std::collections::{HashMap, HashSet};
use turnback_core::wire::{apply, wire};

const MAX_PROBLEMS: usize = 100;

#[apply(wire)]
#[derive(Default)]
pub struct ImportedSession {
    pub agent: String,
    pub session: String,
    /// Of its first imported turn.
    pub prompt: String,
    pub started_at: f64,
    pub turns: u32,
    /// How many of those turns show git commits, for want of edits in the log.
    pub from_git: u32,
    pub files: Vec<String>,
}

#[apply(wire)]
pub struct ImportProblem {
    pub log: String,
    /// The row that was skipped. Missing if the problem is not that of one row.
    pub line: Option<u32>,
    pub problem: String,
}

#[apply(wire)]
#[derive(Default)]
pub struct ImportReport {
    /// Logs of this workspace that were read.
    pub logs: u32,
    /// Those that had something new, oldest first.
    pub sessions: Vec<ImportedSession>,
    /// Turns that the history already had.
    pub known: u32,
    /// Turns left for later, since they seem to be running still.
    pub running: u32,
    /// The first hundred.
    pub problems: Vec<ImportProblem>,
    pub problem_count: u32,
}

/// Builds the report.
#[derive(Default)]
pub(super) struct Tally {
    pub report: ImportReport,
    /// Each session's place in the report.
    places: HashMap<String, usize>,
    files: HashSet<(usize, String)>,
}

impl Tally {
    pub fn add_problem(&mut self, log: &str, line: Option<u32>, problem: String) {
        self.report.problem_count += 1;
        if self.report.problems.len() < MAX_PROBLEMS {
            self.report.problems.push(ImportProblem { log: log.to_owned(), line, problem });
        }
    }

    /// Returns its session's place.
    pub fn add_turn(&mut self, turn: &SpooledTurn) -> usize {
        let sessions = &mut self.report.sessions;
        let place = *self.places.entry(turn.session.clone()).or_insert_with(|| {
            sessions.push(ImportedSession {
                agent: turn.agent.clone(),
                session: turn.session.clone(),
                prompt: turn.logged.prompt.clone(),
                started_at: turn.logged.started_at,
                ..ImportedSession::default()
            });
            sessions.len() - 1
        });
        sessions[place].turns += 1;
        sessions[place].from_git += u32::from(!turn.commits.is_empty());
        place
    }

    pub fn add_file(&mut self, session: usize, path: &str) {
        if self.files.insert((session, path.to_owned())) {
            self.report.sessions[session].files.push(path.to_owned());
        }
    }
}
