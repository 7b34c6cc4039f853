use crate::export;
use turnback_core::retention::{self, StoreUsage, TurnCost};

export! {
    fn drop_through as "dropThrough"(costs: Vec<TurnCost> as "TurnCost[]"; cap: f64, spared: u32)
    -> "number | undefined" {
        retention::drop_through(&costs, cap, spared)
    }
}

export! {
    fn stores_to_remove as "storesToRemove"(stores: Vec<StoreUsage> as "StoreUsage[]"; cap: f64, now: f64)
    -> "string[]" {
        retention::stores_to_remove(stores, cap, now)
    }
}

export! {
    fn imported_to_drop as "importedToDrop"(costs: Vec<TurnCost> as "TurnCost[]", imported: Vec<u32> as "number[]"; cap: f64)
    -> "number" {
        retention::imported_to_drop(&costs, &imported, cap)
    }
}
