use crate::Result;
use crate::store::Store;
use crate::store::spool::SpooledTurn;

/// How far apart a host's clock for a prompt and the agent's own may be.
const SAME_PROMPT_MS: f64 = 10_000.0;
/// A host may date a prompt a moment after the agent has.
const HOST_LAG_MS: f64 = 1000.0;

/// Whether the history has the turn: imported, recorded, or recorded by a host that has its own names for it.
pub(super) fn is_known(store: &Store, turn: &SpooledTurn) -> Result<bool> {
    let (prompt, session, at) = (&turn.logged.prompt, turn.session.as_str(), turn.logged.started_at);
    Ok(store.has_turn_key(&turn.logged.key, (!turn.unique_keys).then_some(session))?
        || (!prompt.is_empty()
            && store.has_prompt_between(prompt, session, at - SAME_PROMPT_MS, at + SAME_PROMPT_MS)?)
        || store.had_run_at(at)?
        || store.had_report_at(session, at, at + HOST_LAG_MS)?)
}
