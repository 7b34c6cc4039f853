//! Room that JavaScript writes two texts into directly, and the limit on what it may hand over.

use std::cell::RefCell;
use turnback_core::text::Units;
use wasm_bindgen::prelude::*;

/// With more, the tables of a diff might not fit a module's memory.
const MAX_LINES: u32 = 1 << 24;

thread_local! {
    static ROOM: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where to write the next call's inputs, one after the other.
#[wasm_bindgen]
pub fn reserve(length: usize) -> *mut u8 {
    ROOM.with_borrow_mut(|room| {
        if room.len() < length {
            *room = Vec::new();
            room.resize(length, 0);
        }
        room.as_mut_ptr()
    })
}

pub(crate) fn with_inputs<T>(first: usize, second: usize, read: impl FnOnce(&[u8], &[u8]) -> T) -> T {
    ROOM.with_borrow(|room| read(&room[..first], &room[first..][..second]))
}

pub(crate) fn check_lines(name: &str, text: &[u8], units: Units) -> Result<(), JsError> {
    if text.len() > MAX_LINES as usize && units.count_line_feeds(text) > MAX_LINES {
        return Err(JsError::new(&format!("`{name}` has more than {MAX_LINES} lines, which is the limit")));
    }
    Ok(())
}

pub(crate) fn check_files(files: &[(&str, &[u8])]) -> Result<(), JsError> {
    files.iter().try_for_each(|(name, bytes)| check_lines(name, bytes, Units::of(bytes)))
}
