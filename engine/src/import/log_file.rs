//! Reads a log of DSH, Claude Code or Codex, a chunk at a time.

use crate::world::{Io, IoError, IoFault, Stat, World};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use turnback_core::import::{LogEntry, LogReader};
use turnback_core::versions::{Versions, hex};

/// Small at first, since most logs are read only as far as their header.
const FIRST_CHUNK_BYTES: usize = 16 << 10;
const CHUNK_BYTES: usize = 256 << 10;

/// What one piece of a log said, with the texts that its edits name.
pub struct LogBatch {
    pub entries: Vec<LogEntry>,
    pub texts: HashMap<String, Vec<u8>>,
}

struct Texts {
    world: World,
    offered: RefCell<HashMap<String, Vec<u8>>>,
}

impl Versions for Texts {
    fn read(&self, _: &str) -> Option<Rc<[u8]>> {
        None
    }

    fn offer(&self, bytes: &[u8]) -> String {
        let hash = hex(&self.world.sha256(bytes));
        self.offered.borrow_mut().insert(hash.clone(), bytes.to_vec());
        hash
    }
}

pub struct LogFile {
    pub(super) stat: Stat,
    /// How much of the file has been read.
    pub offset: u64,
    real_path: String,
    has_ended: bool,
    reader: LogReader,
    texts: Texts,
}

impl LogFile {
    pub fn open(world: &World, path: &str) -> Io<LogFile> {
        let real_path = world.files().real_path(path)?;
        let stat = world.files().stat(&real_path)?;
        if !stat.is_file() {
            return Err(IoError { fault: IoFault::Denied, message: "it is not a file".into() });
        }
        let reader = LogReader::new(path.ends_with(".zst") || path.ends_with(".zstd"));
        let texts = Texts { world: world.clone(), offered: RefCell::default() };
        Ok(LogFile { stat, offset: 0, real_path, has_ended: false, reader, texts })
    }

    /// Nothing once the log is over.
    pub fn next_batch(&mut self) -> Io<Option<LogBatch>> {
        loop {
            if let Some(entries) = self.reader.take(&self.texts) {
                return Ok(Some(LogBatch { entries, texts: self.texts.offered.take() }));
            }
            if self.has_ended {
                return Ok(None);
            }
            let (length, mut chunk) =
                (if self.offset == 0 { FIRST_CHUNK_BYTES } else { CHUNK_BYTES }, Vec::new());
            self.texts.world.files().read(&self.real_path, self.offset, length, &mut chunk)?;
            self.offset += chunk.len() as u64;
            self.has_ended = chunk.is_empty();
            self.reader.feed(chunk);
        }
    }
}
