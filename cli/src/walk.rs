//! `review --terminal`: the pending hunks, one at a time.

use crate::exit::{Exit, Result};
use crate::take_back::{UndoFlags, Wording};
use crate::terminal::{Style, ask_key, can_ask, flush, paint, print, print_all, print_bytes, warn};
use crate::text::diff::{all_rows, change_heading, row_text};
use crate::text::turn::prompt_text;
use turnback_core::history::{Author, Status};
use turnback_core::review::{Change, ChangeKind};
use turnback_core::rows::{Row, Span};
use turnback_core::undo::{Scope, Target};
use turnback_engine::Workspace;
use turnback_engine::review::{NewComment, UndoRequest};

const QUESTION: &str = "[k]eep, [u]ndo, [c]omment, [s]kip, [q]uit: ";

#[derive(Default)]
struct Tally {
    kept: u32,
    undone: u32,
    comments: u32,
    skipped: u32,
}

struct Walk<'a> {
    workspace: &'a Workspace,
    tally: Tally,
}

/// Nothing at the end of the input. Empty lines are passed over.
fn read_line(question: &str) -> Option<String> {
    print_bytes(question.as_bytes());
    flush();
    let line = std::io::stdin().lines().map_while(std::io::Result::ok).find(|line| !line.trim().is_empty());
    print_all((!can_ask() || line.is_none()).then_some(""));
    line
}

/// One keypress or, from a pipe, one line.
fn read_key() -> Option<char> {
    if can_ask() { ask_key(QUESTION) } else { read_line(QUESTION)?.trim().to_lowercase().chars().next() }
}

pub fn walk(workspace: &Workspace, scope: Scope) -> Result {
    let mut changes = workspace.review.changes_of(&Target::of(scope))?;
    changes.retain(|change| {
        change.author != Author::Outside && (is_pending(change.status) || pending_hunks(change).count() > 0)
    });
    if changes.is_empty() {
        print("Nothing is pending.");
        return Ok(Exit::DONE);
    }
    let mut walk = Walk { workspace, tally: Tally::default() };
    for change in &changes {
        if !walk.go_through(change)? {
            break;
        }
    }
    let Tally { kept, undone, comments, skipped } = walk.tally;
    print(format_args!("\nKept {kept}, undid {undone}, commented on {comments}, skipped {skipped}."));
    Ok(Exit::DONE)
}

fn is_pending(status: Status) -> bool {
    status == Status::Pending
}

/// Counted from 1.
fn pending_hunks(change: &Change) -> impl Iterator<Item = u32> {
    (1..).zip(&change.hunks).filter(|(_, hunk)| is_pending(hunk.status)).map(|(number, _)| number)
}

impl Walk<'_> {
    /// Returns whether the user goes on.
    fn go_through(&mut self, change: &Change) -> Result<bool> {
        print("");
        print_all(change_heading(change));
        for &number in &change.turns[change.turns.len().saturating_sub(3)..] {
            let prompt = self.workspace.context.store.turn(number)?.map(|turn| prompt_text(&turn.prompt));
            print(format_args!(
                "{} {}",
                paint(Style::Dim, format_args!("turn {number}")),
                paint(Style::Cyan, prompt.unwrap_or_default())
            ));
        }
        if change.generated || pending_hunks(change).count() == 0 {
            return self.ask_about(change, None, None);
        }
        let rows = all_rows(&self.workspace.review, change, false)?;
        let (skipped, mut hunks) =
            (self.tally.skipped, rows.chunk_by(|_, next| !matches!(next, Row::Hunk { .. })));
        for number in pending_hunks(change) {
            let rows = hunks.find(|rows| rows[0] == Row::Hunk { hunk: number }).unwrap_or_default();
            print_all(rows.iter().flat_map(|row| row_text(row, change, 0)));
            let added = || {
                rows.iter().filter_map(|row| {
                    if let Row::Changed { after, .. } = row { Some(after.as_ref()?.number) } else { None }
                })
            };
            let lines = added().min().zip(added().max()).map(|(first, last)| Span::from(first - 1..last));
            if !self.ask_about(
                change,
                Some(number),
                lines.or(Some(change.hunks[number as usize - 1].after)),
            )? {
                return Ok(false);
            }
        }
        // A new name is a part of its own, once the hunks are decided.
        if change.kind != ChangeKind::Renamed || self.tally.skipped > skipped {
            return Ok(true);
        }
        print("The file's new name:");
        self.ask_about(change, None, None)
    }

    fn ask_about(&mut self, change: &Change, hunk: Option<u32>, lines: Option<Span>) -> Result<bool> {
        let review = &self.workspace.review;
        let target =
            Target { hunk, pending_only: true, ..Target::of(Scope::Change { id: change.id.clone() }) };
        loop {
            match read_key() {
                Some('k' | 'y') => self.tally.kept += review.keep(&target).map(|_| 1)?,
                Some('u') => {
                    let wording = Wording {
                        request: "undo it".into(),
                        done: "Undid it".into(),
                        afterwards: None,
                        prompt: None,
                    };
                    let attempt = |options| review.undo(&UndoRequest { target: target.clone(), options });
                    if UndoFlags::default().take_back(&attempt, &wording)? == Exit::REFUSED {
                        continue;
                    }
                    self.tally.undone += 1;
                }
                Some('c') => {
                    self.comment_on(change, lines);
                    continue;
                }
                Some('s' | 'n') => self.tally.skipped += 1,
                Some('q') | None => return Ok(false),
                Some(_) => continue,
            }
            return Ok(true);
        }
    }

    fn comment_on(&mut self, change: &Change, lines: Option<Span>) {
        let Some(text) = read_line("Comment (Ctrl+D for none): ") else { return };
        // Where nothing is left of the file, it goes on what was there.
        let lines = lines.filter(|lines| lines.count > 0);
        let side = if lines.is_some() || !change.before.is_listed() { &change.after } else { &change.before };
        let (lines, version) = (lines.unwrap_or(Span::from(0..1)), side.hash().map(str::to_owned));
        match self.workspace.review.add_comment(&NewComment {
            path: change.path.clone(),
            lines,
            text,
            version,
        }) {
            Ok(_) => self.tally.comments += 1,
            Err(error) => warn(&error.message),
        }
    }
}
