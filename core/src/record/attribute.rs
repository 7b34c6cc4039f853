//! Whose change it was.

use super::doubt::{echo, names, reaches, under};
use super::finished::{Finished, START_SLACK_MS};
use super::unseen_save::{self, UnseenSave};
use super::{Cause, Context, Findings, Seen, Sources, aside, formatter, late_end, moved_in};
use crate::history::{Author, Call, Doubt, Edit, State};
use crate::versions::Versions;

/// File systems date changes by a clock that ticks this coarsely.
pub(super) const TICK_MS: f64 = 10.0;

/// Of one path's edits, those dated within a save of the user's, as they should be stored. Another process
/// may look at the file, and take the save for a command's work, before the editor has reported it.
pub fn claim_for_user(edits: Vec<Edit>, began: f64, ended: f64) -> Vec<Edit> {
    // The two times count whole milliseconds, and a file's date has a fraction.
    let is_the_save = |edit: &Edit| {
        (began + 1.0..ended + 1.0).contains(&edit.at) && !matches!(edit.author, Author::Undo | Author::Redo)
    };
    let claim = |edit| Edit {
        author: Author::Outside,
        call: None,
        doubt: None,
        incidental: false,
        by_user: true,
        ..edit
    };
    edits.into_iter().filter(is_the_save).map(claim).collect()
}

pub(super) struct Attribution<'a> {
    pub context: &'a Context,
    pub findings: &'a Findings,
    pub finished: Option<Finished<'a>>,
    pub cause: &'a Cause,
    /// The event's turn and time.
    pub turn: Option<u32>,
    pub now: f64,
    pub sources: &'a dyn Sources,
    pub versions: &'a dyn Versions,
}

