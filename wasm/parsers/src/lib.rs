//! The heavy parsers, for hosts. Glue only.

#[path = "../../engine/src/convert.rs"]
pub mod convert;

use convert::from_js;

use turnback_parsers::{brotli, guard, search, syntax, zstd};
use wasm_bindgen::prelude::*;

export! { fn language_of as "languageOf"(; path: &str) -> "Language | undefined" { syntax::language_of(path) } }

export! {
    fn check_syntax as "checkSyntax"(language: syntax::Language as "Language"; text: &str) -> "Syntax" {
        syntax::check(text, language)
    }
}

export! {
    fn shell_denial as "shellDenial"(command: guard::ShellCommand as "ShellCommand") -> "string | undefined" {
        guard::denial(&command)
    }
}

#[wasm_bindgen]
pub struct Matcher(search::Matcher);

#[wasm_bindgen]
impl Matcher {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "SearchQuery")] query: JsValue,
    ) -> Result<Matcher, JsError> {
        search::Matcher::new(&convert::from_js(query, "query")?)
            .map(Matcher)
            .map_err(|cause| JsError::new(&cause))
    }

    #[wasm_bindgen(js_name = isByLine)]
    pub fn is_by_line(&self) -> bool {
        self.0.is_by_line()
    }

    #[wasm_bindgen(unchecked_return_type = "FoundLine[]")]
    pub fn find(&self, text: &[u8]) -> Result<JsValue, JsError> {
        convert::to_js(&self.0.find(text))
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct ZstdFrames(zstd::Frames);

#[wasm_bindgen]
impl ZstdFrames {
    #[wasm_bindgen(constructor)]
    pub fn new() -> ZstdFrames {
        ZstdFrames::default()
    }

    /// An empty chunk ends the input.
    pub fn feed(&mut self, chunk: &[u8]) {
        self.0.feed(chunk);
    }

    /// The next bytes, or why some are missing here, or nothing until more is fed.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array | string | undefined")]
    pub fn take(&mut self) -> JsValue {
        self.0.take().map_or(JsValue::UNDEFINED, |piece| piece.map_or_else(JsValue::from, JsValue::from))
    }
}

#[wasm_bindgen(js_name = inflateStart)]
pub fn inflate_start(stream: &[u8], wanted: usize) -> Option<Vec<u8>> {
    brotli::inflate_start(stream, wanted)
}
