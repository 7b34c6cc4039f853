//! Which paths are captured, and the limits on that.

use super::visibility::Visibility;
use crate::text;
use crate::wire::{apply, wire};

pub const MAX_FILES: usize = 500_000;
pub const MAX_FILE_BYTES: f64 = (16 << 20) as f64;
const MAX_IGNORED_BYTES: u32 = 1 << 20;

/// The bits of a mode that give the kind of file, as Node reports them on every system.
const KIND: u32 = 0o170_000;
const FOLDER: u32 = 0o040_000;
const FILE: u32 = 0o100_000;
const LINK: u32 = 0o120_000;

#[apply(wire)]
#[derive(Copy)]
pub enum Handling {
    Hide,
    Folder,
    /// A file or link that is reported as not captured if it cannot be read.
    Read,
    /// One that is out of view unless it can be read and `keeps_ignored` takes it.
    Sample,
    TooLarge,
    Special,
}

/// `named` is for a path that a file tool or an undo names, which is captured even out of view.
pub fn handling(mode: u32, size: f64, visibility: Visibility, named: bool) -> Handling {
    let is_optional = visibility != Visibility::Visible && !named;
    match mode & KIND {
        kind if visibility == Visibility::Hidden && (!named || kind == FOLDER) => Handling::Hide,
        FOLDER => Handling::Folder,
        FILE if is_optional && size > MAX_IGNORED_BYTES.into() => Handling::Hide,
        FILE if size > MAX_FILE_BYTES => Handling::TooLarge,
        FILE | LINK if is_optional => Handling::Sample,
        FILE | LINK => Handling::Read,
        _ if named => Handling::Special,
        // Sockets and pipes hold nobody's work.
        _ => Handling::Hide,
    }
}

/// Whether a small ignored file is captured: `.env` is what people cannot get back.
pub fn keeps_ignored(bytes: &[u8]) -> bool {
    !text::is_binary(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn naming_a_path_brings_it_into_view_but_lifts_no_limit() {
        const PIPE: u32 = 0o010_000;
        for (mode, size, visibility, unnamed, named) in [
            (FILE, 9e6, Visibility::Visible, Handling::Read, Handling::Read),
            (FILE, 2e7, Visibility::Visible, Handling::TooLarge, Handling::TooLarge),
            (FILE, 9e5, Visibility::Ignored, Handling::Sample, Handling::Read),
            (FILE, 9e6, Visibility::Ignored, Handling::Hide, Handling::Read),
            (FILE, 2e7, Visibility::Ignored, Handling::Hide, Handling::TooLarge),
            (LINK, 9.0, Visibility::Hidden, Handling::Hide, Handling::Read),
            (FOLDER, 0.0, Visibility::Hidden, Handling::Hide, Handling::Hide),
            (PIPE, 0.0, Visibility::Visible, Handling::Hide, Handling::Special),
        ] {
            let both = [false, true].map(|named| handling(mode | 0o644, size, visibility, named));
            assert_eq!(both, [unnamed, named], "{mode:o} {size} {visibility:?}");
        }
    }
}
