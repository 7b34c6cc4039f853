//! How each path is captured, and the limits on that.

use super::visibility::Kind;
use crate::history::UncapturedReason;
use crate::text;

pub const MAX_FILES: usize = 500_000;
/// A larger file is streamed in chunks, and has no diff.
pub const MAX_WHOLE_BYTES: f64 = (16 << 20) as f64;
const MAX_SMALL_IGNORED_BYTES: f64 = (1 << 20) as f64;

/// The bits of a mode that give the kind of file, as Node reports them on every system.
const KIND: u32 = 0o170_000;
const FOLDER: u32 = 0o040_000;
const FILE: u32 = 0o100_000;
const LINK: u32 = 0o120_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handling {
    /// The record does not know of it.
    Skip,
    Folder,
    ByName(UncapturedReason),
    /// With the source, whatever the budget.
    Read,
    /// The same if `is_small_text` says so, and otherwise within the budget.
    Sample,
    WithinBudget,
}

/// `named` is for a path that a file tool or an undo names, which is captured wherever it lies.
pub fn handling(mode: u32, size: f64, kind: Kind, named: bool) -> Handling {
    match (mode & KIND, kind) {
        (_, Kind::Hidden) => Handling::Skip,
        (FOLDER, Kind::Opaque(reason)) => Handling::ByName(reason),
        (FOLDER, _) => Handling::Folder,
        (_, Kind::Opaque(_)) if !named => Handling::Skip,
        (FILE, _) if size > MAX_WHOLE_BYTES => Handling::WithinBudget,
        (FILE, Kind::Ignored) if size <= MAX_SMALL_IGNORED_BYTES => Handling::Sample,
        (FILE, Kind::Ignored) | (FILE | LINK, Kind::InIgnoredFolder) => Handling::WithinBudget,
        (FILE | LINK, _) => Handling::Read,
        _ if named => Handling::ByName(UncapturedReason::Special),
        // Sockets and pipes hold nobody's work.
        _ => Handling::Skip,
    }
}

/// Whether a small ignored file is treated as source is: `.env` is what people cannot get back.
pub fn is_small_text(bytes: &[u8]) -> bool {
    !text::is_binary(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Handling::*;

    #[test]
    fn naming_a_path_reaches_into_a_rebuildable_folder() {
        const PIPE: u32 = 0o010_000;
        let rebuildable = UncapturedReason::Rebuildable;
        for (mode, size, kind, unnamed, named) in [
            (FILE, 9e6, Kind::Source, Read, Read),
            (FILE, 2e7, Kind::Source, WithinBudget, WithinBudget),
            (FILE, 9e5, Kind::Ignored, Sample, Sample),
            (FILE, 9e6, Kind::Ignored, WithinBudget, WithinBudget),
            (FILE, 9.0, Kind::InIgnoredFolder, WithinBudget, WithinBudget),
            (LINK, 9.0, Kind::Opaque(rebuildable), Skip, Read),
            (FOLDER, 0.0, Kind::Opaque(rebuildable), ByName(rebuildable), ByName(rebuildable)),
            (FILE, 9.0, Kind::Hidden, Skip, Skip),
            (PIPE, 0.0, Kind::Source, Skip, ByName(UncapturedReason::Special)),
        ] {
            let both = [false, true].map(|named| handling(mode | 0o644, size, kind, named));
            assert_eq!(both, [unnamed, named], "{mode:o} {size} {kind:?}");
        }
    }
}
