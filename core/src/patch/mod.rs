//! Patches: printed as git prints them, and parsed from git's, diff's and Codex's formats.

mod apply_patch;
mod binary;
mod parsed;
mod print;
mod quote;
mod unified;

pub use apply_patch::parse_apply_patch;
pub use parsed::{ParsedFile, ParsedHunk, PatchAction, PatchError};
pub(crate) use print::push_hunks;
pub use print::{PatchFile, PatchSide, print};
pub use unified::parse;

/// Reads a patch in any of the formats. No line of a unified patch's body can begin with `***`.
pub fn parse_any(patch: &str) -> Result<Vec<ParsedFile>, PatchError> {
    if patch.lines().any(|line| line.starts_with("*** End Patch")) {
        parse_apply_patch(patch)
    } else {
        parse(patch)
    }
}
