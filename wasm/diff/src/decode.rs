//! Decoding by the runtime's `TextDecoder`, which spares a page the encodings' tables.

use std::rc::Rc;
use turnback_core::text::{Decoder, Units};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type TextDecoder;

    #[wasm_bindgen(constructor, catch)]
    fn new(label: &str) -> Result<TextDecoder, JsValue>;

    #[wasm_bindgen(method)]
    fn decode(this: &TextDecoder, bytes: &[u8]) -> String;
}

/// Reads files in `encoding`, unless they are marked as UTF-16.
pub fn decoders(encoding: &str) -> Result<impl Fn(&[u8]) -> Decoder + use<>, JsError> {
    let unknown = |_| JsError::new(&format!("`encoding` is not one this runtime knows: {encoding}"));
    let unmarked = Rc::new(TextDecoder::new(encoding).map_err(unknown)?);
    Ok(move |file: &[u8]| -> Decoder {
        let decoder = match Units::of(file) {
            Units::Bytes => unmarked.clone(),
            Units::Utf16Le => TextDecoder::new("utf-16le").unwrap_throw().into(),
            Units::Utf16Be => TextDecoder::new("utf-16be").unwrap_throw().into(),
        };
        Box::new(move |part| decoder.decode(part).into())
    })
}
