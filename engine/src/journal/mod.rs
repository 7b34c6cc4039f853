//! Carrying out a plan so that it happens whole or not at all. Its intent is stored first. The writes then
//! happen under the store's lock, in the transaction that clears the intent. So whoever holds the lock and
//! still finds an intent knows that its process died or failed, and rolls it back.

mod moves;
mod writer;

use crate::context::WorkspaceContext;
use crate::store::Meta;
use crate::world::{Io, IoError, IoFault};
use crate::{Error, Result, local, parallel};
use std::collections::{HashMap, HashSet};
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::record::visibility::TEMPORARY_PREFIX;
use turnback_core::undo::Write;
use writer::{Match, Writer};

#[derive(serde::Serialize, serde::Deserialize)]
struct StagedWrite {
    #[serde(flatten)]
    write: Write,
    /// Where the next content waits.
    temporary: String,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Intent {
    id: String,
    steps: Vec<StagedWrite>,
}

/// The same record, without reading its steps.
#[derive(serde::Deserialize)]
struct IntentName {
    id: String,
}

const JOURNAL: Meta<Intent> = Meta::new("journal");
const JOURNAL_NAME: Meta<IntentName> = Meta::new("journal");

fn naming<T>(path: &str, result: Io<T>) -> Result<T> {
    result.map_err(|error| Error::from(error).while_doing(format_args!("Could not write {path}")))
}

/// Whether an undo was begun, and has been neither finished nor rolled back.
pub fn is_open(context: &WorkspaceContext) -> Result<bool> {
    Ok(context.store.meta(&JOURNAL_NAME)?.is_some())
}

/// Stores the intent, and every version that carrying it out or rolling it back needs.
pub fn announce(context: &WorkspaceContext, writes: &[Write]) -> Result<Intent> {
    let writer = Writer::new(context);
    let id = format!("{}-{:08x}", context.world.process_id(), context.world.random());
    // Where case does not count, a folder that is yet to be made can seem to be there already.
    let made: HashSet<&str> =
        writes.iter().filter(|write| write.before == State::Absent).map(|write| &*write.path).collect();
    let temporary_for = |(index, write): (usize, &Write)| {
        let topmost_new = paths::ancestors(&write.path).take_while(|folder| made.contains(folder)).last();
        writer.temporary_for(topmost_new.unwrap_or(&write.path), &format!("{id}-{index}"))
    };
    // The later half of a move is the arrival, whose folder is sure to stay.
    let shared: HashMap<u64, _> =
        writes.iter().enumerate().filter_map(|own| Some((own.1.identity?.to_bits(), own))).collect();
    let stage = |(index, write): (usize, &Write)| {
        context.store.versions.keep_derived(&write.before, None)?;
        context.store.versions.keep_derived(&write.after, write.before.hash())?;
        let temporary =
            temporary_for(write.identity.map_or((index, write), |identity| shared[&identity.to_bits()]));
        Ok(StagedWrite { write: write.clone(), temporary })
    };
    let steps = writes.iter().enumerate().map(stage).collect::<Result<_>>()?;
    let intent = Intent { id, steps };
    context.store.set_meta(&JOURNAL, &intent).map(|()| intent)
}

/// Order matters around folders, and where a name gives way to another that may differ only in case.
fn are_independent(one: &Write, next: &Write) -> bool {
    let kind = |Write { before, after, .. }: &Write| {
        (!before.is_folder() && !after.is_folder())
            .then(|| [before, after].map(|state| *state == State::Absent))
    };
    kind(one).is_some() && kind(one) == kind(next)
}

/// False if another process took the lock first and withdrew the intent. After an error, call `roll_back`.
pub fn carry_out(context: &WorkspaceContext, Intent { id, steps }: &Intent) -> Result<bool> {
    let WorkspaceContext { disk, store, world, .. } = context;
    if store.meta(&JOURNAL_NAME)?.is_none_or(|current| current.id != *id) {
        return Ok(false);
    }
    let writer = Writer::new(context);
    if disk.find("")?.is_nothing() {
        world
            .platform()
            .parent(&disk.root)
            .iter()
            .try_for_each(|above| local::make_folders(&**world, above, 0o777))?;
        disk.files.make_folder(&disk.root, 0o777)?;
    }
    for StagedWrite { write, .. } in steps {
        naming(&write.path, writer.open_folder(write))?;
    }
    // Everything is staged first, so that a full disk or a read-only folder stops it before any file changes.
    writer.stage_all(
        &store.versions,
        &steps
            .iter()
            .filter(|step| step.write.identity.is_none())
            .map(|step| (&step.write, &*step.temporary))
            .collect::<Vec<_>>(),
    )?;
    let commit = |StagedWrite { write, temporary }: &StagedWrite| {
        if write.identity.is_some() {
            return naming(&write.path, moves::commit(disk, write, temporary));
        }
        if !writer.holds(&write.path, &write.before, Match::Exactly)? {
            return Err(Error::failure(format!(
                "Could not write {}: it has just been changed by something else",
                write.path
            )));
        }
        naming(&write.path, writer.commit(write, temporary))
    };
    for together in steps.chunk_by(|one, next| are_independent(&one.write, &next.write)) {
        parallel::try_for_each(&**world, together, commit)?;
    }
    for StagedWrite { write, .. } in steps.iter().rev() {
        naming(&write.path, writer.finish_folder(write))?;
    }
    store.clear_meta(&JOURNAL).map(|()| true)
}

/// Why a rollback must be tried again later, and the paths that are half written until then.
pub struct Unfinished {
    pub cause: Error,
    pub paths: Vec<String>,
}

/// Rolls back an intent that was left behind. A path that has been written since is left as it is, and so is one
/// that can no longer be written: the next snapshot records what it holds, and both versions are in the store.
pub fn roll_back(context: &WorkspaceContext) -> Result<Option<Unfinished>> {
    let Some(Intent { steps, .. }) = context.store.meta(&JOURNAL)? else { return Ok(None) };
    let writer = Writer::new(context);
    let mut first_failure = None;
    let mut attempt = |path: &str, result: Io<()>| match result {
        Err(error) if !matches!(error.fault, IoFault::Denied | IoFault::Missing) => {
            first_failure = first_failure.take().or(naming(path, Err::<(), _>(error)).err());
        }
        _ => {}
    };
    let reverse = |StagedWrite { write, temporary }: &StagedWrite| StagedWrite {
        write: Write { before: write.after.clone(), after: write.before.clone(), ..write.clone() },
        temporary: temporary.clone(),
    };
    let backwards: Vec<StagedWrite> = steps.iter().rev().map(reverse).collect();
    for StagedWrite { write, temporary } in backwards.iter().filter(|step| step.write.identity.is_none()) {
        attempt(&write.path, writer.discard(temporary).and(writer.open_folder(write)));
    }
    for StagedWrite { write, temporary } in &backwards {
        if write.identity.is_some() {
            // No failure may leave it under its temporary name for good.
            let moved = moves::roll_back(&context.disk, write, temporary);
            attempt(&write.path, moved.map_err(|error| IoError { fault: IoFault::Other, ..error }));
            continue;
        }
        let suffix = temporary.rsplit(TEMPORARY_PREFIX).next().unwrap_or_default();
        let temporary = writer.temporary_for(&write.path, suffix);
        // An earlier rollback may have died too.
        attempt(&write.path, writer.discard(&temporary));
        let is_in_use = write.before.is_folder()
            && write.after == State::Absent
            && context.disk.list(&write.path)?.is_none_or(|entries| !entries.is_empty());
        if !is_in_use && writer.holds(&write.path, &write.before, Match::ByContent)? {
            let put_back = writer
                .stage_one(&context.store.versions, write, &temporary)
                .and_then(|()| writer.commit(write, &temporary));
            attempt(&write.path, put_back.inspect_err(|_| drop(writer.discard(&temporary))));
        }
    }
    for StagedWrite { write, .. } in backwards.iter().rev() {
        attempt(&write.path, writer.finish_folder(write));
    }
    match first_failure {
        Some(cause) => {
            Ok(Some(Unfinished { cause, paths: steps.into_iter().map(|step| step.write.path).collect() }))
        }
        None => context.store.clear_meta(&JOURNAL).map(|()| None),
    }
}
