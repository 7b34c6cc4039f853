//! A move is two writes with one identity. The first takes the thing to a temporary name and the second puts it in
//! place, so folders can go and come between them. That name is then its only one, and is never discarded.

use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::local;
use crate::world::{Io, IoError, IoFault};
use turnback_core::history::State;
use turnback_core::undo::Write;

fn is_at(disk: &Disk, path: &str, write: &Write) -> bool {
    disk.stat(path).map(|stat| Stamp::identity(&stat).0 as f64) == write.identity
}

fn rename(disk: &Disk, from: &str, to: &str) -> Io<()> {
    local::persistently(&*disk.world, || disk.files.rename(&disk.native(from), &disk.native(to)))
}

pub(super) fn commit(disk: &Disk, write: &Write, temporary: &str) -> Io<()> {
    match write.after {
        State::Absent if is_at(disk, &write.path, write) => rename(disk, &write.path, temporary),
        State::Absent => Err(changed()),
        _ if disk.stat(&write.path).is_some() => Err(changed()),
        _ => rename(disk, temporary, &write.path),
    }
}

/// `write` is the reverse of one that may or may not have been carried out.
pub(super) fn roll_back(disk: &Disk, write: &Write, temporary: &str) -> Io<()> {
    match write.after {
        State::Absent if is_at(disk, &write.path, write) => rename(disk, &write.path, temporary),
        _ if write.after == State::Absent || disk.stat(temporary).is_none() => Ok(()),
        _ if disk.stat(&write.path).is_none() => rename(disk, temporary, &write.path),
        _ => rename(disk, temporary, &format!("{}.recovered-{:08x}", write.path, disk.world.random())),
    }
}

fn changed() -> IoError {
    IoError { fault: IoFault::Other, message: "it has just been changed by something else".into() }
}
