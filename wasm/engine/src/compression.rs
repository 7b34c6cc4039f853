//! Brotli, here for small blocks and by the host for the rest.

use crate::system::take_bytes;
use brotli::enc::BrotliEncoderParams;
use js_sys::Uint8Array;
use turnback_engine::world::Compression;
use wasm_bindgen::prelude::*;

/// The host's encoder is faster, but each use of it leaves objects that make V8 enlarge its heap. So it is not
/// given the little that every call stores.
pub const MIN_BYTES_FOR_HOST: usize = 32 << 10;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface CompressionAdapter {
    readonly isDone: boolean;
    finish(): Uint8Array;
}
"#;

#[wasm_bindgen]
extern "C" {
    pub type CompressionAdapter;
    #[wasm_bindgen(method, getter, js_name = isDone)]
    fn is_done(this: &CompressionAdapter) -> bool;
    #[wasm_bindgen(method, js_name = finish)]
    fn take_result(this: &CompressionAdapter) -> Uint8Array;
}

impl Compression for CompressionAdapter {
    fn needs_event_loop(&self) -> bool {
        !self.is_done()
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        take_bytes(&self.take_result())
    }
}

pub fn compress_here(mut bytes: &[u8]) -> Vec<u8> {
    let mut stream = Vec::with_capacity(bytes.len() / 2);
    let fast = BrotliEncoderParams { quality: 1, ..Default::default() };
    // This quality ends a block with each buffer that it is fed.
    let (mut input, mut output) = (vec![0; bytes.len() + 1], [0; 4096]);
    let allocator = brotli::enc::StandardAlloc::default();
    brotli::BrotliCompressCustomAlloc(&mut bytes, &mut stream, &mut input, &mut output, &fast, allocator)
        .expect("memory is read and written without fail");
    stream
}
