//! A tool's arguments, as a model gives them.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Some models fill in every argument, with an empty string for those that they do not mean.
pub fn arguments<T: DeserializeOwned>(mut given: Value) -> Result<T, String> {
    if let Value::Object(fields) = &mut given {
        fields.retain(|_, value| value != "");
    }
    serde_path_to_error::deserialize(given).map_err(|error| format!("Invalid arguments: {error}"))
}
