use crate::export;
use crate::from_js;
use crate::host::{VersionHost, asking};
use turnback_core::history::{Edit, State};
use turnback_core::review;
use turnback_core::review::compare::{self, Comparison};
use turnback_core::rows::RowRequest;
use turnback_core::undo::Scope;
use wasm_bindgen::prelude::*;

/// The diffs that are kept between calls.
#[wasm_bindgen]
#[derive(Default)]
pub struct Comparisons(review::Comparisons);

#[wasm_bindgen]
impl Comparisons {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Comparisons {
        Comparisons::default()
    }
}

export! {
    fn change_set as "changeSet"(
        scope: Scope as "Scope", paths: Option<Vec<String>> as "string[] | undefined", edits: Vec<Edit> as "Edit[]";
        host: &VersionHost, known: &mut Comparisons
    ) -> "ChangeSet" {
        asking(host, |versions| review::change_set(&scope, paths.as_deref(), &edits, versions, &mut known.0))?
    }
}

export! {
    fn turn_changes as "turnChanges"(
        turn: u32 as "number", edits: Vec<Edit> as "Edit[]"; host: &VersionHost, known: &mut Comparisons
    ) -> "TurnChanges" {
        asking(host, |versions| review::turn_changes(turn, &edits, versions, &mut known.0))?
    }
}

export! {
    fn rows_between as "rowsBetween"(
        before: State as "State", after: State as "State", request: RowRequest as "RowRequest";
        host: &VersionHost, known: &mut Comparisons
    ) -> "RowWindow" {
        asking(host, |versions| known.0.between(&before, &after, versions).rows(&request))?
    }
}

export! {
    fn sides_of as "sidesOf"(edits: Vec<Edit> as "Edit[]"; host: &VersionHost) -> "Sides | undefined" {
        asking(host, |versions| review::sides_of(&edits, versions))?
    }
}

export! {
    fn counts_between as "countsBetween"(before: State as "State", after: State as "State"; host: &VersionHost)
    -> "Counts" {
        asking(host, |versions| Comparison::new(&before, &after, versions).counts())?
    }
}

#[wasm_bindgen(js_name = bytesOf)]
pub fn bytes_of(
    #[wasm_bindgen(unchecked_param_type = "State")] state: JsValue,
    host: &VersionHost,
) -> Result<Option<Vec<u8>>, JsValue> {
    let state = from_js(state, "state")?;
    asking(host, |versions| Some(compare::bytes_of(&state, versions)?.to_vec()))
}
