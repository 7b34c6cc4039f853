//! What one event means for its session: where it is now, and what has gone unheard.

use super::fork::Ancestry;
use super::reach::Reach;
use super::sessions::{Role, Session};
use crate::location::{find_root, has_store, is_broad};
use crate::project::was_renamed;
use crate::world::System;
use crate::{Result, local};
use turnback_core::agents::{Hook, Quirk, fork_origin, typed_input};
use turnback_core::record::{Action, HostEvent, ToolCall};

const LOG_TAIL_BYTES: usize = 1 << 20;
const FORK_LOG_BYTES: usize = 16 << 20;

pub struct SessionStep<'a> {
    pub system: &'a dyn System,
    pub home: &'a str,
    pub role: Role,
}

impl SessionStep<'_> {
    /// The session as this event leaves it.
    pub fn enter(&self, hook: &Hook, previous: &Session) -> Result<Session> {
        use Action::{SessionEnd, SessionStart, SubagentEnd, TurnEnd};
        let action = &hook.event.action;
        let root = self.root_of(hook, &previous.root)?;
        let former = [&previous.root].into_iter().filter(|it| !it.is_empty());
        let reports_calls = previous.reports_calls || *action == SessionStart || action.call().is_some();
        Ok(Session {
            visited: previous.visited.iter().chain(former).filter(|it| **it != root).cloned().collect(),
            root,
            server: (self.role == Role::Server).then(|| self.system.process_id()),
            standby: self.role == Role::Standby || (hook.agent.has(Quirk::MayHideCalls) && !reports_calls),
            busy: !matches!(action, SessionStart | SessionEnd | TurnEnd { .. } | SubagentEnd),
            reports_calls,
            began_at: if previous.root.is_empty() { self.system.now() } else { previous.began_at },
            ..previous.clone()
        })
    }

    /// A session leaves its `known` root by being started or prompted in another workspace, never by a `cd`.
    fn root_of(&self, hook: &Hook, known: &str) -> Result<String> {
        let system = self.system;
        let project = hook.agent.project_variable.and_then(|name| system.env(name));
        let start = project.clone().or(hook.folder.clone());
        if !local::is_folder(system, known) {
            let found = start.map_or_else(|| system.current_folder(), Ok).map_err(Into::into);
            let found = found.and_then(|start| find_root(system, &start));
            // A call that deleted the project still has its end to record there.
            let is_ending = matches!(hook.event.action, Action::CallEnd { .. } | Action::TurnEnd { .. });
            let was_deleted =
                is_ending && has_store(system, self.home, known) && !was_renamed(system, self.home, known);
            return found.or_else(|error| if was_deleted { Ok(known.to_owned()) } else { Err(error) });
        }
        // An agent that has such a variable keeps the folder of its last `cd` from one prompt to the next.
        let is_prompted_there = matches!(hook.event.action, Action::TurnStart { .. })
            && (project.is_some() || hook.agent.project_variable.is_none());
        let start = start.filter(|it| (hook.launched || is_prompted_there) && local::is_folder(system, it));
        let Some(start) = start else { return Ok(known.to_owned()) };
        let owner = Reach { system, home: self.home, root: known }.owner(&start);
        match owner.filter(|owner| owner == known && !is_broad(system, known)) {
            Some(root) => Ok(root),
            None => find_root(system, &start),
        }
    }

    /// A call that stands for those that no hook reported, so that their changes are listed in their turn.
    pub fn unheard_call(
        &self,
        hook: &Hook,
        previous: &Session,
        session: &mut Session,
        at: f64,
    ) -> Option<HostEvent> {
        let event = &hook.event;
        let begins =
            matches!(event.action, Action::SessionStart | Action::TurnStart { .. } | Action::SubagentStart);
        let missed_calls = match session.standby {
            true => previous.busy || !(begins || event.action == Action::SessionEnd),
            false => !begins && previous.standby && previous.busy && hook.agent.has(Quirk::HooksCallServer),
        };
        let typed_at =
            event.transcript.as_ref().filter(|_| hook.agent.has(Quirk::TypesIntoShells)).and_then(|log| {
                let size = local::stat(self.system, log).map_or(0.0, |stat| stat.size);
                let start = session.log_read.replace(size).unwrap_or(size);
                typed_input(&local::read_tail(self.system, log, start as u64, LOG_TAIL_BYTES).ok()?)
            });
        let tool = if missed_calls { "unrecorded calls" } else { typed_at.map(|_| "write_stdin")? };
        let action = Action::CallEnd {
            call: ToolCall::anywhere(format!("unheard-{at}"), tool),
            duration: typed_at.filter(|_| !missed_calls).map(|typed_at| (at - typed_at).max(0.0)),
            original: None,
            unexplained: missed_calls,
        };
        let turn = event.turn.clone().filter(|_| !matches!(event.action, Action::TurnStart { .. }));
        Some(HostEvent { turn, action, ..event.clone() })
    }

    /// What to ask the history about the turns that the session inherits, if anything is due.
    pub fn ancestry(&self, Hook { agent, event, .. }: &Hook, session: &Session) -> Option<Ancestry> {
        match &session.inheritance {
            _ if event.subagent.is_some() || !agent.has(Quirk::LogsForks) => None,
            Some(known) => (!known.turns.is_empty() && matches!(event.action, Action::TurnStart { .. }))
                .then(|| Ancestry::Known(known.clone())),
            None => {
                // Claude Code writes a fork's log only after its first prompt.
                let log =
                    local::read_tail(self.system, event.transcript.as_ref()?, 0, FORK_LOG_BYTES).ok()?;
                let origin = fork_origin(&log, session.began_at)?;
                Some(Ancestry::Logged { origin, session: event.session.clone(), began_at: session.began_at })
            }
        }
    }
}
