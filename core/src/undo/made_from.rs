//! An archive or a copy of something that is gone, where there are no bytes to compare.

use super::only_copy::Origin;
use super::{Workspace, Write};
use crate::history::{Edit, State, UncapturedReason};
use crate::{paths, text};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

/// Nobody writes a new source file this long.
const MIN_DUMP_BYTES: usize = 256 << 10;
/// How gzip, zip, bzip2, xz, zstd, 7-Zip and git's bundles begin.
const ARCHIVE_STARTS: [&[u8]; 8] = [
    b"\x1f\x8b",
    b"PK\x03\x04",
    b"BZh",
    b"\xfd7zXZ",
    b"\x28\xb5\x2f\xfd",
    b"7z\xbc\xaf",
    b"# v2 git bundle",
    b"# v3 git bundle",
];
const TAR_MARK_AT: usize = 257;
const REBUILDABLE: State = State::Uncaptured { reason: UncapturedReason::Rebuildable };

pub(super) struct MadeFrom<'a> {
    workspace: &'a dyn Workspace,
    planned: &'a HashMap<&'a str, &'a State>,
    /// By path.
    taken: HashMap<&'a str, &'a Edit>,
    /// What the same turns removed, and the plan brings back nowhere.
    gone: Vec<&'a Origin>,
    /// Those of them that were never stored, and cannot be made again.
    lost: Vec<&'a Origin>,
    /// The removals of what was never stored, by anyone, since the first edit that is taken back.
    losses: OnceCell<Vec<Edit>>,
    /// By call.
    lost_sources: RefCell<HashMap<u32, Option<String>>>,
}

/// `data` of `in/data.csv`, and all of `.git`.
fn stem(path: &str) -> &str {
    let name = paths::name(path);
    name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or(name)
}

impl<'a> MadeFrom<'a> {
    /// `kept` are the hashes that some file holds after the plan.
    pub fn new(
        origins: &'a [Origin],
        taken: &'a [Edit],
        planned: &'a HashMap<&'a str, &'a State>,
        kept: &HashSet<&str>,
        workspace: &'a dyn Workspace,
    ) -> Self {
        let is_gone = |it: &&Origin| {
            it.before.is_listed()
                && it.after == State::Absent
                && !planned.contains_key(&*it.path)
                && !it.before.hash().is_some_and(|hash| kept.contains(hash))
        };
        let gone: Vec<&Origin> = origins.iter().filter(is_gone).collect();
        let lost =
            gone.iter().copied().filter(|it| it.before.is_uncaptured() && it.before != REBUILDABLE).collect();
        let taken = taken.iter().map(|edit| (&*edit.path, edit)).collect();
        let (losses, lost_sources) = Default::default();
        MadeFrom { workspace, planned, taken, gone, lost, losses, lost_sources }
    }

    /// What the file that this write removes or replaces may be the last copy of.
    pub fn lost_source_of(&self, write: &Write) -> Option<String> {
        let edit = self.taken.get(&*write.path).filter(|_| write.identity.is_none())?;
        let call = edit.call.filter(|_| write.before.version().is_some())?;
        let is_new = write.after == State::Absent;
        let bytes = write.before.hash().filter(|_| is_new).and_then(|hash| self.workspace.read(hash));
        let looks =
            |test: fn(&[u8]) -> bool| bytes.as_deref().map_or(is_new && write.before.is_large(), test);
        let may_be_dump = looks(|bytes| bytes.len() >= MIN_DUMP_BYTES || text::is_binary(bytes));
        // Whatever the same call wrote may have been made from it. So may an earlier dump.
        let is_its_source = |origin: &&&Origin| {
            origin.call == Some(call)
                || (may_be_dump && origin.call > Some(call))
                || paths::name(&write.path).starts_with(stem(&origin.path))
        };
        let lost = self.lost.iter().find(is_its_source).map(|origin| origin.path.clone());
        lost.or_else(|| looks(is_archive).then(|| self.packed_in(edit))?)
            .or_else(|| is_new.then(|| self.copied_by(call))?)
    }

    /// An archive may hold anything that has gone since.
    fn packed_in(&self, archive: &Edit) -> Option<String> {
        let mut gone = self.gone.iter().filter(|it| it.call >= archive.call).map(|it| &it.path);
        let mut later = self.losses().filter(|it| it.id > archive.id && it.before != REBUILDABLE);
        gone.find(|path| !self.workspace.exists(path)).or_else(|| Some(&later.next()?.path)).cloned()
    }

    /// Of what the call's command copied from, something that is gone and was never stored.
    fn copied_by(&self, call: u32) -> Option<String> {
        let lost_in = |source: String| {
            let is_gone = !self.workspace.exists(&source) && !self.planned.contains_key(&*source);
            if is_gone && self.workspace.edits_after(&source, 0).is_empty() {
                return Some(source);
            }
            // A copy of a folder is no copy of the dependencies or the repository in it.
            let is_in_it = |it: &&Edit| {
                it.path == source || (paths::is_within(&it.path, &source) && !it.before.is_opaque())
            };
            self.losses().find(is_in_it).map(|loss| loss.path.clone())
        };
        let find = || self.workspace.sources_of(call).into_iter().find_map(lost_in);
        self.lost_sources.borrow_mut().entry(call).or_insert_with(find).clone()
    }

    fn losses(&self) -> impl Iterator<Item = &Edit> {
        let find = || {
            let first_call = self.taken.values().filter_map(|edit| edit.call).min().unwrap_or_default();
            self.workspace.losses_since(first_call)
        };
        self.losses.get_or_init(find).iter().filter(|it| !self.planned.contains_key(&*it.path))
    }
}

fn is_archive(bytes: &[u8]) -> bool {
    ARCHIVE_STARTS.iter().any(|start| bytes.starts_with(start))
        || bytes.get(TAR_MARK_AT..).is_some_and(|rest| rest.starts_with(b"ustar"))
}
