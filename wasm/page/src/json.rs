//! Values in from JavaScript. This module has a JSON parser anyway, so it can afford the better way.

use js_sys::{JSON, JsString};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// Goes through JSON, which drops the `undefined` fields that TypeScript allows and is the faster way in.
pub fn from_js<T: DeserializeOwned>(value: JsValue, name: &str) -> Result<T, JsError> {
    let invalid = |cause: &str| JsError::new(&format!("Invalid {name}: {cause}"));
    let text_of = |json: Result<JsString, JsValue>| {
        json.map(|json| json.as_string().unwrap_or("null".into()))
            .map_err(|_| invalid("it is not plain data"))
    };
    let mut json = text_of(JSON::stringify(&value))?;
    if json.contains("\\ud") {
        // Rust strings cannot hold a lone surrogate; a round trip replaces it.
        let mut mend = |_, field: JsValue| Ok(Some(field.as_string().map_or(field, JsValue::from)));
        json = text_of(JSON::stringify_with_replacer_func(&value, &mut mend, None))?;
    }
    serde_json::from_str(&json)
        .map_err(|error| invalid(error.to_string().split(" at line ").next().unwrap_or_default()))
}
