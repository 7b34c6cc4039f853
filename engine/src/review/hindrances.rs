//! What the system has against a plan's writes, found out before any of them is made.

use crate::disk::Disk;
use crate::disk::writers::writers_of;
use std::collections::{HashMap, HashSet};
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::undo::{Obstacle, ObstacleReason, Write};

pub(super) fn hindrances(disk: &Disk, writes: &[Write]) -> Vec<Obstacle> {
    let hindered = |write: &Write, reason| Obstacle::new(&write.path, reason);
    let mut found: Vec<Obstacle> =
        unwritable(disk, writes).map(|it| hindered(it, ObstacleReason::Unwritable)).collect();

    let replaced =
        || writes.iter().filter(|write| write.before.version().is_some() && write.identity.is_none());
    let writers = writers_of(disk, &replaced().map(|write| &*write.path).collect::<Vec<_>>());
    found.extend(
        writers
            .into_iter()
            .map(|(path, detail)| Obstacle { detail, ..Obstacle::new(path, ObstacleReason::InUse) }),
    );

    // Taking one name away harms no other, unless the file is only moving.
    let arriving: HashSet<&str> = writes.iter().filter_map(|write| write.after.version()).collect();
    let lives_on = |write: &&Write| {
        write.after.version().is_some() || write.before.version().is_some_and(|it| arriving.contains(it))
    };
    let linked =
        replaced().filter(lives_on).filter(|write| disk.stat(&write.path).is_some_and(|stat| stat.links > 1));
    found.extend(linked.map(|write| hindered(write, ObstacleReason::HardLinked)));
    found
}

/// A file is swapped by a rename, so what counts is its folder.
fn unwritable<'a>(disk: &'a Disk, writes: &'a [Write]) -> impl Iterator<Item = &'a Write> {
    // The journal opens a read-only folder that is itself to change.
    let is_opened = |write: &&Write| matches!(write.before, State::Folder { mode } if mode & 0o700 != 0o700);
    let mut verdicts: HashMap<&str, bool> =
        writes.iter().filter(is_opened).map(|write| (&*write.path, true)).collect();
    writes.iter().filter(move |write| {
        if write.before.is_folder() && write.after.is_folder() {
            return !is_opened(write) && !disk.files.is_writable(&disk.native(&write.path));
        }
        let exists = |folder: &&str| disk.stat(folder).is_some_and(|stat| stat.is_folder());
        let is_writable = || {
            let nearest = paths::ancestors(&write.path)
                .chain((!paths::is_outside(&write.path)).then_some(""))
                .find(exists);
            nearest.is_none_or(|folder| {
                verdicts.get(folder).copied().unwrap_or_else(|| disk.files.is_writable(&disk.native(folder)))
            })
        };
        let verdict = verdicts.get(paths::parent(&write.path)).copied().unwrap_or_else(is_writable);
        verdicts.insert(paths::parent(&write.path), verdict);
        !verdict
    })
}
