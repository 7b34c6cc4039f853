//! Reading one path.

use crate::Result;
use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::store::tree::Entry;
use crate::world::{IoError, IoFault, Stat};
use turnback_core::history::{State, UncapturedReason};
use turnback_core::record::capture::{Handling, MAX_WHOLE_BYTES, handling, is_small_text};
use turnback_core::record::visibility::Visibility;
use turnback_core::secrets::is_private_by_name;
use turnback_core::versions::hex;

pub struct Inspection {
    pub entry: Entry,
    /// Of a file that is captured.
    pub bytes: Option<Vec<u8>>,
}

impl Inspection {
    /// A captured file's hash and bytes.
    pub fn version(&self) -> Option<(&str, &[u8])> {
        self.entry.state.hash().zip(self.bytes.as_deref())
    }
}

/// Nothing if the record is not to know of the path. A folder comes back unlisted, and what falls under the
/// budget as not yet captured, unless it is `named` and small enough to read whole.
pub fn inspect(
    disk: &Disk,
    path: &str,
    stat: &Stat,
    visibility: Visibility,
    named: bool,
) -> Result<Option<Inspection>> {
    let waiting = Entry {
        stamp: Stamp::of_leaf(stat),
        state: State::Uncaptured { reason: UncapturedReason::NotYet },
        ignored: visibility.is_ignored(),
        identity: Some(Stamp::identity(stat)),
        charge: Some(stat.size),
    };
    let free = Entry { charge: None, ..waiting.clone() };
    let entry = match handling(stat.mode, stat.size, visibility.kind, named) {
        Handling::Skip => return Ok(None),
        // A key in the user's home is no part of the project, and its history is no place for one.
        _ if stat.is_file() && path.strip_prefix('/').is_some_and(is_private_by_name) => {
            Entry { state: State::Uncaptured { reason: UncapturedReason::Secret }, ..free }
        }
        Handling::Folder => {
            Entry { stamp: Stamp::UNLISTED, state: State::Folder { mode: stat.permissions() }, ..free }
        }
        Handling::ByName(reason) => Entry { state: State::Uncaptured { reason }, ..free },
        Handling::Read => return read_whole(disk, path, stat, free).map(Some),
        Handling::WithinBudget if named && stat.size <= MAX_WHOLE_BYTES => {
            return read_whole(disk, path, stat, waiting).map(Some);
        }
        Handling::WithinBudget => waiting,
        Handling::Sample => {
            let sample = read_whole(disk, path, stat, free)?;
            match sample.entry.is_absent() || sample.bytes.as_deref().is_some_and(is_small_text) {
                true => return Ok(Some(sample)),
                false if named => {
                    return Ok(Some(Inspection {
                        entry: Entry { charge: waiting.charge, ..sample.entry },
                        ..sample
                    }));
                }
                false => waiting,
            }
        }
    };
    Ok(Some(Inspection { entry, bytes: None }))
}

/// What the path holds, whatever the rules say of it. A large file is not read.
pub fn inspect_plainly(disk: &Disk, path: &str, stat: &Stat) -> Result<Inspection> {
    let inspection = inspect(disk, path, stat, Visibility::SOURCE, true)?;
    Ok(inspection.expect("named source is never skipped"))
}

/// Gives the entry the state of the file or link.
pub(super) fn read_whole(disk: &Disk, path: &str, stat: &Stat, entry: Entry) -> Result<Inspection> {
    let stamp = Stamp::trusted(stat, disk.world.now());
    let read = match stat.is_link() {
        true => disk.files.read_link(&disk.native(path)).map(|target| (State::Link { target }, None)),
        false => disk.read(path, stat.size as usize).map(|bytes| {
            (State::File { hash: hex(&disk.world.sha256(&bytes)), mode: stat.permissions() }, Some(bytes))
        }),
    };
    match read {
        Ok((state, bytes)) => Ok(Inspection { entry: Entry { stamp, state, ..entry }, bytes }),
        Err(error) => Ok(Inspection { entry: unread(entry, error)?, bytes: None }),
    }
}

/// What a failed read says of a file.
pub(super) fn unread(entry: Entry, error: IoError) -> Result<Entry> {
    match error.fault {
        IoFault::Missing => Ok(Entry::absent(entry.ignored)),
        IoFault::Denied => {
            Ok(Entry { state: State::Uncaptured { reason: UncapturedReason::Unreadable }, ..entry })
        }
        _ => Err(error.into()),
    }
}
