//! Reads a workspace by the record's paths: relative to the root with `/`, or absolute outside it.

mod exact_names;
pub mod stamp;
pub mod writers;

pub use exact_names::ExactNames;

use crate::Result;
use crate::world::{Files, FolderEntry, Io, IoFault, Names, Platform, Stat, World};
use stamp::Stamp;
use std::sync::Arc;
use turnback_core::paths;

const MAX_LINK_HOPS: u32 = 40;
/// ext, XFS, Btrfs, tmpfs, overlay, ZFS, F2FS and bcachefs.
const LOCAL_FILE_SYSTEMS: [u32; 8] =
    [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e];

/// What is at a path.
#[derive(Clone, Copy)]
pub enum Found {
    Something(Stat),
    Nothing,
    /// It is out of reach, which never means absent.
    Unknown,
}

impl Found {
    pub fn stat(self) -> Option<Stat> {
        if let Found::Something(stat) = self { Some(stat) } else { None }
    }

    pub fn is_folder(self) -> bool {
        self.stat().is_some_and(|stat| stat.is_folder())
    }

    pub fn is_nothing(self) -> bool {
        matches!(self, Found::Nothing)
    }
}

#[derive(Clone)]
pub struct Disk {
    pub root: String,
    pub files: Arc<dyn Files>,
    pub world: World,
    platform: Platform,
    has_birth_times: bool,
}

/// Without `statx`, and under Wine, the time of the last change stands in for the birth time. Some folder from the
/// root up has changed since it was made.
fn has_birth_times(files: &dyn Files, root: &str, platform: Platform) -> bool {
    let folders = std::iter::successors(Some(root.to_owned()), |folder| platform.parent(folder));
    let mut stats = folders.filter_map(|folder| files.stat(&folder).ok());
    stats.any(|stat| stat.born_at != stat.modified_at && stat.born_at != stat.changed_at)
}

impl Disk {
    pub fn new(world: &World, files: Arc<dyn Files>, root: String) -> Disk {
        let platform = world.platform();
        let has_birth_times = has_birth_times(&*files, &root, platform);
        Disk { root, files, world: world.clone(), platform, has_birth_times }
    }

    /// Only a real birth time tells one file from another.
    fn checked(&self, stat: Stat) -> Stat {
        if self.has_birth_times { stat } else { Stat { born_at: 0.0, ..stat } }
    }

    /// Where a path of the record is on this machine.
    pub fn native(&self, path: &str) -> String {
        match path.as_bytes() {
            [] => self.root.clone(),
            [b'/', _, b':', ..] if self.platform == Platform::Windows => path[1..].to_owned(),
            [b'/', ..] => path.to_owned(),
            _ if self.root.ends_with(['/', '\\']) => [&self.root, path].concat(),
            _ => [&self.root, "/", path].concat(),
        }
    }

    fn absolute(&self, path: &str, cwd: Option<&str>) -> String {
        self.platform.resolve(&self.platform.resolve(&self.root, cwd.unwrap_or(".")), path)
    }

    fn spell(&self, absolute: &str) -> String {
        paths::from_native(&self.root, absolute, self.platform == Platform::Windows)
    }

    /// The record's name for a path: links above it are resolved, but not the path itself.
    pub fn locate(&self, path: &str, cwd: Option<&str>) -> String {
        let absolute = self.absolute(path, cwd);
        if absolute == self.root {
            String::new()
        } else {
            self.spell(&self.resolve_links_above(&absolute, 0))
        }
    }

    /// The paths that writing to `path` can change: a tool may replace a link, or write through it.
    pub fn reached_by(&self, path: &str, cwd: Option<&str>) -> Vec<String> {
        let target = self.spell(&self.resolve_links(&self.absolute(path, cwd), 0));
        let direct = self.locate(path, cwd);
        if target != direct && self.is_link(&self.native(&direct)) {
            vec![direct, target]
        } else {
            vec![target]
        }
    }

    fn is_link(&self, native: &str) -> bool {
        self.files.stat(native).is_ok_and(|stat| stat.is_link())
    }

    fn resolve_links_above(&self, path: &str, hops: u32) -> String {
        let Some(folder) = self.platform.parent(path) else { return path.to_owned() };
        self.platform.resolve(&self.resolve_links(&folder, hops), &self.platform.file_name(path))
    }

    /// As far as the path exists.
    fn resolve_links(&self, path: &str, hops: u32) -> String {
        if let Ok(real) = self.files.real_path(path) {
            return real;
        }
        let nearest = self.resolve_links_above(path, hops);
        let is_dangling = hops < MAX_LINK_HOPS && self.is_link(&nearest);
        match (is_dangling.then(|| self.files.read_link(&nearest)), self.platform.parent(&nearest)) {
            (Some(Ok(target)), Some(folder)) => {
                self.resolve_links(&self.platform.resolve(&folder, &target), hops + 1)
            }
            _ => nearest,
        }
    }

    pub fn find(&self, path: &str) -> Result<Found> {
        match self.files.stat(&self.native(path)) {
            Ok(stat) => Ok(Found::Something(self.checked(stat))),
            Err(error) if error.fault == IoFault::Missing => Ok(Found::Nothing),
            Err(error) if error.fault == IoFault::Denied => Ok(Found::Unknown),
            Err(error) => Err(error.into()),
        }
    }

    /// Nothing if the path is absent or out of reach.
    pub fn stat(&self, path: &str) -> Option<Stat> {
        self.files.stat(&self.native(path)).ok().map(|stat| self.checked(stat))
    }

    /// The folders are native paths.
    pub fn stat_all(&self, folders: &[Names]) -> Vec<Option<Stat>> {
        let stats = self.files.stat_all(folders).into_iter();
        stats.map(|stat| stat.map(|stat| self.checked(stat))).collect()
    }

    /// Whether all that happens to the path goes through this machine's kernel.
    pub fn is_local(&self, path: &str) -> bool {
        self.files.file_system_type(&self.native(path)).is_some_and(|kind| LOCAL_FILE_SYSTEMS.contains(&kind))
    }

    /// Differs whenever one of the paths may have changed.
    pub fn stamps(&self, paths: &[String]) -> Vec<Option<Stamp>> {
        paths.iter().map(|path| self.stat(path).map(|stat| Stamp::of(&stat))).collect()
    }

    /// Nothing if the folder cannot be listed.
    pub fn list(&self, folder: &str) -> Result<Option<Vec<FolderEntry>>> {
        match self.files.list(&self.native(folder)) {
            Ok(entries) => Ok(Some(entries)),
            Err(error) if matches!(error.fault, IoFault::Missing | IoFault::Denied) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub fn names(&self, folder: &str) -> Result<Option<Vec<String>>> {
        Ok(self.list(folder)?.map(|entries| entries.into_iter().map(|entry| entry.name).collect()))
    }

    /// The first `length` bytes.
    pub fn read(&self, path: &str, length: usize) -> Io<Vec<u8>> {
        let mut bytes = Vec::new();
        self.files.read(&self.native(path), 0, length, &mut bytes).map(|()| bytes)
    }
}
