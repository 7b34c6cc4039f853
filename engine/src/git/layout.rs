//! Where git keeps a repository, and how to know such places by what they hold.

use crate::disk::Disk;
use crate::local;
use crate::world::System;
use turnback_core::paths;

/// Git's own folder for the work tree at `root`, to which a `.git` file may point.
pub(super) fn git_folder(system: &dyn System, root: &str) -> Option<String> {
    let path = format!("{root}/.git");
    if local::stat(system, &path)?.is_folder() {
        return Some(path);
    }
    Some(system.platform().resolve(root, local::text_or_empty(system, &path).strip_prefix("gitdir:")?.trim()))
}

/// Whether the folder is a repository's own data, whatever it is called. This is how git tells.
pub fn is_repository_data(disk: &Disk, folder: &str) -> bool {
    let stat = |name| disk.stat(&paths::join(folder, name));
    stat("HEAD").is_some_and(|head| !head.is_folder()) && stat("objects").is_some() && stat("refs").is_some()
}

/// Whether `git worktree add` made the folder. A submodule's `.git` is a file too, but shares no repository.
pub fn is_linked_worktree(disk: &Disk, folder: &str) -> bool {
    let is_pointer = disk.stat(&paths::join(folder, ".git")).is_some_and(|stat| stat.is_file());
    is_pointer && is_linked_worktree_at(&*disk.world, &disk.native(folder))
}

/// The same, of a folder on this machine.
pub fn is_linked_worktree_at(system: &dyn System, folder: &str) -> bool {
    git_folder(system, folder).is_some_and(|own| local::stat(system, &format!("{own}/commondir")).is_some())
}

/// The one that all work trees of the repository share.
pub(super) fn common_folder(system: &dyn System, root: &str) -> Option<String> {
    let folder = git_folder(system, root)?;
    Some(
        system
            .platform()
            .resolve(&folder, local::text_or_empty(system, &format!("{folder}/commondir")).trim()),
    )
}

/// If `root` is a linked worktree that git has removed from its list, the repository that it was of.
pub fn former_repository(system: &dyn System, root: &str) -> Option<String> {
    let platform = system.platform();
    let own = git_folder(system, root).filter(|own| local::stat(system, own).is_none())?;
    let list = platform.parent(&own).filter(|list| platform.file_name(list) == "worktrees")?;
    platform.parent(&list).filter(|common| local::is_folder(system, common))
}

/// Those of the repository that has a work tree at `root`.
pub fn linked_worktrees(system: &dyn System, root: &str) -> Vec<String> {
    let Some(common) = common_folder(system, root) else { return Vec::new() };
    let (platform, list) = (system.platform(), format!("{common}/worktrees"));
    let folder_of = |name: String| {
        let own = platform.resolve(&list, &name);
        let pointer = system.files().real_path(
            &platform.resolve(&own, local::text_or_empty(system, &format!("{own}/gitdir")).trim()),
        );
        platform.parent(&pointer.ok()?).filter(|folder| is_linked_worktree_at(system, folder))
    };
    system
        .files()
        .list(&list)
        .unwrap_or_default()
        .into_iter()
        .filter_map(|entry| folder_of(entry.name))
        .collect()
}
