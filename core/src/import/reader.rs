//! From chunks of a log to its rows, and each row to the reader of its format.

use super::session::Session;
use super::zstd::Frames;
use super::{LogEntry, claude, codex, dsh};
use crate::agents::fields::Fields;
use crate::versions::Versions;

const MAX_ROW_BYTES: usize = 16 << 20;

enum Format {
    Dsh(dsh::Reader),
    Codex,
    Claude,
}

/// Reads one log, in the format that its first row shows. Its memory does not grow with the log.
#[derive(Default)]
pub struct LogReader {
    /// Present for a compressed log.
    frames: Option<Frames>,
    chunk: Option<Vec<u8>>,
    /// The input has ended, and the last turn is still to be closed.
    is_ending: bool,
    format: Option<Format>,
    session: Session,
    /// The start of a row that the next chunk goes on with.
    partial: Vec<u8>,
    is_too_long: bool,
    lines: u32,
}

impl LogReader {
    pub fn new(is_zstd: bool) -> LogReader {
        LogReader { frames: is_zstd.then(Frames::default), ..LogReader::default() }
    }

    /// Takes the next bytes of the file. An empty chunk ends it.
    pub fn feed(&mut self, chunk: Vec<u8>) {
        self.is_ending = chunk.is_empty();
        match &mut self.frames {
            Some(frames) => frames.feed(&chunk),
            None => self.chunk = Some(chunk),
        }
    }

    /// What the next piece of the input says, or nothing until more is fed. A compressed chunk can make
    /// any number of pieces. The texts of the edits are offered to `versions`.
    pub fn take(&mut self, versions: &dyn Versions) -> Option<Vec<LogEntry>> {
        match self.frames.as_mut().map_or(self.chunk.take().map(Ok), Frames::take) {
            Some(Ok(piece)) => self.split_rows(&piece, versions),
            Some(Err(problem)) => {
                // The row under way cannot be completed.
                (self.partial, self.is_too_long) = (Vec::new(), false);
                self.session.damage(self.lines.saturating_add(1), problem);
            }
            None if std::mem::take(&mut self.is_ending) => {
                self.end_row(versions);
                self.session.finish();
            }
            None => return None,
        }
        Some(self.session.take_entries())
    }

    fn split_rows(&mut self, mut piece: &[u8], versions: &dyn Versions) {
        while let Some(end) = memchr::memchr(b'\n', piece) {
            self.hold(&piece[..end]);
            self.end_row(versions);
            piece = &piece[end + 1..];
        }
        self.hold(piece);
    }

    fn hold(&mut self, bytes: &[u8]) {
        self.is_too_long |= self.partial.len() + bytes.len() > MAX_ROW_BYTES;
        if !self.is_too_long {
            self.partial.extend_from_slice(bytes);
        }
    }

    fn end_row(&mut self, versions: &dyn Versions) {
        self.lines = self.lines.saturating_add(1);
        let mut row = std::mem::take(&mut self.partial);
        let result = match std::mem::take(&mut self.is_too_long) {
            true => Err("the row is over 16 MiB"),
            false => self.read_row(row.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&row), versions),
        };
        if let Err(problem) = result {
            self.session.damage(self.lines, problem);
        }
        row.clear();
        self.partial = row;
    }

    fn read_row(&mut self, bytes: &[u8], versions: &dyn Versions) -> Result<(), &'static str> {
        if bytes.trim_ascii().is_empty() {
            return Ok(());
        }
        let row: Fields = serde_json::from_slice(bytes).map_err(|error| match error.is_eof() {
            true => "the row is cut off",
            false => "the row is not a JSON object",
        })?;
        let kind = row.text("type").unwrap_or_default();
        let session = &mut self.session;
        match self.format.get_or_insert_with(|| match kind.as_str() {
            "session" => Format::Dsh(dsh::Reader::default()),
            "session_meta" => Format::Codex,
            _ => Format::Claude,
        }) {
            Format::Dsh(reader) => reader.read(&kind, &row, session, versions),
            Format::Codex => codex::read(&kind, &row, session, versions),
            Format::Claude => claude::read(&kind, &row, session, versions),
        }
    }
}
