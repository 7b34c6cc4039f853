//! Values in and out of JavaScript.

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

pub fn from_js<T: DeserializeOwned>(value: JsValue, name: &str) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        JsError::new(&format!("Invalid {name}: {}", error.to_string().trim_start_matches("Error: ")))
    })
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
            $(let $arg: $type = $crate::from_js($arg, stringify!($arg))?;)*
            Ok($crate::convert::to_js(&$body)?)
        }
    };
}
