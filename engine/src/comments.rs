//! Comments as they stand now, and handing them to an agent. Call all of it inside a read or a transaction.

use crate::Result;
use crate::context::WorkspaceContext;
use crate::store::{RUNNING_MS, Store, StoredComment};
use turnback_core::history::{Edit, State};
use turnback_core::review::comments::{Comment, Followed, follow, note_for_agent, quote};
use turnback_core::review::lines::Lines;
use turnback_core::review::net_change::fold;
use turnback_core::versions::Versions;

const MAX_RENAMES: usize = 16;
/// No model is behind these sessions.
const WITHOUT_AGENT: [&str; 2] = ["run", "revert"];

/// The file's later edits, under each name that it has had since.
fn later_edits(store: &Store, comment: &StoredComment) -> Result<Vec<Edit>> {
    let mut edits = store.edits_after(&comment.path, comment.edit)?;
    for _ in 0..MAX_RENAMES {
        let Some(removal) = edits.last().filter(|last| last.after == State::Absent) else { break };
        let together = store.edits_found_with(removal.id)?;
        let nets = fold(&together, &store.versions);
        let Some(rename) = nets.iter().find(|net| net.from == Some(&removal.path)) else { break };
        let arrival =
            rename.edits.iter().find(|edit| edit.path == rename.path).map_or(removal.id, |edit| edit.id);
        edits.pop();
        edits.extend(store.edits_after(rename.path, arrival - 1)?);
    }
    Ok(edits)
}

pub fn text_of(store: &Store, version: &str) -> Option<Lines> {
    Lines::of(&store.versions.read(version)?)
}

/// Nothing if `is_wanted` refuses both the path that it was written on and the file's present one.
pub fn place_if(
    context: &WorkspaceContext,
    stored: &StoredComment,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Option<Comment>> {
    let store = &context.store;
    let later = later_edits(store, stored)?;
    let path = later.last().map_or(&stored.path, |last| &last.path).clone();
    if !is_wanted(&path) && !is_wanted(&stored.path) {
        return Ok(None);
    }
    let written_on = text_of(store, &stored.version).unwrap_or_default();
    let Followed { lines, state, changed_by } = follow(&written_on, stored.lines, &later, &store.versions);
    let is_private = context.is_private(&stored.path)? || context.is_private(&path)?;
    let quote = (!is_private).then(|| quote(&written_on, stored.lines));
    let StoredComment { id, at, turn, told, .. } = *stored;
    Ok(Some(Comment { id, path, text: stored.text.clone(), at, turn, lines, quote, state, changed_by, told }))
}

/// A comment waits for the session that wrote its lines, unless that one is over: it has long been silent, or
/// was before this one began.
fn is_for(context: &WorkspaceContext, comment: &StoredComment, session: &str) -> Result<bool> {
    let store = &context.store;
    let writer = store.turn(comment.turn.unwrap_or(0))?.map(|turn| turn.session);
    let Some(writer) = writer.filter(|writer| writer != session && !WITHOUT_AGENT.contains(&&**writer))
    else {
        return Ok(true);
    };
    let (heard_at, began_at) = (store.session_times(&writer)?.1, store.session_times(session)?.0);
    Ok(heard_at < began_at.max(context.now() - RUNNING_MS))
}

/// The comments that no agent has been given, as text for one: all of them, or those that go to a session at its
/// prompt. Each is given once.
pub fn take_note(context: &WorkspaceContext, session: Option<&str>) -> Result<Option<String>> {
    if session.is_some_and(|session| WITHOUT_AGENT.contains(&session)) {
        return Ok(None);
    }
    let mut comments = Vec::new();
    for stored in context.store.untold_comments()? {
        if session.map_or(Ok(true), |session| is_for(context, &stored, session))? {
            comments.extend(place_if(context, &stored, |_| true)?);
        }
    }
    if !comments.is_empty() {
        context.store.mark_comments_told(&comments.iter().map(|comment| comment.id).collect::<Vec<_>>())?;
    }
    Ok(note_for_agent(&comments))
}
