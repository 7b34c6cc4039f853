//! One event, from a host to the store.

use super::{Recorder, USUAL_PATIENCE_MS, attribution, copies, repository};
use crate::agents::{stamped, unstored};
use crate::snapshot::reclassify::apply_outer_rules;
use crate::snapshot::{Need, Snapshotter, Surveyed};
use crate::{Result, comments};
use std::collections::BTreeSet;
use turnback_core::history::{Call, IncompleteReason, Mentions, Phase, State, WriteScope};
use turnback_core::paths;
use turnback_core::query::WrittenFile;
use turnback_core::record::{Action, Cause, Entries, HostEvent, ScanPlan, Snapshot, scan_plan};
use turnback_core::undo::note_for_agent;
use turnback_core::wire::{apply, wire};

#[apply(wire)]
#[derive(Default)]
pub struct Recorded {
    /// The turn that the event belongs to.
    pub turn: Option<u32>,
    /// What the user undid, and their comments. Pass it to the agent with this prompt; it is given only once.
    pub note: Option<String>,
    /// Why the record is incomplete. Show it to the user.
    pub warning: Option<String>,
    /// What the files that a file tool named hold after it.
    pub versions: Vec<WrittenFile>,
}

fn warning_for(reason: IncompleteReason) -> Option<String> {
    let warning = match reason {
        IncompleteReason::BroadRoot => {
            "Turnback records only file tools in a home folder or a whole drive. Shell changes cannot be undone."
        }
        IncompleteReason::TooManyFiles => {
            "Turnback records only file tools here: there are over 500,000 files that are not ignored."
        }
        IncompleteReason::CaptureUnfinished => {
            "Turnback is still reading this workspace, so it may miss what this command changes."
        }
        IncompleteReason::RecordingFailed | IncompleteReason::ReportIncomplete => return None,
    };
    Some(warning.to_owned())
}

impl Recorded {
    pub fn failed(cause: &dyn std::fmt::Display) -> Recorded {
        Recorded {
            warning: Some(format!("Turnback could not record this step: {cause}")),
            ..Recorded::default()
        }
    }
}

impl Recorder {
    /// Never fails: recording must not fail the agent's work. `raised_at` is when the host raised the event.
    pub fn record(&self, event: &HostEvent, raised_at: f64) -> Recorded {
        self.take(self.locate_paths(event.clone()), raised_at)
            .unwrap_or_else(|error| self.record_failure(event, raised_at, &error))
    }

    /// Stores the turn but not the call, so that whatever the call changed is found later as uncertain.
    pub fn record_failure(&self, event: &HostEvent, now: f64, cause: &crate::Error) -> Recorded {
        let (context, store) = (&*self.context, &self.context.store);
        let _ = store.transaction_if_free(|| {
            let snapshot =
                Snapshot { incomplete: Some(IncompleteReason::RecordingFailed), ..Snapshot::default() };
            let cause = Cause { event: Some(event.clone()), ..Cause::default() };
            let entries =
                attribution::judge(context, &cause, &store.context_of(Some(event), now)?, &snapshot, now);
            attribution::save(
                store,
                &Entries { calls: Vec::new(), edits: Vec::new(), dropped: Vec::new(), ..entries },
                Some(event),
                now,
            )
        });
        Recorded::failed(cause)
    }

    /// What must be read before the event can be recorded. Nothing if it is a repeat.
    pub fn need_of(&self, event: &HostEvent, raised_at: f64) -> Result<Option<Need>> {
        Ok(self.plan(event, raised_at)?.map(|(_, need)| need))
    }

    fn plan(&self, event: &HostEvent, raised_at: f64) -> Result<Option<(ScanPlan, Need)>> {
        if !self.context.is_recorded() {
            return Ok(None);
        }
        let context = self.context.store.context_of(Some(event), raised_at)?;
        Ok(scan_plan(event, &context, self.resident).map(|plan| {
            let capture_until = plan.awaits_capture.then_some(raised_at + self.patience);
            // Only a command can harm an ignored file unannounced, and even `turnback run` waits only so long for those.
            let starts_call = matches!(event.action, Action::CallStart { .. });
            let ignored_until =
                if starts_call { raised_at + self.patience.min(USUAL_PATIENCE_MS) } else { 0.0 };
            let need = Need { capture_until, ignored_until, suspects: plan.whole_tree, thorough: false };
            (plan, need)
        }))
    }

