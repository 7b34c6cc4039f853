//! Reading a large file as chunks that are cut by their contents, so that a small change makes few new ones and
//! memory stays flat.

use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::store::{ChunkList, VersionStore};
use crate::world::{Io, Stat};
use crate::{Result, parallel};
use fastcdc::v2020::FastCDC;
use turnback_core::history::State;
use turnback_core::versions::hex;

/// The smallest, usual and largest chunk. They are part of the store format: a file's name depends on them.
const CHUNK_BYTES: [usize; 3] = [16 << 10, 64 << 10, 256 << 10];
const BYTES_AT_ONCE: usize = 2 << 20;

pub struct LargeReader {
    path: String,
    stat: Stat,
    /// To remember for the path.
    pub stamp: Stamp,
    offset: u64,
    /// Read, but not yet known to be a whole chunk.
    rest: Vec<u8>,
    chunks: ChunkList,
}

impl LargeReader {
    pub fn new(disk: &Disk, path: &str, stat: &Stat) -> LargeReader {
        // Waiting until the stamp can be trusted costs less than reading the file again.
        disk.world.sleep(Stamp::time_until_trusted(stat, disk.world.now()));
        let stamp = Stamp::trusted(stat, disk.world.now());
        LargeReader {
            path: path.to_owned(),
            stat: *stat,
            stamp,
            offset: 0,
            rest: Vec::new(),
            chunks: ChunkList::default(),
        }
    }

    /// Reads on, and stores the chunks if there is a `store`. Gives the file's state once it is all read.
    pub fn advance(
        &mut self,
        disk: &Disk,
        store: Option<&VersionStore>,
        base: Option<&str>,
    ) -> Result<Io<Option<State>>> {
        let (known, size) = (self.rest.len(), self.stat.size as u64);
        let wanted = (size - self.offset).min(BYTES_AT_ONCE as u64) as usize;
        if let Err(error) = disk.files.read(&disk.native(&self.path), self.offset, wanted, &mut self.rest) {
            return Ok(Err(error));
        }
        self.offset += (self.rest.len() - known) as u64;
        let is_last = self.offset == size || self.rest.len() - known < wanted;
        let [least, usual, most] = CHUNK_BYTES.map(|bytes| bytes as _);
        let cuts = FastCDC::new(&self.rest, least, usual, most);
        let mut chunks: Vec<&[u8]> = cuts.map(|cut| &self.rest[cut.offset..][..cut.length]).collect();
        chunks.pop_if(|_| !is_last);
        for (chunk, hash) in
            chunks.iter().zip(parallel::map(&*disk.world, &chunks, |chunk| disk.world.sha256(chunk)))
        {
            store.map_or(Ok(()), |store| store.put_chunk(&hex(&hash), chunk))?;
            self.chunks.push(hash);
        }
        let used: usize = chunks.iter().map(|chunk| chunk.len()).sum();
        self.rest.drain(..used);
        if !is_last {
            return Ok(Ok(None));
        }
        let hash = hex(&disk.world.sha256(self.chunks.bytes()));
        store.map(|store| store.put(&hash, self.chunks.bytes(), base)).transpose()?;
        Ok(Ok(Some(State::Large { hash, size: self.offset as f64, mode: self.stat.permissions() })))
    }

    pub fn finish(
        &mut self,
        disk: &Disk,
        store: Option<&VersionStore>,
        base: Option<&str>,
    ) -> Result<Io<State>> {
        loop {
            if let Some(read) = self.advance(disk, store, base)?.transpose() {
                return Ok(read);
            }
        }
    }
}
