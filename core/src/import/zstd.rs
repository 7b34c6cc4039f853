//! Decoding a stream of zstd frames, any of which may be damaged and the last of which may be torn.

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
/// With this much input at hand, a header or block that cannot be read is damaged and not merely cut off.
const LOOKAHEAD: usize = (128 << 10) + 32;
/// The window is held in memory. No compression level up to 20 needs more.
const MAX_WINDOW: u64 = 32 << 20;
const PIECE: usize = 64 << 10;
/// An empty last block and room for a checksum: it makes the decoder release the window.
const CLOSING: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

pub(super) struct Frames {
    decoder: FrameDecoder,
    input: Vec<u8>,
    /// How much of the input is used up. It passes the end while a skippable frame is skipped.
    position: usize,
    in_frame: bool,
    /// After damage, until the next frame's magic number.
    is_lost: bool,
    has_ended: bool,
    problem: Option<&'static str>,
}

impl Default for Frames {
    fn default() -> Frames {
        let mut decoder = FrameDecoder::new();
        decoder.set_max_window_size(MAX_WINDOW);
        Frames {
            decoder,
            input: Vec::new(),
            position: 0,
            in_frame: false,
            is_lost: false,
            has_ended: false,
            problem: None,
        }
    }
}

impl Frames {
    /// An empty chunk ends the input.
    pub fn feed(&mut self, chunk: &[u8]) {
        let used = self.position.min(self.input.len());
        self.input.drain(..used);
        self.position -= used;
        self.input.extend_from_slice(chunk);
        self.has_ended = chunk.is_empty();
    }

    /// The next bytes, or why some are missing here, or nothing until more is fed.
    pub fn take(&mut self) -> Option<Result<Vec<u8>, &'static str>> {
        let mut output = Vec::new();
        while output.len() < PIECE && self.problem.is_none() && self.can_step() {
            self.problem = match () {
                _ if self.is_lost => self.find_frame(),
                _ if self.in_frame => self.read_block(&mut output),
                _ => self.read_header(),
            }
            .err();
            self.is_lost |= self.problem.is_some();
        }
        if output.is_empty() { self.problem.take().map(Err) } else { Some(Ok(output)) }
    }

    fn can_step(&self) -> bool {
        let available = self.input.len().saturating_sub(self.position);
        available >= LOOKAHEAD || (self.has_ended && (available > 0 || self.in_frame))
    }

    fn find_frame(&mut self) -> Result<(), &'static str> {
        let found = memchr::memmem::find(&self.input[self.position..], &MAGIC);
        // A magic number may lie across two chunks.
        let passed = self.input.len() - if self.has_ended { 0 } else { MAGIC.len() };
        self.position = found.map_or(passed, |offset| self.position + offset);
        self.is_lost = found.is_none();
        Ok(())
    }

    fn read_header(&mut self) -> Result<(), &'static str> {
        let mut rest = &self.input[self.position..];
        let result = self.decoder.reset(&mut rest);
        let end = self.input.len() - rest.len();
        match result {
            Ok(()) => (self.position, self.in_frame) = (end, true),
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => self.position = end.saturating_add(length as usize),
            Err(error) => {
                self.position += 1;
                return Err(match error {
                    FrameDecoderError::WindowSizeTooBig { .. } => "a zstd frame needs a window over 32 MiB",
                    _ => "a zstd frame is damaged or cut off",
                });
            }
        }
        Ok(())
    }

    fn read_block(&mut self, output: &mut Vec<u8>) -> Result<(), &'static str> {
        let mut rest = &self.input[self.position..];
        let Ok(is_last) = self.decoder.decode_blocks(&mut rest, BlockDecodingStrategy::UptoBlocks(1)) else {
            self.in_frame = false;
            if !(self.has_ended && rest.is_empty()) {
                return Err("a zstd frame is damaged");
            }
            // The whole blocks of a torn frame are sound.
            self.decoder.decode_blocks(&CLOSING[..], BlockDecodingStrategy::UptoBlocks(1)).ok();
            output.extend(self.decoder.collect().unwrap_or_default());
            return Err("a zstd frame is cut off");
        };
        let bytes = self.decoder.collect().unwrap_or_default();
        self.in_frame = !is_last;
        let stated = self.decoder.get_checksum_from_data();
        if stated.is_some() && stated != self.decoder.get_calculated_checksum() {
            return Err("a zstd frame does not match its checksum");
        }
        self.position = self.input.len() - rest.len();
        output.extend(bytes);
        Ok(())
    }
}