    fn locate_paths(&self, mut event: HostEvent) -> HostEvent {
        if let Some(call) = event.action.call_mut() {
            self.context.ignore.expire();
            let reached_by = |path: &String| self.context.recordable_paths(path, event.cwd.as_deref());
            call.paths = distinct(call.paths.iter().flat_map(reached_by));
            // The root, or a folder above it, confines nothing.
            let folder = call.confined_to.as_ref().and_then(|folder| reached_by(folder).pop());
            call.confined_to = folder.filter(|folder| !paths::is_outside(folder));
            if let Some(Mentions { sources, destinations, repositories, unstored, .. }) = &mut call.mentions {
                for path in sources
                    .iter_mut()
                    .chain(&mut *destinations)
                    .chain(&mut *repositories)
                    .chain(&mut *unstored)
                {
                    *path = self.context.disk.locate(path, None);
                }
                // A stored file of the workspace's needs no other care, and a glob may name thousands.
                let known = |path: &str| self.context.store.tree.get(path).ok().flatten();
                let is_stored = |path: &str| known(path).is_some_and(|it| it.state.hash().is_some());
                sources.retain(|path| paths::is_outside(path) || !is_stored(path));
                destinations.retain(|path| !paths::is_outside(path));
                repositories.retain(|path| !path.is_empty() && !paths::is_outside(path));
                unstored.retain(|pattern| unstored::is_matched(&self.context, pattern));
            }
            for fragment in &mut call.fragments {
                fragment.path = reached_by(&fragment.path).pop().unwrap_or_default();
            }
        }
        event
    }

    fn take(&self, event: HostEvent, raised_at: f64) -> Result<Recorded> {
        let Some((plan, need)) = self.plan(&event, raised_at)? else { return Ok(Recorded::default()) };
        let surveyed = self.survey(need)?;
        let now =
            if matches!(event.action, Action::CallStart { .. }) { self.context.now() } else { raised_at };
        let lane = (event.session.clone(), event.subagent.clone());
        let recorded = self.snapshot(&Cause { event: Some(event), ..Cause::default() }, &surveyed, now)?;
        match plan.checks_afterwards {
            true => self.check_in_background(surveyed.reported.is_some()),
            false => self.give_way(),
        }
        self.pending_writes.borrow_mut().follow(&self.context, lane, plan.awaited);
        Ok(recorded)
    }

    /// Reads the suspects and the paths that the event names, and stores what the core makes of them.
    pub(super) fn snapshot(&self, cause: &Cause, surveyed: &Surveyed, now: f64) -> Result<Recorded> {
        let recorded =
            self.with_snapshotter(|snapshotter| self.observe(snapshotter, cause, surveyed, now))?;
        if surveyed.suspects.is_some() {
            self.context.watcher.borrow_mut().confirm();
        }
        Ok(recorded)
    }

