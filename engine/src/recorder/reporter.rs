//! Records turns that a host reports once they are over. Until then their changes count as nobody's.

use super::events::distinct;
use super::{Recorder, attribute_unprompted};
use crate::snapshot::reclassify::apply_outer_rules;
use crate::snapshot::{Coverage, Need, Snapshotter};
use crate::store::Meta;
use crate::{Result, local};
use std::collections::BTreeSet;
use turnback_core::history::{Call, IncompleteReason, Phase, Turn, WriteScope};
use turnback_core::paths;
use turnback_core::record::{Action, Cause, HostEvent};
use turnback_core::report::{
    self, Circumstances, Opening, ReadCall, Reading, Settled, TurnReport, Unwatched,
};

/// Snapshots during a turn date its changes more closely than one at its end can.
const MIN_PAUSE_MS: f64 = 500.0;
/// On a tree that is slow to scan, they take no more than this share of the time.
const MAX_LOAD: f64 = 0.1;
/// A turn that nobody has looked after for this long has died with its host.
const ABANDONED_MS: f64 = 30.0 * 60_000.0;
const HEARTBEAT_MS: f64 = 60_000.0;
/// A host and an agent's hooks hear of the same prompt at slightly different times.
const PROMPT_SLACK_MS: f64 = 1000.0;
const LOG_TAIL_BYTES: usize = 32 << 20;

/// They are in the store, so that they outlive this process and other hosts see them.
const OPENINGS: Meta<Vec<Opening>> = Meta::new("openings");

/// The sessions whose turns this process expects.
#[derive(Default)]
pub(super) struct Following {
    sessions: BTreeSet<String>,
    due_at: f64,
}

impl Following {
    pub fn due_at(&self) -> Option<f64> {
        (!self.sessions.is_empty()).then_some(self.due_at)
    }
}

impl Recorder {
    /// What the watcher missed would otherwise be found too late to be the reported turn's.
    pub const NEED_TO_REPORT: Need = Need { thorough: true, ..Need::EVERYTHING };

    fn openings(&self) -> Result<Vec<Opening>> {
        Ok(self.context.store.meta(&OPENINGS)?.unwrap_or_default())
    }

    fn set_opening(&self, session: &str, opening: Option<Opening>) -> Result<()> {
        let others = self.openings()?.into_iter().filter(|other| other.session != session);
        self.context.store.set_meta(&OPENINGS, &others.chain(opening).collect())
    }

    /// Call it on hearing, at `at`, that a turn has begun. The tree is followed until it is reported or dropped.
    pub fn expect_turn(&self, session: &str, label: Option<String>, at: f64) -> Result<()> {
        if !self.context.is_recorded() {
            return Ok(());
        }
        let context = &*self.context;
        self.snapshot_everything()?;
        self.with_snapshotter(|_| {
            apply_outer_rules(context, None)?;
            let (first_edit, head) = (context.store.next_edit()?, context.git.head());
            self.set_opening(
                session,
                Some(Opening { session: session.to_owned(), label, at, first_edit, head, active_at: at }),
            )
        })?;
        let mut following = self.following.borrow_mut();
        following.due_at = following.due_at().unwrap_or(context.now() + MIN_PAUSE_MS);
        following.sessions.insert(session.to_owned());
        self.check_in_background(true);
        Ok(())
    }

    /// The turn that was expected will not be reported.
    pub fn drop_turn(&self, session: &str) -> Result<()> {
        self.following.borrow_mut().sessions.remove(session);
        self.context.store.transaction(|| self.set_opening(session, None))
    }

    pub(super) fn need_to_follow(&self) -> Option<Need> {
        self.following
            .borrow()
            .due_at()
            .filter(|due_at| *due_at <= self.context.now())
            .map(|_| Need::EVERYTHING)
    }

    pub(super) fn follow(&self) -> Result<()> {
        let snapshot = self.snapshot_everything();
        let (now, began) = (self.context.now(), self.following.borrow().due_at);
        // A machine that slept was not slow.
        self.following.borrow_mut().due_at =
            now + ((now - began) / MAX_LOAD).clamp(MIN_PAUSE_MS, HEARTBEAT_MS);
        snapshot?;
        self.context.store.transaction(|| {
            let is_due = |own: &Opening| {
                self.following.borrow().sessions.contains(&own.session) && own.active_at < now - HEARTBEAT_MS
            };
            let mut due = self.openings()?.into_iter().filter(is_due);
            due.try_for_each(|own| {
                self.set_opening(&own.session.clone(), Some(Opening { active_at: now, ..own }))
            })
        })
    }

