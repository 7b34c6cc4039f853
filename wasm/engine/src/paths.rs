use crate::convert;
use turnback_core::paths;
use turnback_core::record::{capture, sight};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = pathFromNative)]
pub fn path_from_native(root: &str, path: &str, windows: bool) -> String {
    paths::from_native(root, path, windows)
}

/// Nearest first.
#[wasm_bindgen]
pub fn ancestors(path: &str) -> Vec<String> {
    paths::ancestors(path).map(str::to_owned).collect()
}

#[wasm_bindgen(js_name = isOutside)]
pub fn is_outside(path: &str) -> bool {
    paths::is_outside(path)
}

#[wasm_bindgen(js_name = isGitData)]
pub fn is_git_data(path: &str) -> bool {
    paths::is_git_data(path)
}

#[wasm_bindgen(js_name = isPrivateByName)]
pub fn is_private_by_name(path: &str) -> bool {
    paths::is_private_by_name(path)
}

#[wasm_bindgen(js_name = keepsIgnored)]
pub fn keeps_ignored(bytes: &[u8]) -> bool {
    capture::keeps_ignored(bytes)
}

crate::export! { fn limits as "limits"() -> "Limits" { capture::limits() } }

/// A capture calls it for every file, so it does without JSON.
#[wasm_bindgen(unchecked_return_type = "Handling")]
pub fn handling(
    mode: u32,
    size: f64,
    #[wasm_bindgen(unchecked_param_type = "Sight")] sight: JsValue,
    named: bool,
) -> Result<JsValue, JsError> {
    convert::to_js(&capture::handling(mode, size, convert::from_js(sight, "sight")?, named))
}

#[wasm_bindgen]
pub struct IgnoreRules(sight::IgnoreRules);

#[wasm_bindgen]
impl IgnoreRules {
    #[wasm_bindgen(constructor)]
    pub fn new(excludes: &[u8], fold_case: bool) -> IgnoreRules {
        IgnoreRules(sight::IgnoreRules::new(excludes, fold_case))
    }

    pub fn set(&mut self, folder: &str, gitignore: &[u8]) {
        self.0.set(folder, gitignore);
    }

    #[wasm_bindgen(unchecked_return_type = "Sight")]
    pub fn sight(&self, path: &str, is_folder: bool) -> Result<JsValue, JsError> {
        convert::to_js(&self.0.sight(path, is_folder))
    }
}
