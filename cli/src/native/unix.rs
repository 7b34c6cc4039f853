use rustix::fd::{AsFd, BorrowedFd};
use rustix::fs::{Access, AtFlags, CWD, Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;
use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io;
use std::os::unix::prelude::{OpenOptionsExt, OsStrExt, OsStringExt, PermissionsExt};
use std::path::Path;
use turnback_engine::world::{IoFault, Stat, name_bytes, spell_name};

const MAX_PATH_BYTES: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };

/// From the engine's spelling of a path to the system's.
pub fn native_path(path: &str) -> Cow<'_, Path> {
    match name_bytes(path) {
        Cow::Borrowed(bytes) => Path::new(OsStr::from_bytes(bytes)).into(),
        Cow::Owned(bytes) => Cow::Owned(OsString::from_vec(bytes).into()),
    }
}

/// The other way.
pub fn spell_path(path: impl AsRef<OsStr>) -> String {
    spell_name(path.as_ref().as_bytes())
}

pub fn fault_of(error: &io::Error) -> IoFault {
    match Errno::from_io_error(error) {
        Some(Errno::NOENT | Errno::NOTDIR | Errno::LOOP) => IoFault::Missing,
        Some(Errno::ACCESS | Errno::PERM | Errno::BUSY | Errno::ROFS) => IoFault::Denied,
        Some(Errno::NAMETOOLONG | Errno::IO | Errno::ISDIR | Errno::INVAL) => IoFault::Denied,
        Some(Errno::EXIST) => IoFault::Exists,
        Some(Errno::NOSPC | Errno::DQUOT) => IoFault::Full,
        _ => IoFault::Other,
    }
}

fn milliseconds(seconds: f64, nanoseconds: f64) -> f64 {
    seconds * 1e3 + nanoseconds / 1e6
}

/// Only `statx` tells when a file was made. Where the kernel lacks it, Node gives the change time instead.
#[cfg(target_os = "linux")]
fn stat_at(folder: BorrowedFd, name: &Path) -> rustix::io::Result<Stat> {
    use rustix::fs::{StatxFlags, StatxTimestamp, statx};
    let time = |time: StatxTimestamp| milliseconds(time.tv_sec as f64, time.tv_nsec.into());
    match statx(folder, name, AtFlags::SYMLINK_NOFOLLOW, StatxFlags::BASIC_STATS | StatxFlags::BTIME) {
        Err(Errno::NOSYS) => classic_stat_at(folder, name),
        found => found.map(|found| Stat {
            mode: found.stx_mode.into(),
            size: found.stx_size as f64,
            inode: found.stx_ino as f64,
            modified_at: time(found.stx_mtime),
            changed_at: time(found.stx_ctime),
            born_at: time(found.stx_btime),
            links: found.stx_nlink,
            user: found.stx_uid,
            group: found.stx_gid,
        }),
    }
}

#[cfg(not(target_os = "linux"))]
use classic_stat_at as stat_at;

#[allow(clippy::unnecessary_cast, reason = "each system has its own types here")]
fn classic_stat_at(folder: BorrowedFd, name: &Path) -> rustix::io::Result<Stat> {
    let found = rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?;
    let changed_at = milliseconds(found.st_ctime as f64, found.st_ctime_nsec as f64);
    Ok(Stat {
        mode: found.st_mode as u32,
        size: found.st_size as f64,
        inode: found.st_ino as f64,
        modified_at: milliseconds(found.st_mtime as f64, found.st_mtime_nsec as f64),
        changed_at,
        #[cfg(target_os = "macos")]
        born_at: milliseconds(found.st_birthtime as f64, found.st_birthtime_nsec as f64),
        #[cfg(not(target_os = "macos"))]
        born_at: changed_at,
        links: found.st_nlink as u32,
        user: found.st_uid,
        group: found.st_gid,
    })
}

pub fn stat(path: &Path) -> io::Result<Stat> {
    Ok(stat_at(CWD, path)?)
}

/// Opens the folder, so that the way to it is walked once.
pub fn stat_names(folder: &Path, names: &[&str], stats: &mut [Option<Stat>]) {
    const FLAGS: OFlags = cfg_select! {
        target_os = "linux" => OFlags::PATH.union(OFlags::DIRECTORY).union(OFlags::CLOEXEC),
        _ => OFlags::DIRECTORY.union(OFlags::CLOEXEC),
    };
    let opened = (names.len() > 2).then(|| rustix::fs::open(folder, FLAGS, Mode::empty()).ok()).flatten();
    let room = MAX_PATH_BYTES.saturating_sub(folder.as_os_str().len());
    for (name, stat) in names.iter().zip(stats) {
        *stat = match &opened {
            _ if name.is_empty() => stat_at(CWD, folder),
            Some(opened) if name.len() < room => stat_at(opened.as_fd(), &native_path(name)),
            _ => stat_at(CWD, &folder.join(native_path(name))),
        }
        .ok();
    }
}

/// Follows no link, and waits on no pipe. A new file is its owner's alone.
pub fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.custom_flags((OFlags::NOFOLLOW | OFlags::NONBLOCK).bits() as i32).mode(0o600).open(path)
}

/// The steps that bring a file's contents to its disk, but perhaps only into the disk's cache.
#[cfg(target_os = "linux")]
pub const WRITE_OUT: [fn(&File) -> io::Result<()>; 2] = [
    |file| sync_range(file, libc::SYNC_FILE_RANGE_WRITE),
    |file| sync_range(file, libc::SYNC_FILE_RANGE_WRITE | libc::SYNC_FILE_RANGE_WAIT_AFTER),
];
#[cfg(not(target_os = "linux"))]
pub const WRITE_OUT: [fn(&File) -> io::Result<()>; 1] = [|file| Ok(rustix::fs::fsync(file)?)];

#[cfg(target_os = "linux")]
fn sync_range(file: &File, flags: u32) -> io::Result<()> {
    // SAFETY: the file is open, and no memory is passed.
    match unsafe { libc::sync_file_range(rustix::fd::AsRawFd::as_raw_fd(file), 0, 0, flags) } {
        0 => Ok(()),
        // Some sandboxes lack the call. If the disk is at fault, this says so too.
        _ => file.sync_data(),
    }
}

pub fn device_of(path: &Path) -> io::Result<u64> {
    Ok(std::os::unix::fs::MetadataExt::dev(&path.symlink_metadata()?))
}

pub fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, Access::WRITE_OK).is_ok()
}

pub fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
    std::os::unix::fs::DirBuilderExt::mode(&mut DirBuilder::new(), mode).create(path)
}

pub fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn is_superuser() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn is_alive(process: u32) -> bool {
    let process = i32::try_from(process).ok().and_then(Pid::from_raw);
    process.is_some_and(|process| rustix::process::test_kill_process(process) != Err(Errno::SRCH))
}

pub fn command(program: &Path) -> std::process::Command {
    std::process::Command::new(program)
}
