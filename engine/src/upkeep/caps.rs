//! The size caps.

use super::forget::finish_forgetting;
use super::other_stores::remove_surplus_stores;
use crate::context::WorkspaceContext;
use crate::settings::read_settings;
use crate::store::{Checkpoint, Meta, Store};
use crate::{Result, journal};
use turnback_core::retention::{drop_through, imported_to_drop};
use turnback_core::wire::{apply, wire};

const MIB: f64 = 1_048_576.0;

/// The current tree, and a history that could not be brought under its cap, as of the last sweep.
const BYTES_BEYOND_CAP: Meta<f64> = Meta::new("bytesBeyondCap");

#[apply(wire)]
#[derive(Default)]
pub struct Collected {
    /// Turns up to this number were dropped.
    pub dropped_through: Option<u32>,
    /// So many imported turns were dropped.
    pub dropped_imported: u32,
    /// The checkpoints that were dropped, after all the turns that could be.
    pub dropped_checkpoints: Vec<String>,
    pub removed_stores: u32,
}

/// Keeps this store and all stores under their caps. It costs next to nothing while they are.
pub fn enforce_caps(context: &WorkspaceContext) -> Result<Collected> {
    apply_caps(context, false)
}

/// Applies the caps now, and frees all unused space.
pub fn collect(context: &WorkspaceContext) -> Result<Collected> {
    let collected = apply_caps(context, true)?;
    context.store.compact().map(|()| collected)
}

fn apply_caps(context: &WorkspaceContext, always: bool) -> Result<Collected> {
    let WorkspaceContext { world, home, store, .. } = context;
    finish_forgetting(context)?;
    let settings = read_settings(&**world, home)?;
    let (cap, mut collected) = (settings.history_mib * MIB, Collected::default());
    if always || store.bytes_in_use()? > store.meta(&BYTES_BEYOND_CAP)?.unwrap_or(0.0) + cap {
        collected = store.transaction(|| trim(context, cap))?;
        store.release_free_pages()?;
    }
    let removed_stores = remove_surplus_stores(&**world, home, &store.folder, settings.total_mib * MIB)?;
    Ok(Collected { removed_stores, ..collected })
}

fn trim(context: &WorkspaceContext, cap: f64) -> Result<Collected> {
    let store = &context.store;
    // A rollback needs versions that no edit names yet.
    if journal::roll_back(context)?.is_some() {
        return Ok(Collected::default());
    }
    let running = store.running_turns(context.now())?.into_iter().map(|turn| turn.turn);
    let spared = running.chain(store.latest_turn_number()?).min().unwrap_or(0);
    let (mut costs, imported) = (store.turn_costs()?, store.imported_turns()?);
    // A busy log or database must not crowd out real history.
    if drop_through(&costs, cap, u32::MAX).is_some() && store.drop_bystanders_before(spared)? {
        costs = store.turn_costs()?;
    }
    let dropped_imported = imported_to_drop(&costs, &imported, cap);
    if dropped_imported > 0 {
        store.drop_turns(&imported[..dropped_imported])?;
        costs = store.turn_costs()?;
    }
    // What a checkpoint takes over from dropped turns leaves less room for the others.
    let (mut dropped_through, mut pinned) = (None, store.pinned_bytes(None)?);
    while let Some(turn) =
        drop_through(&costs, cap - pinned, spared).filter(|turn| Some(*turn) > dropped_through)
    {
        store.drop_turns_through(turn)?;
        (dropped_through, pinned) = (Some(turn), store.pinned_bytes(None)?);
        if pinned == 0.0 {
            break;
        }
        costs = store.turn_costs()?;
    }
    let dropped_checkpoints = drop_checkpoints(store, cap)?;
    store.remove_unnamed_versions()?;
    let history: f64 =
        costs.iter().filter(|cost| Some(cost.turn) > dropped_through).map(|cost| cost.bytes).sum();
    store.set_meta(
        &BYTES_BEYOND_CAP,
        &(store.bytes_in_use()? - (history + store.pinned_bytes(None)?).min(cap * 0.9)),
    )?;
    Ok(Collected {
        dropped_through,
        dropped_imported: dropped_imported as u32,
        dropped_checkpoints,
        removed_stores: 0,
    })
}

/// Only if they alone are over the cap, and the largest first.
fn drop_checkpoints(store: &Store, cap: f64) -> Result<Vec<String>> {
    let mut dropped = Vec::new();
    while store.pinned_bytes(None)? > cap {
        let sized = |own: Checkpoint| Ok((store.pinned_bytes(Some(&own.name))?, own));
        let sized = store.checkpoints()?.into_iter().rev().map(sized).collect::<Result<Vec<_>>>()?;
        let Some((_, largest)) = sized.into_iter().max_by(|one, other| one.0.total_cmp(&other.0)) else {
            break;
        };
        dropped.push(largest.name.clone());
        store.save_checkpoint(&Checkpoint { dropped: true, ..largest })?;
    }
    Ok(dropped)
}
