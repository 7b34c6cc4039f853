//! What a command works on: the workspace here, and the turn and paths meant.

use crate::exit::{Result, failure, refusal};
use crate::native::{spell_path, utc_offset, world};
use crate::terminal::plain;
use std::ffi::OsStr;
use turnback_core::notice::quoted;
use turnback_core::review::TurnSummary;
use turnback_core::time::second_text;
use turnback_engine::location::{default_home, find_root, is_work_tree};
use turnback_engine::project::{deleted_roots_around, find_recorded_root};
use turnback_engine::world::IoFault;
use turnback_engine::{Workspace, WorkspaceOptions};

const NO_HISTORY: &str =
    "Nothing has been recorded here. Start with `turnback install` or `turnback run -- COMMAND`.";

fn way_back(root: &str) -> Result<String> {
    let Some(at) = open_root(root)?.review.time_before_deletion()? else { return Ok("undo".into()) };
    Ok(format!("restore --at '{}.{:03}'", second_text(at, utc_offset), at as u64 % 1000))
}

/// How to get back each deleted project at, above or inside the folder, with `separator` before each.
fn deleted_projects_text(folder: &str, separator: char) -> String {
    let advice = |root: String| {
        let (word, command) = (quoted(&root), way_back(&root).ok()?);
        Some(format!(
            "{separator}{} was deleted, and its history remains. \
             To bring it back: mkdir -p {word} && cd {word} && turnback {command}",
            plain(&root),
            word = plain(&word)
        ))
    };
    deleted_roots_around(&*world(), folder, &home()).into_iter().filter_map(advice).collect()
}

fn no_history_with(separator: char) -> String {
    let advice = current_folder().map(|folder| deleted_projects_text(&folder, separator));
    NO_HISTORY.to_owned() + &advice.unwrap_or_default()
}

pub fn no_history_text() -> String {
    no_history_with('\n')
}

pub fn current_folder() -> Result<String> {
    world().current_folder().map_err(|error| match error.fault {
        // An undo can remove the very folder that it was run in.
        IoFault::Missing => {
            let advice =
                world().env("PWD").map(|folder| deleted_projects_text(&folder, ' ')).unwrap_or_default();
            failure(format!("The current folder no longer exists. Change to one that does.{advice}"))
        }
        _ => failure(format!("Cannot tell the current folder: {error}")),
    })
}

pub fn home() -> String {
    default_home(&*world())
}

pub fn recorded_root() -> Result<Option<String>> {
    Ok(find_recorded_root(&*world(), &current_folder()?, &home())?)
}

/// Where recording here would go. Without git, a subfolder of a recorded project belongs to that project.
pub fn root_here() -> Result<String> {
    let root = find_root(&*world(), &current_folder()?)?;
    Ok(if is_work_tree(&*world(), &root) { root } else { recorded_root()?.unwrap_or(root) })
}

/// Makes its store if there is none.
pub fn open_root(root: &str) -> Result<Workspace> {
    Ok(Workspace::open(&world(), root, WorkspaceOptions { exact: true, ..WorkspaceOptions::default() })?)
}

/// Runs `work` on this folder's history, with what interrupted calls changed listed in it. Creates no store.
pub fn with_history<T>(work: impl FnOnce(&Workspace) -> Result<T>) -> Result<T> {
    let workspace = open_root(&recorded_root()?.ok_or_else(|| refusal(no_history_with(' ')))?)?;
    workspace.review.for_one_command(|| work(&workspace))?
}

/// For clap's `value_parser`.
pub fn number(text: &str) -> std::result::Result<u32, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("It must be a whole number from 1 up.")
}

/// For clap's `value_parser`: a time as people type it.
pub fn time(text: &str) -> std::result::Result<f64, String> {
    turnback_core::time::parse(text, world().now(), utc_offset)
}

/// The turn with this number or, with none, the latest that has changes, to `paths` if given, not yet undone.
pub fn turn_meant(workspace: &Workspace, number: Option<u32>, paths: &[String]) -> Result<TurnSummary> {
    if let Some(number) = number {
        return Ok(workspace.review.turn(number)?);
    }
    workspace.review.latest_open_turn(paths)?.ok_or_else(|| {
        let to = if paths.is_empty() { String::new() } else { format!(" to {}", paths_text(paths)) };
        refusal(format!("No turn has changes{to} that are not yet undone."))
    })
}

/// The history's name for a path as it was typed.
pub fn path_meant(workspace: &Workspace, typed: impl AsRef<OsStr>) -> Result<String> {
    Ok(workspace.context.path_meant(&spell_path(typed), Some(&current_folder()?))?)
}

pub fn paths_meant(workspace: &Workspace, typed: &[impl AsRef<OsStr>]) -> Result<Vec<String>> {
    typed.iter().map(|typed| path_meant(workspace, typed)).collect()
}

pub fn paths_text(paths: &[String]) -> String {
    paths.iter().map(|path| if path.is_empty() { "." } else { path }).collect::<Vec<_>>().join(", ")
}
