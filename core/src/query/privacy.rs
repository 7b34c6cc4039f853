//! Privacy follows contents: a private file's copy is private, and so is the file under a new name.

use crate::history::{Edit, State};
use crate::paths::{is_outside, is_private_by_name};
use crate::review::net_change::{NetChange, fold};
use crate::secrets::Fingerprints;
use crate::versions::Versions;
use crate::wire::{apply, wire};
use std::cell::LazyCell;
use std::collections::HashSet;

/// `{}` or `1` and a line end is in many files, and is nobody's secret.
const MAX_TRIVIAL_BYTES: usize = 4;
/// Edited copies are looked for of so many private files.
pub const MAX_FINGERPRINTS: u32 = 64;
pub const MAX_FINGERPRINTED_BYTES: u32 = 256 << 10;

/// One of the edits that were found together, with what the record knew before them.
#[apply(wire)]
pub struct Exposure {
    pub edit: Edit,
    /// The path is private already.
    pub private: bool,
    /// A private file has held the bytes of `after`, and this path never has.
    pub received: bool,
}

/// The paths that these edits make private.
pub fn newly_private(exposures: &[Exposure], versions: &dyn Versions) -> Vec<String> {
    let (private, public): (Vec<_>, Vec<_>) = exposures.iter().partition(|exposure| exposure.private);
    // Bytes that a public file has just held were no secret, even if an ignored backup has them too.
    let were_public: HashSet<&str> =
        public.iter().filter_map(|exposure| exposure.edit.before.hash()).collect();
    let is_secret = |hash: &str| !were_public.contains(hash) && !is_trivial(hash, versions);
    let copies = public
        .iter()
        .filter(|exposure| exposure.received && exposure.edit.after.hash().is_some_and(is_secret));
    let mut paths: Vec<String> = copies.map(|exposure| exposure.edit.path.clone()).collect();

    // A rename is private on both sides. Exact ones out of a private file were judged above.
    let (private, public) = (edits_of(&private), edits_of(&public));
    let left = private.iter().filter(|edit| edit.before.hash().is_some_and(is_secret)).copied();
    let renamed_out = renames(left, public.iter().copied(), versions).into_iter();
    paths.extend(
        renamed_out.filter(|net| net.before.hash() != net.after.hash()).map(|net| net.path.to_owned()),
    );
    let renamed_in = renames(public.iter().copied(), private.iter().copied(), versions).into_iter();
    // `a.ts.bak` is a backup, and no reason to hide `a.ts`.
    let is_backup = |net: &NetChange| {
        net.from.is_some_and(|from| net.path.starts_with(from)) && !is_private_by_name(net.path)
    };
    paths.extend(renamed_in.filter(|net| !is_backup(net)).filter_map(|net| net.from.map(String::from)));
    paths
}

/// Of the edits of public files that were found together, the paths that gained much of a private file's text.
pub fn edited_copies<'a>(
    edits: &[&'a Edit],
    private: &Fingerprints,
    versions: &dyn Versions,
) -> Vec<&'a str> {
    let lines_in = |state: &State| {
        let bytes = state.hash().filter(|_| !private.is_empty()).and_then(|hash| versions.read(hash));
        bytes.map(|bytes| private.lines_in(&bytes)).unwrap_or_default()
    };
    // Lines that a public file has just held were no secret.
    let were_public =
        LazyCell::new(|| edits.iter().flat_map(|edit| lines_in(&edit.before)).collect::<HashSet<_>>());
    let is_copy = |edit: &&&Edit| {
        let held = lines_in(&edit.after);
        private.amount_to_a_copy(&held) && private.amount_to_a_copy(&(&held - &*were_public))
    };
    edits.iter().filter(is_copy).map(|edit| &*edit.path).collect()
}

/// The same, with the paths that gained one of these private versions whole.
pub fn copies_of<'a>(
    edits: &[&'a Edit],
    hashes: &HashSet<String>,
    lines: &Fingerprints,
    versions: &dyn Versions,
) -> Vec<&'a str> {
    let were_public: HashSet<&str> = edits.iter().filter_map(|edit| edit.before.hash()).collect();
    let is_secret =
        |hash: &str| hashes.contains(hash) && !were_public.contains(hash) && !is_trivial(hash, versions);
    let exact = edits.iter().filter(|edit| edit.after.hash().is_some_and(is_secret));
    exact.map(|edit| &*edit.path).chain(edited_copies(edits, lines, versions)).collect()
}

/// Of one turn's edits, the paths in the root that are new names of outside files.
pub fn moved_in<'a>(edits: impl Iterator<Item = &'a Edit>, versions: &dyn Versions) -> Vec<&'a str> {
    let is_moved_in = |net: &NetChange| {
        net.from.is_some_and(is_outside) && !net.after.hash().is_some_and(|hash| is_trivial(hash, versions))
    };
    fold(edits, versions).into_iter().filter(is_moved_in).map(|net| net.path).collect()
}

fn is_trivial(hash: &str, versions: &dyn Versions) -> bool {
    versions.read(hash).is_some_and(|bytes| bytes.len() <= MAX_TRIVIAL_BYTES)
}

fn edits_of<'a>(exposures: &[&'a Exposure]) -> Vec<&'a Edit> {
    exposures.iter().map(|exposure| &exposure.edit).collect()
}

/// The files that `sources` deleted and `targets` created under another name.
fn renames<'a>(
    sources: impl Iterator<Item = &'a Edit>,
    targets: impl Iterator<Item = &'a Edit>,
    versions: &dyn Versions,
) -> Vec<NetChange<'a>> {
    let edits =
        sources.filter(|edit| !edit.after.is_listed()).chain(targets.filter(|edit| !edit.before.is_listed()));
    fold(edits, versions).into_iter().filter(|net| net.from.is_some()).collect()
}
