//! Paths that lie in no workspace: which may be captured, and what they hold.

use crate::location::{is_broad, is_work_tree};
use crate::world::System;
use turnback_core::paths::matches_glob;
use turnback_core::sqlite;

const MAX_FILES: usize = 20_000;
const MAX_BYTES: f64 = 256.0 * 1024.0 * 1024.0;

const SYSTEM_FOLDERS: &str = "/bin /boot /dev /etc /lib /lib64 /proc /run /sbin /sys /usr /var/lib /var/log /Library /System /private/etc";
const SYSTEM_VARIABLES: [&str; 3] = ["SystemRoot", "ProgramFiles", "ProgramData"];
const SHARED_FOLDERS: &str = "/tmp /var /var/tmp /opt /mnt /media /srv /private/tmp /Volumes /Applications";
const SHARED_VARIABLES: [&str; 3] = ["TMPDIR", "TEMP", "TMP"];

/// Many programs and projects keep things in it, so it is nobody's workspace.
pub fn is_shared(system: &dyn System, folder: &str) -> bool {
    let named =
        SHARED_VARIABLES.into_iter().filter_map(|name| system.files().real_path(&system.env(name)?).ok());
    SHARED_FOLDERS.split(' ').map(str::to_owned).chain(named).any(|shared| shared == folder)
}

/// A home or shared folder as a whole, and anything of the system's or of Turnback's.
pub fn is_off_limits(system: &dyn System, home: &str, path: &str) -> bool {
    let named = SYSTEM_VARIABLES.into_iter().filter_map(|name| system.env(name));
    let mut closed = SYSTEM_FOLDERS.split(' ').chain([home]).map(str::to_owned).chain(named);
    is_broad(system, path)
        || is_shared(system, path)
        || closed.any(|it| system.platform().is_within(path, &it))
}

/// As `~/.ssh` and `~/.config` do.
pub fn holds_user_settings(system: &dyn System, folder: &str) -> bool {
    let platform = system.platform();
    let mut upwards = std::iter::successors(Some(folder.to_owned()), |path| platform.parent(path));
    upwards.any(|path| {
        let name = platform.file_name(&path);
        (name.starts_with('.') || ["Library", "AppData"].contains(&&*name))
            && platform.parent(&path).is_some_and(|parent| is_broad(system, &parent))
    })
}

pub fn is_database(system: &dyn System, path: &str) -> bool {
    let (files, mut start) = (system.files(), Vec::new());
    files.stat(path).is_ok_and(|stat| stat.is_file() && stat.size >= 16.0)
        && files.read(path, 0, 16, &mut start).is_ok()
        && sqlite::is_database(&start)
}

/// The paths that a shell would make of the pattern. Like a shell, it gives the pattern if none matches.
pub fn expand(system: &dyn System, pattern: &str) -> Vec<String> {
    let platform = system.platform();
    let is_glob = |text: &str| text.contains(['*', '?', '[', '{']);
    let Some(parent) = platform.parent(pattern).filter(|_| is_glob(pattern)) else {
        return vec![pattern.into()];
    };
    let name = platform.file_name(pattern);
    let mut found = Vec::new();
    for folder in expand(system, &parent) {
        let entries =
            if is_glob(&name) { system.files().list(&folder).unwrap_or_default() } else { Vec::new() };
        let mut names: Vec<_> =
            entries.into_iter().map(|it| it.name).filter(|it| matches_glob(&name, it)).collect();
        if names.is_empty() {
            names.push(name.clone());
        }
        found.extend(names.iter().map(|name| platform.resolve(&folder, name)).take(MAX_FILES - found.len()));
    }
    found
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    /// The workspaces in it, whose files are not listed.
    pub roots: Vec<String>,
    pub bytes: f64,
}

/// Nothing if the folder holds more than may be captured. `root` is known to be a workspace.
pub fn list(system: &dyn System, folder: &str, root: &str) -> Option<Listing> {
    let (files, mut listing) = (system.files(), Listing::default());
    let (mut unlisted, mut count) = (vec![folder.to_owned()], 0);
    while let Some(folder) = unlisted.pop() {
        for entry in files.list(&folder).unwrap_or_default() {
            let path = system.platform().resolve(&folder, &entry.name);
            count += 1;
            if !entry.is_folder {
                listing.bytes += files.stat(&path).map_or(0.0, |stat| stat.size);
                listing.files.push(path);
            } else if path == root || is_work_tree(system, &path) {
                listing.roots.push(path);
            } else if !["node_modules", ".git"].contains(&&*entry.name) {
                unlisted.push(path);
            }
            if count > MAX_FILES || listing.bytes > MAX_BYTES {
                return None;
            }
        }
    }
    Some(listing)
}