    /// Records a finished turn, and gives its number.
    pub fn report_turn(&self, mut report: TurnReport) -> Result<u32> {
        if !self.context.is_recorded() {
            return Err(crate::Error::bad_request(
                "Recording is off in this project. See `turnback resume`.",
            ));
        }
        let (world, store) = (&*self.context.world, &self.context.store);
        let log =
            report.codex_log.as_ref().and_then(|log| local::read_tail(world, log, 0, LOG_TAIL_BYTES).ok());
        let reading = report::read(&report, &log.unwrap_or_default());
        let incomplete = self.snapshot_for(Recorder::NEED_TO_REPORT)?;
        let turn = self.with_snapshotter(|snapshotter| {
            if let Some(repeated) = store.turn_by_key(&report.session, &report.key)? {
                return Ok(repeated);
            }
            let opening = self
                .openings()?
                .into_iter()
                .find(|own| own.session == report.session && own.label == report.label);
            self.drop_turn(&report.session)?;
            report.started_at =
                opening.as_ref().map_or(report.started_at, |own| own.at.min(report.started_at));
            let by_hooks = report.alias.as_ref().map(|alias| {
                store.turn_during(
                    alias,
                    report.started_at - PROMPT_SLACK_MS,
                    report.started_at,
                    report.ended_at,
                )
            });
            match by_hooks.transpose()?.flatten() {
                Some(turn) => Ok(turn),
                None => self.attribute_report(snapshotter, &report, reading, opening, incomplete),
            }
        })?;
        // Claude Code tells its hooks nothing of an interrupt.
        if turn.ended_at.is_none() {
            let Turn { agent, session, key, .. } = turn;
            let action = Action::TurnEnd { interrupted: report.interrupted, immediate: true };
            let event =
                HostEvent { agent, session, turn: key, subagent: None, cwd: None, transcript: None, action };
            self.record(&event, world.now());
        }
        Ok(turn.turn)
    }

    fn attribute_report(
        &self,
        snapshotter: &mut Snapshotter,
        report: &TurnReport,
        mut reading: Reading,
        opening: Option<Opening>,
        incomplete: Option<IncompleteReason>,
    ) -> Result<Turn> {
        let (git, store, now) = (&self.context.git, &self.context.store, self.context.now());
        reading.calls.iter_mut().for_each(|call| self.locate_steps(call, report.cwd.as_deref()));
        reading.whole.iter_mut().for_each(|call| self.locate_steps(call, None));
        let captured_at = Coverage::captured_at(&self.context)?;
        let steps = reading.calls.iter().chain(&reading.whole).flat_map(|call| &call.steps);
        let named = distinct(steps.map(|step| step.path.clone()));
        let unwatched = self.read_unwatched(snapshotter, named, captured_at > report.started_at)?;
        let running: Vec<u32> = store.running_turns(now)?.iter().map(|turn| turn.turn).collect();
        let ended = store.recent_calls()?.into_iter().filter(|call| call.ended_at >= Some(report.started_at));
        // A file tool that seemed over may only have been waiting for permission.
        let may_write = |call: &Call| call.phase == Phase::Open || call.reach == WriteScope::Named;
        let open =
            store.live_calls(now)?.into_iter().filter(|call| may_write(call) && running.contains(&call.turn));
        let start = opening.as_ref().and_then(|opening| opening.head.as_ref());
        let known = Circumstances {
            reflog: start.and_then(|head| git.reflog_since(head.offset).ok()).unwrap_or_default(),
            head: git.head(),
            opening,
            unwatched,
            captured_at,
            gap: incomplete,
            edits: store.edits_since(report.started_at)?,
            rivals: self
                .openings()?
                .iter()
                .filter(|own| own.active_at > now - ABANDONED_MS)
                .map(|own| own.at)
                .collect(),
            other_calls: ended.chain(open).collect(),
            next_turn: store.next_turn()?,
            next_call: store.next_call()?,
        };
        let Settled { turn, calls, edits, dropped } =
            report::settle(report, &reading, &known, &store.versions);
        store.save_turn(&turn)?;
        // An import of the agent's own log finds the host's session by the alias.
        for key in [&report.key].into_iter().chain(&report.alias) {
            store.name_turn(turn.turn, &report.session, key)?;
        }
        calls.iter().try_for_each(|call| store.save_call(call))?;
        store.save_attributed(&edits)?;
        store.drop_edits(&dropped).map(|()| turn)
    }

    fn locate_steps(&self, call: &mut ReadCall, cwd: Option<&str>) {
        call.paths = distinct(call.paths.iter().flat_map(|path| self.context.recordable_paths(path, cwd)));
        call.steps.retain_mut(|step| {
            self.context.recordable_paths(&step.path, cwd).pop().map(|path| step.path = path).is_some()
        });
    }

    /// Those of the paths that no snapshot covered when the turn began. With `all`, there was none.
    fn read_unwatched(
        &self,
        snapshotter: &mut Snapshotter,
        named: Vec<String>,
        all: bool,
    ) -> Result<Vec<Unwatched>> {
        let (ignore, tree) = (&self.context.ignore, &self.context.store.tree);
        let mut files = Vec::new();
        for path in named {
            let out_of_view = paths::is_outside(&path)
                || !tree.is_listed("")?
                || !ignore.is_in_view(paths::parent(&path))
                || tree.get(&path)?.is_some_and(|entry| entry.state.is_uncaptured());
            if out_of_view || all {
                let state = snapshotter.check_named(&path, false)?;
                files.push(Unwatched {
                    ignored: tree.get(&path)?.is_some_and(|entry| entry.ignored),
                    path,
                    state,
                    out_of_view,
                });
            }
        }
        attribute_unprompted(&self.context, snapshotter.take_seen()?, &Cause::default()).map(|()| files)
    }
}
