//! Moves turns from the spool into the history. Each is stored whole or not at all, and recording gets the
//! store between any two.

use super::Work;
use super::known::is_known;
use crate::Result;
use crate::context::WorkspaceContext;
use crate::store::spool::{Spool, SpooledCall, SpooledTurn};
use turnback_core::history::{Edit, Turn};
use turnback_core::paths;

/// SQLite's waiters poll, at last every 100 ms, so the store must be left free for longer than that.
const WORK_MS: f64 = 600.0;
const REST_MS: f64 = 110.0;
/// Read at a time. A turn with more has its versions stored ahead, so that its own transaction stays short.
const PAGE_OF_CALLS: usize = 200;

pub(super) struct Saver {
    /// The next one last.
    turns: Vec<u32>,
    /// The next turn's calls whose versions are still to be stored ahead, the next one last.
    ahead: Option<Vec<u32>>,
    rested_at: f64,
}

impl Saver {
    /// `turns` are oldest first.
    pub fn new(context: &WorkspaceContext, mut turns: Vec<u32>) -> Saver {
        context.ignore.expire();
        turns.reverse();
        Saver { turns, ahead: None, rested_at: context.now() }
    }

    /// One transaction. Returns whether anything was left to do.
    pub fn advance(
        &mut self,
        context: &WorkspaceContext,
        work: &mut Work,
        is_due: impl Fn() -> bool,
    ) -> Result<bool> {
        let Some(&next) = self.turns.last() else { return Ok(false) };
        if work.request.dry_run {
            self.turns.pop();
            let session = work.tally.add_turn(&work.spool.turn(next)?);
            return each_call(work, next, session, |_, _, _| Ok(())).map(|()| true);
        }
        context.store.in_bulk(|| {
            while self.save_next(context, work)? && !is_due() {}
            Ok(())
        })?;
        if context.now() - self.rested_at > WORK_MS {
            (work.progress.rest, self.rested_at) = (REST_MS, context.now() + REST_MS);
        }
        Ok(true)
    }

    fn save_next(&mut self, context: &WorkspaceContext, work: &mut Work) -> Result<bool> {
        let Some(&id) = self.turns.last() else { return Ok(false) };
        if self.ahead.is_none() {
            let calls = work.spool.calls_of(id)?;
            self.ahead = (calls.len() > PAGE_OF_CALLS).then(|| calls.into_iter().rev().collect());
        }
        if let Some(call) = self.ahead.as_mut().and_then(Vec::pop) {
            let edits = work.spool.calls(&[call])?.into_iter().flat_map(|(_, edits)| edits);
            return edits
                .into_iter()
                .try_for_each(|edit| save_versions(context, &work.spool, &edit))
                .map(|()| true);
        }
        (_, self.ahead) = (self.turns.pop(), None);
        let turn = work.spool.turn(id)?;
        // Another process may have imported it meanwhile.
        match is_known(&context.store, &turn)? {
            true => work.tally.report.known += 1,
            false => save_turn(context, work, id, turn)?,
        }
        Ok(true)
    }
}

/// It also counts the files towards the session that has this place in the report.
fn each_call(
    Work { spool, tally, .. }: &mut Work,
    turn: u32,
    session: usize,
    mut visit: impl FnMut(&Spool, Option<SpooledCall>, Vec<Edit>) -> Result<()>,
) -> Result<()> {
    for page in spool.calls_of(turn)?.chunks(PAGE_OF_CALLS) {
        for (call, edits) in spool.calls(page)? {
            edits.iter().for_each(|edit| tally.add_file(session, &edit.path));
            visit(spool, call, edits)?;
        }
    }
    Ok(())
}

fn save_turn(context: &WorkspaceContext, work: &mut Work, id: u32, spooled: SpooledTurn) -> Result<()> {
    let (store, place) = (&context.store, work.tally.add_turn(&spooled));
    let SpooledTurn { logged, agent, session, commits, .. } = spooled;
    let source = if commits.is_empty() { format!("{agent} log") } else { "git".to_owned() };
    let turn: Turn = logged.to_turn(store.next_turn()?, session, agent, source);
    store.save_turn(&turn)?;
    for key in [&logged.key].into_iter().chain(&logged.origin).chain(&logged.aliases).chain(&commits) {
        store.name_turn(turn.turn, &turn.session, key)?;
    }
    let mut numbers = store.next_call()?..;
    each_call(work, id, place, |spool, call, mut edits| {
        let call = call.map(|SpooledCall { logged, subagent }| {
            logged.into_call(numbers.next().unwrap_or_default(), &turn, subagent, &edits)
        });
        call.iter().try_for_each(|call| store.save_call(call))?;
        for edit in &mut edits {
            save_versions(context, spool, edit)?;
            (edit.turn, edit.call) = (Some(turn.turn), call.as_ref().map(|call| call.id));
            note_privacy(context, edit)?;
        }
        store.save_edits(&edits)
    })
}

fn save_versions(context: &WorkspaceContext, spool: &Spool, edit: &Edit) -> Result<()> {
    let versions = &context.store.versions;
    for (hash, base) in [(edit.before.hash(), None), (edit.after.hash(), edit.before.hash())] {
        if let Some(hash) = hash
            && !versions.has(hash)?
            && let Some(bytes) = spool.text(hash)?
        {
            versions.put(hash, &bytes, base)?;
        }
    }
    Ok(())
}

fn note_privacy(WorkspaceContext { store, ignore, .. }: &WorkspaceContext, edit: &mut Edit) -> Result<()> {
    // By today's rules, which are the only ones known.
    let is_ignored = |path: &str| !paths::is_outside(path) && ignore.ignores_file(path);
    edit.ignored = is_ignored(&edit.path);
    let came_from_private = match &edit.from {
        Some(from) => is_ignored(from) || store.is_private(from)?,
        None => false,
    };
    let whole = [&edit.before, &edit.after].map(|state| state.hash().filter(|_| !edit.origin.is_excerpt()));
    whole
        .into_iter()
        .try_for_each(|hash| store.notice_imported(&edit.path, hash, edit.ignored || came_from_private))
}
