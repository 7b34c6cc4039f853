use crate::export;
use crate::host::{VersionHost, asking};
use crate::{convert::to_js, from_js};
use turnback_core::history::{Edit, State};
use turnback_core::review::compare::{self, Comparison};
use turnback_core::review::{self, Change};
use turnback_core::undo::Scope;
use wasm_bindgen::prelude::*;

export! {
    fn change_set as "changeSet"(
        scope: Scope as "Scope", path: Option<String> as "string | undefined", edits: Vec<Edit> as "Edit[]";
        host: &VersionHost
    ) -> "ChangeSet" {
        asking(host, |versions| review::change_set(&scope, path.as_deref(), &edits, versions))?
    }
}

export! {
    fn turn_changes as "turnChanges"(turn: u32 as "number", edits: Vec<Edit> as "Edit[]"; host: &VersionHost)
    -> "TurnChanges" {
        asking(host, |versions| review::turn_changes(turn, &edits, versions))?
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

export! {
    fn kept_by_commit as "keptByCommit"(
        edits: Vec<Edit> as "Edit[]"; at: f64, committed: Option<Vec<u8>>, host: &VersionHost
    ) -> "Edit[]" {
        asking(host, |versions| review::kept_by_commit(&edits, committed.as_deref(), at, versions))?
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

#[wasm_bindgen(js_name = patchOf)]
pub fn patch_of(
    #[wasm_bindgen(unchecked_param_type = "Change")] change: JsValue,
    host: &VersionHost,
) -> Result<Option<Vec<u8>>, JsValue> {
    let change: Change = from_js(change, "change")?;
    asking(host, |versions| review::patch_of(&change, versions))
}

/// One file's diff, kept while it is scrolled through.
#[wasm_bindgen]
pub struct FileView(Comparison);

#[wasm_bindgen]
impl FileView {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "State")] before: JsValue,
        #[wasm_bindgen(unchecked_param_type = "State")] after: JsValue,
        host: &VersionHost,
    ) -> Result<FileView, JsValue> {
        let (before, after) = (from_js(before, "state")?, from_js(after, "state")?);
        asking(host, |versions| FileView(Comparison::new(&before, &after, versions)))
    }

    #[wasm_bindgen(unchecked_return_type = "RowWindow")]
    pub fn rows(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RowRequest")] request: JsValue,
    ) -> Result<JsValue, JsError> {
        to_js(&self.0.rows(&from_js(request, "request")?))
    }
}
