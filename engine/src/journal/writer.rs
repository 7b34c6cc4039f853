//! Changes single paths atomically, and only if they hold what is expected.

use super::naming;
use crate::context::WorkspaceContext;
use crate::disk::Disk;
use crate::snapshot::inspect::inspect_plainly;
use crate::snapshot::large::LargeReader;
use crate::store::VersionStore;
use crate::world::{Io, IoError, IoFault};
use crate::{Result, local, parallel};
use std::rc::Rc;
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::record::visibility::TEMPORARY_PREFIX;
use turnback_core::undo::Write;
use turnback_core::versions::Versions;

/// So much is read from the store at a time, and then written on all threads.
const STAGED_BYTES_AT_ONCE: usize = 16 << 20;

/// Folders match whatever their mode.
#[derive(PartialEq)]
pub(super) enum Match {
    Exactly,
    /// So do files.
    ByContent,
}

pub(super) struct Writer<'a> {
    disk: &'a Disk,
}

/// The nearest folder above the path that is reached through no link, and whether that is its parent.
fn nearest_folder<'p>(disk: &Disk, path: &'p str) -> (&'p str, bool) {
    let above: Vec<&str> = paths::ancestors(path).collect();
    let mut folder = match paths::parent(above.last().unwrap_or(&path)) {
        "" if paths::is_outside(path) => "/.",
        top => top,
    };
    for next in above.into_iter().rev() {
        if !disk.stat(next).is_some_and(|stat| stat.is_folder()) {
            return (folder, false);
        }
        folder = next;
    }
    (folder, true)
}

/// Run as root, as in many containers, an undo must not take the user's files from them.
fn keep_owner(disk: &Disk, path: &str, made: &str) -> Io<()> {
    if !disk.world.is_superuser() {
        return Ok(());
    }
    let owner = disk.stat(path).filter(|_| made != path).or_else(|| disk.stat(nearest_folder(disk, path).0));
    let owner = owner.filter(|owner| owner.user != 0);
    owner.map_or(Ok(()), |owner| disk.files.set_owner(&disk.native(made), owner.user, owner.group))
}

fn bytes_for(versions: &VersionStore, write: &Write) -> Option<Rc<[u8]>> {
    versions.read(write.after.hash()?)
}

/// Writes the next content beside its place.
fn stage(disk: &Disk, Write { path, after, .. }: &Write, temporary: &str, bytes: Option<&[u8]>) -> Io<()> {
    let native = disk.native(temporary);
    match after {
        State::Link { target } => disk.files.make_link(target, &native),
        State::File { mode, .. } => {
            disk.files.create(&native, bytes.ok_or_else(damaged)?)?;
            keep_owner(disk, path, temporary)?;
            disk.files.set_mode(&native, *mode)
        }
        _ => Ok(()),
    }
}

fn damaged() -> IoError {
    IoError { fault: IoFault::Denied, message: "its stored version is damaged".into() }
}

/// The same for a large file, a chunk at a time.
fn stage_large(
    disk: &Disk,
    versions: &VersionStore,
    Write { path, after, .. }: &Write,
    temporary: &str,
) -> Io<()> {
    let State::Large { hash, mode, .. } = after else { return Ok(()) };
    let native = disk.native(temporary);
    disk.files.create(&native, &[])?;
    for chunk in versions.chunks_of(hash).ok().flatten().ok_or_else(damaged)? {
        disk.files.append(&native, &versions.read(&chunk).ok_or_else(damaged)?)?;
    }
    keep_owner(disk, path, temporary)?;
    disk.files.set_mode(&native, *mode)
}

