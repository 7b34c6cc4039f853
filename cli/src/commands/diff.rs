use crate::context::with_history;
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::target::{Meant, TargetFlags};
use crate::terminal::{Style, is_watched, page, paint, print, print_all, print_bytes, warn};
use crate::text::diff::{all_rows, change_heading, row_text};
use crate::text::notice::notices_text;
use crate::text::turn::{file_text, turn_heading};
use crate::text::{counts_text, plural};
use std::collections::{HashMap, HashSet};
use turnback_core::review::{Change, Content, TurnSummary};
use turnback_engine::review::Review;

/// Show what a turn changed; piped, a patch that `git apply` takes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnback diff 3 --file src    what turn 3 changed under src
  turnback diff 3..5 --stat     the files of three turns
  turnback diff --pending       all that is neither kept nor undone
  turnback diff > turn.patch    the latest turn, as a patch")]
pub struct Diff {
    #[command(flatten)]
    target: TargetFlags,
    /// All that is neither kept nor undone
    #[arg(long, conflicts_with_all = ["turns", "edit"])]
    pending: bool,
    /// Only the files and their counts
    #[arg(long)]
    stat: bool,
    /// Hide changes of whitespace; piped, the result is not a patch
    #[arg(short = 'w', long)]
    ignore_whitespace: bool,
    /// Show the lines of lock files and generated files too
    #[arg(long)]
    generated: bool,
}

fn why_left_out(change: &Change) -> &'static str {
    match change.content {
        _ if change.outside_root => "it lies outside the workspace",
        Content::Fragment => "only excerpts are known, which a terminal or `turnback review` shows",
        _ => "its contents are not in the history",
    }
}

fn print_patch(review: &Review, changes: &[Change]) -> Result<()> {
    let mut warned = HashSet::new();
    for change in changes {
        match if change.outside_root { None } else { review.patch(change)? } {
            Some(patch) => print_bytes(&patch),
            None if warned.insert(&change.path) => {
                warn(&format!("{} is left out of the patch: {}.", change.path, why_left_out(change)));
            }
            None => {}
        }
    }
    Ok(())
}

fn print_stat(changes: &[Change]) {
    print_all(changes.iter().map(file_text));
    let files = changes.iter().map(|change| &change.path).collect::<HashSet<_>>().len();
    print(format_args!(
        "{} {}",
        plural(files, "file"),
        counts_text(changes.iter().map(|change| change.counts).sum())
    ));
}

impl Diff {
    fn is_patch(&self) -> bool {
        !is_watched() && !self.stat && !self.ignore_whitespace
    }

    fn print(
        &self,
        review: &Review,
        changes: &[Change],
        named: &[String],
        turn: Option<&TurnSummary>,
    ) -> Result<()> {
        let notices = turn.filter(|_| named.is_empty()).map_or(&[][..], |turn| &turn.changes.notices);
        if self.is_patch() {
            notices.iter().for_each(|notice| warn(&notice.text()));
            return print_patch(review, changes);
        }
        page();
        print_all(turn.into_iter().filter(|_| is_watched()).flat_map(turn_heading));
        match () {
            _ if self.pending && changes.is_empty() => print("Nothing is pending."),
            _ if self.stat => print_stat(changes),
            _ => self.print_rows(review, changes, named)?,
        }
        print_all(notices_text(notices));
        Ok(())
    }

    /// A generated file is folded unless it is among the `named`.
    fn print_rows(&self, review: &Review, changes: &[Change], named: &[String]) -> Result<()> {
        let mut hunks_so_far: HashMap<&str, usize> = HashMap::new();
        for change in changes {
            print("");
            print_all(change_heading(change));
            let hunks_before = hunks_so_far.entry(&change.path).or_default();
            if change.generated && !self.generated && !named.contains(&change.path) {
                print(paint(Style::Dim, "A generated file. --generated shows its lines."));
            } else {
                let rows = all_rows(review, change, self.ignore_whitespace)?;
                print_all(rows.iter().flat_map(|row| row_text(row, change, *hunks_before)));
            }
            *hunks_before += change.hunks.len();
        }
        Ok(())
    }
}

impl Run for Diff {
    fn run(mut self) -> Result {
        with_history(|here| {
            let part = self.target.follow(here)?;
            let workspace = part.as_ref().unwrap_or(here);
            let Meant { target, turn, .. } = if self.pending {
                self.target.pending(workspace)
            } else {
                self.target.meant(workspace, None)
            }?;
            let changes = workspace.review.changes_of(&target)?;
            let print =
                |changes: &[Change]| self.print(&workspace.review, changes, &target.paths, turn.as_ref());
            // Rows show each hunk's status, and a patch or a count cannot.
            match self.pending && (self.stat || self.is_patch()) {
                true => workspace.review.with_pending_parts(&changes, print)?,
                false => print(&changes),
            }
        })?;
        Ok(Exit::DONE)
    }
}
