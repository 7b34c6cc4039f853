use crate::convert::{from_js, to_js};
use crate::{decode::decoders, flatten, input::check_files};
use turnback_core::diff::{Block, Diff};
use turnback_core::{file_diff::FileDiff, text::Decoder};
use wasm_bindgen::prelude::*;

type Decoders = Box<dyn Fn(&[u8]) -> Decoder>;

#[wasm_bindgen]
pub struct Comparison {
    file: FileDiff,
    decoders: Decoders,
}

#[wasm_bindgen]
impl Comparison {
    #[wasm_bindgen(constructor)]
    pub fn new(before: &[u8], after: &[u8], encoding: &str) -> Result<Self, JsError> {
        check_files(&[("before", before), ("after", after)])?;
        Ok(Self { decoders: Box::new(decoders(encoding)?), file: FileDiff::new(before.into(), after.into()) })
    }

    /// Laid out like the result of `diffLines`.
    pub fn hunks(&self) -> Vec<u32> {
        let counts = self.file.counts();
        let blocks =
            self.file.hunks().iter().map(|hunk| Block { before: hunk.before, after: hunk.after }).collect();
        flatten(&Diff { blocks, added: counts.added, removed: counts.removed, exact: !counts.approximate })
    }

    #[wasm_bindgen(js_name = isBinary)]
    pub fn is_binary(&self) -> bool {
        self.file.is_binary()
    }

    #[wasm_bindgen(js_name = onlyLineEndings)]
    pub fn only_line_endings(&self) -> bool {
        self.file.only_line_endings()
    }

    #[wasm_bindgen(unchecked_return_type = "RowWindow")]
    pub fn rows(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RowRequest")] request: JsValue,
    ) -> Result<JsValue, JsError> {
        to_js(&self.file.rows_decoded(&from_js(request, "request")?, &self.decoders))
    }

    /// `chosen` has a byte for each hunk: 1 to apply it.
    #[wasm_bindgen(js_name = withHunks)]
    pub fn with_hunks(&self, chosen: &[u8]) -> Vec<u8> {
        self.file.with_hunks(|index| chosen.get(index) == Some(&1))
    }
}
