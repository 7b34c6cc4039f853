//! Privacy follows contents: a private file's copy is private, and so is the file under a new name.

use crate::history::Edit;
use crate::review::net::fold;
use crate::versions::Versions;
use crate::wire::{apply, wire};
use std::collections::HashSet;

/// `{}` or `1` and a line end is in many files, and is nobody's secret.
const MAX_TRIVIAL_BYTES: usize = 4;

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
    let is_secret = |hash: &str| {
        !were_public.contains(hash) && versions.read(hash).is_none_or(|bytes| bytes.len() > MAX_TRIVIAL_BYTES)
    };
    let copies = public
        .iter()
        .filter(|exposure| exposure.received && exposure.edit.after.hash().is_some_and(is_secret));
    let mut paths: Vec<String> = copies.map(|exposure| exposure.edit.path.clone()).collect();

    let left = private.iter().map(|exposure| &exposure.edit).filter(|edit| !edit.after.is_listed());
    let left: Vec<&Edit> = left.filter(|edit| edit.before.hash().is_some_and(is_secret)).collect();
    if !left.is_empty() {
        let came = public.iter().map(|exposure| &exposure.edit).filter(|edit| !edit.before.is_listed());
        let renamed =
            fold(left.into_iter().chain(came), versions).into_iter().filter(|net| net.from.is_some());
        paths.extend(renamed.map(|net| net.path.to_owned()));
    }
    paths
}
