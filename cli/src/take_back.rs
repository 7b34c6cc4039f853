//! The conversation around an undo, a restore or a redo.

use crate::context::with_history;
use crate::exit::{Exit, Result};
use crate::terminal::{Style, ask_key, can_ask, paint, print, print_all, print_json};
use crate::text::outcome::{files_text, obstacles_text, remedy_text};
use serde_json::json;
use turnback_core::undo::{Outcome, Remedy, UndoOptions, Verdict};
use turnback_engine::Workspace;

pub const REDO_HINT: &str = "`turnback redo` takes this back.";

#[derive(clap::Args)]
pub struct UndoFlags {
    /// Do what is safe, and leave the rest
    #[arg(long)]
    partial: bool,
    /// Take the uncertain changes too
    #[arg(long)]
    uncertain: bool,
    /// Overwrite the conflicts (`turnback redo` takes that back)
    #[arg(long)]
    force: bool,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub struct Wording {
    /// "undo turn 3"
    pub request: String,
    /// "Undid turn 3"
    pub done: String,
    /// What to do if that was a mistake.
    pub afterwards: Option<&'static str>,
}

type Attempt<'a> = &'a dyn Fn(UndoOptions) -> turnback_engine::Result<Outcome>;

impl UndoFlags {
    /// Like `context::with_history`, but a refusal that comes before there is a plan still owes `--json` an outcome.
    pub fn with_history(&self, work: impl FnOnce(&Workspace) -> Result) -> Result {
        with_history(work).inspect_err(|stop| {
            if self.json && stop.exit == Exit::REFUSED {
                print_json(&json!({
                    "verdict": Verdict::Nothing, "dryRun": self.dry_run, "digest": "",
                    "files": [], "obstacles": [], "remedies": [], "running": [],
                }));
            }
        })
    }

    pub fn take_back(&self, attempt: Attempt, wording: &Wording) -> Result {
        let UndoFlags { partial, uncertain, force, dry_run, json } = *self;
        let options = UndoOptions { partial, uncertain, force, dry_run, ..UndoOptions::default() };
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
        Ok(if outcome.verdict == Verdict::Done { Exit::DONE } else { Exit::REFUSED })
    }
}

fn print_report(outcome: &Outcome, Wording { request, done, afterwards }: &Wording) {
    match outcome.verdict {
        Verdict::Stale => return print("The files changed meanwhile. Nothing was written; try again."),
        Verdict::Refused => print(format_args!("Cannot {request}. Nothing was written.")),
        Verdict::Nothing => {
            print(format_args!("There is nothing to {}.", request.split(' ').next().unwrap_or_default()))
        }
        Verdict::Done => {
            print(if outcome.dry_run { format!("This would {request}:") } else { format!("{done}:") });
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
    if outcome.verdict == Verdict::Done && !outcome.dry_run {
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
                .map(|&remedy| remedy_text(remedy))
                .map(|(name, effect)| format!("  --{name:10} {effect}")),
        );
    }
}

fn ask_for_remedy(remedies: &[Remedy]) -> Option<Remedy> {
    print("");
    for (name, effect) in remedies.iter().map(|&remedy| remedy_text(remedy)) {
        print(format_args!("  {} {effect}", paint(Style::Bold, format_args!("[{}]", &name[..1]))));
    }
    let key = ask_key("Choose, or press any other key to leave it: ")?;
    remedies.iter().copied().find(|&remedy| remedy_text(remedy).0.starts_with(key))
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
        match ask_for_remedy(&preview.remedies) {
            Some(Remedy::Partial) => options.partial = true,
            Some(Remedy::Uncertain) => options.uncertain = true,
            Some(Remedy::Force) => options.force = true,
            None => return Ok(None),
        }
        has_asked = true;
    }
}
