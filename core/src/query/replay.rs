//! Going through many versions of a path, each built from the one before, without reading them one by one.

use crate::{delta, text};
use std::borrow::Cow;

/// Successive versions of a path as the store keeps them, oldest first, and not checked against their hashes.
#[derive(Default)]
pub struct Run {
    /// For each version: its number, its length in `bytes`, and 1 if it is a delta against the one before.
    pub entries: Vec<u32>,
    /// A version with no contents has none here.
    pub bytes: Vec<u8>,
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

impl Run {
    pub(super) fn oldest(&self) -> Option<u32> {
        self.entries.first().copied()
    }

    pub(super) fn newest(&self) -> Option<u32> {
        self.entries.last_chunk().map(|[number, _, _]| *number)
    }

    pub(super) fn count(&self) -> u32 {
        self.entries.len() as u32 / 3
    }

    pub(super) fn replay(&self, mut visit: impl FnMut(Replayed)) {
        let mut rest = self.bytes.as_slice();
        let mut bytes = Cow::default();
        let mut entries = self.entries.as_chunks().0.iter().peekable();
        while let Some(&[number, length, is_delta]) = entries.next() {
            let piece = rest.split_off(..length as usize).unwrap_or_default();
            bytes = match is_delta {
                0 => Cow::Borrowed(piece),
                _ => delta::apply(&bytes, piece).unwrap_or_default().into(),
            };
            let ends_chain = entries.peek().is_none_or(|[_, _, is_delta]| *is_delta == 0);
            visit(Replayed { number, bytes: &bytes, ends_chain });
        }
    }
}
