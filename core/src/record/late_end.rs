//! What a call's end says about the changes that were stored while it was silent.

use super::doubt::{are_twins, echo, names, reaches};
use super::finished::Finished;
use super::{Context, Findings};
use crate::history::{Author, Doubt, Edit, EditOrigin, Phase, WriteScope};
use crate::paths;
use crate::versions::Versions;
use std::collections::HashSet;

/// How long one write can take, from its first change to its last.
const ONE_WRITE_MS: f64 = 50.0;

/// Those edits as they should be stored now, and new listings of them.
pub(super) fn revise(
    finished: &Finished,
    context: &Context,
    findings: &Findings,
    versions: &dyn Versions,
) -> Vec<Edit> {
    let elsewhere = listed_elsewhere(finished, context, findings).into_iter();
    let contested = elsewhere.flat_map(|edit| contest(finished, edit, versions));
    own(finished, findings).chain(contested).collect()
}

/// The second listings of the changes that `revise` gives to a file tool alone.
pub(super) fn echoes_taken(
    finished: &Finished,
    context: &Context,
    findings: &Findings,
    versions: &dyn Versions,
) -> Vec<u32> {
    let mut taken = listed_elsewhere(finished, context, findings);
    taken.retain(|edit| is_tools_own(finished, edit, versions));
    let is_taken = |it: &&Edit| it.origin == EditOrigin::Echo && taken.iter().any(|edit| are_twins(edit, it));
    findings.meanwhile.iter().filter(is_taken).map(|edit| edit.id).collect()
}

/// A file tool writes each path once, so what came before that write was someone else's.
fn precedes_write(finished: &Finished, findings: &Findings, edit: &Edit) -> bool {
    let stored = findings.provisional.iter().chain(&findings.meanwhile).map(|it| (&it.path, it.at));
    let mut changes = findings.seen.iter().map(|seen| (&seen.path, seen.at)).chain(stored);
    finished.call.reach == WriteScope::Named
        && changes.any(|(path, at)| *path == edit.path && at > edit.at + ONE_WRITE_MS)
}

fn own(finished: &Finished, findings: &Findings) -> impl Iterator<Item = Edit> {
    let is_provisional = |edit: &&Edit| match edit.author {
        Author::Outside => !precedes_write(finished, findings, edit),
        _ => edit.doubt == Some(Doubt::Unfinished),
    };
    findings.provisional.iter().filter(is_provisional).map(|edit| finished.claim(edit.clone()))
}

/// What other turns were given while the call was taken to be over, now that it turns out to have run on.
fn listed_elsewhere<'a>(finished: &Finished, context: &Context, findings: &'a Findings) -> Vec<&'a Edit> {
    let is_under_way = context.running.iter().any(|turn| turn.turn == finished.call.turn);
    if !is_under_way || context.call.as_ref().is_none_or(|known| known.phase == Phase::Abandoned) {
        return Vec::new();
    }
    let identity = |edit: &'a Edit| (&edit.path, edit.at.to_bits());
    let listed: HashSet<_> = findings.provisional.iter().map(identity).collect();
    let could_have_written = |edit: &Edit| match finished.call.reach {
        WriteScope::Named => {
            names(&finished.call, edit)
                && !precedes_write(finished, findings, edit)
                && findings.seen.iter().all(|seen| seen.path != edit.path)
        }
        _ => reaches(&finished.call, edit),
    };
    let is_open = |edit: &&'a Edit| {
        finished.may_claim(edit) && edit.origin != EditOrigin::Echo && !listed.contains(&identity(edit))
    };
    findings.meanwhile.iter().filter(is_open).filter(|edit| could_have_written(edit)).collect()
}

/// The change falls within a file tool's own run, or is just what its arguments say.
fn is_tools_own(finished: &Finished, edit: &Edit, versions: &dyn Versions) -> bool {
    let is_as_told = || {
        let written = versions.read(edit.after.hash()?)?;
        let told = match finished.fragments_of(&edit.path)[..] {
            [whole] if whole.before.is_none() => whole.after.clone()?.into_bytes(),
            _ => finished.replay(&edit.path, &versions.read(edit.before.hash()?)?)?,
        };
        Some(*told == *written)
    };
    finished.call.reach == WriteScope::Named && is_as_told().unwrap_or(finished.began.is_some())
}

fn contest(finished: &Finished, edit: &Edit, versions: &dyn Versions) -> Vec<Edit> {
    // Nothing watches what is out of view, so no command answers for it.
    let is_watched = names(&finished.call, edit) || !(edit.ignored || paths::is_outside(&edit.path));
    match (edit.author, edit.doubt) {
        _ if is_tools_own(finished, edit, versions) => vec![finished.claim(edit.clone())],
        (Author::Outside, _) if is_watched => vec![finished.claim(edit.clone())],
        (Author::Agent, _) | (_, Some(Doubt::Unfinished | Doubt::Overlap)) if edit.call.is_some() => {
            let doubted = Edit { author: Author::Uncertain, doubt: Some(Doubt::Overlap), ..edit.clone() };
            vec![doubted, echo(&finished.call, edit)]
        }
        _ => Vec::new(),
    }
}
