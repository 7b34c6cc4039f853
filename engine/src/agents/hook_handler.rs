//! Takes hook payloads to the recorders, and their answers back to the agent.

use super::delivery::{OpenWorkspaces, Receipt, Recorders};
use super::dispatch::{Dispatcher, joined};
use super::reach::Reach;
use super::sessions::{Session, SessionName, SessionRegistry};
use crate::location::{find_root, is_broad};
use crate::world::World;
use crate::{Error, Result, exclusion, local};
use turnback_core::agents::{Adapter, Hook, HookReply, Quirk, read_hook, typed_input};
use turnback_core::history::Phase;
use turnback_core::record::{Action, HostEvent, ToolCall};

/// Both hooks of an event start at once, so the server needs a moment to show that it is there.
const SERVER_GRACE_MS: f64 = 1000.0;
/// Claude Code announces the end of a background command before its log, which dates it, is written out.
const LOG_DELAY_MS: f64 = 250.0;
const LOG_TAIL_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A process for each event.
    Command,
    /// The MCP server, which takes every event while it lives.
    Server,
    /// A process at each end of a turn, which acts only if the server does not.
    Standby,
}

pub struct HookHandler<R> {
    world: World,
    home: String,
    role: Role,
    pub recorders: R,
    /// The sessions heard from, the latest last, and their roots.
    heard: Vec<(SessionName, String)>,
}

/// What a hook prints when it cannot tell what its event is.
pub fn failure_output(cause: &dyn std::fmt::Display) -> String {
    serde_json::json!({"systemMessage": format!("Turnback could not record this step: {cause}")}).to_string()
}

impl<R: Recorders> HookHandler<R> {
    pub fn new(world: World, home: String, role: Role, recorders: R) -> HookHandler<R> {
        HookHandler { world, home, role, recorders, heard: Vec::new() }
    }

    /// The session heard from last, and its root.
    pub fn latest(&self) -> Option<(&str, &str)> {
        self.heard.last().map(|(name, root)| (&*name.session, &**root))
    }

    /// Gives what the hook prints. `at` is when the agent raised the event.
    pub fn handle(
        &mut self,
        agent: &'static Adapter,
        payload: &[u8],
        thread: Option<&str>,
        at: f64,
    ) -> String {
        match read_hook(agent, payload, thread) {
            Ok(Some(hook)) if self.role != Role::Standby || !self.is_served(&hook.event) => {
                hook.output(self.record(&hook, at).unwrap_or_else(|error| HookReply {
                    warning: Some(format!("Turnback could not record this step: {error}")),
                    ..HookReply::default()
                }))
            }
            Ok(_) => String::new(),
            Err(problem) => failure_output(&problem),
        }
    }

