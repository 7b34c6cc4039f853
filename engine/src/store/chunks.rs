//! A large file is stored as chunks, each a version of its own, and as the list of their hashes.

use super::database::to_json;
use super::{Store, VersionStore};
use crate::Result;
use std::collections::BTreeMap;
use turnback_core::versions::hex;

/// A zero byte, so that nothing takes it for text, and then each chunk's sha256.
pub struct ChunkList(Vec<u8>);

impl Default for ChunkList {
    fn default() -> ChunkList {
        ChunkList(vec![0])
    }
}

impl ChunkList {
    pub fn push(&mut self, hash: [u8; 32]) {
        self.0.extend(hash);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl VersionStore {
    /// The hashes of a large file's chunks, in order. Nothing if their list is missing or corrupt.
    pub fn chunks_of(&self, list: &str) -> Result<Option<Vec<String>>> {
        Ok(self.try_read(list)?.map(|bytes| bytes.get(1..).unwrap_or_default().chunks(32).map(hex).collect()))
    }

    /// Whether all of a large file is in the store.
    pub fn has_chunks_of(&self, list: &str) -> Result<bool> {
        self.flush()?;
        let Some(chunks) = self.chunks_of(list)? else { return Ok(false) };
        chunks.iter().try_fold(true, |has_all, chunk| Ok(has_all && self.has(chunk)?))
    }
}

impl Store {
    /// Each large file that is in use, with the last turn that needs it, or nothing if the tree or a checkpoint does.
    pub(super) fn chunk_lists(&self) -> Result<Vec<(String, Option<u32>)>> {
        let sql = "SELECT hash, iif(count(*) = count(owner), max(owner), NULL) FROM (
                SELECT before AS hash, coalesce(turn, era) AS owner FROM edits WHERE data ->> '$.before.kind' = 'large'
                UNION ALL SELECT after, coalesce(turn, era) FROM edits WHERE data ->> '$.after.kind' = 'large'
                UNION ALL SELECT state ->> 'hash', NULL FROM tree WHERE charge NOT NULL AND state ->> 'kind' = 'large'
                UNION ALL SELECT state ->> 'hash', NULL FROM checkpoint_states WHERE state ->> 'kind' = 'large'
            ) GROUP BY hash ORDER BY 2 NULLS LAST";
        self.db.rows(sql, &[], |row| (row.string(0), row.integer(1)))
    }

    /// The same of each chunk, as a JSON object.
    pub(super) fn chunk_owners(&self) -> Result<String> {
        let mut owners = BTreeMap::new();
        for (list, owner) in self.chunk_lists()? {
            owners.extend(self.versions.chunks_of(&list)?.into_iter().flatten().map(|chunk| (chunk, owner)));
        }
        Ok(to_json(&owners))
    }
}
