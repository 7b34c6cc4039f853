use super::{native_path, os, spell_path};
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use turnback_engine::world::{Files, FolderEntry, Io, IoError, Names, Stat};

/// Fewer names than this are not worth another thread.
const NAMES_PER_TASK: usize = 256;
const FILES_PER_TASK: usize = 16;

pub struct NativeFiles;

pub fn io_error(error: impl Into<io::Error>) -> IoError {
    let error = error.into();
    let text = error.to_string();
    let cause = text.split(" (os error").next().unwrap_or_default().trim_end_matches('.');
    let mut message = cause.to_owned();
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    // The words alone do not tell that it is a file which stands in a folder's way.
    match error.kind() {
        io::ErrorKind::AlreadyExists => message.insert_str(0, "EEXIST: "),
        io::ErrorKind::NotADirectory => message.insert_str(0, "ENOTDIR: "),
        _ => {}
    }
    IoError { fault: os::fault_of(&error), message }
}

fn write(path: &str, options: &mut OpenOptions, bytes: &[u8]) -> Io<()> {
    os::open(&native_path(path), options).and_then(|mut file| file.write_all(bytes)).map_err(io_error)
}

fn read_part(mut file: File, offset: u64, length: usize, into: &mut Vec<u8>) -> io::Result<()> {
    if offset > 0 {
        file.seek(SeekFrom::Start(offset))?;
    }
    // The length is usually the file's own, but may be only a bound.
    let expected = if length > 1 << 20 { length.min(file.metadata()?.len() as usize) } else { length };
    into.reserve(expected);
    file.take(length as u64).read_to_end(into).map(drop)
}

impl Files for NativeFiles {
    fn stat(&self, path: &str) -> Io<Stat> {
        os::stat(&native_path(path)).map_err(io_error)
    }

    fn stat_all(&self, folders: &[Names]) -> Vec<Option<Stat>> {
        let mut stats = vec![None; folders.iter().map(|folder| folder.names.len()).sum()];
        let is_large = stats.len() > NAMES_PER_TASK;
        let mut rest = stats.as_mut_slice();
        let mut tasks = Vec::with_capacity(folders.len());
        for Names { folder, names } in folders {
            for names in names.chunks(NAMES_PER_TASK) {
                tasks.push((
                    folder,
                    names,
                    rest.split_off_mut(..names.len()).expect("a place for each name"),
                ));
            }
        }
        let run = |(folder, names, stats): (&String, &[&str], &mut [Option<Stat>])| {
            os::stat_names(&native_path(folder), names, stats);
        };
        if is_large {
            tasks.into_par_iter().for_each(run)
        } else {
            tasks.into_iter().for_each(run)
        }
        stats
    }

    fn list(&self, folder: &str) -> Io<Vec<FolderEntry>> {
        let entry_of = |entry: fs::DirEntry| FolderEntry {
            name: spell_path(entry.file_name()),
            is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()),
        };
        let entries = fs::read_dir(native_path(folder)).map_err(io_error)?;
        let mut entries =
            entries.map(|entry| entry.map(entry_of).map_err(io_error)).collect::<Io<Vec<_>>>()?;
        // As Node lists them.
        entries.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Ok(entries)
    }

    fn read(&self, path: &str, offset: u64, length: usize, into: &mut Vec<u8>) -> Io<()> {
        let file = os::open(&native_path(path), File::options().read(true));
        file.and_then(|file| read_part(file, offset, length, into)).map_err(io_error)
    }

    fn read_link(&self, path: &str) -> Io<String> {
        fs::read_link(native_path(path)).map(spell_path).map_err(io_error)
    }

    fn real_path(&self, path: &str) -> Io<String> {
        fs::canonicalize(native_path(path)).map(spell_path).map_err(io_error)
    }

    fn is_writable(&self, path: &str) -> bool {
        os::is_writable(&native_path(path))
    }

    /// The kernel gives no read lease on such a file.
    #[cfg(target_os = "linux")]
    fn is_open_for_writing(&self, path: &str) -> Option<bool> {
        const F_SETSIG: i32 = 10;
        let file = os::open(&native_path(path), File::options().read(true)).ok()?;
        let descriptor = std::os::fd::AsRawFd::as_raw_fd(&file);
        // SAFETY: both calls take plain numbers. The lease ends with the file, and if a writer comes before
        // that, its signal is one that does nothing.
        let is_leased = unsafe {
            libc::fcntl(descriptor, F_SETSIG, libc::SIGURG) == 0
                && libc::fcntl(descriptor, libc::F_SETLEASE, libc::F_RDLCK) == 0
        };
        if is_leased {
            Some(false)
        } else {
            (io::Error::last_os_error().raw_os_error() == Some(libc::EAGAIN)).then_some(true)
        }
    }

    fn file_system_type(&self, _path: &str) -> Option<u32> {
        cfg_select! {
            target_os = "linux" => rustix::fs::statfs(&*native_path(_path)).ok().map(|it| it.f_type as u32),
            _ => None,
        }
    }

    fn create(&self, path: &str, bytes: &[u8]) -> Io<()> {
        write(path, File::options().write(true).create_new(true), bytes)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> Io<()> {
        write(path, File::options().append(true).create(true), bytes)
    }

    fn sync_all(&self, paths: &[String]) -> Io<()> {
        // Windows flushes only what is open for writing.
        let open =
            |path: &String| os::open(&native_path(path), File::options().read(true).write(cfg!(windows)));
        let each = |action: fn(&File) -> io::Result<()>| match paths.len() {
            0..FILES_PER_TASK => paths.iter().try_for_each(|path| action(&open(path)?)),
            _ => paths.par_iter().try_for_each(|path| action(&open(path)?)),
        };
        // As git does it: all are handed to the disk, which is then told once to empty its cache.
        let sync = || {
            os::WRITE_OUT.into_iter().try_for_each(each)?;
            let mut flushed = HashSet::new();
            for path in paths {
                if flushed.insert(os::device_of(&native_path(path))?) {
                    open(path)?.sync_all()?;
                }
            }
            io::Result::Ok(())
        };
        sync().map_err(io_error)
    }

    fn make_folder(&self, path: &str, mode: u32) -> Io<()> {
        os::make_folder(&native_path(path), mode).map_err(io_error)
    }

    fn make_link(&self, target: &str, path: &str) -> Io<()> {
        os::make_link(&native_path(target), &native_path(path)).map_err(io_error)
    }

    fn rename(&self, from: &str, to: &str) -> Io<()> {
        fs::rename(native_path(from), native_path(to)).map_err(io_error)
    }

    fn remove_file(&self, path: &str) -> Io<()> {
        os::remove_file(&native_path(path)).map_err(io_error)
    }

    fn remove_folder(&self, path: &str) -> Io<()> {
        fs::remove_dir(native_path(path)).map_err(io_error)
    }

    fn set_mode(&self, path: &str, mode: u32) -> Io<()> {
        os::set_mode(&native_path(path), mode).map_err(io_error)
    }

    fn set_owner(&self, _path: &str, _user: u32, _group: u32) -> Io<()> {
        cfg_select! {
            unix => std::os::unix::fs::lchown(native_path(_path), Some(_user), Some(_group)).map_err(io_error),
            _ => Ok(()),
        }
    }
}
