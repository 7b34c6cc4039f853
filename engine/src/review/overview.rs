//! Where the review stands, at a glance.

use super::{Review, TreeView};
use crate::Result;
use crate::store::{Checkpoint, LogRequest, Unprotected};
use std::collections::BTreeSet;
use std::rc::Rc;
use turnback_core::history::{Edit, Status, Turn};
use turnback_core::record::capture::MAX_WHOLE_BYTES;
use turnback_core::review::TurnSummary;
use turnback_core::undo::{StatusChange, has_markers_of, renamed_to};
use turnback_core::wire::{apply, wire};

const LISTED_TURNS: u32 = 20;

#[apply(wire)]
#[derive(Default)]
pub struct Overview {
    pub root: String,
    /// The latest turns that have changes neither kept nor undone, with only those files. Oldest first.
    pub pending: Vec<TurnSummary>,
    /// How many there are in all.
    pub pending_turns: u32,
    /// Turns that have not reported their end.
    pub running: Vec<Turn>,
    /// Pending changes that may not be the agent's.
    pub uncertain: Vec<FileOfTurn>,
    /// Files that still hold the conflict markers of an undo of one of the listed turns.
    pub marked: Vec<FileOfTurn>,
    /// Files that no undo could bring back.
    pub unprotected: Vec<Unprotected>,
    /// How many comments no agent has been given yet.
    pub waiting_comments: u32,
    pub checkpoints: Vec<Checkpoint>,
}

#[apply(wire)]
pub struct FileOfTurn {
    pub turn: u32,
    pub path: String,
}

impl Review {
    /// With how many were passed over, since all that is pending in them is folders or edits that cancel out.
    fn latest_pending(&self) -> Result<(Vec<TurnSummary>, u32)> {
        let mut request = LogRequest { pending: true, limit: Some(LISTED_TURNS), ..LogRequest::default() };
        let (mut listed, mut passed_over) = (Vec::new(), 0);
        while listed.len() < LISTED_TURNS as usize {
            let page = self.log(&request)?;
            let Some(oldest) = page.first() else { break };
            (request.before, request.limit) = (Some(oldest.turn.turn), Some(LISTED_TURNS * 10));
            for mut summary in page.into_iter().rev() {
                let changes = &mut summary.changes;
                changes
                    .files
                    .retain(|file| matches!(file.status, Status::Pending | Status::Mixed) && !file.finished);
                changes.counts = changes.files.iter().map(|file| file.counts).sum();
                changes.outside.clear();
                if changes.files.is_empty() { passed_over += 1 } else { listed.push(summary) }
            }
        }
        Ok((listed.into_iter().take(LISTED_TURNS as usize).rev().collect(), passed_over))
    }

    fn marked_files(&self, pending: &[TurnSummary]) -> Result<Vec<FileOfTurn>> {
        let (store, disk, mut marked) = (&self.context.store, &self.context.disk, Vec::new());
        for summary in pending {
            let turn = summary.turn.turn;
            let read = |path: &str| {
                let stat = disk.stat(path).filter(|stat| stat.is_file() && stat.size <= MAX_WHOLE_BYTES)?;
                disk.read(path, stat.size as usize).ok().map(Rc::from)
            };
            let marks = store.status_changes(&store.undos_of_turn(turn)?)?.into_iter().map(|it| it.change);
            let is_pending =
                |mark: &StatusChange| mark.turn == Some(turn) && mark.after.status != Status::Undone;
            let edits = self.edits_changed_by(&marks.filter(is_pending).collect::<Vec<_>>())?;
            let name = |edit: Edit| renamed_to(&edit, &TreeView::new(&self.context)).unwrap_or(edit.path);
            let written: BTreeSet<String> = edits.into_iter().map(name).collect();
            let paths = written.into_iter().filter(|path| has_markers_of(read(path), Some(turn)));
            marked.extend(paths.map(|path| FileOfTurn { turn, path }));
        }
        Ok(marked)
    }

    /// It scans nothing.
    pub fn overview(&self) -> Result<Overview> {
        let store = &self.context.store;
        let (pending, passed_over) = self.latest_pending()?;
        store.reading(|| {
            let uncertain = store.uncertain_paths()?.into_iter();
            Ok(Overview {
                root: self.context.disk.root.clone(),
                marked: self.marked_files(&pending)?,
                pending,
                pending_turns: store.count_pending_turns()?.saturating_sub(passed_over),
                running: store.running_turns(self.context.now())?,
                uncertain: uncertain.map(|(turn, path)| FileOfTurn { turn, path }).collect(),
                unprotected: store.unprotected()?,
                waiting_comments: store.untold_comments()?.len() as u32,
                checkpoints: store.checkpoints()?,
            })
        })
    }
}
