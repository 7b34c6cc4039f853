//! `timeline_versions`: a file's versions, or all that a turn touched.

use super::file::{FileHistory, LOOKAHEAD, is_by_agent, is_mid_edit};
use super::lineage::renamed_from;
use super::wording::{count, page_index, short, shown, status};
use super::{Answer, History, Version, VersionFilter};
use crate::history::{Author, State};
use crate::review::Content;
use crate::review::compare::Comparison;
use serde::Deserialize;

const PAGE: u32 = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimelineArgs {
    path: Option<String>,
    turn: Option<u32>,
    check_syntax: Option<bool>,
    page: Option<u32>,
}

pub fn timeline_versions(args: &TimelineArgs, history: &dyn History) -> Answer {
    let file = args.path.as_ref().map(|path| FileHistory::open(path, history)).transpose()?;
    let current = file.as_ref().map(FileHistory::current).transpose()?;
    let heading = match (&file, args.turn) {
        (_, Some(turn)) if history.turn(turn).is_none() => {
            return Err(format!("There is no turn {turn} in the history."));
        }
        (_, Some(turn)) if history.workspace().is_imported(turn) => {
            return Err(format!("Turn {turn} was imported, so it has no versions."));
        }
        (None, None) => return Err("Give a path, a turn, or both.".into()),
        (None, Some(turn)) => format!("Turn {turn}"),
        (Some(file), Some(turn)) => format!("{} in turn {turn}", file.name()),
        (Some(file), None) => file.name(),
    };
    let latest = file.as_ref().map_or(0, FileHistory::latest);
    if let (Some(file), Some(current), 0) = (&file, &current, latest) {
        let unchanged = file.unchanged(&current.state);
        let hash = current.state.hash().ok_or(&unchanged)?;
        return Ok(format!(
            "{unchanged}\n#1 {} | on disk | {}",
            short(hash),
            status(&file.syntax(&current.state))
        ));
    }

    let page = page_index(args.page)?;
    let start = page.saturating_mul(PAGE);
    let lead = start.min(LOOKAHEAD);
    let path = file.as_ref().map(|file| file.path.clone());
    let filter = VersionFilter {
        path,
        turn: args.turn,
        skip: start - lead,
        limit: lead + PAGE + 1,
        ..Default::default()
    };
    let versions = history.versions(&filter);
    let places = lead as usize..versions.len().min((lead + PAGE) as usize);
    if places.is_empty() {
        return Ok(format!("{heading}: no versions{}.", if page > 0 { " on this page" } else { "" }));
    }

    // Oldest first, since the store builds each version from the one before.
    let entries = places.clone().rev().map(|place| {
        let version = &versions[place];
        let own = FileHistory::at(version.edit.path.clone(), history).ok()?;
        let mut cells = describe(version, is_mid_edit(version, &versions[..place]), history);
        if args.check_syntax == Some(true) && version.state().hash().is_some() {
            cells.push(status(&own.syntax(version.state())));
        }
        let source = file
            .as_ref()
            .filter(|_| !version.found)
            .and_then(|_| renamed_from(&version.edit, history.workspace()));
        let source = source.and_then(|(path, _)| FileHistory::at(path, history).ok());
        cells.extend(source.map(|source| format!("renamed from {}", source.name())));
        if version.number == latest
            && version.state().is_listed()
            && current.as_ref().is_some_and(|current| current.state == *version.state())
        {
            cells.push("on disk".into());
        }
        let name = if file.is_some() { String::new() } else { own.name() + " " };
        Some(name + &cells.join(" | "))
    });
    let entries: Vec<Option<String>> = entries.collect();
    let hidden = entries.iter().filter(|entry| entry.is_none()).count();

    let mut lines = vec![format!("{heading}, newest version first:")];
    lines.extend(entries.into_iter().rev().flatten());
    lines.extend((hidden > 0).then(|| format!("Not shown: {} of private files.", count(hidden, "version"))));
    lines.extend((versions.len() > places.end).then(|| format!("More: page {}.", page + 2)));
    lines.extend(file.as_ref().map(FileHistory::best_clean));
    Ok(lines.join("\n"))
}

fn describe(version: &Version, is_mid_edit: bool, history: &dyn History) -> Vec<String> {
    let edit = &version.edit;
    let what = match version.state() {
        State::File { hash, .. } => short(hash).into(),
        State::Large { .. } => "over 16 MiB".into(),
        State::Link { target } => format!("link to {}", shown(target)),
        State::Uncaptured { .. } => "not captured".into(),
        State::Absent | State::Folder { .. } => "deleted".into(),
    };
    let title = format!("#{} {what}", version.number);
    if version.found {
        return vec![title, format!("as found before #{}", version.number + 1)];
    }
    let comparison = Comparison::new(&edit.before, &edit.after, history.workspace());
    let counts = comparison.counts();
    let about = if counts.approximate { "~" } else { "" };
    let size = match comparison.content {
        Content::Binary => "binary".into(),
        Content::Uncaptured | Content::Damaged => "no counts".into(),
        _ => format!("+{about}{} -{about}{}", counts.added, counts.removed),
    };
    let mut cells = vec![title, history.clock(edit.at), size, maker(version, history)];
    cells.extend(is_by_agent(version).then(|| if is_mid_edit { "mid-edit" } else { "final" }.into()));
    cells
}

fn maker(Version { edit, .. }: &Version, history: &dyn History) -> String {
    let doubt = match edit.author {
        Author::Outside => return "outside".into(),
        Author::Undo => return "undo by the user".into(),
        Author::Redo => return "redo by the user".into(),
        Author::Uncertain => "perhaps ",
        Author::Agent => "",
    };
    let Some(turn) = edit.turn.and_then(|turn| history.turn(turn)) else { return format!("{doubt}an agent") };
    let call =
        edit.call.and_then(|call| history.call(call)).map(|call| format!(", call {} {}", call.id, call.tool));
    let session = crate::session_id::short(&turn.session);
    let session = if turn.session == turn.agent { String::new() } else { format!(" session {session}") };
    shown(&format!("{doubt}turn {}{}, {}{session}", turn.turn, call.unwrap_or_default(), turn.agent))
}
