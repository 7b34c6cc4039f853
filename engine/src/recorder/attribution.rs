//! Has the core judge a snapshot, answers its questions, and stores its verdict.

use crate::context::WorkspaceContext;
use crate::store::Store;
use crate::{Result, local};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use turnback_core::agents::{call_ending, hooks_ended};
use turnback_core::history::{Call, Edit, Head};
use turnback_core::record::{self, Cause, Context, Ending, Entries, HostEvent, Seen, Snapshot, Sources};
use turnback_core::unpick::is_layout;

const TRANSCRIPT_TAIL_BYTES: usize = 1 << 20;

/// When a call really ended, where its agent's log says.
pub(super) fn logged_ending(context: &WorkspaceContext, call: &Call) -> Option<Ending> {
    call_ending(&log_tail(context, call)?, call.id, &call.key)
}

fn log_tail(context: &WorkspaceContext, call: &Call) -> Option<Vec<u8>> {
    local::read_tail(&*context.world, call.transcript.as_ref()?, 0, TRANSCRIPT_TAIL_BYTES).ok()
}

/// The core asks again for each changed path, so the costly answers are kept.
struct Lookups<'a> {
    context: &'a WorkspaceContext,
    endings: RefCell<HashMap<u32, Option<Ending>>>,
    hook_ends: RefCell<HashMap<u32, Option<f64>>>,
    recent: OnceCell<Vec<Call>>,
}

impl Sources for Lookups<'_> {
    fn head(&self) -> Option<Head> {
        self.context.git.head()
    }

    fn reflog_since(&self, offset: f64) -> String {
        self.context.git.reflog_since(offset).unwrap_or_default()
    }

    fn ending(&self, call: &Call) -> Option<Ending> {
        self.endings.borrow_mut().entry(call.id).or_insert_with(|| logged_ending(self.context, call)).clone()
    }

    fn hooks_ended(&self, call: u32) -> Option<f64> {
        *self.hook_ends.borrow_mut().entry(call).or_insert_with(|| {
            let call = self.recent_calls().iter().find(|own| own.id == call)?;
            hooks_ended(&log_tail(self.context, call)?, &call.key)
        })
    }

    fn last_edit(&self, path: &str) -> Option<Edit> {
        self.context.store.defer(self.context.store.edits_before(path, u32::MAX, 1))?.pop()
    }

    fn is_layout(&self, path: &str, before: &str, after: &str) -> bool {
        is_layout(path, [before, after], &self.context.store.versions, self.context)
    }

    fn recent_calls(&self) -> &[Call] {
        let store = &self.context.store;
        self.recent.get_or_init(|| store.defer(store.recent_calls()).unwrap_or_default())
    }

    fn edits_of(&self, call: &Call) -> Vec<Edit> {
        self.context.store.defer(self.context.store.edits_of_call(call.id)).unwrap_or_default()
    }

    fn edits_beside(&self, call: &Call) -> Vec<Edit> {
        self.context.store.defer(self.context.store.edits_beside(call)).unwrap_or_default()
    }
}

pub(super) fn judge(
    context: &WorkspaceContext,
    cause: &Cause,
    known: &Context,
    snapshot: &Snapshot,
    now: f64,
) -> Entries {
    let lookups = Lookups {
        context,
        endings: RefCell::default(),
        hook_ends: RefCell::default(),
        recent: OnceCell::new(),
    };
    record::record(cause, known, snapshot, now, &lookups, &context.store.versions)
}

pub(super) fn save(store: &Store, entries: &Entries, event: Option<&HostEvent>, now: f64) -> Result<()> {
    entries.turns.iter().try_for_each(|turn| store.save_turn(turn))?;
    entries.calls.iter().try_for_each(|call| store.save_call(call))?;
    store.save_attributed(&entries.edits)?;
    store.drop_edits(&entries.dropped)?;
    let Some((event, turn)) = event.zip(entries.turn) else { return Ok(()) };
    store.note_activity(turn, now)?;
    event.turn.iter().try_for_each(|key| store.name_turn(turn, &event.session, key))
}

/// Records changes that no event led to.
pub fn attribute_unprompted(context: &WorkspaceContext, seen: Vec<Seen>, cause: &Cause) -> Result<()> {
    if seen.is_empty() {
        return Ok(());
    }
    let (store, now) = (&context.store, context.now());
    let snapshot = Snapshot { seen, ..Snapshot::default() };
    save(store, &judge(context, cause, &store.context_of(None, now)?, &snapshot, now), None, now)
}
