//! What the parsers find in a version. `turnback-parsers` compiles this file too.

use crate::wire::{apply, wire, wire_union};

#[apply(wire_union)]
pub enum Syntax {
    Clean,
    /// The first errors, in the order of the text.
    Broken {
        errors: Vec<SyntaxProblem>,
    },
    Unchecked {
        reason: String,
    },
}

#[apply(wire)]
pub struct SyntaxProblem {
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    pub message: String,
}
