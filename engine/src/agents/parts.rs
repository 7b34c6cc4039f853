//! What a turn did in other workspaces, each of which keeps its own part.

use super::delivery::part_key;
use super::reach::real_path;
use crate::location::has_store;
use crate::store::{LogRequest, PartState};
use crate::{Result, Workspace, WorkspaceOptions};
use turnback_core::history::Turn;
use turnback_core::review::TurnSummary;
use turnback_core::undo::{Remainder, remainder};

pub struct TurnPart {
    pub workspace: Workspace,
    /// As that workspace numbers it.
    pub summary: TurnSummary,
}

fn open_part(home: &Workspace, turn: &Turn, root: &str) -> Result<Option<TurnPart>> {
    let context = &home.context;
    if !has_store(&*context.world, &context.home, root) {
        return Ok(None);
    }
    let options = WorkspaceOptions { home: Some(context.home.clone()), exact: true, ..Default::default() };
    let workspace = Workspace::open(&context.world, root, options)?;
    workspace.review.catch_up()?;
    let request =
        LogRequest { session: Some(turn.session.clone()), key: Some(part_key(turn)), ..Default::default() };
    Ok(workspace.review.log(&request)?.pop().map(|summary| TurnPart { workspace, summary }))
}

/// Those that changed something. One whose history cannot be read does not hide this one's.
pub fn other_parts(workspace: &Workspace, turn: &Turn) -> Result<Vec<TurnPart>> {
    let roots = workspace.context.store.parts_of(turn.turn, &[PartState::Changed])?;
    Ok(roots.iter().filter_map(|root| open_part(workspace, turn, root).ok()?).collect())
}

/// The part that holds all these absolute paths: of this turn, or else the latest that has changes to them
/// that are not yet undone. Nothing if no turn reached another workspace that holds them.
pub fn part_holding(workspace: &Workspace, turn: Option<u32>, paths: &[String]) -> Result<Option<TurnPart>> {
    let (world, store) = (&*workspace.context.world, &workspace.context.store);
    let paths: Vec<String> = paths.iter().map(|path| real_path(world, path).0).collect();
    let is_within = |path: &str, root: &str| world.platform().is_within(path, root);
    // This workspace may itself lie in the other, as a worktree does.
    let holds = |root: &str, path: &String| {
        is_within(path, root) && !(is_within(path, workspace.root()) && is_within(workspace.root(), root))
    };
    let mut latest = None;
    for (number, root) in if paths.is_empty() { Vec::new() } else { store.all_parts()? } {
        if turn.is_some_and(|turn| turn != number) || !paths.iter().all(|path| holds(&root, path)) {
            continue;
        }
        let Some(part) = open_part(workspace, &store.existing_turn(number)?, &root)? else { continue };
        let is_open = |path: &String| {
            let own = Some(part.workspace.context.disk.locate(path, None)).filter(|own| !own.is_empty());
            remainder(&part.summary, own.as_deref()) != Remainder::None
        };
        if turn.is_some() || paths.iter().any(is_open) {
            return Ok(Some(part));
        }
        latest = latest.or(Some(part));
    }
    Ok(latest)
}
