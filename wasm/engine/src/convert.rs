//! Values in and out of JavaScript.

use js_sys::{JSON, JsString};
use serde::{Serialize, de::DeserializeOwned};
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

pub fn to_js<T: Serialize>(value: &T) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true))?)
}

/// Exports a function whose arguments and result are plain data, each with its TypeScript type.
/// Arguments after `;` are passed as wasm-bindgen passes them.
#[macro_export]
macro_rules! export {
    ($(#[$doc:meta])* fn $name:ident as $js:literal
        ($($arg:ident: $type:ty as $ts:literal),* $(; $($raw:ident: $raw_type:ty),+)?) -> $result:literal $body:block
    ) => {
        $(#[$doc])*
        #[wasm_bindgen::prelude::wasm_bindgen(js_name = $js, unchecked_return_type = $result)]
        pub fn $name(
            $(#[wasm_bindgen(unchecked_param_type = $ts)] $arg: wasm_bindgen::JsValue,)*
            $($($raw: $raw_type),+)?
        ) -> Result<wasm_bindgen::JsValue, wasm_bindgen::JsValue> {
            $(let $arg: $type = $crate::convert::from_js($arg, stringify!($arg))?;)*
            Ok($crate::convert::to_js(&$body)?)
        }
    };
}
