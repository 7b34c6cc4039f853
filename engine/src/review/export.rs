//! All that an exported page shows.

use super::export_secrets::FilteredSecrets;
use super::{ChangesRequest, Review};
use crate::store::LogRequest;
use crate::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::history::{State, UncapturedReason};
use turnback_core::review::{Change, ChangeSet, Content, TurnSummary};
use turnback_core::undo::Scope;
use turnback_core::wire::{apply, wire};

/// The page must fit in one JavaScript string, escapes included.
const MAX_MEBIBYTES: usize = 64;
/// Binary files that the page can show.
const IMAGES: [&str; 9] = ["png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "ico", "svg"];

#[apply(wire)]
pub struct Export {
    pub name: String,
    pub turns: Vec<TurnSummary>,
    /// The page opens on the first.
    pub views: Vec<ExportedView>,
    /// By hash.
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, ExportedVersion>"))]
    pub versions: BTreeMap<String, ExportedVersion>,
    /// The private files, whose contents were left out.
    pub withheld: Vec<String>,
    /// The secrets that were replaced by a note.
    pub filtered: Vec<FilteredSecrets>,
}

#[apply(wire)]
pub struct ExportedView {
    pub scope: Scope,
    pub set: ChangeSet,
}

/// Text stays text, so that people and secret scanners can search the export.
#[apply(wire)]
pub enum ExportedVersion {
    Text(String),
    Base64(String),
}

/// Even the hashes go: a short secret can be guessed from its hash.
pub(super) fn withhold(change: &mut Change) {
    let unknown = State::Uncaptured { reason: UncapturedReason::NoSnapshot };
    (change.before, change.after) = (unknown.clone(), unknown);
    (change.withheld, change.content) = (true, Content::Unchanged);
    (change.view, change.hunks, change.rows) = Default::default();
}

fn is_shown(change: &Change) -> bool {
    match change.content {
        Content::Text | Content::Link | Content::Fragment => true,
        Content::Binary => {
            change.path.rsplit_once('.').is_some_and(|(_, ending)| IMAGES.contains(&&*ending.to_lowercase()))
        }
        _ => false,
    }
}

impl Review {
    /// Of the turn, or of its whole session.
    pub fn export(&self, turn: TurnSummary, whole_session: bool) -> Result<Export> {
        let session = whole_session.then(|| turn.turn.session.clone());
        let mut turns = match session {
            Some(_) => self.log(&LogRequest { session: session.clone(), ..LogRequest::default() })?,
            None => vec![turn],
        };
        let of_turns = turns.iter().map(|summary| Scope::Turn { turn: summary.turn.turn });
        let view_of = |scope: Scope| {
            let set = self.changes(&ChangesRequest { scope: scope.clone(), path: None, first: None })?;
            Ok(ExportedView { scope, set: (*set).clone() })
        };
        let scopes = session
            .map(|session| Scope::Session { session, inherited: Vec::new() })
            .into_iter()
            .chain(of_turns);
        let mut views = scopes.map(view_of).collect::<Result<Vec<_>>>()?;
        let mut filtered = self.filter_prompts(&mut turns)?;
        let withheld = self.withhold_private(&mut views)?;
        let shown = views.iter_mut().flat_map(|view| &mut view.set.changes).filter(|change| is_shown(change));
        filtered.extend(self.filter_changes(shown)?);
        let name = self.context.world.platform().file_name(&self.context.disk.root);
        Ok(Export { name, versions: self.versions_in(&views)?, turns, views, withheld, filtered })
    }

    /// Returns the paths withheld.
    fn withhold_private(&self, views: &mut [ExportedView]) -> Result<Vec<String>> {
        let changes: Vec<&mut Change> = views.iter_mut().flat_map(|view| &mut view.set.changes).collect();
        let paths: BTreeSet<String> = changes.iter().flat_map(|change| change.paths()).cloned().collect();
        let private = BTreeSet::from_iter(self.private_paths(Vec::from_iter(paths))?);
        let mut withheld = BTreeSet::new();
        for change in changes.into_iter().filter(|change| change.paths().any(|path| private.contains(path))) {
            withhold(change);
            withheld.insert(change.path.clone());
        }
        Ok(Vec::from_iter(withheld))
    }

    fn versions_in(&self, views: &[ExportedView]) -> Result<BTreeMap<String, ExportedVersion>> {
        let shown = views.iter().flat_map(|view| &view.set.changes).filter(|change| is_shown(change));
        let (mut versions, mut size) = (BTreeMap::new(), 0);
        for state in shown.flat_map(|change| [&change.before, &change.after]) {
            let Some(hash) = state.hash().filter(|hash| !versions.contains_key(*hash)) else { continue };
            let Some(bytes) = self.bytes(state)? else { continue };
            size += bytes.len();
            if size > MAX_MEBIBYTES << 20 {
                return Err(Error::bad_request(format!(
                    "The changed files hold over {MAX_MEBIBYTES} MiB, which is too much for one page. Use turnback diff."
                )));
            }
            let version = match str::from_utf8(&bytes) {
                Ok(text) => ExportedVersion::Text(text.to_owned()),
                Err(_) => ExportedVersion::Base64(BASE64_STANDARD.encode(bytes)),
            };
            versions.insert(hash.to_owned(), version);
        }
        Ok(versions)
    }
}