    fn observe(
        &self,
        snapshotter: &mut Snapshotter,
        cause: &Cause,
        surveyed: &Surveyed,
        now: f64,
    ) -> Result<Recorded> {
        let (context, store, event) = (&*self.context, &self.context.store, cause.event.as_ref());
        let known = store.context_of(event, now)?;
        let action = event.map(|event| &event.action);
        let mut versions = Vec::new();
        if let Some(call) = action.and_then(Action::call) {
            for path in
                distinct(call.paths.iter().chain(known.call.iter().flat_map(|call| &call.paths)).cloned())
            {
                // A command may name a whole folder of outside files, and change none.
                if call.reach == WriteScope::Anywhere && snapshotter.is_as_stored(&path)? {
                    continue;
                }
                if let State::File { hash, .. } = snapshotter.check_named(&path, known.call.is_some())? {
                    versions.push(WrittenFile { path, hash });
                }
            }
        }
        snapshotter.check_all(surveyed.suspects.iter().flatten())?;
        if snapshotter.is_over_limit {
            self.coverage.give_up(context)?;
            let surveyed =
                Surveyed { incomplete: Some(IncompleteReason::TooManyFiles), ..Surveyed::default() };
            return self.observe(&mut Snapshotter::new(context), cause, &surveyed, now);
        }
        let is_command = |call: &&Call| call.reach == WriteScope::Anywhere && call.phase == Phase::Open;
        let commands: Vec<&Call> =
            known.call.iter().chain(known.live.iter().rev()).filter(is_command).collect();
        let mentions = commands.iter().filter_map(|call| call.mentions.as_ref());
        snapshotter.follow_out_of_view(mentions.flat_map(|it| &it.destinations));
        let mut seen = snapshotter.take_seen()?;
        seen.iter_mut().for_each(|change| change.missed = surveyed.was_missed(&change.path));
        if matches!(action, Some(Action::TurnStart { .. } | Action::ParallelTurnStart { .. })) {
            let is_new_session =
                known.latest.is_none() || matches!(action, Some(Action::ParallelTurnStart { .. }));
            let folder = event
                .filter(|_| is_new_session)
                .and_then(|event| context.disk.reached_by(event.cwd.as_ref()?, None).pop());
            apply_outer_rules(context, folder.as_deref())?;
        }

        let snapshot = Snapshot {
            seen,
            unknown: std::mem::take(&mut snapshotter.unknown),
            incomplete: surveyed.incomplete,
        };
        let entries = attribution::judge(context, cause, &known, &snapshot, now);
        copies::keep_private(context, &entries.edits)?;
        attribution::save(store, &entries, event, now)?;
        if surveyed.suspects.is_some() {
            repository::follow(context, commands.first().map(|call| call.turn))?;
            let starting = action.and_then(Action::call).and_then(|call| call.mentions.as_ref());
            repository::follow_nested(context, &commands, starting)?;
            stamped::name_changed(context, &commands)?;
            unstored::name_removed(context, &commands)?;
        }
        let prompted = event.filter(|_| entries.prompted);
        Ok(Recorded {
            turn: entries.turn,
            note: prompted.map_or(Ok(None), |event| self.take_note(&event.session))?,
            warning: entries.new_gap.and_then(warning_for),
            versions,
        })
    }

    /// What a prompt's `note` says. It is also for a session whose prompts go to another workspace.
    pub fn take_note(&self, session: &str) -> Result<Option<String>> {
        self.context.store.transaction(|| {
            let undone = note_for_agent(&self.context.store.take_untold(session)?);
            let comments = comments::take_note(&self.context, Some(session))?;
            Ok(undone.into_iter().chain(comments).reduce(|note, more| format!("{note}\n\n{more}")))
        })
    }

    /// At a prompt of a forked session: what the user has undone, since the prompt before, of the turns that it
    /// inherits. `lineage` is the fork and then those it descends from. `earlier` are the keys of its turns so far.
    pub fn fork_note(&self, lineage: &[String], earlier: &[String]) -> Result<Option<String>> {
        let store = &self.context.store;
        let mut turns = Vec::new();
        for key in earlier {
            turns.extend(
                lineage.iter().find_map(|session| store.turn_by_key(session, key).transpose()).transpose()?,
            );
        }
        let inherited =
            turns.iter().filter(|turn| Some(&turn.session) != lineage.first()).map(|turn| turn.turn);
        let since = turns.last().map_or(0.0, |turn| turn.started_at);
        Ok(note_for_agent(&store.status_changes_since(since, &inherited.collect::<Vec<_>>())?))
    }
}

/// In the order of their first mention.
pub(super) fn distinct(paths: impl Iterator<Item = String>) -> Vec<String> {
    let mut known = BTreeSet::new();
    paths.filter(|path| known.insert(path.clone())).collect()
}
