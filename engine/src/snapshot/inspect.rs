//! Reading one path.

use crate::Result;
use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::store::tree::{Contents, Entry};
use crate::world::{IoFault, Stat};
use turnback_core::history::{State, UncapturedReason};
use turnback_core::record::capture::{Handling, handling, keeps_ignored};
use turnback_core::record::visibility::Visibility;
use turnback_core::versions::hex;

pub struct Inspection {
    pub entry: Entry,
    /// Of a file that is captured.
    pub bytes: Option<Vec<u8>>,
}

impl Inspection {
    /// A captured file's hash and bytes.
    pub fn version(&self) -> Option<(&str, &[u8])> {
        self.entry.hash().zip(self.bytes.as_deref())
    }
}

/// A folder comes back unlisted. A path that is `named` is captured even if it is out of view.
pub fn inspect(
    disk: &Disk,
    path: &str,
    stat: &Stat,
    visibility: Visibility,
    named: bool,
) -> Result<Inspection> {
    let ignored = visibility != Visibility::Visible;
    let found = |stamp, contents| Inspection { entry: Entry { stamp, contents, ignored }, bytes: None };
    let known = |stamp, state| found(stamp, Contents::Known(state));
    let hidden = || found(Stamp::of_leaf(stat), Contents::Hidden(Stamp::identity(stat)));
    let uncaptured = |reason| known(Stamp::of(stat), State::Uncaptured { reason });
    let mode = stat.permissions();

    let is_sample = match handling(stat.mode, stat.size, visibility, named) {
        Handling::Hide => return Ok(hidden()),
        Handling::Folder => return Ok(known(Stamp::UNLISTED, State::Folder { mode })),
        Handling::TooLarge => return Ok(uncaptured(UncapturedReason::TooLarge)),
        Handling::Special => return Ok(uncaptured(UncapturedReason::Special)),
        Handling::Read => false,
        Handling::Sample => true,
    };
    let stamp = Stamp::trusted(stat, disk.world.now());
    let read = match stat.is_link() {
        true => disk.files.read_link(&disk.native(path)).map(|target| known(stamp, State::Link { target })),
        false => disk.read(path, stat.size as usize).map(|bytes| {
            if is_sample && !keeps_ignored(&bytes) {
                return hidden();
            }
            let state = State::File { hash: hex(&disk.world.sha256(&bytes)), mode };
            Inspection { bytes: Some(bytes), ..known(stamp, state) }
        }),
    };
    read.or_else(|error| match error.fault {
        IoFault::Missing => Ok(known(Stamp::UNTRUSTED, State::Absent)),
        IoFault::Denied if is_sample => Ok(hidden()),
        IoFault::Denied => Ok(uncaptured(UncapturedReason::Unreadable)),
        _ => Err(error.into()),
    })
}
