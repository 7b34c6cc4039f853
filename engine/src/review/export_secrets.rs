//! Taking the secrets out of the prompts and the public files of an export.

use super::Review;
use super::export::withhold;
use crate::Result;
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::history::{Author, Edit, State, Turn};
use turnback_core::review::{Change, Content, TurnSummary, change_set};
use turnback_core::secrets::{filter_file, filter_prompt_beside};
use turnback_core::undo::Scope;
use turnback_core::versions::Versions;
use turnback_core::wire::{apply, wire};

/// A larger private file is data, and no place where a prompt's secret went.
const MAX_PRIVATE_BYTES: usize = 64 << 10;
const MAX_PRIVATE_FILES: usize = 32;

/// Of one turn's prompt, or of one file.
#[apply(wire)]
pub struct FilteredSecrets {
    pub turn: Option<u32>,
    pub path: Option<String>,
    pub kinds: Vec<String>,
}

fn owned(kinds: impl IntoIterator<Item = &'static str>) -> Vec<String> {
    kinds.into_iter().map(str::to_owned).collect()
}

impl Review {
    /// With the kinds of secret that were taken out. What the turn wrote to private files counts as one.
    fn filtered_prompt(&self, turn: &Turn) -> Result<(String, Vec<String>)> {
        let mut edits = self.context.store.edits_of_turn(turn.turn)?;
        let private =
            BTreeSet::from_iter(self.private_paths(edits.iter().map(|edit| edit.path.clone()).collect())?);
        edits.retain(|edit| private.contains(&edit.path));
        edits.sort_by_key(|edit| edit.path.len());
        let mut files = Vec::new();
        for edit in edits.iter().take(MAX_PRIVATE_FILES) {
            files.extend(self.bytes(&edit.before)?.into_iter().chain(self.bytes(&edit.after)?));
        }
        let files: Vec<&[u8]> =
            files.iter().map(|file| &**file).filter(|file| file.len() <= MAX_PRIVATE_BYTES).collect();
        let filtered = filter_prompt_beside(&turn.prompt, &files);
        Ok((filtered.text.into_owned(), owned(filtered.withheld)))
    }

    pub(crate) fn prompt_without_secrets(&self, turn: &Turn) -> Result<String> {
        Ok(self.filtered_prompt(turn)?.0)
    }

    pub(super) fn filter_prompts(&self, turns: &mut [TurnSummary]) -> Result<Vec<FilteredSecrets>> {
        let mut found = Vec::new();
        for TurnSummary { turn, .. } in turns {
            let (prompt, kinds) = self.filtered_prompt(turn)?;
            found.extend((!kinds.is_empty()).then_some(FilteredSecrets {
                turn: Some(turn.turn),
                path: None,
                kinds,
            }));
            turn.prompt = prompt;
        }
        Ok(found)
    }

    pub(super) fn filter_changes<'a>(
        &self,
        changes: impl Iterator<Item = &'a mut Change>,
    ) -> Result<Vec<FilteredSecrets>> {
        let mut found: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for change in changes {
            let kinds = self.context.store.reading(|| Ok(self.filter_change(change)))?;
            if !kinds.is_empty() {
                found.entry(change.path.clone()).or_default().extend(kinds);
            }
        }
        Ok(found
            .into_iter()
            .map(|(path, kinds)| FilteredSecrets { turn: None, path: Some(path), kinds: owned(kinds) })
            .collect())
    }

    /// Makes it a change between the filtered versions. Returns the kinds of secret that those lack.
    fn filter_change(&self, change: &mut Change) -> Vec<&'static str> {
        let (versions, mut kinds) = (&self.context.store.versions, Vec::new());
        let [before, after] = [&change.before, &change.after].map(|state| {
            let filtered = state.hash().and_then(|hash| filter_file(&versions.read(hash)?));
            let (Some(filtered), State::File { mode, .. }) = (filtered, state) else { return state.clone() };
            kinds.extend(filtered.withheld);
            State::File { hash: versions.offer(filtered.text.as_bytes()), mode: *mode }
        });
        if kinds.is_empty() {
            return kinds;
        }
        let edit = Edit::new(change.path.clone(), before, after, Author::Agent, 0.0);
        let scope = Scope::Change { id: edit.id.to_string() };
        let filtered =
            change_set(&scope, None, &[edit], versions, &mut self.comparisons.borrow_mut()).changes.pop();
        match filtered.filter(|it| it.content == Content::Text && it.hunks.len() == change.hunks.len()) {
            Some(mut filtered) => {
                filtered.hunks.iter_mut().zip(&change.hunks).for_each(|(hunk, own)| hunk.status = own.status);
                (change.before, change.after, change.hunks, change.rows) =
                    (filtered.before, filtered.after, filtered.hunks, filtered.rows);
            }
            // One secret took another's place, and a diff of the notes would hide that.
            None => withhold(change),
        }
        kinds
    }
}
