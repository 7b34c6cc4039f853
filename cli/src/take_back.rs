//! The conversation around an undo, a restore or a redo.

use crate::context::with_history;
use crate::exit::{Exit, Result};
use crate::settle::{conflicts_of, print_key, settle};
use crate::terminal::{Style, ask_key, can_ask, paint, print, print_all, print_json};
use crate::text::conflict::use_text;
use crate::text::notice::notices_text;
use crate::text::outcome::{files_text, obstacles_text, other_sessions_text, remedy_text};
use crate::text::turn::prompt_text;
use serde_json::json;
use turnback_core::undo::{Outcome, Remedy, UndoOptions, Verdict};
use turnback_engine::Workspace;

pub const REDO_HINT: &str = "`turnback redo` takes this back.";

#[derive(clap::Args, Default)]
pub struct UndoFlags {
    /// Do what is safe, and leave the rest
    #[arg(long)]
    partial: bool,
    /// Take the uncertain changes too
    #[arg(long)]
    uncertain: bool,
    /// At a conflict, also take back the later hunks that build on it
    #[arg(long, group = "way")]
    with_later: bool,
    /// Write git's markers at each conflict, and exit with 3
    #[arg(long, group = "way")]
    merge: bool,
    /// The conflicts are settled: leave those lines as they are, and mark it undone
    #[arg(long, group = "way")]
    resolved: bool,
    /// Overwrite the lines that clash (`turnback redo` takes that back)
    #[arg(long)]
    force: bool,
    /// Say what would be written, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    pub json: bool,
}

pub struct Wording {
    /// "undo turn 3"
    pub request: String,
    /// "Undid turn 3"
    pub done: String,
    /// What to do if that was a mistake.
    pub afterwards: Option<&'static str>,
    /// Of the turn, if it is one.
    pub prompt: Option<String>,
}

type Attempt<'a> = &'a dyn Fn(UndoOptions) -> turnback_engine::Result<Outcome>;

impl UndoFlags {
    /// Like `context::with_history`, but a refusal that comes before there is a plan still owes `--json` an outcome.
    pub fn with_history(&self, work: impl FnOnce(&Workspace) -> Result) -> Result {
        with_history(work).inspect_err(|stop| {
            if self.json && stop.exit == Exit::REFUSED {
                print_json(&json!({
                    "verdict": Verdict::Nothing, "dryRun": self.dry_run, "digest": "",
                    "files": [], "obstacles": [], "remedies": [], "running": [], "uses": [],
                }));
            }
        })
    }

    pub fn options(&self) -> UndoOptions {
        let UndoFlags { partial, uncertain, with_later, merge, resolved, force, dry_run, .. } = *self;
        UndoOptions {
            partial,
            uncertain,
            with_later,
            merge,
            resolved,
            force,
            dry_run,
            ..UndoOptions::default()
        }
    }

    pub fn take_back(&self, attempt: Attempt, wording: &Wording) -> Result {
        let (options, json, dry_run) = (self.options(), self.json, self.dry_run);
        let may_ask = can_ask() && !json && !dry_run;
        let Some(options) = (if may_ask { negotiate(attempt, options, wording)? } else { Some(options) })
        else {
            print("Nothing was written.");
            return Ok(Exit::REFUSED);
        };
        let outcome = attempt(options)?;
        if json {
            print_json(&outcome);
        } else {
            print_report(&outcome, wording);
            print_options(&outcome);
        }
        Ok(match outcome.verdict {
            Verdict::Done if has_markers(&outcome) => Exit::MARKED,
            Verdict::Done => Exit::DONE,
            _ => Exit::REFUSED,
        })
    }
}

fn has_markers(outcome: &Outcome) -> bool {
    outcome.files.iter().any(|file| file.markers > 0)
}

