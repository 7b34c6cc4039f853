use js_sys::Uint8Array;
use turnback_core::{delta, retype, text};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = encodeDelta)]
pub fn encode_delta(base: &[u8], target: &[u8]) -> Vec<u8> {
    delta::encode(base, target)
}

/// Nothing if a delta is damaged.
#[wasm_bindgen(js_name = applyDeltas)]
pub fn apply_deltas(base: Vec<u8>, deltas: Vec<Uint8Array>) -> Option<Vec<u8>> {
    deltas.iter().try_fold(base, |bytes, next| delta::apply(&bytes, &next.to_vec()).ok())
}

#[wasm_bindgen(js_name = textOf)]
pub fn text_of(bytes: &[u8]) -> String {
    text::decode(bytes)
}

#[wasm_bindgen(js_name = editableText)]
pub fn editable_text(bytes: &[u8]) -> Option<String> {
    retype::editable(bytes)
}

#[wasm_bindgen]
pub fn retype(original: &[u8], typed: &str) -> Vec<u8> {
    retype::retype(original, typed)
}
