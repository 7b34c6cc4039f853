//! `revert_file`, in two parts, so that a host's sandbox can be asked in between.

use super::ToolContext;
use super::tools::arguments;
use crate::review::Owner;
use crate::{Error, Result, Workspace};
use turnback_core::history::Turn;
use turnback_core::query::{self, Revert, RevertCaller};

impl Workspace {
    pub fn prepare_revert(&self, args: serde_json::Value, caller: &ToolContext) -> Result<Revert> {
        let args = arguments(args)?;
        self.ask(caller, |history| query::prepare_revert(&args, history))
    }

    pub fn revert_file(&self, revert: &Revert, caller: &ToolContext) -> Result<String> {
        let owner = || match self.calling_turn(caller, "revert_file")? {
            Some(RevertCaller { turn, call, .. }) => Ok(Owner { turn: Some(turn), call }),
            None => self.add_own_turn(format!("Revert {}", revert.target)),
        };
        let outcome = self.review.revert(&revert.path, &revert.state, Some(&owner))?;
        query::revert_answer(revert, &outcome).map_err(Error::bad_request)
    }

    /// The running turn whose agent is calling the tool, if that can be told.
    pub(super) fn calling_turn(&self, caller: &ToolContext, tool: &str) -> Result<Option<RevertCaller>> {
        let store = &self.context.store;
        let with_call = |Turn { turn, session, .. }| {
            Ok(RevertCaller { turn, session, call: store.idle_call_of(turn, tool)? })
        };
        let running =
            store.running_turns(self.context.now())?.into_iter().map(with_call).collect::<Result<_>>()?;
        Ok(query::revert_caller(running, caller.session.as_deref()).filter(|_| !caller.by_user))
    }

    /// A revert that no turn asked for is a turn of its own, so that `undo` takes it back like any other.
    fn add_own_turn(&self, prompt: String) -> Result<Owner> {
        let (store, now) = (&self.context.store, self.context.now());
        let turn = Turn {
            turn: store.next_turn()?,
            session: "revert".into(),
            key: None,
            agent: "turnback".into(),
            prompt,
            started_at: now,
            ended_at: Some(now),
            interrupted: false,
            gaps: Vec::new(),
            source: None,
        };
        store.save_turn(&turn).map(|()| Owner { turn: Some(turn.turn), call: None })
    }
}
