//! Whole jobs on this machine's own files: settings, logs, git's files. Unlike a workspace's, these follow links.

use crate::world::{Io, IoError, IoFault, Stat, System};

/// Of what the path leads to. Nothing if that is missing or out of reach.
pub fn stat(system: &dyn System, path: &str) -> Option<Stat> {
    let files = system.files();
    let own = files.stat(path).ok()?;
    if own.is_link() { files.stat(&files.real_path(path).ok()?).ok() } else { Some(own) }
}

pub fn is_folder(system: &dyn System, path: &str) -> bool {
    stat(system, path).is_some_and(|stat| stat.is_folder())
}

/// The end of a regular file, from `start` but no more than `limit` bytes. A pipe is never opened.
pub fn read_tail(system: &dyn System, path: &str, start: u64, limit: usize) -> Io<Vec<u8>> {
    let files = system.files();
    let (mut path, mut stat) = (path.to_owned(), files.stat(path)?);
    if stat.is_link() {
        path = files.real_path(&path)?;
        stat = files.stat(&path)?;
    }
    if !stat.is_file() {
        return Err(IoError { fault: IoFault::Denied, message: "it is not a regular file".into() });
    }
    let size = stat.size as u64;
    let length = size.saturating_sub(start).min(limit as u64);
    let mut bytes = Vec::new();
    files.read(&path, size - length, length as usize, &mut bytes)?;
    Ok(bytes)
}

pub fn read(system: &dyn System, path: &str) -> Io<Vec<u8>> {
    read_tail(system, path, 0, usize::MAX)
}

/// A small file's text. Empty if it cannot be read.
pub fn text_or_empty(system: &dyn System, path: &str) -> String {
    String::from_utf8_lossy(&read_tail(system, path, 0, 1 << 20).unwrap_or_default()).into_owned()
}

/// Makes the folder and those above it.
pub fn make_folders(system: &dyn System, folder: &str, mode: u32) -> Io<()> {
    let make = || match system.files().make_folder(folder, mode) {
        Err(error) if error.fault == IoFault::Exists && is_folder(system, folder) => Ok(()),
        result => result,
    };
    match (make(), system.platform().parent(folder)) {
        (Err(error), Some(parent)) if error.fault == IoFault::Missing => {
            // What exists above is then a file, and the first error says so.
            let blame = |above: IoError| if above.fault == IoFault::Exists { error } else { above };
            make_folders(system, &parent, mode).map_err(blame)?;
            make()
        }
        (result, _) => result,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// It is on the disk itself before it takes the old file's place.
    Synced,
    /// For notes that can be made again.
    Cached,
}

/// Replaces a file whole or not at all. It keeps its mode, its owner and any link to it; a new one is private.
pub fn write_atomically(system: &dyn System, path: &str, bytes: &[u8], durability: Durability) -> Io<()> {
    let files = system.files();
    let path = files.real_path(path).unwrap_or_else(|_| path.to_owned());
    let temporary = format!("{path}.{:08x}.tmp", system.random());
    let write = || {
        files.create(&temporary, bytes)?;
        if durability == Durability::Synced {
            files.sync_all(std::slice::from_ref(&temporary))?;
        }
        if let Ok(old) = files.stat(&path) {
            if system.is_superuser() {
                files.set_owner(&temporary, old.user, old.group)?;
            }
            files.set_mode(&temporary, old.permissions())?;
        }
        persistently(system, || files.rename(&temporary, &path))
    };
    write().inspect_err(|_| drop(files.remove_file(&temporary)))
}

/// Windows refuses to replace a file that a scanner or indexer has open, usually only for a moment.
pub fn persistently(system: &dyn System, action: impl Fn() -> Io<()>) -> Io<()> {
    let retries = if system.platform() == crate::world::Platform::Windows { 20 } else { 0 };
    for _ in 0..retries {
        match action() {
            Err(error) if error.fault == IoFault::Denied => system.sleep(50.0),
            result => return result,
        }
    }
    action()
}

/// Removes a file, or a folder with all that it holds. What is gone already is no fault.
pub fn remove_all(system: &dyn System, path: &str) -> Io<()> {
    let files = system.files();
    let remove = || {
        if !files.stat(path)?.is_folder() {
            return files.remove_file(path);
        }
        for entry in files.list(path)? {
            remove_all(system, &format!("{path}/{}", entry.name))?;
        }
        files.remove_folder(path)
    };
    remove().or_else(|error| if error.fault == IoFault::Missing { Ok(()) } else { Err(error) })
}
