use crate::context::with_history;
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::target::{Meant, TargetFlags};
use crate::terminal::{is_watched, page, print, print_all, print_bytes, warn};
use crate::text::diff::{change_heading, has_rows, row_text};
use crate::text::turn::turn_heading;
use std::collections::{HashMap, HashSet};
use turnback_core::review::{Change, Content};
use turnback_core::rows::RowRequest;
use turnback_engine::review::{Pair, Review, RowsRequest};

const ROWS_AT_ONCE: u32 = 2000;

/// Show what a turn changed; piped, a patch that `git apply` takes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnback diff 3 --file src    what turn 3 changed under src
  turnback diff > turn.patch    the latest turn, as a patch")]
pub struct Diff {
    #[command(flatten)]
    target: TargetFlags,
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

fn print_rows(review: &Review, changes: &[Change]) -> Result<()> {
    let mut hunks_so_far: HashMap<&str, usize> = HashMap::new();
    for change in changes {
        print("");
        print_all(change_heading(change));
        let hunks_before = hunks_so_far.entry(&change.path).or_default();
        let count = if has_rows(change) { change.rows.unified } else { 0 };
        for start in (0..count).step_by(ROWS_AT_ONCE as usize) {
            let rows = RowRequest { start, count: ROWS_AT_ONCE, ..RowRequest::default() };
            let window =
                review.rows(&RowsRequest { pair: Pair::Change { change: change.id.clone() }, rows })?;
            print_all(window.rows.iter().flat_map(|row| row_text(row, change, *hunks_before)));
        }
        *hunks_before += change.hunks.len();
    }
    Ok(())
}

impl Run for Diff {
    fn run(self) -> Result {
        with_history(|workspace| {
            let Meant { target, turn, .. } = self.target.meant(workspace, None)?;
            let changes = workspace.review.changes_of(&target)?;
            if !is_watched() {
                return print_patch(&workspace.review, &changes);
            }
            page();
            print_all(turn.iter().flat_map(turn_heading));
            print_rows(&workspace.review, &changes)
        })?;
        Ok(Exit::DONE)
    }
}
