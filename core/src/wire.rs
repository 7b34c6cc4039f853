//! Attribute macros for the types that cross into JavaScript, so that all are spelled alike.
//! A field that holds nothing is left out.

/// A struct, or an enum of bare names: camelCase in JSON, with a generated TypeScript type.
#[macro_export]
macro_rules! wire {
    ($item:item) => {
        #[$crate::wire::skip_serializing_none]
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        #[serde(rename_all = "camelCase")]
        $item
    };
}

/// An enum with fields: a union told apart by `kind`. Field names are single words.
#[macro_export]
macro_rules! wire_union {
    ($item:item) => {
        #[$crate::wire::skip_serializing_none]
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        #[serde(tag = "kind", rename_all = "camelCase")]
        $item
    };
}

pub use crate::{wire, wire_union};
pub use macro_rules_attribute::apply;
pub use serde_with_macros::skip_serializing_none;
