//! What makes bytes text: where their lines end, and how to show them. Bytes are never converted for
//! any other purpose.

use crate::rows::LineEnding;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::{borrow::Cow, ops::Range};

/// Git looks this far for a NUL.
const SNIFFED_BYTES: usize = 8000;
const BYTES_TO_GUESS_ENCODING: usize = 16 * 1024;

/// How a text spells its line ends. UTF-16 is known by its byte order mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Units {
    Bytes,
    Utf16Le,
    Utf16Be,
}

impl Units {
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] if bytes.len().is_multiple_of(2) => Self::Utf16Le,
            [0xfe, 0xff, ..] if bytes.len().is_multiple_of(2) => Self::Utf16Be,
            _ => Self::Bytes,
        }
    }

    fn crlf(self) -> &'static [u8] {
        match self {
            Self::Bytes => b"\r\n",
            Self::Utf16Le => b"\r\0\n\0",
            Self::Utf16Be => b"\0\r\0\n",
        }
    }

    pub(crate) fn lf(self) -> &'static [u8] {
        &self.crlf()[self.crlf().len() / 2..]
    }

    /// The offsets at which whole lines end, found from either end without looking at the rest.
    pub(crate) fn line_ends(
        self,
        bytes: &[u8],
        within: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = usize> {
        let width = self.lf().len();
        let feeds = memchr::memchr_iter(b'\n', &bytes[within.clone()]);
        let units = feeds.map(move |offset| (within.start + offset) / width * width);
        units.filter(move |&unit| bytes[unit..].starts_with(self.lf())).map(move |unit| unit + width)
    }

    pub fn count_line_feeds(self, bytes: &[u8]) -> u32 {
        crate::scan::count_line_feeds(bytes, self)
    }

    /// Parts a line from its end.
    pub fn content(self, line: &[u8]) -> (&[u8], LineEnding) {
        match (line.strip_suffix(self.crlf()), line.strip_suffix(self.lf())) {
            (Some(content), _) => (content, LineEnding::Crlf),
            (_, Some(content)) => (content, LineEnding::Lf),
            _ => (line, LineEnding::None),
        }
    }
}

/// Where each line of a text starts, and where the last one ends.
pub struct LineStarts(Vec<u32>);

impl LineStarts {
    pub fn new(bytes: &[u8], units: Units) -> Self {
        let mut starts = Vec::with_capacity(bytes.len() / 32 + 2);
        starts.push(0);
        crate::scan::push_line_ends(bytes, units, &mut starts);
        if starts.last() != Some(&(bytes.len() as u32)) {
            starts.push(bytes.len() as u32);
        }
        Self(starts)
    }

    pub fn of(bytes: &[u8]) -> Self {
        Self::new(bytes, Units::of(bytes))
    }

    pub fn over<'a>(&'a self, bytes: &'a [u8]) -> Pieces<'a> {
        Pieces { bytes, starts: &self.0 }
    }
}

/// A text cut into lines or words.
#[derive(Clone, Copy)]
pub struct Pieces<'a> {
    pub(crate) bytes: &'a [u8],
    /// One more than there are pieces.
    pub(crate) starts: &'a [u32],
}

impl<'a> Pieces<'a> {
    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    #[inline]
    pub fn get(&self, index: u32) -> &'a [u8] {
        self.join(index..index + 1)
    }

    #[inline]
    pub fn join(&self, range: Range<u32>) -> &'a [u8] {
        &self.bytes[self.starts[range.start as usize] as usize..self.starts[range.end as usize] as usize]
    }

    pub fn all(&self) -> &'a [u8] {
        self.join(0..self.count())
    }

    pub fn slice(&self, range: Range<u32>) -> Self {
        Self { bytes: self.bytes, starts: &self.starts[range.start as usize..=range.end as usize] }
    }

    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        self.starts.windows(2).map(|pair| &self.bytes[pair[0] as usize..pair[1] as usize])
    }
}

/// The lines, each with its end.
pub fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    LineStarts::of(bytes).0.windows(2).map(|pair| &bytes[pair[0] as usize..pair[1] as usize]).collect()
}

/// For telling whether two texts differ only in the order of their lines.
pub fn sorted_lines(bytes: &[u8]) -> Vec<&[u8]> {
    let mut lines = lines(bytes);
    lines.sort_unstable();
    lines
}

/// As git decides it, except that UTF-16 is text.
pub fn is_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    match Units::of(bytes) {
        Units::Bytes => memchr::memchr(0, head).is_some(),
        _ => head.chunks_exact(2).any(|unit| unit == [0, 0]),
    }
}

/// The text for display, without its byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    decoded(bytes).into_owned()
}

/// The same, with no copy of UTF-8.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode_with_bom_removal(bytes).0
}

/// Turns a part of one file into text for display.
pub type Decoder = Box<dyn Fn(&[u8]) -> Cow<'_, str>>;

/// A file's parts are too short to tell its encoding, so it is found once, from the whole.
pub fn decoder_for(file: &[u8]) -> Decoder {
    let encoding = encoding_of(file);
    Box::new(move |part| encoding.decode_with_bom_removal(part).0)
}

/// Decodes at most `limit` bytes, and says how many were left off.
pub(crate) fn decode_start(bytes: &[u8], limit: usize, decode: &Decoder) -> (String, usize) {
    let (kept, cut) = bytes.split_at(bytes.len().min(limit));
    let mut text = decode(kept).into_owned();
    // The cut may fall inside a character.
    if !cut.is_empty() && text.ends_with(char::REPLACEMENT_CHARACTER) {
        text.pop();
    }
    (text, cut.len())
}

pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return encoding_rs::UTF_8;
    }
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + BYTES_TO_GUESS_ENCODING);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}