fn print_report(outcome: &Outcome, Wording { request, done, afterwards, prompt }: &Wording) {
    match outcome.verdict {
        Verdict::Stale => return print("The files changed meanwhile. Nothing was written; try again."),
        Verdict::Refused => {
            print(format_args!("Cannot {request}. Nothing was written."));
            print_all(
                prompt
                    .iter()
                    .filter(|it| !it.is_empty())
                    .map(|prompt| paint(Style::Dim, format_args!("  > {}", prompt_text(prompt)))),
            );
        }
        Verdict::Nothing => {
            print(format_args!("There is nothing to {}.", request.split(' ').next().unwrap_or_default()))
        }
        Verdict::Done => {
            print(match outcome.dry_run {
                true => format!("This would {request}:"),
                false if has_markers(outcome) => format!("Began to {request}:"),
                false => format!("{done}:"),
            });
            print_all(files_text(outcome));
            if outcome.files.is_empty() {
                print("  No file needed writing.");
            }
        }
    }
    if outcome.verdict != Verdict::Refused && !outcome.obstacles.is_empty() {
        print("Left as it is:");
    }
    print_all(obstacles_text(outcome));
    print_all(other_sessions_text(outcome));
    if outcome.verdict == Verdict::Done {
        print_all(outcome.uses.iter().map(use_text));
    }
    if outcome.verdict != Verdict::Refused && !outcome.notices.is_empty() {
        print("Not part of this undo:");
        print_all(notices_text(&outcome.notices));
    }
    if outcome.verdict == Verdict::Done && !outcome.dry_run {
        if has_markers(outcome) {
            print("Edit the marked lines, then give the same command with --resolved in place of --merge.");
        }
        print_all(afterwards.map(|hint| paint(Style::Dim, hint)));
    }
}

fn has_remedies(outcome: &Outcome) -> bool {
    outcome.verdict == Verdict::Refused && !outcome.remedies.is_empty()
}

fn print_options(outcome: &Outcome) {
    if has_remedies(outcome) {
        print("To go on, add one of:");
        print_all(
            outcome
                .remedies
                .iter()
                .map(|&remedy| remedy_text(remedy, outcome))
                .map(|(name, effect)| format!("  --{name:10} {effect}")),
        );
    }
}

/// The options with the way on that the user picks. Nothing if they pick none.
fn ask_for_way(preview: &Outcome, mut options: UndoOptions) -> Result<Option<UndoOptions>> {
    print("");
    let can_settle = !conflicts_of(preview).is_empty();
    if can_settle {
        print_key('s', "settle the conflicts one at a time");
    }
    let key_of = |remedy: Remedy| remedy_text(remedy, preview).0.chars().next();
    for &remedy in &preview.remedies {
        print_key(key_of(remedy).unwrap_or_default(), &remedy_text(remedy, preview).1);
    }
    let key = ask_key("Choose, or press any other key to leave it: ");
    match preview.remedies.iter().find(|&&remedy| key_of(remedy) == key) {
        Some(Remedy::Partial) => options.partial = true,
        Some(Remedy::Uncertain) => options.uncertain = true,
        Some(Remedy::WithLater) => options.with_later = true,
        Some(Remedy::Merge) => options.merge = true,
        Some(Remedy::Force) => options.force = true,
        None if can_settle && key == Some('s') => match settle(preview)? {
            Some(choices) => options.choices.extend(choices),
            None => return Ok(None),
        },
        None => return Ok(None),
    }
    Ok(Some(options))
}

fn is_confirmed(preview: &Outcome, wording: &Wording) -> bool {
    if preview.running.is_empty() && !preview.files.iter().any(|file| file.incidental) {
        return true;
    }
    print_report(preview, wording);
    if !preview.running.is_empty() {
        let turns = preview.running.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        print(paint(
            Style::Yellow,
            format_args!("Turn {turns} has not ended, so an agent may still be writing."),
        ));
    }
    matches!(ask_key("Go on? [Y/n] "), Some('y' | '\n'))
}

/// Previews, and asks where there is a choice to make. Nothing if the user declines.
fn negotiate(attempt: Attempt, mut options: UndoOptions, wording: &Wording) -> Result<Option<UndoOptions>> {
    let mut has_asked = false;
    loop {
        let preview = attempt(UndoOptions { dry_run: true, ..options.clone() })?;
        if !has_remedies(&preview) {
            let goes_on = has_asked || preview.verdict != Verdict::Done || is_confirmed(&preview, wording);
            return Ok(goes_on.then_some(UndoOptions { expect: Some(preview.digest), ..options }));
        }
        print_report(&preview, wording);
        let Some(chosen) = ask_for_way(&preview, options)? else { return Ok(None) };
        options = chosen;
        has_asked = true;
    }
}
