//! A block is one Brotli stream of many versions: small ones compress far better together.

use brotli_decompressor::Decompressor;
use std::io::Read;

/// Reading one version inflates no more than about this. Four times as much would save only an eighth of the disk.
const BLOCK_BYTES: usize = 64 << 10;

/// Where a version lies in its inflated block.
#[derive(Clone, serde::Deserialize)]
pub struct Piece {
    pub hash: String,
    /// Of the version itself.
    pub size: usize,
    pub start: usize,
    pub length: usize,
    /// The version that the piece is a delta against.
    pub base: Option<String>,
    pub depth: u32,
}

/// Versions on their way into the store, to be compressed as one.
#[derive(Default)]
pub struct Block {
    pub bytes: Vec<u8>,
    pub pieces: Vec<Piece>,
}

impl Block {
    pub fn add_whole(&mut self, hash: &str, bytes: &[u8]) {
        self.add(
            Piece { hash: hash.to_owned(), size: bytes.len(), start: 0, length: 0, base: None, depth: 0 },
            bytes,
        );
    }

    /// The piece's place is set here.
    pub fn add(&mut self, piece: Piece, bytes: &[u8]) {
        self.pieces.push(Piece { start: self.bytes.len(), length: bytes.len(), ..piece });
        self.bytes.extend_from_slice(bytes);
    }

    pub fn is_full(&self) -> bool {
        self.bytes.len() >= BLOCK_BYTES
    }
}

/// At most `wanted` bytes, or nothing if the stream is damaged before there.
pub fn inflate(stream: &[u8], wanted: usize) -> Option<Vec<u8>> {
    // The decoder uses up all that it is fed at a time.
    let decoder = Decompressor::new(stream, (wanted / 8).clamp(128, 32 << 10).min(stream.len().max(1)));
    let mut bytes = Vec::with_capacity(wanted.min(stream.len() * 6));
    decoder.take(wanted as u64).read_to_end(&mut bytes).ok().map(|_| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_early_and_refuses_a_torn_stream() {
        let stream = b"\x0b\x02\x80hello\x03";
        assert_eq!(inflate(stream, 3).unwrap(), b"hel");
        assert_eq!(inflate(stream, 100).unwrap(), b"hello");
        assert_eq!(inflate(&stream[..5], 4), None);
    }
}
