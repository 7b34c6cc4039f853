//! A text as its parser sees it, with the layout left out. `turnback-parsers` compiles this file too.

use crate::wire::{apply, wire};

/// Offsets count bytes.
#[apply(wire)]
#[derive(Default)]
pub struct Outline {
    /// In the order of the text.
    pub atoms: Vec<Atom>,
    /// Each comes before those that hold it.
    pub lists: Vec<List>,
}

/// A token or comment that carries meaning: its start, its end, a hash of its value and of the nodes
/// above it, and how many nodes or list items begin with it. A file has many, so they cross as arrays.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Atom(pub usize, pub usize, pub u32, pub u32);

/// Items with commas between them: imports, arguments, members.
#[apply(wire)]
pub struct List {
    /// A hash of the nodes above its items.
    pub kind: u32,
    /// Inside its brackets, if it has any.
    pub start: usize,
    pub end: usize,
    pub items: Vec<(usize, usize)>,
}

impl Atom {
    /// Whether two runs give the same tree. What the first atom begins depends on what precedes the run.
    pub fn are_alike(one: &[Atom], other: &[Atom]) -> bool {
        let is_alike = |(index, (a, b)): (usize, (&Atom, &Atom))| a.2 == b.2 && (index == 0 || a.3 == b.3);
        one.len() == other.len() && one.iter().zip(other).enumerate().all(is_alike)
    }
}
