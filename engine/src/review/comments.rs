//! Writing and listing comments.

use super::Review;
use crate::comments::{place_if, take_note, text_of};
use crate::store::StoredComment;
use crate::{Error, Result};
use turnback_core::history::{Author, State};
use turnback_core::paths;
use turnback_core::record::Cause;
use turnback_core::review::comments::Comment;
use turnback_core::review::lines::{MAX_EDITS_BACK, writers_of};
use turnback_core::rows::Span;
use turnback_core::wire::{apply, wire};

const MAX_TEXT_CHARS: usize = 4000;

#[apply(wire)]
#[derive(Default)]
pub struct CommentsRequest {
    /// Only those on this file, or in this folder.
    pub path: Option<String>,
    /// The hash of the version that `lines` are to count in. The file as last recorded by default.
    pub version: Option<String>,
}

#[apply(wire)]
pub struct NewComment {
    pub path: String,
    pub lines: Span,
    pub text: String,
    /// The hash of the version that `lines` count in. The file on disk by default.
    pub version: Option<String>,
}

fn checked(text: &str) -> Result<String> {
    match text.trim().chars().count() {
        0 => Err(Error::bad_request("A comment needs some text.")),
        1..=MAX_TEXT_CHARS => Ok(text.trim().to_owned()),
        _ => Err(Error::bad_request(format!("A comment holds {MAX_TEXT_CHARS} characters at most."))),
    }
}

impl Review {
    /// Oldest first.
    pub fn comments(&self, CommentsRequest { path, version }: &CommentsRequest) -> Result<Vec<Comment>> {
        let (context, store) = (&*self.context, &self.context.store);
        let is_wanted = |own: &str| path.as_ref().is_none_or(|path| paths::is_within(own, path));
        context.ignore.expire();
        store.reading(|| {
            let (shown, mut comments) = (version.as_ref().and_then(|hash| text_of(store, hash)), Vec::new());
            for stored in store.comments()? {
                let Some(mut comment) = place_if(context, &stored, is_wanted)? else { continue };
                if let Some(shown) = &shown {
                    comment.lines =
                        text_of(store, &stored.version).unwrap_or_default().place_in(shown, stored.lines).0;
                }
                comments.push(comment);
            }
            Ok(comments)
        })
    }

    pub fn add_comment(&self, NewComment { path, lines, text, version }: &NewComment) -> Result<Comment> {
        let (store, text, lines) = (&self.context.store, checked(text)?, *lines);
        let version = version.clone().map_or_else(|| self.version_on_disk(path), Ok)?;
        store.transaction(|| {
            // A diff's side may be one that the core derived.
            store.versions.keep_derived(&State::File { hash: version.clone(), mode: 0 }, None)?;
            let refuse = |why: String| Error::bad_request(format!("Cannot comment on {path}: {why}."));
            let written_on =
                text_of(store, &version).ok_or_else(|| refuse("the history has no text for it".into()))?;
            if lines.count == 0 || lines.end() > written_on.count() {
                return Err(refuse(format!("it ends at line {}", written_on.count())));
            }
            let latest = store.next_edit()? - 1;
            // A version that no edit names is compared with what the path's latest edit left.
            let of_unnamed = || {
                Ok::<_, Error>(
                    store.edits_before(path, u32::MAX, 1)?.pop().map_or(latest, |last| last.id - 1),
                )
            };
            let edit = store.edit_leading_to(path, &version)?.map_or_else(of_unnamed, Ok)?;
            let earlier = store.edits_before(path, edit + 1, MAX_EDITS_BACK)?;
            let mut writers = writers_of(written_on, lines, &earlier, &store.versions);
            let turn = writers
                .find(|edit| matches!(edit.author, Author::Agent | Author::Uncertain))
                .and_then(|edit| edit.turn);
            let (id, path, at) = (store.next_comment()?, path.clone(), self.context.now());
            self.save_comment(&StoredComment {
                id,
                path,
                version: version.clone(),
                lines,
                edit,
                text,
                at,
                turn,
                told: false,
            })
        })
    }

    fn version_on_disk(&self, path: &str) -> Result<String> {
        self.context.check_recorded()?;
        self.context.ignore.expire();
        let is_in_root = self.context.disk.locate(path, None) == path && !paths::is_outside(path);
        if !is_in_root || path.is_empty() || self.context.ignore.is_off_limits(path) {
            return Err(Error::bad_request(format!("{path} is not a file of this workspace.")));
        }
        self.recorder.snapshot_named([&path.to_owned()], false, &Cause::default())?;
        let entry = self.context.store.transaction(|| self.context.store.tree.get(path))?;
        let hash = entry.and_then(|entry| entry.state.hash().map(str::to_owned));
        hash.ok_or_else(|| Error::bad_request(format!("{path} is not a text file here.")))
    }

    /// With new text it is news to the agent again.
    pub fn edit_comment(&self, id: u32, text: &str) -> Result<Comment> {
        let text = checked(text)?;
        self.context.store.transaction(|| {
            self.save_comment(&StoredComment { text, told: false, ..self.existing_comment(id)? })
        })
    }

    pub fn remove_comment(&self, id: u32) -> Result<()> {
        let store = &self.context.store;
        store.transaction(|| store.remove_comment(self.existing_comment(id)?.id))
    }

    /// For a host whose agent cannot be told: those not yet told, as text to paste into its chat.
    pub fn take_comments(&self) -> Result<Option<String>> {
        self.context.ignore.expire();
        self.context.store.transaction(|| take_note(&self.context, None))
    }

    fn existing_comment(&self, id: u32) -> Result<StoredComment> {
        self.context
            .store
            .comment(id)?
            .ok_or_else(|| Error::bad_request(format!("There is no comment {id}.")))
    }

    fn save_comment(&self, stored: &StoredComment) -> Result<Comment> {
        self.context.store.save_comment(stored)?;
        Ok(place_if(&self.context, stored, |_| true)?.expect("every path is wanted"))
    }
}
