//! Where the stores are, and which root a folder belongs to.

use crate::store::DATABASE_FILE;
use crate::world::{Platform, System};
use crate::{Error, Result, local};
use turnback_core::versions::hex;

/// The folder that holds every store and the settings.
pub fn default_home(system: &dyn System) -> String {
    let platform = system.platform();
    if let Some(home) = system.env("TURNBACK_HOME") {
        return platform.resolve(&system.current_folder().unwrap_or_default(), &home);
    }
    let (variable, usual) = match platform {
        Platform::Windows => (system.env("LOCALAPPDATA"), "AppData/Local"),
        Platform::Mac => (None, "Library/Application Support"),
        // A Snap points this at a folder of its own, which a terminal would not find.
        _ => (system.env("XDG_DATA_HOME").filter(|folder| !folder.contains("/snap/")), ".local/share"),
    };
    platform.resolve(&variable.unwrap_or_else(|| platform.resolve(&system.home_folder(), usual)), "turnback")
}

pub fn stores_folder(system: &dyn System, home: &str) -> String {
    system.platform().resolve(home, "workspaces")
}

/// The folder of every store.
pub fn all_stores(system: &dyn System, home: &str) -> Vec<String> {
    let stores = stores_folder(system, home);
    let entries = system.files().list(&stores).unwrap_or_default().into_iter();
    entries
        .filter(|entry| entry.is_folder)
        .map(|entry| system.platform().resolve(&stores, &entry.name))
        .collect()
}

pub fn store_folder(system: &dyn System, home: &str, root: &str) -> String {
    let plain = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() || byte == b'-' => char::from(byte),
        _ => '_',
    };
    let label: String = system.platform().file_name(root).encode_utf16().map(plain).take(40).collect();
    let name = format!("{label}-{}", hex(&system.sha256(root.as_bytes())[..8]));
    system.platform().resolve(&stores_folder(system, home), &name)
}

pub fn has_store(system: &dyn System, home: &str, root: &str) -> bool {
    system.files().stat(&format!("{}/{DATABASE_FILE}", store_folder(system, home, root))).is_ok()
}

fn real_home_folder(system: &dyn System) -> String {
    let home = system.home_folder();
    system.files().real_path(&home).unwrap_or(home)
}

/// A home folder, a folder above it, or a whole drive: too much to capture.
pub fn is_broad(system: &dyn System, folder: &str) -> bool {
    system.platform().parent(folder).is_none()
        || system.platform().is_within(&real_home_folder(system), folder)
}

/// The folder itself, then those above it that could be a project, as far up as git would look.
pub(crate) fn up_from(system: &dyn System, folder: &str) -> Result<Vec<String>> {
    let real = system.files().real_path(folder).ok().filter(|real| local::is_folder(system, real));
    let real = real.ok_or_else(|| Error::bad_request(format!("{folder} is not a folder.")))?;
    let (platform, home) = (system.platform(), real_home_folder(system));
    let ceilings = system.env("GIT_CEILING_DIRECTORIES").unwrap_or_default();
    let ceilings = ceilings.split(platform.list_separator()).filter(|path| platform.is_absolute(path));
    let ceilings: Vec<String> = ceilings.map(|path| platform.resolve(path, ".")).collect();
    let could_be_project = |above: &String| {
        platform.parent(above).is_some() && !platform.is_within(&home, above) && !ceilings.contains(above)
    };
    Ok(std::iter::successors(Some(real), |folder| platform.parent(folder).filter(could_be_project)).collect())
}

/// An empty `.git` is no repository: agents' sandboxes leave those in shared folders such as /tmp.
pub fn is_work_tree(system: &dyn System, folder: &str) -> bool {
    local::stat(system, &format!("{folder}/.git"))
        .is_some_and(|git| git.is_file() || local::stat(system, &format!("{folder}/.git/HEAD")).is_some())
}

/// The enclosing git work tree, else the folder. A repository of dotfiles at home claims no project.
pub fn find_root(system: &dyn System, folder: &str) -> Result<String> {
    let mut folders = up_from(system, folder)?;
    Ok(folders.swap_remove(folders.iter().position(|folder| is_work_tree(system, folder)).unwrap_or(0)))
}
