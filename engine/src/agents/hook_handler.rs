//! Takes hook payloads to the recorders, and their answers back to the agent.

use super::delivery::{Delivery, OpenWorkspaces, Receipt, Recorders};
use super::dispatch::{Dispatcher, joined};
use super::session_step::SessionStep;
use super::sessions::{Role, Session, SessionName, SessionRegistry};
use crate::world::World;
use crate::{Error, Result, exclusion};
use turnback_core::agents::{Adapter, Hook, HookReply, Quirk, read_hook};
use turnback_core::history::Phase;
use turnback_core::record::{Action, HostEvent};

/// Both hooks of an event start at once, so the server needs a moment to show that it is there.
const SERVER_GRACE_MS: f64 = 1000.0;
/// Claude Code announces the end of a background command before its log, which dates it, is written out.
const LOG_DELAY_MS: f64 = 250.0;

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
        let step = SessionStep { system: &*self.world, home: &self.home, role: self.role };
        let mut session = step.enter(hook, &previous)?;
        let unheard = step.unheard_call(hook, &previous, &mut session, at);
        let ancestry = step.ancestry(hook, &session);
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
            return exclusion::check_settings(&*self.world, &self.home).map(|()| HookReply::default());
        }

        let (receipt, visited) = self.dispatch(hook, &session, unheard, at)?;
        let forked =
            ancestry.map(|it| self.recorders.deliver(&session.root, &Delivery::Fork(it))).transpose()?;
        let Receipt { note: inherited_note, inheritance, .. } = forked.unwrap_or_default();
        let untold = joined(joined(session.untold.clone(), inherited_note), receipt.note);
        let (told, untold) = if hook.takes_context { (untold, None) } else { (None, untold) };
        let after =
            Session { untold, inheritance: inheritance.or(session.inheritance.clone()), ..session.clone() };
        if after != session {
            self.registry().write(&name, &after)?;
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
