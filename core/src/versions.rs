//! How the core reaches bytes that it was given only the names of.

use sha2::{Digest, Sha256};
use std::rc::Rc;

pub trait Versions {
    /// Nothing if the version is missing or does not match its hash.
    fn read(&self, hash: &str) -> Option<Rc<[u8]>>;
    /// Names bytes that the core derived, such as a merge, so that `read` finds them.
    fn offer(&self, bytes: &[u8]) -> String;
}

/// The name of a version.
pub fn hash_of(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// A short name for a sequence of byte strings.
pub(crate) fn digest(pieces: &[&[u8]]) -> String {
    let mut hasher = Sha256::new();
    for piece in pieces {
        hasher.update((piece.len() as u64).to_le_bytes());
        hasher.update(piece);
    }
    hex(&hasher.finalize()[..8])
}

pub(crate) fn digest_of(value: &impl serde::Serialize) -> String {
    digest(&[&serde_json::to_vec(value).expect("plain data serialises")])
}
