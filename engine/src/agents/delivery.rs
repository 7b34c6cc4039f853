//! What one workspace is asked to record. It is plain data, so the recorder may be in another process.

use super::fork::{self, Ancestry, Inheritance};
use crate::recorder::{Recorded, RecorderOptions};
use crate::settings::read_settings;
use crate::store::PartState;
use crate::world::World;
use crate::{Result, Workspace, WorkspaceOptions};
use serde::{Deserialize, Serialize};
use turnback_core::history::Turn;
use turnback_core::record::{Action, HostEvent};

/// The agent and session of `turnback run`. The keys of its turns begin with their process's id.
pub const RUN_SESSION: &str = "run";
/// Each holds its tree in memory.
const MAX_OPEN: usize = 4;

#[derive(Serialize, Deserialize)]
pub enum Delivery {
    /// For the session's own workspace. `elsewhere` are the other folders where the event's call may write.
    Event { event: HostEvent, at: f64, elsewhere: Vec<(String, PartState)> },
    /// For another workspace. With a prompt, its part of the turn begins if it has not yet. Without one, the
    /// event is dropped unless it concerns what has begun there.
    Part { event: HostEvent, at: f64, prompt: Option<String> },
    /// For the session's own workspace: this part of the turn has changed something.
    PartChanged { turn: u32, root: String },
    /// Asks what the session's agent has not been told.
    Note { session: String },
    /// Asks the same of the turns that a forked session inherits.
    Fork(Ancestry),
    /// Ends the turns of runs that were killed, and waits for the first capture, however long it takes.
    BeforeRun,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Receipt {
    pub turn: Option<u32>,
    /// For the model, which must get it sooner or later.
    pub note: Option<String>,
    /// For the model, beside this call's result.
    pub remark: Option<String>,
    pub warning: Option<String>,
    pub denial: Option<String>,
    /// Of a part.
    pub(super) has_changed: bool,
    pub(super) inheritance: Option<Inheritance>,
    /// Those of the event's turn.
    pub(super) parts: Option<Parts>,
    /// Those of the turn before, if this prompt found it unended.
    pub(super) cut_off: Option<Parts>,
}

/// A turn's parts in other workspaces.
#[derive(Serialize, Deserialize)]
pub(super) struct Parts {
    pub turn: u32,
    pub key: String,
    pub prompt: String,
    pub roots: Vec<String>,
}

/// By this, other workspaces know their part of a turn.
pub(super) fn part_key(turn: &Turn) -> String {
    format!("{}-part-{}", turn.key.as_deref().unwrap_or_default(), turn.started_at)
}

pub trait Recorders {
    fn deliver(&mut self, root: &str, delivery: &Delivery) -> Result<Receipt>;
}

/// The workspaces that this process has open, the one used last at the end.
pub struct OpenWorkspaces {
    world: World,
    home: String,
    options: fn() -> RecorderOptions,
    open: Vec<Workspace>,
}

impl OpenWorkspaces {
    pub fn new(world: World, home: String, options: fn() -> RecorderOptions) -> OpenWorkspaces {
        OpenWorkspaces { world, home, options, open: Vec::new() }
    }

