use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::windows::fs::{FileTypeExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use turnback_engine::world::{IoFault, Stat};
use windows_sys::Win32::Foundation::*;
use windows_sys::Win32::Storage::FileSystem::*;
use windows_sys::Win32::System::Threading::{
    GetExitCodeProcess, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
};

/// From the engine's spelling of a path to the system's.
pub fn native_path(path: &str) -> Cow<'_, Path> {
    Path::new(path).into()
}

/// The other way. As in Node, a path has no `\\?\` before it.
pub fn spell_path(path: impl AsRef<OsStr>) -> String {
    let text = path.as_ref().to_string_lossy();
    match text.strip_prefix(r"\\?\UNC\") {
        Some(share) => format!(r"\\{share}"),
        None => text.strip_prefix(r"\\?\").unwrap_or(&text).to_owned(),
    }
}

/// As libuv sorts them.
pub fn fault_of(error: &io::Error) -> IoFault {
    match (error.kind(), error.raw_os_error().unwrap_or_default() as u32) {
        (ErrorKind::NotFound | ErrorKind::NotADirectory, _) => IoFault::Missing,
        (_, ERROR_INVALID_NAME | ERROR_BAD_PATHNAME | ERROR_CANT_RESOLVE_FILENAME) => IoFault::Missing,
        (ErrorKind::PermissionDenied | ErrorKind::ResourceBusy | ErrorKind::ReadOnlyFilesystem, _)
        | (ErrorKind::InvalidFilename | ErrorKind::InvalidInput | ErrorKind::IsADirectory, _)
        | (_, ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION | ERROR_PRIVILEGE_NOT_HELD)
        | (_, ERROR_CANT_ACCESS_FILE | ERROR_CRC | ERROR_IO_DEVICE) => IoFault::Denied,
        (ErrorKind::AlreadyExists, _) => IoFault::Exists,
        (ErrorKind::StorageFull | ErrorKind::QuotaExceeded, _) => IoFault::Full,
        _ => IoFault::Other,
    }
}

/// From 100 ns steps since 1601.
fn milliseconds(time: i64) -> f64 {
    let time = time - 116_444_736_000_000_000;
    time.div_euclid(10_000_000) as f64 * 1e3 + (time.rem_euclid(10_000_000) * 100) as f64 / 1e6
}

pub fn stat(path: &Path) -> io::Result<Stat> {
    let flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    let file = File::options().access_mode(FILE_READ_ATTRIBUTES).custom_flags(flags).open(path)?;
    let (mut facts, mut times) = (BY_HANDLE_FILE_INFORMATION::default(), FILE_BASIC_INFO::default());
    // SAFETY: the handle is open, and each call is given the structure that it fills.
    let succeeded = unsafe {
        let (handle, size) = (file.as_raw_handle(), size_of::<FILE_BASIC_INFO>() as u32);
        GetFileInformationByHandle(handle, &mut facts) != 0
            && GetFileInformationByHandleEx(handle, FileBasicInfo, (&raw mut times).cast(), size) != 0
    };
    if !succeeded {
        return Err(io::Error::last_os_error());
    }
    let has = |attribute: u32| facts.dwFileAttributes & attribute != 0;
    let whole = |high: u32, low: u32| (u64::from(high) << 32 | u64::from(low)) as f64;
    let target = has(FILE_ATTRIBUTE_REPARSE_POINT).then(|| fs::read_link(path).ok()).flatten();
    let (kind, size) = match target {
        Some(target) => (Stat::LINK, spell_path(target).len() as f64),
        None if has(FILE_ATTRIBUTE_DIRECTORY) => (Stat::FOLDER, 0.0),
        None => (Stat::FILE, whole(facts.nFileSizeHigh, facts.nFileSizeLow)),
    };
    Ok(Stat {
        mode: kind | if has(FILE_ATTRIBUTE_READONLY) { 0o444 } else { 0o666 },
        size,
        inode: whole(facts.nFileIndexHigh, facts.nFileIndexLow),
        modified_at: milliseconds(times.LastWriteTime),
        changed_at: milliseconds(times.ChangeTime),
        born_at: milliseconds(times.CreationTime),
        links: facts.nNumberOfLinks,
        user: 0,
        group: 0,
    })
}

pub fn stat_names(folder: &Path, names: &[&str], stats: &mut [Option<Stat>]) {
    for (name, found) in names.iter().zip(stats) {
        *found = if name.is_empty() { stat(folder) } else { stat(&folder.join(name)) }.ok();
    }
}

pub fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.open(path)
}

pub const WRITE_OUT: [fn(&File) -> io::Result<()>; 1] = [File::sync_data];

/// Each file has been flushed on its own, so one will do for all.
pub fn device_of(_path: &Path) -> io::Result<u64> {
    Ok(0)
}

/// A folder's read-only attribute stops nobody.
pub fn is_writable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_dir() || !found.permissions().readonly())
}

pub fn make_folder(path: &Path, _mode: u32) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    let target = spell_path(target).replace('/', r"\");
    let leads_to_folder = path.parent().is_some_and(|folder| folder.join(&target).is_dir());
    if leads_to_folder { symlink_dir(target, path) } else { symlink_file(target, path) }
}

/// A link to a folder counts as a folder here.
pub fn remove_file(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.file_type().is_symlink_dir() {
        fs::remove_dir(path)
    } else {
        fs::remove_file(path)
    }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

pub fn is_superuser() -> bool {
    false
}

pub fn is_alive(process: u32) -> bool {
    // SAFETY: a handle that was opened is owned here, and closed once.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process);
        if handle.is_null() {
            return GetLastError() == ERROR_ACCESS_DENIED;
        }
        let (handle, mut status) = (OwnedHandle::from_raw_handle(handle), 0);
        GetExitCodeProcess(handle.as_raw_handle(), &mut status) != 0 && status == STILL_ACTIVE as u32
    }
}

/// Finds `npm.cmd` for `npm`, as a shell does. The standard library quotes a script's arguments.
pub fn command(program: &Path) -> std::process::Command {
    std::process::Command::new(which::which(program).unwrap_or_else(|_| program.into()))
}
