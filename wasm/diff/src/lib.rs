//! The small module behind the package's root export: diff, merge, rows and patches. Glue only.

pub mod comparison;
#[path = "../../convert.rs"]
pub mod convert;

use convert::from_js;
mod decode;
pub mod input;

use input::{check_lines, with_inputs};
use serde::Serialize;
use turnback_core::diff::{Diff, diff_in_units};
use turnback_core::patch::{self, PatchFile, PatchSide};
use turnback_core::{merge::merge_decoded, text::Units, words::diff_words};
use wasm_bindgen::prelude::*;

/// How the two inputs were written.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Form {
    /// As a file holds them.
    File,
    Latin1,
    Utf16,
}

/// `added, removed, exact`, then the start and count of both sides for each block. Building the objects
/// in JavaScript is many times quicker than building them from here.
fn flatten(diff: &Diff) -> Vec<u32> {
    let blocks =
        diff.blocks.iter().flat_map(|b| [b.before.start, b.before.count, b.after.start, b.after.count]);
    [diff.added, diff.removed, diff.exact.into()].into_iter().chain(blocks).collect()
}

#[wasm_bindgen(js_name = diffLines)]
pub fn diff_lines(before_length: usize, after_length: usize, form: Form) -> Result<Vec<u32>, JsError> {
    with_inputs(before_length, after_length, |before, after| {
        let units = [before, after].map(|side| match form {
            Form::File => Units::of(side),
            Form::Latin1 => Units::Bytes,
            Form::Utf16 => Units::Utf16Le,
        });
        check_lines("before", before, units[0])?;
        check_lines("after", after, units[1])?;
        Ok(flatten(&diff_in_units(before, after, units)))
    })
}

#[wasm_bindgen(js_name = diffWords)]
pub fn words(before_length: usize, after_length: usize) -> Vec<u32> {
    with_inputs(before_length, after_length, |before, after| flatten(&diff_words(before, after)))
}

/// Serializes as a `Uint8Array`.
struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

#[wasm_bindgen(unchecked_return_type = "[Uint8Array, Overlap[]]")]
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8], encoding: &str) -> Result<JsValue, JsError> {
    input::check_files(&[("base", base), ("ours", ours), ("theirs", theirs)])?;
    let merge = merge_decoded(base, ours, theirs, decode::decoders(encoding)?);
    convert::to_js(&(Bytes(&merge.bytes), merge.overlaps))
}

#[wasm_bindgen(js_name = printPatch)]
pub fn print_patch(
    before_path: Option<String>,
    before_mode: u32,
    before: &[u8],
    after_path: Option<String>,
    after_mode: u32,
    after: &[u8],
) -> Result<Vec<u8>, JsError> {
    input::check_files(&[("before", before), ("after", after)])?;
    Ok(patch::print(&PatchFile {
        before: before_path.map(|path| PatchSide { path, mode: before_mode, bytes: before.into() }),
        after: after_path.map(|path| PatchSide { path, mode: after_mode, bytes: after.into() }),
    }))
}

export! { fn parse_patch as "parsePatch"(text: String as "string") -> "ParsedFile[]" { patch::parse(&text).map_err(JsError::from)? } }

export! { fn parse_apply_patch as "parseApplyPatch"(text: String as "string") -> "ParsedFile[]" {
    patch::parse_apply_patch(&text).map_err(JsError::from)?
} }