    /// Ready for a request. Fails if there is no store, and none can be made.
    pub fn at(&mut self, root: &str) -> Result<&Workspace> {
        let workspace = match self.open.iter().position(|workspace| workspace.root() == root) {
            Some(index) => self.open.remove(index),
            None => {
                let (home, recorder) = (Some(self.home.clone()), (self.options)());
                Workspace::open(
                    &self.world,
                    root,
                    WorkspaceOptions { home, exact: true, files: None, recorder },
                )?
            }
        };
        workspace.context.begin_request()?;
        self.open.drain(..self.open.len().saturating_sub(MAX_OPEN - 1));
        Ok(self.open.push_mut(workspace))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Workspace> {
        self.open.iter()
    }
}

impl Recorders for OpenWorkspaces {
    fn deliver(&mut self, root: &str, delivery: &Delivery) -> Result<Receipt> {
        let workspace = self.at(root)?;
        match delivery {
            Delivery::Event { event, at, elsewhere } => take_event(workspace, event, *at, elsewhere),
            Delivery::Part { event, at, prompt } => take_part(workspace, event, *at, prompt.as_deref()),
            Delivery::Note { session } => {
                Ok(Receipt { note: workspace.recorder.take_note(session)?, ..Receipt::default() })
            }
            Delivery::PartChanged { turn, root } => {
                let store = &workspace.context.store;
                store
                    .transaction(|| store.save_part(*turn, root, PartState::Changed))
                    .map(|()| Receipt::default())
            }
            Delivery::Fork(ancestry) => {
                let (note, inheritance) = fork::catch_up(workspace, ancestry)?;
                Ok(Receipt { note, inheritance: Some(inheritance), ..Receipt::default() })
            }
            Delivery::BeforeRun => before_run(workspace).map(|()| Receipt::default()),
        }
    }
}

fn before_run(workspace: &Workspace) -> Result<()> {
    let context = &workspace.context;
    for Turn { turn, agent, session, key, .. } in context.store.running_turns(context.now())? {
        let process = key.as_ref().and_then(|key| key.split('-').next()?.parse().ok());
        if session == RUN_SESSION && process.is_some_and(|process| !context.world.is_alive(process)) {
            let (subagent, cwd, transcript) = Default::default();
            // An interruption would date the command's end, and nobody knows when that was.
            let action = Action::TurnEnd { interrupted: false, immediate: false };
            workspace.record(
                &HostEvent { agent, session, turn: key, subagent, cwd, transcript, action },
                context.now(),
            );
            let store = &context.store;
            store
                .transaction(|| store.save_turn(&Turn { interrupted: true, ..store.existing_turn(turn)? }))?;
        }
    }
    workspace.recorder.capture()
}

fn take_event(
    workspace: &Workspace,
    event: &HostEvent,
    at: f64,
    elsewhere: &[(String, PartState)],
) -> Result<Receipt> {
    let store = &workspace.context.store;
    let unended = match event.action {
        Action::TurnStart { .. } => {
            store.context_of(Some(event), at)?.latest.filter(|it| it.ended_at.is_none())
        }
        _ => None,
    };
    let receipt = record(workspace, event, at)?;
    let turn = match (receipt.turn, event.action.call()) {
        // The call's end is nothing new here if it wrote only elsewhere.
        (None, Some(call)) if receipt.denial.is_none() => {
            store.call_by_key(&event.session, &call.key)?.map(|it| it.turn)
        }
        (turn, _) => turn,
    };
    if let Some(turn) = turn.filter(|_| !elsewhere.is_empty()) {
        store.transaction(|| {
            elsewhere.iter().try_for_each(|(root, state)| store.save_part(turn, root, *state))
        })?;
    }
    let parts_of = |turn: Option<u32>| -> Result<Option<Parts>> {
        let roots = turn
            .map(|turn| store.parts_of(turn, &[PartState::Reached, PartState::Changed]))
            .transpose()?
            .unwrap_or_default();
        let turn = turn.filter(|_| !roots.is_empty()).map(|turn| store.existing_turn(turn)).transpose()?;
        Ok(turn.map(|turn| Parts { turn: turn.turn, key: part_key(&turn), prompt: turn.prompt, roots }))
    };
    let cut_off = unended.map(|it| it.turn).filter(|&number| turn.is_some_and(|own| own != number));
    Ok(Receipt { parts: parts_of(turn)?, cut_off: parts_of(cut_off)?, ..receipt })
}

fn take_part(workspace: &Workspace, event: &HostEvent, at: f64, prompt: Option<&str>) -> Result<Receipt> {
    let known = workspace.context.store.context_of(Some(event), at)?;
    match (prompt, known.keyed) {
        (Some(prompt), None) => {
            let action = Action::ParallelTurnStart { prompt: prompt.to_owned() };
            workspace.record(&HostEvent { action, subagent: None, ..event.clone() }, at);
        }
        (Some(_), Some(_)) => {}
        (None, Some(turn))
            if event.action.call().is_none() || known.call.is_some_and(|it| it.turn == turn.turn) => {}
        (None, _) => return Ok(Receipt::default()),
    }
    let receipt = record(workspace, event, at)?;
    let has_changed = workspace.context.store.has_changed_anything(receipt.turn.unwrap_or(0))?;
    Ok(Receipt { has_changed, ..receipt })
}

fn record(workspace: &Workspace, event: &HostEvent, at: f64) -> Result<Receipt> {
    let guarded = guard(workspace, event);
    if let Ok(denial @ Some(_)) = guarded {
        return Ok(Receipt { denial, ..Receipt::default() });
    }
    let Recorded { turn, note, warning, versions } = workspace.record(event, at);
    let wrote_files = matches!(&event.action, Action::CallEnd { call, .. } if call.command.is_none());
    Ok(Receipt {
        turn,
        note,
        remark: if wrote_files { workspace.version_note(&versions)? } else { None },
        // A guard that fails lets the command through.
        warning: warning
            .or(guarded.err().map(|error| format!("Turnback's shell guard did not run: {error}"))),
        ..Receipt::default()
    })
}

fn guard(workspace: &Workspace, event: &HostEvent) -> Result<Option<String>> {
    let context = &workspace.context;
    let Action::CallStart { call } = &event.action else { return Ok(None) };
    // What the user runs is the user's business.
    let Some(command) = call.command.as_ref().filter(|_| event.agent != RUN_SESSION) else {
        return Ok(None);
    };
    let is_on = read_settings(&*context.world, &context.home)?.shell_guard;
    Ok(is_on.then(|| workspace.shell_denial(command, event.cwd.as_deref())).flatten())
}
