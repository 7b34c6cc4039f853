//! What a command removes from inside a rebuildable folder or a repository's own, where no scan looks.

use super::outside::expand;
use crate::Result;
use crate::context::WorkspaceContext;
use crate::store::PartState;
use turnback_core::history::{Call, UncapturedReason};
use turnback_core::paths;
use turnback_core::record::visibility::Kind;

/// Whether the path or pattern stands for anything there that is not stored.
pub fn is_matched(
    WorkspaceContext { world, disk, ignore, store, .. }: &WorkspaceContext,
    pattern: &str,
) -> bool {
    use UncapturedReason::{Rebuildable, Repository};
    let is_unseen = |path: &str| {
        !path.is_empty()
            && !paths::is_outside(path)
            // Git's own facts tell of these.
            && !path.contains(".git/objects")
            && matches!(ignore.visibility(path, false).kind, Kind::Opaque(Rebuildable | Repository))
            && matches!(store.tree.get(path), Ok(None))
    };
    let is_there =
        |native: &String| world.files().stat(native).is_ok() && is_unseen(&disk.locate(native, None));
    is_unseen(pattern) && expand(&**world, &disk.native(pattern)).iter().any(is_there)
}

/// Has the turn of each of these running commands name those of which nothing is left.
pub fn name_removed(context: &WorkspaceContext, commands: &[&Call]) -> Result<()> {
    for call in commands {
        for pattern in call.mentions.iter().flat_map(|it| &it.unstored) {
            // A folder that went whole is in the record, and is named for that.
            let has_folder =
                || context.world.files().stat(&context.disk.native(paths::parent(pattern))).is_ok();
            if !is_matched(context, pattern) && has_folder() {
                context.store.save_part(call.turn, pattern, PartState::RemovedUnstored)?;
            }
        }
    }
    Ok(())
}
