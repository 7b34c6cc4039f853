//! Going through many versions of a path, each built from the one before, without reading them one by one.

use crate::{delta, text};
use std::borrow::Cow;

/// A version as the store keeps it, not checked against its hash.
pub struct StoredVersion {
    pub number: u32,
    /// Empty if it has no contents, or they are damaged.
    pub piece: Vec<u8>,
    /// The piece is a delta against the version before it in the list.
    pub is_delta: bool,
}

pub(super) struct Replayed<'a> {
    pub number: u32,
    /// Empty if a delta does not fit its base.
    pub bytes: &'a [u8],
    /// No later version is built from it, so it holds any damage that its bases passed on.
    pub ends_chain: bool,
}

impl<'a> Replayed<'a> {
    /// Nothing if it is binary.
    pub fn text(&self) -> Option<Cow<'a, str>> {
        (!text::is_binary(self.bytes)).then(|| text::decoded(self.bytes))
    }
}

/// `versions` are oldest first.
pub(super) fn replay(versions: &[StoredVersion], mut visit: impl FnMut(Replayed)) {
    let mut bytes = Cow::default();
    for (place, StoredVersion { number, piece, is_delta }) in versions.iter().enumerate() {
        bytes = match is_delta {
            true => delta::apply(&bytes, piece).unwrap_or_default().into(),
            false => Cow::Borrowed(piece.as_slice()),
        };
        let ends_chain = versions.get(place + 1).is_none_or(|next| !next.is_delta);
        visit(Replayed { number: *number, bytes: &bytes, ends_chain });
    }
}
