//! A file system. No call follows a link at the end of its path, unless it says so.

use std::borrow::Cow;
use turnback_core::wire::{apply, wire};

#[apply(wire)]
#[derive(Copy)]
pub enum IoFault {
    /// Nothing is there, or a folder above it is not one: `ENOENT`, `ENOTDIR`, `ELOOP`.
    Missing,
    /// This path cannot be reached, though others may be: `EACCES`, `EPERM`, `EBUSY`, `EROFS`,
    /// `ENAMETOOLONG`, `EIO`, `EISDIR`, `EINVAL`.
    Denied,
    Exists,
    /// `ENOSPC`, `EDQUOT`.
    Full,
    Other,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct IoError {
    pub fault: IoFault,
    /// The cause alone, without the path.
    pub message: String,
}

pub type Io<T> = Result<T, IoError>;

/// What `lstat` tells, exactly as Node reports it on every system: native and JavaScript processes share
/// one store, so they must agree on each stamp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stat {
    /// The kind of file and its permission bits.
    pub mode: u32,
    pub size: f64,
    pub inode: f64,
    /// Unix milliseconds, computed as `seconds * 1e3 + nanoseconds / 1e6`.
    pub modified_at: f64,
    pub changed_at: f64,
    /// Zero where the system keeps none.
    pub born_at: f64,
    pub links: u32,
    pub user: u32,
    pub group: u32,
}

impl Stat {
    pub const FOLDER: u32 = 0o040_000;
    pub const FILE: u32 = 0o100_000;
    pub const LINK: u32 = 0o120_000;
    const KIND: u32 = 0o170_000;

    pub fn is_folder(&self) -> bool {
        self.mode & Stat::KIND == Stat::FOLDER
    }

    pub fn is_file(&self) -> bool {
        self.mode & Stat::KIND == Stat::FILE
    }

    pub fn is_link(&self) -> bool {
        self.mode & Stat::KIND == Stat::LINK
    }

    pub fn permissions(&self) -> u32 {
        self.mode & 0o7777
    }
}

pub struct FolderEntry {
    pub name: String,
    /// As the listing tells it, with no `lstat`.
    pub is_folder: bool,
}

/// Some of the names in one folder. The empty name stands for the folder itself.
pub struct Names<'a> {
    pub folder: String,
    pub names: Vec<&'a str>,
}

pub trait Files: Send + Sync {
    fn stat(&self, path: &str) -> Io<Stat>;
    /// One answer for each name, in order; nothing where `stat` would fail. This is nearly all of a scan.
    fn stat_all(&self, folders: &[Names]) -> Vec<Option<Stat>>;
    fn list(&self, folder: &str) -> Io<Vec<FolderEntry>>;
    /// Appends up to `length` bytes from `offset`; fewer only at the file's end. It must neither follow a
    /// link nor wait on a pipe that has taken the file's place.
    fn read(&self, path: &str, offset: u64, length: usize, into: &mut Vec<u8>) -> Io<()>;
    fn read_link(&self, path: &str) -> Io<String>;
    /// With every link resolved, and each name in its true case.
    fn real_path(&self, path: &str) -> Io<String>;
    /// Whether the system would let this process write there.
    fn is_writable(&self, path: &str) -> bool;
    /// Whether any process has the file open for writing. Nothing unless the system tells at once.
    fn is_open_for_writing(&self, _path: &str) -> Option<bool> {
        None
    }
    /// The `f_type` of `statfs`, on Linux.
    fn file_system_type(&self, path: &str) -> Option<u32>;

    /// Makes a file that only its owner can read. Fails if something is there.
    fn create(&self, path: &str, bytes: &[u8]) -> Io<()>;
    fn append(&self, path: &str, bytes: &[u8]) -> Io<()>;
    /// Returns once the contents of these files are on the disk itself.
    fn sync_all(&self, paths: &[String]) -> Io<()>;
    fn make_folder(&self, path: &str, mode: u32) -> Io<()>;
    fn make_link(&self, target: &str, path: &str) -> Io<()>;
    /// Replaces a file that is at `to`.
    fn rename(&self, from: &str, to: &str) -> Io<()>;
    fn remove_file(&self, path: &str) -> Io<()>;
    /// Only if it is empty.
    fn remove_folder(&self, path: &str) -> Io<()>;
    fn set_mode(&self, path: &str, mode: u32) -> Io<()>;
    fn set_owner(&self, path: &str, user: u32, group: u32) -> Io<()>;
}

const RAW_BYTE: u32 = 0x10_fe00;

/// A name or path as the system's bytes, spelled as text.
pub fn spell_name(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| char::from_u32(u32::from(byte) + if byte < 0x80 { 0 } else { RAW_BYTE });
    let spell_one = |name: &[u8]| match str::from_utf8(name) {
        Ok(text) => text.to_owned(),
        Err(_) => name.iter().filter_map(spell).collect(),
    };
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => bytes.split_inclusive(|&byte| byte == b'/').map(spell_one).collect(),
    }
}

/// The other way.
pub fn name_bytes(name: &str) -> Cow<'_, [u8]> {
    // The first byte of the last 65,536 characters.
    if !name.as_bytes().contains(&0xf4) {
        return name.as_bytes().into();
    }
    let bytes_of = |character: char| match u32::from(character).checked_sub(RAW_BYTE) {
        Some(byte @ 0x80..=0xff) => vec![byte as u8],
        _ => character.to_string().into_bytes(),
    };
    name.chars().flat_map(bytes_of).collect()
}
