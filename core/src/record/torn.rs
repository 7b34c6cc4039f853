//! A state seen in the middle of a call's write is nobody's version. The edits on
//! both sides of such a state become one.

use super::doubt::{are_twins, names};
use super::finished::Finished;
use super::{Findings, Seen, Sources};
use crate::history::{Call, Edit, EditOrigin, Phase, State, WriteScope};
use crate::versions::Versions;
use std::collections::{BTreeMap, HashMap};

pub(super) struct Mended {
    /// As if no snapshot had come in the middle of a write.
    pub findings: Findings,
    /// Stored edits that now start from an earlier state.
    pub widened: Vec<Edit>,
    pub dropped: Vec<u32>,
}

pub(crate) fn is_cut_short(part: &[u8], whole: &[u8]) -> bool {
    part.len() < whole.len() && whole.starts_with(part)
}

/// Nothing if no write was torn.
pub(super) fn mend(finished: &Finished, findings: &Findings, versions: &dyn Versions) -> Option<Mended> {
    let mut stored: BTreeMap<&str, BTreeMap<u32, &Edit>> = BTreeMap::new();
    for edit in findings.provisional.iter().chain(&findings.meanwhile) {
        stored.entry(&edit.path).or_default().insert(edit.id, edit);
    }
    let seen: HashMap<&str, &Seen> = findings.seen.iter().map(|seen| (&*seen.path, seen)).collect();
    // By the id that each had: what a stored edit becomes, if anything.
    let mut fates: BTreeMap<u32, Option<Edit>> = BTreeMap::new();
    let mut starts: HashMap<&str, State> = HashMap::new();
    for (path, edits) in stored {
        let mut changes = listings_by_change(edits.into_values()).into_iter().peekable();
        while let Some(change) = changes.next() {
            let first = &change[0];
            match (changes.peek_mut(), seen.get(path)) {
                (Some(next), _) => {
                    let is_joined = next[0].before == first.after
                        && is_callers(finished, next)
                        && is_torn(finished, &change, &next[0].after, versions);
                    if !is_joined {
                        continue;
                    }
                    drop_all(&change, &mut fates);
                    for (place, edit) in next.iter_mut().enumerate() {
                        // The earlier number holds the version that the write began from.
                        let id = if place == 0 { first.id } else { edit.id };
                        fates.insert(edit.id, None);
                        (edit.id, edit.before) = (id, first.before.clone());
                        fates.insert(id, Some(edit.clone()));
                    }
                }
                (None, Some(seen))
                    if seen.before == first.after && is_torn(finished, &change, &seen.after, versions) =>
                {
                    drop_all(&change, &mut fates);
                    starts.insert(path, first.before.clone());
                }
                _ => {}
            }
        }
    }
    (!fates.is_empty()).then(|| apply(finished, findings, fates, &starts))
}

/// The same for calls that may never report their end, and are about to be given what was seen, apart from what
/// the call that is `ending` names.
pub(super) fn mend_unfinished<'a>(
    live: impl Iterator<Item = &'a Call>,
    ending: Option<&Call>,
    seen: &[Seen],
    sources: &dyn Sources,
    versions: &dyn Versions,
) -> Mended {
    let is_writing = |call: &&Call| match call.reach {
        WriteScope::Named => call.phase == Phase::Open && seen.iter().any(|it| call.paths.contains(&it.path)),
        WriteScope::Anywhere => call.phase == Phase::Open && !seen.is_empty(),
        _ => false,
    };
    let (unknown, provisional, meanwhile, widened, dropped) = Default::default();
    let findings = Findings { seen: seen.to_vec(), unknown, provisional, meanwhile };
    let mut all = Mended { findings, widened, dropped };
    for call in live.filter(is_writing) {
        all.findings.provisional = sources.edits_of(call);
        all.findings.provisional.retain(|edit| ending.is_none_or(|ending| !names(ending, edit)));
        if let Some(mended) = mend(&Finished::plain(call.clone()), &all.findings, versions) {
            all.findings = mended.findings;
            all.widened.extend(mended.widened);
            all.dropped.extend(mended.dropped);
        }
    }
    all
}

/// Each change with its echoes, oldest first.
fn listings_by_change<'a>(edits: impl Iterator<Item = &'a Edit>) -> Vec<Vec<Edit>> {
    let mut changes: Vec<Vec<Edit>> = Vec::new();
    for edit in edits {
        let twins = changes.iter_mut().rev().filter(|_| edit.origin == EditOrigin::Echo);
        match twins.into_iter().find(|change| are_twins(&change[0], edit)) {
            Some(change) => change.push(edit.clone()),
            None => changes.push(vec![edit.clone()]),
        }
    }
    changes
}

fn drop_all(change: &[Edit], fates: &mut BTreeMap<u32, Option<Edit>>) {
    fates.extend(change.iter().map(|edit| (edit.id, None)));
}

fn is_callers(finished: &Finished, change: &[Edit]) -> bool {
    change[0].origin == EditOrigin::Snapshot
        && change.iter().all(|edit| finished.may_claim(edit))
        && change.iter().any(|edit| edit.call == Some(finished.call.id) || names(&finished.call, edit))
}

/// Whether the change ended midway through the write that went on to `next`.
fn is_torn(finished: &Finished, change: &[Edit], next: &State, versions: &dyn Versions) -> bool {
    let edit = &change[0];
    let is_file_tool = finished.call.reach == WriteScope::Named;
    if !is_callers(finished, change) || next.hash().is_none() {
        return false;
    }
    if edit.after == State::Absent {
        return is_file_tool && finished.began.is_some();
    }
    let read = |state: &State| versions.read(state.hash()?);
    let Some((part, whole)) = read(&edit.after).zip(read(next)) else { return false };
    // A save made while the tool waited can be the start of its result too, if the tool added to the end.
    let is_what_tool_found = || {
        finished.original.is_some_and(|text| text.as_bytes() == &*part)
            || finished.replay(&edit.path, &part).is_some_and(|text| *text == *whole)
    };
    // A command may write a file many times, and whole lines that it has added are a version.
    let is_incomplete =
        || !part.ends_with(b"\n") || read(&edit.before).is_some_and(|old| is_cut_short(&part, &old));
    let is_midway = || match finished.call.phase {
        // With no record of the tool's to go by, whole lines may be the user's save.
        Phase::Open => !part.ends_with(b"\n"),
        _ if is_file_tool => !is_what_tool_found(),
        _ => is_incomplete(),
    };
    is_cut_short(&part, &whole) && (part.is_empty() || is_midway())
}

fn apply(
    finished: &Finished,
    findings: &Findings,
    fates: BTreeMap<u32, Option<Edit>>,
    starts: &HashMap<&str, State>,
) -> Mended {
    let mut findings = findings.clone();
    let widened: Vec<Edit> = fates.values().flatten().cloned().collect();
    for (list, is_own) in [(&mut findings.provisional, true), (&mut findings.meanwhile, false)] {
        list.retain(|edit| !fates.contains_key(&edit.id));
        list.extend(widened.iter().filter(|edit| (edit.call == Some(finished.call.id)) == is_own).cloned());
    }
    findings.seen.retain_mut(|seen| {
        let Some(start) = starts.get(&*seen.path) else { return true };
        seen.before = start.clone();
        seen.before != seen.after
    });
    let dropped = fates.into_iter().filter_map(|(id, fate)| fate.is_none().then_some(id)).collect();
    Mended { findings, widened, dropped }
}
