//! The parsers that recurse, in an instance of their own that the host replaces if their stack overflows.

use wasm_bindgen::prelude::*;

/// `question` is a `Question` as JSON, and so is the answer.
#[wasm_bindgen]
pub fn answer(question: &str, text: &str) -> Result<String, JsError> {
    Ok(turnback_parsers::answer(&serde_json::from_str(question)?, text))
}
