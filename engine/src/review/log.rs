//! Turns, their calls, and a file's versions.

use super::{Review, TreeView};
use crate::Result;
use crate::store::{LogRequest, LogRow};
use turnback_core::history::{Author, Edit, State, Status};
use turnback_core::query::renamed_from;
use turnback_core::review::compare::Comparison;
use turnback_core::review::{Counts, FileSummary, TurnChanges, TurnSummary, turn_changes};
use turnback_core::undo::{Remainder, Scope, Target, UndoOptions, Verdict, remainder};
use turnback_core::wire::{apply, wire};

const TURNS_AT_ONCE: u32 = 8;

#[apply(wire)]
pub struct CallSummary {
    /// A `call` scope takes it.
    pub key: String,
    pub tool: String,
    /// What a shell call ran.
    pub command: Option<String>,
}

#[apply(wire)]
pub struct HistoryRequest {
    pub path: String,
    /// An edit number, for paging back.
    pub before: Option<u32>,
    /// 50 by default.
    pub limit: Option<u32>,
}

#[apply(wire)]
pub struct FileVersion {
    pub edit: u32,
    pub before: State,
    pub after: State,
    pub author: Author,
    pub turn: Option<u32>,
    pub prompt: Option<String>,
    pub tool: Option<String>,
    pub at: f64,
    #[serde(flatten)]
    pub counts: Counts,
}

impl Review {
    /// Oldest first. Summaries take a diff of every file, so they are stored until an edit changes.
    pub fn log(&self, request: &LogRequest) -> Result<Vec<TurnSummary>> {
        self.refresh();
        let store = &self.context.store;
        let mut summed_up = Vec::new();
        let mut summarize = |(index, LogRow { turn, serial, changes, steps }): (usize, LogRow)| {
            let changes = match changes {
                Some(changes) => changes,
                None => {
                    summed_up.push((index, serial));
                    let edits = store.edits_of_turn(turn.turn)?;
                    let changes =
                        turn_changes(turn.turn, &edits, &store.versions, &mut self.comparisons.borrow_mut());
                    TurnChanges { notices: self.notices_of(turn.turn, &edits)?, ..changes }
                }
            };
            Ok(TurnSummary { turn, changes, steps })
        };
        let former = request.path.as_deref().map_or(Ok(Vec::new()), |path| self.former_names(path))?;
        let log: Vec<TurnSummary> = store.reading(|| {
            store.log_rows(request, &former)?.into_iter().enumerate().map(&mut summarize).collect()
        })?;
        if !summed_up.is_empty() {
            let save = |&(index, serial): &(usize, u32)| {
                store.save_summary(log[index].turn.turn, serial, &log[index].changes)
            };
            // The history must stay readable where it cannot be written.
            let _ = store.transaction_if_free(|| summed_up.iter().try_for_each(save));
        }
        Ok(log)
    }

    /// What the file was called before, the latest first, each with the edit that took that name away.
    fn former_names(&self, path: &str) -> Result<Vec<(String, u32)>> {
        let (store, tree) = (&self.context.store, TreeView::new(&self.context));
        store.reading(|| {
            let (mut names, mut last) = (Vec::new(), (path.to_owned(), u32::MAX));
            while let Some(creation) = store.creation_before(&last.0, last.1)?
                && let Some(former) = renamed_from(&creation, &tree).filter(|former| former.1 < last.1)
            {
                last = former;
                names.push(last.clone());
            }
            Ok(names)
        })
    }

    /// The summary of a turn that must exist.
    pub fn turn(&self, number: u32) -> Result<TurnSummary> {
        let summary = self.log(&LogRequest { turn: Some(number), ..LogRequest::default() })?.pop();
        summary.ok_or_else(|| self.context.store.missing_turn(number))
    }

    /// The latest turn that has changes not yet undone; with `paths`, changes to one of those files or folders.
    pub fn latest_open_turn(&self, paths: &[String]) -> Result<Option<TurnSummary>> {
        let mut request = LogRequest { limit: Some(1), ..LogRequest::default() };
        let former = paths.iter().map(|path| self.former_names(path)).collect::<Result<Vec<_>>>()?.concat();
        let is_renamed_since = |file: &FileSummary| {
            let is_former =
                |(name, until): &(String, u32)| file.path == *name && file.edits.last() < Some(until);
            file.status != Status::Undone && former.iter().any(is_former)
        };
        loop {
            let page = self.log(&request)?;
            let Some(oldest) = page.first().map(|summary| summary.turn.turn) else { return Ok(None) };
            for summary in page.into_iter().rev() {
                if self.is_open(&summary, paths)? || summary.changes.files.iter().any(is_renamed_since) {
                    return Ok(Some(summary));
                }
            }
            (request.before, request.limit) = (Some(oldest), Some(TURNS_AT_ONCE));
        }
    }

    /// With `paths`, one that has a kept change to one of those files or folders.
    pub fn latest_kept_turn(&self, paths: &[String]) -> Result<Option<u32>> {
        self.refresh();
        let (store, root) = (&self.context.store, [String::new()]);
        let latest =
            if paths.is_empty() { &root } else { paths }.iter().map(|path| store.latest_kept_turn(path));
        Ok(latest.collect::<Result<Vec<_>>>()?.into_iter().flatten().max())
    }

    fn is_open(&self, summary: &TurnSummary, paths: &[String]) -> Result<bool> {
        if !paths.is_empty() && !paths.contains(&String::new()) {
            return Ok(paths.iter().any(|path| remainder(summary, Some(path)) == Remainder::Some));
        }
        Ok(match remainder(summary, None) {
            _ if self.has_untold_notices(summary)? => true,
            Remainder::Unknown => {
                let target = Target::of(Scope::Turn { turn: summary.turn.turn });
                self.plan_and_undo(&target, &UndoOptions { dry_run: true, ..UndoOptions::default() })?.verdict
                    != Verdict::Nothing
            }
            known => known == Remainder::Some,
        })
    }

    /// A turn's tool calls that changed something, in order.
    pub fn calls(&self, turn: u32) -> Result<Vec<CallSummary>> {
        let store = &self.context.store;
        let calls = store.calls_with_edits(store.existing_turn(turn)?.turn)?;
        Ok(calls
            .into_iter()
            .map(|call| CallSummary { key: call.key, tool: call.tool, command: call.command })
            .collect())
    }

    /// One file's recorded versions, newest first.
    pub fn history(
        &self,
        HistoryRequest { path, before, limit }: &HistoryRequest,
    ) -> Result<Vec<FileVersion>> {
        let store = &self.context.store;
        let version = |Edit { id, before, after, author, turn, call, at, .. }| {
            Ok(FileVersion {
                prompt: store.turn(turn.unwrap_or(0))?.map(|turn| turn.prompt),
                tool: store
                    .call(call.filter(|_| author != Author::Outside).unwrap_or(0))?
                    .map(|call| call.tool),
                counts: Comparison::new(&before, &after, &store.versions).counts(),
                edit: id,
                before,
                after,
                author,
                turn,
                at,
            })
        };
        store.reading(|| {
            store
                .edits_before(path, before.unwrap_or(u32::MAX), limit.unwrap_or(50))?
                .into_iter()
                .map(version)
                .collect()
        })
    }
}
