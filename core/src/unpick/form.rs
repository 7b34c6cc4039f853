//! Versions as plain text: UTF-8, with a line feed after every line. So no other rule here knows of
//! encodings or line ends, and a later change of them alone is no change.

use super::Replacement;
use crate::text::{self, LineStarts, Pieces, Units};
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1250, WINDOWS_1251,
    WINDOWS_1252,
};
use memchr::memmem;
use std::{cell::OnceCell, collections::BTreeSet, ops::Range, rc::Rc};

const BOM: &str = "\u{feff}";
const COMMON_LEGACY: [&Encoding; 8] =
    [WINDOWS_1252, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1250, BIG5, EUC_KR, EUC_JP];

/// What it takes to turn plain text back into a file's bytes.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    /// Nothing if the file has no line end, or they are left as they are.
    pub ending: Option<&'static [u8]>,
    pub is_ended: bool,
}

#[derive(Clone)]
pub(super) struct Text {
    pub bytes: Rc<[u8]>,
    pub form: Form,
    starts: Rc<OnceCell<LineStarts>>,
}

/// How to read all the versions of one file alike.
pub(super) struct Codec {
    /// UTF-8 also stands for bytes that no encoding gives back exactly. They stay as they are.
    unmarked: &'static Encoding,
    /// The lines beyond ASCII of the versions in a legacy encoding. Valid UTF-8 with none of them was converted.
    legacy_lines: BTreeSet<Box<[u8]>>,
    /// A file with two kinds of line end has to keep each line's own.
    keeps_endings: bool,
}

fn decode_exactly(bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    (encoding.output_encoding() != encoding || *encoding.encode(&text).0 == *bytes).then(|| text.into_owned())
}

fn replace(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut result, mut copied) = (Vec::with_capacity(text.len()), 0);
    for at in memmem::find_iter(text, old) {
        result.extend_from_slice(&text[copied..at]);
        result.extend_from_slice(new);
        copied = at + old.len();
    }
    result.extend_from_slice(&text[copied..]);
    result
}

fn lines_beyond_ascii(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_ascii())
}

fn has_mixed_endings(bytes: &[u8]) -> bool {
    let units = Units::of(bytes);
    let is_crlf = |end: usize| units.content(&bytes[..end]).1 == crate::rows::LineEnding::Crlf;
    let mut kinds = units.line_ends(bytes, 0..bytes.len()).map(is_crlf);
    memchr::memchr(b'\r', bytes).is_some()
        && kinds.next().is_some_and(|first| kinds.any(|kind| kind != first))
}

impl Codec {
    pub fn of(files: [&[u8]; 3]) -> Codec {
        let unmarked = || files.into_iter().filter(|bytes| Units::of(bytes) == Units::Bytes);
        let legacy = unmarked().filter(|bytes| str::from_utf8(bytes).is_err() && !text::is_binary(bytes));
        let mut codec = Codec {
            unmarked: UTF_8,
            legacy_lines: legacy.flat_map(lines_beyond_ascii).map(Box::from).collect(),
            keeps_endings: files.into_iter().any(has_mixed_endings),
        };
        if !codec.legacy_lines.is_empty() {
            let (converted, legacy): (Vec<_>, Vec<_>) =
                unmarked().partition(|bytes| codec.is_converted(bytes));
            codec.unmarked = codec.legacy_encoding(&legacy, &converted).unwrap_or(UTF_8);
        }
        codec
    }

    fn is_converted(&self, bytes: &[u8]) -> bool {
        !bytes.is_ascii()
            && str::from_utf8(bytes).is_ok()
            && lines_beyond_ascii(bytes).all(|line| !self.legacy_lines.contains(line))
    }

    /// A few letters fit many encodings, so what a conversion made of them counts for more than a guess.
    fn legacy_encoding(&self, legacy: &[&[u8]], converted: &[&[u8]]) -> Option<&'static Encoding> {
        let sample = Vec::from_iter(self.legacy_lines.iter().map(|line| &**line)).join(&b'\n');
        let known: BTreeSet<&[u8]> = converted.iter().flat_map(|bytes| lines_beyond_ascii(bytes)).collect();
        let is_confirmed = |encoding: &&'static Encoding| {
            let text = encoding.decode_without_bom_handling(&sample).0;
            lines_beyond_ascii(text.as_bytes()).any(|line| known.contains(line))
        };
        let guess = text::encoding_of(&[&sample, &b"\n"[..]].concat());
        let candidates = [guess].into_iter().chain(COMMON_LEGACY).filter(|_| !known.is_empty());
        let fits =
            |encoding: &&'static Encoding| legacy.iter().all(|it| decode_exactly(it, encoding).is_some());
        candidates.filter(is_confirmed).chain([guess]).find(fits)
    }

    /// Nothing unless it is text.
    pub fn open(&self, mut bytes: Rc<[u8]>) -> Option<Text> {
        let encoding = match Units::of(&bytes) {
            _ if text::is_binary(&bytes) => return None,
            Units::Utf16Le => UTF_16LE,
            Units::Utf16Be => UTF_16BE,
            _ if self.unmarked == UTF_8 || self.is_converted(&bytes) => UTF_8,
            _ => self.unmarked,
        };
        if encoding != UTF_8 {
            bytes = decode_exactly(&bytes, encoding)?.into_bytes().into();
        }
        let has_bom = bytes.starts_with(BOM.as_bytes());
        if has_bom {
            bytes = bytes[BOM.len()..].into();
        }
        let ending: Option<&[u8]> = match memchr::memchr(b'\n', &bytes) {
            _ if self.keeps_endings => None,
            Some(at) if bytes[..at].ends_with(b"\r") => Some(b"\r\n"),
            Some(_) => Some(b"\n"),
            None => memchr::memchr(b'\r', &bytes).map(|_| &b"\r"[..]),
        };
        if let Some(ending) = ending.filter(|ending| *ending != b"\n") {
            bytes = replace(&bytes, ending, b"\n").into();
        }
        let is_ended = bytes.last().is_none_or(|last| *last == b'\n');
        if !is_ended {
            bytes = [&bytes, &b"\n"[..]].concat().into();
        }
        Some(Text::new(bytes, Form { encoding, has_bom, ending, is_ended }))
    }
}

