//! One file a command.

mod completions;

use crate::frame::{Entry, entry};

/// As `--help` lists them.
#[rustfmt::skip]
pub const GROUPS: &[(&str, &[Entry])] = &[
    ("Every day", &[
    ]),
    ("Record", &[
    ]),
    ("Decide and share", &[
    ]),
    ("Ask the history", &[
    ]),
    ("Look after it", &[
        entry::<completions::Completions>("completions"),
    ]),
    ("For agents", &[
    ]),
];
