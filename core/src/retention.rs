//! What goes when the history outgrows its caps.

use crate::wire::{apply, wire};
use std::collections::HashMap;

/// Dropping down to this share of a cap leaves room for some turns before the next sweep.
const REFILL: f64 = 0.8;
/// A store written to this recently is taken to be in use, even if its folder is away for the moment.
const IN_USE_MS: f64 = 3_600_000.0;

#[apply(wire)]
pub struct TurnCost {
    pub turn: u32,
    /// Stored bytes that no later turn needs.
    pub bytes: f64,
}

/// The last turn to drop, given all costs in order. Turns go oldest first, and none from `spared` on.
pub fn drop_through(costs: &[TurnCost], cap: f64, spared: u32) -> Option<u32> {
    let mut total: f64 = costs.iter().map(|cost| cost.bytes).sum();
    if total <= cap {
        return None;
    }
    let is_needed = |cost: &&TurnCost| {
        let is_over = total > cap * REFILL;
        total -= cost.bytes;
        is_over && cost.turn < spared
    };
    costs.iter().take_while(is_needed).last().map(|cost| cost.turn)
}

/// Imported turns go before any that can be undone, whatever their numbers. Given them oldest first, this
/// tells how many go.
pub fn imported_to_drop(costs: &[TurnCost], imported: &[u32], cap: f64) -> usize {
    let ranks: HashMap<u32, u32> = imported.iter().copied().zip(0..).collect();
    let recorded = imported.len() as u32;
    let rank = |cost: &TurnCost| TurnCost { turn: *ranks.get(&cost.turn).unwrap_or(&recorded), ..*cost };
    let mut ranked: Vec<TurnCost> = costs.iter().map(rank).collect();
    ranked.sort_by_key(|cost| cost.turn);
    drop_through(&ranked, cap, recorded).map_or(0, |last| last as usize + 1)
}

#[apply(wire)]
pub struct StoreUsage {
    pub folder: String,
    pub bytes: f64,
    pub used_at: f64,
    /// Its workspace is no longer there.
    pub vanished: bool,
}

/// The stores to remove so that all fit under the cap: of vanished folders first, then the longest unused.
pub fn stores_to_remove(mut stores: Vec<StoreUsage>, cap: f64, now: f64) -> Vec<String> {
    let mut total: f64 = stores.iter().map(|store| store.bytes).sum();
    stores.retain(|store| now - store.used_at > IN_USE_MS);
    stores
        .sort_by(|one, other| other.vanished.cmp(&one.vanished).then(one.used_at.total_cmp(&other.used_at)));
    let is_needed = |store: &StoreUsage| {
        let is_over = total > cap;
        total -= store.bytes;
        is_over
    };
    stores.into_iter().take_while(is_needed).map(|store| store.folder).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_the_oldest_turns_but_never_a_spared_one() {
        let costs: Vec<_> = (1..=10).map(|turn| TurnCost { turn, bytes: 10.0 }).collect();
        assert_eq!(drop_through(&costs, 100.0, 10), None);
        assert_eq!(drop_through(&costs, 50.0, 10), Some(6));
        assert_eq!(drop_through(&costs, 1.0, 10), Some(9));
        assert_eq!(drop_through(&costs, 1.0, 1), None);
    }

    #[test]
    fn drops_imported_turns_by_age_and_no_others() {
        let costs = [(1, 50.0), (2, 5.0), (3, 40.0)].map(|(turn, bytes)| TurnCost { turn, bytes });
        assert_eq!(imported_to_drop(&costs, &[3, 2], 95.0), 0);
        assert_eq!(imported_to_drop(&costs, &[3, 2], 80.0), 1);
        assert_eq!(imported_to_drop(&costs, &[2, 3], 80.0), 2);
        assert_eq!(imported_to_drop(&costs, &[], 1.0), 0);
    }

    #[test]
    fn removes_vanished_stores_first_and_none_in_use() {
        let now = 10.0 * IN_USE_MS;
        let store = |folder: &str, used_at, vanished| StoreUsage {
            folder: folder.into(),
            bytes: 10.0,
            used_at,
            vanished,
        };
        let stores = vec![store("away", now, true), store("old", 0.0, false), store("gone", IN_USE_MS, true)];
        assert_eq!(stores_to_remove(stores.clone(), 30.0, now), [""; 0]);
        assert_eq!(stores_to_remove(stores.clone(), 25.0, now), ["gone"]);
        assert_eq!(stores_to_remove(stores, 1.0, now), ["gone", "old"]);
    }
}