impl<'a> Writer<'a> {
    pub fn new(context: &'a WorkspaceContext) -> Writer<'a> {
        Writer { disk: &context.disk }
    }

    /// A name on the same file system as the path, for its next content.
    pub fn temporary_for(&self, path: &str, suffix: &str) -> String {
        paths::join(nearest_folder(self.disk, path).0, &format!("{TEMPORARY_PREFIX}{suffix}"))
    }

    fn is_folder(&self, path: &str) -> bool {
        nearest_folder(self.disk, path).1 && self.disk.stat(path).is_some_and(|stat| stat.is_folder())
    }

    pub fn holds(&self, path: &str, expected: &State, how: Match) -> Result<bool> {
        if expected.is_folder() || !nearest_folder(self.disk, path).1 {
            return Ok(self.is_folder(path));
        }
        let found = self.disk.find(path)?;
        let Some(stat) = found.stat() else { return Ok(found.is_nothing() && *expected == State::Absent) };
        let mut state = inspect_plainly(self.disk, path, &stat)?.entry.state;
        if expected.is_large() && state.is_uncaptured() && stat.is_file() {
            state = LargeReader::new(self.disk, path, &stat).finish(self.disk, None, None)?.unwrap_or(state);
        }
        Ok(state == *expected
            || (how == Match::ByContent
                && state.version().is_some()
                && state.version() == expected.version()))
    }

    /// A crash after a rename must not find the new name on a file whose contents never reached the disk.
    fn sync(&self, staged: &[(&Write, &str)]) -> Io<()> {
        let files = staged.iter().filter(|(write, _)| write.after.version().is_some());
        self.disk.files.sync_all(&files.map(|(_, temporary)| self.disk.native(temporary)).collect::<Vec<_>>())
    }

    pub fn stage_one(&self, versions: &VersionStore, write: &Write, temporary: &str) -> Io<()> {
        stage(self.disk, write, temporary, bytes_for(versions, write).as_deref())?;
        stage_large(self.disk, versions, write, temporary)?;
        self.sync(&[(write, temporary)])
    }

    pub fn stage_all(&self, versions: &VersionStore, writes: &[(&Write, &str)]) -> Result<()> {
        let (disk, mut rest) = (self.disk, writes);
        while !rest.is_empty() {
            let (mut contents, mut size) = (Vec::new(), 0);
            while let Some((write, _)) = rest.get(contents.len()).filter(|_| size < STAGED_BYTES_AT_ONCE) {
                size += contents.push_mut(bytes_for(versions, write)).as_ref().map_or(0, |bytes| bytes.len());
            }
            let batch: Vec<_> = rest.iter().zip(contents.iter().map(Option::as_deref)).collect();
            parallel::try_for_each(&*disk.world, &batch, |((write, temporary), bytes)| {
                naming(&write.path, stage(disk, write, temporary, *bytes))
            })?;
            rest = &rest[contents.len()..];
        }
        writes.iter().try_for_each(|(write, temporary)| {
            naming(&write.path, stage_large(disk, versions, write, temporary))
        })?;
        Ok(self.sync(writes)?)
    }

    /// Puts a staged write in place. Between the check and the rename there is a race that no system call closes.
    pub fn commit(&self, Write { path, before, after, .. }: &Write, temporary: &str) -> Io<()> {
        let (Disk { files, world, .. }, native) = (self.disk, self.disk.native(path));
        match after {
            State::Absent if before.is_folder() => {
                local::persistently(&**world, || files.remove_folder(&native))
            }
            State::Absent => local::persistently(&**world, || files.remove_file(&native)),
            State::Folder { .. } if before.is_folder() => Ok(()),
            State::Folder { mode } => {
                files.make_folder(&native, mode | 0o700).and_then(|()| keep_owner(self.disk, path, path))
            }
            _ => local::persistently(&**world, || files.rename(&self.disk.native(temporary), &native)),
        }
    }

    fn set_folder_mode(&self, path: &str, mode: u32) -> Io<()> {
        let differs =
            self.is_folder(path) && self.disk.stat(path).is_some_and(|stat| stat.permissions() != mode);
        if differs { self.disk.files.set_mode(&self.disk.native(path), mode) } else { Ok(()) }
    }

    /// A read-only folder that is itself to change must first let its files be written.
    pub fn open_folder(&self, write: &Write) -> Io<()> {
        match write.before {
            State::Folder { mode } if mode & 0o700 != 0o700 => {
                self.set_folder_mode(&write.path, mode | 0o700)
            }
            _ => Ok(()),
        }
    }

    /// Folders get their modes last, since a read-only one takes no files.
    pub fn finish_folder(&self, write: &Write) -> Io<()> {
        if let State::Folder { mode } = write.after {
            self.set_folder_mode(&write.path, mode)
        } else {
            Ok(())
        }
    }

    pub fn discard(&self, temporary: &str) -> Io<()> {
        self.disk
            .stat(temporary)
            .map_or(Ok(()), |_| self.disk.files.remove_file(&self.disk.native(temporary)))
    }
}
