//! One file a command.

mod bisect;
mod checkpoint;
mod comment;
mod commit;
mod completions;
mod config;
mod diff;
mod doctor;
mod export;
mod forget;
mod gc;
mod hook;
mod import;
mod install;
mod keep;
mod log;
mod mcp;
mod pause;
mod redo;
mod restore;
mod review;
mod run;
mod status;
mod undo;
mod unkeep;
mod versions;
mod why;

use crate::frame::{Entry, entry};

/// As `--help` lists them.
#[rustfmt::skip]
pub const GROUPS: &[(&str, &[Entry])] = &[
    ("Every day", &[
        entry::<status::Status>("status"),
        entry::<log::Log>("log"),
        entry::<diff::Diff>("diff"),
        entry::<undo::Undo>("undo"),
        entry::<redo::Redo>("redo"),
        entry::<review::Review>("review"),
    ]),
    ("Record", &[
        entry::<install::Install>("install"),
        entry::<install::Uninstall>("uninstall"),
        entry::<run::RunCommand>("run"),
        entry::<pause::Pause>("pause"),
        entry::<pause::Resume>("resume"),
        entry::<import::Import>("import"),
    ]),
    ("Review, go back and share", &[
        entry::<keep::Keep>("keep"),
        entry::<unkeep::Unkeep>("unkeep"),
        entry::<comment::CommentCommand>("comment"),
        entry::<commit::Commit>("commit"),
        entry::<checkpoint::CheckpointCommand>("checkpoint"),
        entry::<restore::Restore>("restore"),
        entry::<export::Export>("export"),
    ]),
    ("Ask the history", &[
        entry::<why::Why>("why"),
        entry::<bisect::Bisect>("bisect"),
        entry::<versions::Search>("search"),
        entry::<versions::Timeline>("timeline"),
        entry::<versions::Compare>("compare"),
        entry::<versions::Read>("read"),
        entry::<versions::Check>("check"),
        entry::<versions::Revert>("revert"),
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
