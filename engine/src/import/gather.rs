//! Reads logs into the spool, each call under the turn that it counts towards.

use super::find::MAX_PATH_BYTES;
use super::known::is_known;
use super::{LogBatch, LogFile, Work};
use crate::cache::ByteCache;
use crate::context::WorkspaceContext;
use crate::store::RUNNING_MS;
use crate::store::spool::{SpoolSlot, SpooledCall, SpooledTurn};
use crate::world::{Io, IoFault};
use crate::{Error, Result};
use std::collections::{HashMap, VecDeque};
use turnback_core::history::{State, UncapturedReason};
use turnback_core::import::{LogEntry, LoggedCall, LoggedTurn, SessionLog};

pub(super) struct Gatherer {
    /// The first is being read.
    logs: VecDeque<SessionLog>,
    file: Option<LogFile>,
    /// Where the calls that come next go.
    slot: Option<SpoolSlot>,
    /// This log made the slot, so it also tells how that turn ends.
    owns_slot: bool,
    located: ByteCache<String, String>,
}

impl Gatherer {
    pub fn new(logs: Vec<SessionLog>) -> Gatherer {
        Gatherer {
            logs: logs.into(),
            file: None,
            slot: None,
            owns_slot: false,
            located: ByteCache::new(4 << 20),
        }
    }

    /// Reads one piece of a log. Returns whether there was one left.
    pub fn advance(&mut self, context: &WorkspaceContext, work: &mut Work) -> Result<bool> {
        let Some(log) = self.logs.pop_front() else { return Ok(false) };
        let cannot_import = |error: Error| error.while_doing(format_args!("Cannot import {}", log.log.path));
        match self.next_batch(context, work, &log) {
            Ok(Some(batch)) => {
                self.take_in(context, work, &log, batch).map_err(cannot_import)?;
                self.logs.push_front(log);
            }
            // Agents clear out their old logs.
            Err(error) if error.fault != IoFault::Missing => return Err(cannot_import(error.into())),
            _ => (self.file, self.slot) = (None, None),
        }
        Ok(true)
    }

    fn next_batch(
        &mut self,
        context: &WorkspaceContext,
        work: &mut Work,
        log: &SessionLog,
    ) -> Io<Option<LogBatch>> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(LogFile::open(&context.world, &log.log.path)?),
        };
        let (offset, batch) = (file.offset, file.next_batch());
        work.progress.done += (file.offset - offset) as f64;
        batch
    }

    fn take_in(
        &mut self,
        context: &WorkspaceContext,
        work: &mut Work,
        log: &SessionLog,
        batch: LogBatch,
    ) -> Result<()> {
        for entry in batch.entries {
            match (entry, self.slot.filter(|slot| slot.wanted)) {
                (LogEntry::Damage { line, problem }, _) => {
                    work.tally.add_problem(&log.log.path, Some(line), problem)
                }
                (LogEntry::TurnStart { turn }, _) => self.slot = self.start_turn(context, work, log, turn)?,
                (LogEntry::Call { call }, Some(slot)) => {
                    self.add_call(context, work, log, slot, call, &batch.texts)?
                }
                (LogEntry::TurnEnd { turn }, Some(slot)) if self.owns_slot => {
                    // Importing it now would shut out the rest of it for good.
                    let is_running = !turn.has_ended && (context.now() - turn.ended_at).abs() < RUNNING_MS;
                    work.tally.report.running += u32::from(is_running);
                    work.spool.update_turn(slot.id, &spooled(log, turn), !is_running)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn start_turn(
        &mut self,
        WorkspaceContext { store, .. }: &WorkspaceContext,
        Work { spool, tally, request, .. }: &mut Work,
        log: &SessionLog,
        logged: LoggedTurn,
    ) -> Result<Option<SpoolSlot>> {
        let header = &log.log.header;
        self.owns_slot = false;
        if header.session != log.session {
            // A subagent whose parent's log was missing at the time was imported as a session of its own.
            if store.has_turn_key(&logged.key, Some(&header.session))? {
                return Ok(None);
            }
            return Ok(spool
                .named(logged.within.as_deref())?
                .or(spool.during(&log.session, logged.started_at)?));
        }
        let turn = spooled(log, logged);
        let LoggedTurn { key, origin, started_at, .. } = &turn.logged;
        let name = if header.unique_keys { key.clone() } else { format!("{} {key}", log.session) };
        let is_copy = origin.as_ref().map_or(Ok(false), |origin| store.has_turn_key(origin, None))?;
        // A copy's key may be that of the fork's own first turn.
        let names: Vec<&str> = origin.as_deref().into_iter().chain((!is_copy).then_some(&*name)).collect();
        for name in &names {
            if let Some(original) = spool.named(Some(name))? {
                return Ok(Some(original));
            }
        }
        let is_recent = request.since.is_none_or(|since| *started_at >= since);
        let wanted = is_recent && !is_copy && !is_known(store, &turn)?;
        tally.report.known += u32::from(is_recent && !wanted);
        self.owns_slot = true;
        spool.add_turn(&names, &turn, wanted).map(Some)
    }

    fn add_call(
        &mut self,
        context: &WorkspaceContext,
        work: &mut Work,
        SessionLog { log, session, .. }: &SessionLog,
        slot: SpoolSlot,
        mut logged: LoggedCall,
        texts: &HashMap<String, Vec<u8>>,
    ) -> Result<()> {
        let (mut edits, presumed_new) =
            (std::mem::take(&mut logged.edits), std::mem::take(&mut logged.presumed_new));
        let count = edits.len();
        edits.retain(|edit| edit.from.iter().chain([&edit.path]).all(|path| path.len() <= MAX_PATH_BYTES));
        if edits.len() < count {
            work.tally.add_problem(&log.path, None, format!("a path is over {MAX_PATH_BYTES} characters"));
        }
        for edit in &mut edits {
            let path = self.locate(context, &edit.path);
            if presumed_new.contains(&edit.path) && work.commits.held(context, &path, edit.at) {
                edit.before = State::Uncaptured { reason: UncapturedReason::NoSnapshot };
            }
            edit.from = edit.from.take().map(|from| self.locate(context, &from));
            edit.path = path;
        }
        edits.retain(|edit| !edit.path.is_empty() && !context.ignore.is_off_limits(&edit.path));
        for hash in edits.iter().flat_map(|edit| [edit.before.hash(), edit.after.hash()]).flatten() {
            work.spool.add_text(hash, &texts[hash])?;
        }
        let name = match log.header.unique_keys {
            true => logged.key.clone(),
            false => format!("{} {} {}", log.header.session, logged.key, logged.started_at),
        };
        let subagent = (log.header.session != *session).then(|| log.header.session.clone());
        work.spool.add_call(slot.id, &name, Some(&SpooledCall { logged, subagent }), &edits)
    }

    fn locate(&mut self, context: &WorkspaceContext, native: &str) -> String {
        self.located.get(native).unwrap_or_else(|| {
            let path = context.disk.locate(native, None);
            self.located.put(native.to_owned(), path.clone(), native.len() + path.len());
            path
        })
    }
}

fn spooled(SessionLog { log, session, .. }: &SessionLog, logged: LoggedTurn) -> SpooledTurn {
    let (agent, unique_keys) = (log.header.agent.clone(), log.header.unique_keys);
    SpooledTurn { logged, agent, session: session.clone(), unique_keys, commits: Vec::new() }
}