/// Whether some are in a legacy encoding, and others in UTF-8.
pub fn differ_in_encoding(files: [&[u8]; 3]) -> bool {
    let codec = Codec::of(files);
    codec.unmarked != UTF_8 && files.iter().any(|bytes| codec.is_converted(bytes))
}

impl Form {
    /// With whatever a change did to the form taken back, unless that has changed again.
    pub fn without_change(self, before: Form, after: Form) -> Form {
        let is_same_encoding = (self.encoding, self.has_bom) == (after.encoding, after.has_bom);
        let Form { encoding, has_bom, .. } = if is_same_encoding { before } else { self };
        let ending = if self.ending == after.ending { before.ending.or(self.ending) } else { self.ending };
        Form { encoding, has_bom, ending: ending.or(before.ending), ..self }
    }

    /// Nothing if the encoding cannot hold the text.
    pub fn close(self, text: &[u8]) -> Option<Vec<u8>> {
        let text = if self.is_ended { text } else { text.strip_suffix(b"\n").unwrap_or(text) };
        let mark = if self.has_bom { BOM.as_bytes() } else { &[] };
        let bytes = [mark, &replace(text, b"\n", self.ending.unwrap_or(b"\n"))].concat();
        if self.encoding == UTF_8 {
            return Some(bytes);
        }
        let text = str::from_utf8(&bytes).ok()?;
        if self.encoding.output_encoding() != self.encoding {
            let unit_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(text.encode_utf16().flat_map(unit_bytes).collect());
        }
        let (bytes, _, is_lossy) = self.encoding.encode(text);
        (!is_lossy).then(|| bytes.into_owned())
    }
}

impl Text {
    fn new(bytes: Rc<[u8]>, form: Form) -> Text {
        Text { bytes, form, starts: Rc::default() }
    }

    /// Other lines, in the same form.
    pub fn like(&self, bytes: Vec<u8>) -> Text {
        Text::new(bytes.into(), self.form)
    }

    pub fn lines(&self) -> Pieces<'_> {
        self.starts.get_or_init(|| LineStarts::new(&self.bytes, Units::Bytes)).over(&self.bytes)
    }

    pub fn join(&self, lines: &Range<u32>) -> &[u8] {
        self.lines().join(lines.clone())
    }

    pub fn last_line(&self) -> &[u8] {
        let count = self.lines().count();
        self.join(&(count.saturating_sub(1)..count))
    }

    pub fn offsets(&self, lines: &Range<u32>) -> Range<usize> {
        let starts = self.lines().starts;
        starts[lines.start as usize] as usize..starts[lines.end as usize] as usize
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines().starts.partition_point(|start| *start as usize <= offset) as u32 - 1
    }

    pub fn with(&self, replacements: &[Replacement]) -> Vec<u8> {
        let (mut result, mut copied) = (Vec::with_capacity(self.bytes.len()), 0);
        for (lines, bytes) in replacements {
            result.extend_from_slice(self.join(&(copied..lines.start)));
            result.extend_from_slice(bytes);
            copied = lines.end;
        }
        result.extend_from_slice(self.join(&(copied..self.lines().count())));
        result
    }

    /// Where these lines stand within `window`, if that is in exactly one place.
    pub fn find_once(&self, lines: &[u8], window: &Range<u32>) -> Option<Range<u32>> {
        let window = self.offsets(window);
        let mut found = memmem::find_iter(&self.bytes[window.clone()], lines)
            .map(|at| window.start + at)
            .filter(|at| *at == 0 || self.bytes[at - 1] == b'\n');
        let at = found.next().filter(|_| !lines.is_empty() && found.next().is_none())?;
        Some(self.line_at(at)..self.line_at(at + lines.len()))
    }
}

pub(super) fn lines_of(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split_inclusive(|byte| *byte == b'\n')
}
