//! Inflating the start of a block of the store. Node's own decoder cannot stop early.

use brotli_decompressor::Decompressor;
use std::io::Read;

/// At most `wanted` bytes, or nothing if the stream is damaged before there.
pub fn inflate_start(stream: &[u8], wanted: usize) -> Option<Vec<u8>> {
    // The decoder uses up all that it is fed at a time.
    let decoder = Decompressor::new(stream, (wanted / 8).clamp(128, 32 << 10));
    let mut bytes = Vec::with_capacity(wanted.min(stream.len() * 6));
    decoder.take(wanted as u64).read_to_end(&mut bytes).ok().map(|_| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_early_and_refuses_a_torn_stream() {
        let stream = b"\x0b\x02\x80hello\x03";
        assert_eq!(inflate_start(stream, 3).unwrap(), b"hel");
        assert_eq!(inflate_start(stream, 100).unwrap(), b"hello");
        assert_eq!(inflate_start(&stream[..5], 4), None);
    }
}