    fn registry(&self) -> SessionRegistry<'_> {
        SessionRegistry { system: &*self.world, home: &self.home }
    }

    fn dispatcher(&mut self) -> Dispatcher<'_> {
        Dispatcher { system: &*self.world, home: &self.home, recorders: &mut self.recorders }
    }

    fn is_served(&self, event: &HostEvent) -> bool {
        let deadline = self.world.now() + SERVER_GRACE_MS;
        while !self.registry().is_served(&SessionName::of(event)) {
            if self.world.now() > deadline {
                return false;
            }
            self.world.sleep(2.0);
        }
        true
    }

    fn record(&mut self, hook: &Hook, at: f64) -> Result<HookReply> {
        let name = SessionName::of(&hook.event);
        let stored = self.registry().read(&name);
        let inherited =
            || Some(Session { root: self.registry().read(&name.main())?.root, ..Session::default() });
        let previous = stored.clone().or_else(inherited).unwrap_or_default();
        let mut session = self.enter(hook, &previous)?;
        let unheard = self.unheard_call(hook, &previous, &mut session, at);
        // A standby hook is waiting to read this.
        if stored.as_ref() != Some(&session) {
            self.registry().write(&name, &session)?;
        }
        if previous.root.is_empty() {
            self.registry().drop_stale();
        }
        self.heard.retain(|(heard, _)| *heard != name.main());
        self.heard.push((name.main(), session.root.clone()));
        if !exclusion::is_recorded(&*self.world, &self.home, &session.root) {
            return Ok(HookReply::default());
        }

        let (receipt, visited) = self.dispatch(hook, &session, unheard, at)?;
        let untold = joined(session.untold.clone(), receipt.note);
        let (told, untold) = if hook.takes_context { (untold, None) } else { (None, untold) };
        if untold != session.untold {
            self.registry().write(&name, &Session { untold, ..session.clone() })?;
        }
        self.note_visits(&name.main(), visited)?;
        let server_down = (self.role == Role::Standby).then(|| server_down(hook.agent));
        let (context, warning) = (joined(told, receipt.remark), receipt.warning.or(server_down));
        Ok(HookReply { context, warning, denial: receipt.denial })
    }

    fn dispatch(
        &mut self,
        hook: &Hook,
        session: &Session,
        unheard: Option<HostEvent>,
        at: f64,
    ) -> Result<(Receipt, Vec<String>)> {
        let (mut event, root) = (hook.event.clone(), &session.root);
        if let Some(folder) = &hook.working_folder {
            event.cwd = Some(self.world.platform().resolve(event.cwd.as_ref().unwrap_or(root), folder));
        }
        if matches!(event.action, Action::TurnStart { automatic: true, .. }) {
            self.world.sleep(LOG_DELAY_MS);
        }
        let mut dispatcher = self.dispatcher();
        unheard.map(|call| dispatcher.dispatch(root, call, at)).transpose()?;
        let (mut receipt, visited) = dispatcher.dispatch(root, event, at)?;
        if matches!(hook.event.action, Action::TurnStart { automatic: false, .. }) {
            dispatcher.gather_notes(&hook.event.session, &session.visited, &mut receipt);
        }
        if hook.interrupts {
            let action = Action::TurnEnd { interrupted: true, immediate: true };
            dispatcher.dispatch(root, HostEvent { action, ..hook.event.clone() }, at)?;
        }
        Ok((receipt, visited))
    }

    fn note_visits(&self, name: &SessionName, mut roots: Vec<String>) -> Result<()> {
        let Some(mut session) = (!roots.is_empty()).then(|| self.registry().read(name)).flatten() else {
            return Ok(());
        };
        roots.retain(|root| !session.visited.contains(root));
        if roots.is_empty() {
            return Ok(());
        }
        session.visited.extend(roots);
        self.registry().write(name, &session)
    }

    /// The session as this event leaves it.
    fn enter(&self, hook: &Hook, previous: &Session) -> Result<Session> {
        use Action::{SessionEnd, SessionStart, SubagentEnd, TurnEnd};
        let action = &hook.event.action;
        let root = self.root_of(hook, &previous.root)?;
        let former = [&previous.root].into_iter().filter(|it| !it.is_empty());
        let reports_calls = previous.reports_calls || *action == SessionStart || action.call().is_some();
        Ok(Session {
            visited: previous.visited.iter().chain(former).filter(|it| **it != root).cloned().collect(),
            root,
            server: (self.role == Role::Server).then(|| self.world.process_id()),
            standby: self.role == Role::Standby || (hook.agent.has(Quirk::MayHideCalls) && !reports_calls),
            busy: !matches!(action, SessionStart | SessionEnd | TurnEnd { .. } | SubagentEnd),
            reports_calls,
            ..previous.clone()
        })
    }

    /// A session leaves its `known` root by being started or prompted in another workspace, never by a `cd`.
    fn root_of(&self, hook: &Hook, known: &str) -> Result<String> {
        let system = &*self.world;
        let project = hook.agent.project_variable.and_then(|name| system.env(name));
        let start = project.clone().or(hook.folder.clone());
        if !local::is_folder(system, known) {
            return find_root(system, &start.map_or_else(|| system.current_folder(), Ok)?);
        }
        // An agent that has such a variable keeps the folder of its last `cd` from one prompt to the next.
        let is_prompted_there = matches!(hook.event.action, Action::TurnStart { .. })
            && (project.is_some() || hook.agent.project_variable.is_none());
        let start = start.filter(|it| (hook.launched || is_prompted_there) && local::is_folder(system, it));
        let Some(start) = start else { return Ok(known.to_owned()) };
        let owner = Reach { system, home: &self.home, root: known }.owner(&start);
        match owner.filter(|owner| owner == known && !is_broad(system, known)) {
            Some(root) => Ok(root),
            None => find_root(system, &start),
        }
    }

    /// A call that stands for those that no hook reported, so that their changes are listed in their turn.
    fn unheard_call(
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
                let size = local::stat(&*self.world, log).map_or(0.0, |stat| stat.size);
                let start = session.log_read.replace(size).unwrap_or(size);
                typed_input(&local::read_tail(&*self.world, log, start as u64, LOG_TAIL_BYTES).ok()?)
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
}

impl HookHandler<OpenWorkspaces> {
    /// The server ends its sessions itself, since no agent sends it their end.
    pub fn end_sessions(&mut self) -> Result<()> {
        for (name, root) in std::mem::take(&mut self.heard) {
            let session = self.registry().read(&name).filter(|it| it.server == Some(self.world.process_id()));
            let Some(session) = session else { continue };
            self.registry().write(&name, &Session { server: None, busy: false, ..session })?;
            self.end(&root, name, Action::SessionEnd)?;
        }
        Ok(())
    }

    /// For when the last of this agent's processes here has gone, perhaps without a word.
    pub fn end_turns_of(&mut self, agent: &Adapter, root: &str) -> Result<()> {
        let (now, store) = (self.world.now(), &self.recorders.at(root)?.context.store);
        let (turns, calls) = (store.running_turns(now)?, store.live_calls(now)?);
        for turn in turns.into_iter().filter(|turn| turn.agent == agent.name) {
            let is_mid_call = calls.iter().any(|call| call.turn == turn.turn && call.phase == Phase::Open);
            let interrupted = is_mid_call || !agent.has(Quirk::ExitsSilently);
            let name = SessionName { agent: turn.agent, session: turn.session, subagent: None };
            self.end(root, name, Action::TurnEnd { interrupted, immediate: false })?;
        }
        Ok(())
    }

    fn end(
        &mut self,
        root: &str,
        SessionName { agent, session, .. }: SessionName,
        action: Action,
    ) -> Result<()> {
        if !exclusion::is_recorded(&*self.world, &self.home, root) {
            return Ok(());
        }
        let (turn, subagent, cwd, transcript) = Default::default();
        let (event, now) =
            (HostEvent { agent, session, turn, subagent, cwd, transcript, action }, self.world.now());
        self.dispatcher().dispatch(root, event, now)?.0.warning.map_or(Ok(()), |it| Err(Error::failure(it)))
    }
}

fn server_down(agent: &Adapter) -> String {
    format!(
        "Turnback's MCP server is not running, so this turn is recorded as a whole and its changes are marked \
         uncertain. Restart the agent, or run `turnback doctor`. If you start the agent without its MCP servers, \
         run `turnback install {} --no-mcp`.",
        agent.name
    )
}
