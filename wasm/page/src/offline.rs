//! What a page needs when it has no host behind it.

use crate::export;
use turnback_core::{patch, text, versions};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = hashOf)]
pub fn hash_of(bytes: &[u8]) -> String {
    versions::hash_of(bytes)
}

export! { fn parse_any_patch as "parseAnyPatch"(text: String as "string") -> "ParsedFile[]" { patch::parse_any(&text).map_err(JsError::from)? } }

#[wasm_bindgen(js_name = textOf)]
pub fn text_of(bytes: &[u8]) -> String {
    text::decode(bytes)
}
