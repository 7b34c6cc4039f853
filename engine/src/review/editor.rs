//! Reads and saves the workspace's small UTF-8 files for a text box. It never creates one.

use super::perform::{Job, Owner};
use super::{Review, TreeView};
use crate::Result;
use std::collections::BTreeMap;
use turnback_core::history::{Author, Edit, State};
use turnback_core::paths;
use turnback_core::retype::{editable, retype};
use turnback_core::undo::{self, Plan, Scope, Verdict, Workspace};
use turnback_core::versions::Versions;
use turnback_core::wire::{apply, wire, wire_union};

const MAX_BYTES: usize = 1 << 20;

#[apply(wire_union)]
pub enum Opened {
    /// `text` has LF line ends and no byte order mark. Saving puts the file's own back.
    Text {
        text: String,
        version: String,
    },
    Refused {
        reason: EditorRefusal,
    },
}

#[apply(wire)]
#[derive(Copy)]
pub enum EditorRefusal {
    Outside,
    Missing,
    TooLarge,
    NotText,
    /// Only from a save: the file is no longer the version that was opened.
    Changed,
}

struct EditableFile {
    path: String,
    bytes: Vec<u8>,
    text: String,
    version: String,
}

impl Review {
    fn read_editable(&self, name: &str) -> Result<Result<EditableFile, EditorRefusal>> {
        let (disk, ignore) = (&self.context.disk, &self.context.ignore);
        let path = disk.reached_by(name, None).pop().unwrap_or_default();
        ignore.expire();
        let size = match disk.find(&path)?.stat().filter(|stat| stat.is_file()) {
            _ if paths::is_outside(&path) || ignore.is_off_limits(&path) => {
                return Ok(Err(EditorRefusal::Outside));
            }
            None => return Ok(Err(EditorRefusal::Missing)),
            Some(stat) if stat.size > MAX_BYTES as f64 => return Ok(Err(EditorRefusal::TooLarge)),
            Some(stat) => stat.size as usize,
        };
        let bytes = disk.read(&path, size)?;
        let version = self.context.store.versions.hash_of(&bytes);
        Ok(editable(&bytes)
            .map(|text| EditableFile { path, bytes, text, version })
            .ok_or(EditorRefusal::NotText))
    }

    /// The files with pending changes that have been renamed since, each with its name now.
    pub fn pending_renames(&self) -> Result<BTreeMap<String, String>> {
        let store = &self.context.store;
        store.reading(|| {
            let (edits, view) = (store.edits_in(&Scope::ALL_PENDING)?, TreeView::new(&self.context));
            let latest: BTreeMap<&str, &Edit> = edits.iter().map(|edit| (&*edit.path, edit)).collect();
            let renamed = |edit: &Edit| Some((edit.path.clone(), undo::renamed_to(edit, &view)?));
            Ok(latest.into_values().filter_map(renamed).collect())
        })
    }

    pub fn open_for_editing(&self, path: &str) -> Result<Opened> {
        Ok(match self.read_editable(path)? {
            Ok(EditableFile { text, version, .. }) => Opened::Text { text, version },
            Err(reason) => Opened::Refused { reason },
        })
    }

    /// Writes what the user typed, as their own edit, if the file still is the `version` that they opened.
    pub fn save_edited(&self, path: &str, version: &str, text: String) -> Result<Opened> {
        let refused = |reason| Ok(Opened::Refused { reason });
        let file = match self.read_editable(path)? {
            Ok(file) if file.version == version => file,
            other => return refused(other.err().unwrap_or(EditorRefusal::Changed)),
        };
        let bytes = retype(&file.bytes, &text);
        if bytes.len() > MAX_BYTES {
            return refused(EditorRefusal::TooLarge);
        }
        if editable(&bytes).is_none() {
            return refused(EditorRefusal::NotText);
        }
        let plan = |view: &TreeView| {
            let mut plan = undo::revert(&file.path, &State::File { hash: view.offer(&bytes), mode: 0 }, view);
            if view.state(&file.path).hash() != Some(version) {
                plan.outcome.verdict = Verdict::Stale;
            }
            Ok((plan, ()))
        };
        let remember = |plan: &Plan, (): &()| {
            self.save_writes(&plan.writes, Author::Outside, Owner::default(), None).map(|()| None)
        };
        let job = Job { dry_run: false, paths: [file.path.clone()].into(), plan: &plan, remember: &remember };
        match self.perform(&job)?.verdict {
            Verdict::Done | Verdict::Nothing => {
                Ok(Opened::Text { text, version: self.context.store.versions.hash_of(&bytes) })
            }
            _ => refused(EditorRefusal::Changed),
        }
    }
}
