//! One file a command.

mod completions;
mod config;
mod diff;
mod doctor;
mod export;
mod forget;
mod gc;
mod hook;
mod install;
mod keep;
mod log;
mod mcp;
mod pause;
mod redo;
mod restore;
mod review;
mod run;
mod undo;

use crate::frame::{Entry, entry};

/// As `--help` lists them.
#[rustfmt::skip]
pub const GROUPS: &[(&str, &[Entry])] = &[
    ("Every day", &[
        entry::<log::Log>("log"),
        entry::<diff::Diff>("diff"),
        entry::<undo::Undo>("undo"),
        entry::<redo::Redo>("redo"),
        entry::<keep::Keep>("keep"),
        entry::<review::Review>("review"),
    ]),
    ("Record", &[
        entry::<install::Install>("install"),
        entry::<install::Uninstall>("uninstall"),
        entry::<run::RunCommand>("run"),
        entry::<pause::Pause>("pause"),
        entry::<pause::Resume>("resume"),
    ]),
    ("Go back and share", &[
        entry::<restore::Restore>("restore"),
        entry::<export::Export>("export"),
    ]),
    ("Ask the history", &[
    ]),
    ("Upkeep", &[
        entry::<doctor::Doctor>("doctor"),
        entry::<config::Config>("config"),
        entry::<forget::Forget>("forget"),
        entry::<gc::Gc>("gc"),
        entry::<completions::Completions>("completions"),
    ]),
    ("Started by agents", &[
        entry::<hook::Hook>("hook"),
        entry::<mcp::Mcp>("mcp"),
    ]),
];
