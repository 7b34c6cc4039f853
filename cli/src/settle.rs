//! Settles conflicts one at a time, at the terminal.

use crate::child::{cannot_run, words_of};
use crate::exit::{Result, failure};
use crate::terminal::{Style, ask_key, flush, paint, plain, print, print_all};
use crate::text::conflict::{conflict_text, culprits_text};
use std::path::Path;
use std::process::Command;
use turnback_core::undo::{Choice, Conflict, Obstacle, ObstacleReason, Outcome, Take};

const MAX_LINES: usize = 30;

/// A whole file that is not text counts as one, with no lines.
pub fn conflicts_of(outcome: &Outcome) -> Vec<(&Obstacle, Option<&Conflict>)> {
    let obstacles =
        outcome.obstacles.iter().filter(|it| it.blocking && it.reason == ObstacleReason::Conflict);
    let each = obstacles.flat_map(|obstacle| {
        let whole = (obstacle.overlaps.is_empty() && !obstacle.dependents.is_empty()).then_some(None);
        obstacle.overlaps.iter().map(Some).chain(whole).map(move |conflict| (obstacle, conflict))
    });
    each.collect()
}

pub fn print_key(key: char, effect: &str) {
    print(format_args!("  {} {effect}", paint(Style::Bold, format_args!("[{key}]"))));
}

/// Nothing if the editor fails, which is how git too lets one call it off.
fn edited(text: &str, path: &str) -> Result<Option<String>> {
    let setting =
        ["VISUAL", "EDITOR"].iter().find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
    let words = words_of(setting.as_deref().unwrap_or(if cfg!(windows) { "notepad" } else { "vi" }));
    let (program, arguments) = words.split_first().ok_or_else(|| failure("Set $EDITOR to your editor."))?;
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(Path::new(path).file_name().unwrap_or("conflict".as_ref()));
    std::fs::write(&file, text)?;
    flush();
    let status = Command::new(program)
        .args(arguments)
        .arg(&file)
        .status()
        .map_err(|cause| cannot_run(program.as_ref(), cause))?;
    Ok(if status.success() { Some(std::fs::read_to_string(&file)?) } else { None })
}

/// Nothing if the user leaves off.
pub fn settle(outcome: &Outcome) -> Result<Option<Vec<Choice>>> {
    let conflicts = conflicts_of(outcome);
    let mut choices = Vec::new();
    while let Some(&(obstacle, conflict)) = conflicts.get(choices.len()) {
        let heading =
            format!("Conflict {} of {}: {}", choices.len() + 1, conflicts.len(), plain(&obstacle.path));
        print(format_args!("\n{}", paint(Style::Bold, heading)));
        print_all(match conflict {
            Some(conflict) => conflict_text(conflict, MAX_LINES),
            None => vec![format!("    The whole file, changed by {}", culprits_text(&obstacle.by))],
        });
        let editable = conflict.filter(|conflict| !conflict.cut);
        let ways = [
            Some(('k', Take::Current, "keep what is there now")),
            Some(('u', Take::Wanted, "take the undo (wanted)")),
            conflict
                .and_then(|it| it.suggestion.as_ref())
                .map(|_| ('s', Take::Suggestion, "take the suggestion (or), made word by word")),
            editable.map(|_| ('e', Take::Text, "edit these lines")),
        ];
        ways.iter().flatten().for_each(|(key, _, effect)| print_key(*key, effect));
        let key = ask_key("Choose, or press any other key to leave it all: ");
        let Some(&(_, take, _)) = ways.iter().flatten().find(|way| Some(way.0) == key) else {
            return Ok(None);
        };
        let text = match editable.filter(|_| take == Take::Text) {
            Some(conflict) => edited(&conflict.current, &obstacle.path)?,
            None => None,
        };
        if take != Take::Text || text.is_some() {
            choices.push(Choice {
                conflict: conflict.map_or(&obstacle.path, |it| &it.id).clone(),
                take,
                text,
            });
        }
    }
    Ok(Some(choices))
}
