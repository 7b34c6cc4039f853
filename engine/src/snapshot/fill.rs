//! The last part of a capture: shares the budget among the ignored and large files, and stores those that get some.

use super::allowance::budget_of;
use super::inspect::{Inspection, read_whole, unread};
use super::large::LargeReader;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::store::tree::Entry;
use crate::world::Stat;
use crate::{Result, parallel};
use foldhash::{HashMap, HashSet};
use std::collections::VecDeque;
use turnback_core::paths;
use turnback_core::record::budget::{Claim, share};
use turnback_core::record::capture::MAX_WHOLE_BYTES;

/// A step's share of the work, for each thread.
const FILES_AT_ONCE: usize = 128;
const BYTES_AT_ONCE: f64 = 2e6;

pub(super) struct Fill {
    queue: VecDeque<(String, f64)>,
    large: Option<(String, Stat, LargeReader)>,
}

impl Fill {
    pub fn plan(context: &WorkspaceContext) -> Result<Fill> {
        let tree = &context.store.tree;
        context.store.transaction(|| {
            let files = tree.budgeted_files()?;
            let (mut is_ignored, mut claims) = (HashMap::default(), Vec::new());
            for file in &files {
                let mut folder = "";
                for above in paths::ancestors(&file.path) {
                    if !is_ignored.contains_key(above) {
                        is_ignored.insert(above, tree.get(above)?.is_some_and(|entry| entry.ignored));
                    }
                    folder = if is_ignored[above] { above } else { folder };
                }
                claims.push(Claim { folder, size: file.size });
            }
            let met = share(&claims, budget_of(context)?);
            let is_met: HashSet<usize> = met.iter().copied().collect();
            let unmet = files.iter().enumerate().filter(|(place, _)| !is_met.contains(place));
            tree.put_over_budget(&unmet.map(|(_, file)| &*file.path).collect::<Vec<_>>())?;
            let unstored = met.into_iter().map(|place| &files[place]).filter(|file| !file.is_stored);
            Ok(Fill { queue: unstored.map(|file| (file.path.clone(), file.size)).collect(), large: None })
        })
    }

    pub fn is_done(&self) -> bool {
        self.queue.is_empty() && self.large.is_none()
    }

    pub fn advance(&mut self, context: &WorkspaceContext) -> Result<()> {
        let disk = &context.disk;
        if let Some((path, _)) =
            self.queue.pop_front_if(|(_, size)| self.large.is_none() && *size > MAX_WHOLE_BYTES)
        {
            let stat = disk.stat(&path).filter(Stat::is_file);
            self.large = stat.map(|stat| (path.clone(), stat, LargeReader::new(disk, &path, &stat)));
            return Ok(());
        }
        context.store.in_bulk(|| {
            if self.large.is_some() { self.read_large(context) } else { self.read_small(context) }
        })
    }

    fn read_large(&mut self, context: &WorkspaceContext) -> Result<()> {
        let versions = &context.store.versions;
        let Some((path, stat, mut reader)) = self.large.take() else { return Ok(()) };
        let Some(waiting) = waiting_entry(context, &path, &stat)? else { return Ok(()) };
        match reader.advance(&context.disk, Some(versions), None)? {
            Ok(None) => self.large = Some((path, stat, reader)),
            // Until it is in the tree nothing names its chunks, so a sweep may have taken some.
            Ok(Some(state)) if !versions.has_chunks_of(state.version().unwrap_or_default())? => {}
            Ok(Some(state)) => {
                context.store.tree.put(&path, &Entry { stamp: reader.stamp, state, ..waiting })?
            }
            Err(error) => put_if_present(context, &path, unread(waiting, error)?)?,
        }
        Ok(())
    }

    fn read_small(&mut self, context: &WorkspaceContext) -> Result<()> {
        let WorkspaceContext { disk, store, world, .. } = context;
        let (mut room, mut files) = (BYTES_AT_ONCE * world.threads() as f64, Vec::new());
        for _ in 0..FILES_AT_ONCE * world.threads() {
            let Some((path, size)) =
                self.queue.pop_front_if(|(_, size)| room > 0.0 && *size <= MAX_WHOLE_BYTES)
            else {
                break;
            };
            room -= size;
            let Some(stat) = disk.stat(&path) else { continue };
            files.extend(waiting_entry(context, &path, &stat)?.map(|entry| (path, stat, entry)));
        }
        let read = parallel::map(&**world, &files, |(path, stat, entry)| {
            read_whole(disk, path, stat, entry.clone())
        });
        for ((path, ..), inspection) in files.iter().zip(read) {
            let inspection: Inspection = inspection?;
            inspection.version().map(|(hash, bytes)| store.versions.put(hash, bytes, None)).transpose()?;
            put_if_present(context, path, inspection.entry)?;
        }
        Ok(())
    }
}

/// Nothing if the file has changed since it was listed: that is for a snapshot to record.
fn waiting_entry(context: &WorkspaceContext, path: &str, stat: &Stat) -> Result<Option<Entry>> {
    let is_as_listed = |entry: &Entry| {
        entry.stamp == Stamp::of(stat) || (entry.stamp == Stamp::UNTRUSTED && entry.charge == Some(stat.size))
    };
    Ok(context.store.tree.get(path)?.filter(|entry| entry.state.is_uncaptured() && is_as_listed(entry)))
}

/// So is its removal.
fn put_if_present(context: &WorkspaceContext, path: &str, entry: Entry) -> Result<()> {
    if entry.is_absent() { Ok(()) } else { context.store.tree.put(path, &entry) }
}