impl Attribution<'_> {
    pub fn edits(&self) -> Vec<Edit> {
        let revised = |finished| late_end::revise(finished, self.context, self.findings, self.versions);
        let mut edits = self.finished.as_ref().map(revised).unwrap_or_default();
        edits.extend(self.findings.seen.iter().flat_map(|seen| self.attribute(seen)));
        self.doubt_moved_in(&mut edits);
        let call_of = |edit: &Edit| {
            self.context
                .live
                .iter()
                .chain(self.finished.iter().map(|it| &it.call))
                .find(|call| Some(call.id) == edit.call)
        };
        aside::take_replaced(&mut edits);
        aside::tie_sidecars(&mut edits, |edit, path| {
            call_of(edit).is_some_and(|call| aside::is_named_by(call, path))
        });
        edits.extend(self.fragments());
        edits
    }

    fn attribute(&self, seen: &Seen) -> Vec<Edit> {
        let edit = Edit {
            turn: (self.context.running.iter().rfind(|turn| turn.started_at - TICK_MS <= seen.at))
                .map(|turn| turn.turn),
            ignored: seen.ignored,
            aside: seen.aside,
            identity: seen.identity.filter(|_| {
                [&seen.before, &seen.after].into_iter().any(|it| it.hash().is_none() && !it.is_folder())
            }),
            born: self.birth(seen),
            ..Edit::new(seen.path.clone(), seen.before.clone(), seen.after.clone(), Author::Outside, seen.at)
        };
        if self.cause.by_user || (seen.unwatched && !self.silent().any(|call| names(call, &edit))) {
            return vec![Edit { by_user: self.cause.by_user, ..edit }];
        }
        if let Some(finished) = self.finished.as_ref().filter(|finished| names(&finished.call, &edit)) {
            return self.around_unseen_save(finished, edit);
        }
        if let Some(call) = self.silent().rfind(|call| names(call, &edit) && self.was_running(call, edit.at))
        {
            if self.cause.waiting {
                return vec![Edit { turn: Some(call.turn), call: Some(call.id), ..edit }];
            }
            return vec![self.under_silent(call, edit)];
        }
        let commands = self.commands_behind(&edit);
        let predates = |call: &Call| seen.missed && edit.at < call.started_at - TICK_MS;
        match (commands.as_slice(), &self.finished) {
            (commands, _) if commands.iter().all(|call| predates(call)) => {
                vec![
                    formatter::claim(&edit, &self.context.running, self.sources, self.versions)
                        .unwrap_or_else(|| self.unclaimed(edit, seen.missed)),
                ]
            }
            ([call], Some(finished)) if call.id == finished.call.id => vec![finished.claim(edit)],
            ([call], _) => vec![self.under_silent(call, edit)],
            (commands, _) => {
                let first = under(commands[0], Some(Doubt::Overlap), edit.clone());
                [first].into_iter().chain(commands[1..].iter().map(|call| echo(call, &edit))).collect()
            }
        }
    }

    /// A move from another drive is a copy, which keeps only the date of the last write. So does `cp -p`.
    fn birth(&self, seen: &Seen) -> Option<f64> {
        let command = self.finished.as_ref().and_then(|finished| finished.call.command.as_deref());
        let earliest = seen.written.filter(|_| command.is_some_and(moved_in::moves_files));
        seen.born.into_iter().chain(earliest).reduce(f64::min)
    }

    fn doubt_moved_in(&self, edits: &mut [Edit]) {
        let own = edits.iter().rfind(|edit| edit.author == Author::Agent).and_then(|edit| edit.turn);
        if let Some(turn) = self.context.running.iter().find(|turn| Some(turn.turn) == own) {
            moved_in::doubt(edits, turn.started_at);
        }
    }

    /// Live calls other than the one that is ending.
    pub fn silent(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.context
            .live
            .iter()
            .filter(|call| self.finished.as_ref().is_none_or(|finished| finished.call.id != call.id))
    }

    /// The commands that were running and could write there, one for each turn, the ending one first.
    fn commands_behind(&self, edit: &Edit) -> Vec<&Call> {
        let at = edit.at;
        let ending = self
            .finished
            .iter()
            .filter(|finished| !finished.was_still_waiting(at))
            .map(|finished| &finished.call);
        let mut commands: Vec<&Call> = Vec::new();
        for call in ending.chain(self.silent().rev().filter(|call| self.was_running(call, at))) {
            if reaches(call, edit) && commands.iter().all(|other| other.turn != call.turn) {
                commands.push(call);
            }
        }
        commands
    }

    fn unclaimed(&self, edit: Edit, missed: bool) -> Edit {
        // An event counts whole milliseconds, and a file's date has a fraction.
        let spans = |call: &&Call| {
            reaches(call, &edit)
                && (call.started_at - TICK_MS..call.ended_at.unwrap_or_default() + 1.0).contains(&edit.at)
        };
        if let Some(call) = missed.then(|| self.sources.recent_calls().iter().find(spans)).flatten() {
            return under(call, Some(Doubt::Missed), edit);
        }
        // It stays outside unless this call turns out to have been running after all.
        match self.silent().rfind(|call| reaches(call, &edit) || names(call, &edit)) {
            Some(call) if edit.turn.map_or(call.subagent.is_some(), |turn| turn == call.turn) => {
                Edit { call: Some(call.id), ..edit }
            }
            _ => edit,
        }
    }

    /// Splits off a save that the user made while the file tool waited for permission.
    fn around_unseen_save(&self, finished: &Finished, edit: Edit) -> Vec<Edit> {
        match (self.unseen_save(finished, &edit), &edit.before) {
            (Some(UnseenSave::Text(text)), State::File { mode, .. }) => {
                let saved = State::File { hash: self.versions.offer(text.as_bytes()), mode: *mode };
                let by_agent = finished.claim(Edit { before: saved.clone(), ..edit.clone() });
                vec![Edit { turn: by_agent.turn, after: saved, ..edit }, by_agent]
            }
            (Some(UnseenSave::Entangled), _) => vec![under(&finished.call, Some(Doubt::Unexplained), edit)],
            _ => vec![finished.claim(edit)],
        }
    }

    fn unseen_save(&self, finished: &Finished, edit: &Edit) -> Option<UnseenSave> {
        let waited = finished.began.or(finished.call.ended_at)? - finished.call.started_at;
        if waited <= START_SLACK_MS {
            return None;
        }
        let (known, written) =
            (self.versions.read(edit.before.hash()?)?, self.versions.read(edit.after.hash()?)?);
        unseen_save::find(&known, &written, finished.original, &finished.fragments_of(&edit.path))
    }

    fn fragments(&self) -> Vec<Edit> {
        let unannounced = self.finished.as_ref().filter(|_| self.context.call.is_none());
        let Some(finished) = unannounced else { return Vec::new() };
        (finished.fragments.iter().filter(|fragment| self.findings.unknown.contains(&fragment.path)))
            .map(|fragment| {
                under(&finished.call, None, fragment.to_edit(finished.call.started_at, self.versions))
            })
            .collect()
    }
}
