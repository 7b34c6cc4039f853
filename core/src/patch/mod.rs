//! Patches: printed as git prints them, and parsed from git's, diff's and Codex's formats.

mod apply_patch;
mod binary;
mod parsed;
mod print;
mod quote;
mod unified;

pub use apply_patch::parse_apply_patch;
pub use parsed::{ParsedFile, ParsedHunk, PatchAction, PatchError};
pub use print::{PatchFile, PatchSide, print};
pub use unified::parse;
