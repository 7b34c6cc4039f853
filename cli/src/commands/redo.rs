use crate::context::{number, paths_meant};
use crate::exit::Result;
use crate::frame::Run;
use crate::parts::follow_files;
use crate::take_back::{UndoFlags, Wording};
use std::path::PathBuf;
use turnback_engine::review::RedoRequest;

/// Take back the latest undo or restore
#[derive(clap::Args)]
pub struct Redo {
    /// Take back the undos of this turn instead
    #[arg(value_parser = number)]
    turn: Option<u32>,
    /// Only this file or folder; it may be given several times
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    flags: UndoFlags,
}

impl Run for Redo {
    fn run(self) -> Result {
        self.flags.with_history(|here| {
            let mut turn = self.turn;
            let part = follow_files(here, &mut turn, &self.files)?;
            let workspace = part.as_ref().unwrap_or(here);
            let paths = paths_meant(workspace, &self.files)?;
            let request = RedoRequest { turn: self.turn.and(turn), paths, ..RedoRequest::default() };
            let wording =
                Wording { request: "redo".into(), done: "Redid".into(), afterwards: None, prompt: None };
            self.flags.take_back(
                &|options| workspace.review.redo(&RedoRequest { options, ..request.clone() }),
                &wording,
            )
        })
    }
}
