//! What a command copies in from outside the workspace is private, though its source is never stored.

use crate::agents::outside;
use crate::context::WorkspaceContext;
use crate::{Result, local};
use std::collections::{BTreeSet, HashSet};
use turnback_core::history::{Edit, State, UncapturedReason};
use turnback_core::paths;
use turnback_core::query::privacy::{MAX_FINGERPRINTED_BYTES, MAX_FINGERPRINTS, copies_of};
use turnback_core::secrets::{Fingerprints, fingerprint};
use turnback_core::versions::hex;

/// For edits that were found together, before they are stored. It reads only if a public file changed.
pub(super) fn keep_private(context: &WorkspaceContext, edits: &[Edit]) -> Result<()> {
    let store = &context.store;
    for id in edits.iter().filter_map(|edit| edit.call).collect::<BTreeSet<_>>() {
        let Some(mentions) = store.call(id)?.and_then(|call| call.mentions) else { continue };
        let sources: Vec<&String> = mentions.sources.iter().filter(|path| paths::is_outside(path)).collect();
        let own = || edits.iter().filter(|edit| edit.call == Some(id) && !sources.is_empty());
        let mut public = Vec::new();
        for edit in own().filter(|edit| !edit.ignored && !paths::is_private_by_name(&edit.path)) {
            // To get back what it once held is no news.
            if !edit.after.hash().map_or(Ok(false), |hash| store.had_held(&edit.path, hash, u32::MAX))? {
                public.push(edit);
            }
        }
        if public.iter().all(|edit| edit.after.hash().is_none()) {
            continue;
        }
        let (hashes, lines) = read_sources(context, &sources, &public);
        let mut copies = copies_of(&public, &hashes, &lines, &store.versions);
        // With no bytes left to compare, whatever the call made may be the copy.
        let is_spent_secret = |edit: &Edit| {
            edit.before == State::Uncaptured { reason: UncapturedReason::Secret }
                && sources.iter().any(|source| paths::is_within(&edit.path, source))
        };
        if own().any(is_spent_secret) {
            copies.extend(public.iter().filter(|edit| edit.after.hash().is_some()).map(|edit| &*edit.path));
        }
        copies.into_iter().try_for_each(|path| store.make_private(path))?;
    }
    Ok(())
}

/// The hashes of those that are as long as an edited file, and the fingerprints of a few, secrets first.
fn read_sources(
    context: &WorkspaceContext,
    sources: &[&String],
    edits: &[&Edit],
) -> (HashSet<String>, Fingerprints) {
    let (disk, system) = (&context.disk, &*context.world);
    let files_in = |source: &&String| match disk.native(source) {
        file if !local::is_folder(system, &file) => vec![file],
        folder if outside::is_off_limits(system, &context.home, &folder) => Vec::new(),
        folder => outside::list(system, &folder, &disk.root).unwrap_or_default().files,
    };
    let mut files: Vec<String> = sources.iter().flat_map(files_in).collect();
    files.sort_by_cached_key(|file| {
        !paths::is_private_by_name(file.replace('\\', "/").trim_start_matches('/'))
    });
    let written = edits.iter().filter(|edit| edit.after.hash().is_some());
    let sizes: HashSet<u64> = written.filter_map(|edit| Some(disk.stat(&edit.path)?.size as u64)).collect();
    let (mut hashes, mut lines) = (HashSet::new(), Vec::new());
    for file in files {
        let Some(size) = local::stat(system, &file).map(|stat| stat.size as u64) else { continue };
        let is_sampled = lines.len() < MAX_FINGERPRINTS as usize && size <= MAX_FINGERPRINTED_BYTES.into();
        if (is_sampled || sizes.contains(&size))
            && let Ok(bytes) = local::read(system, &file)
        {
            hashes.insert(hex(&system.sha256(&bytes)));
            lines.extend(is_sampled.then(|| fingerprint(&bytes)));
        }
    }
    (hashes, Fingerprints::new(lines))
}
