use crate::context::{number, turn_meant, with_history};
use crate::exit::{Exit, Result, failure};
use crate::frame::Run;
use crate::native::{io_error, spell_path};
use crate::terminal::{plain, print};
use crate::text::plural;
use crate::web::export_page;
use std::fs;
use std::path::PathBuf;

/// Write a turn or its session as one HTML file that needs no network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  turnback export 3 -o turn.html")]
pub struct Export {
    /// The turn's number
    #[arg(value_parser = number)]
    turn: Option<u32>,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The turn's whole session
    #[arg(long)]
    session: bool,
}

impl Run for Export {
    fn run(self) -> Result {
        with_history(|workspace| {
            let summary = turn_meant(workspace, self.turn, &[])?;
            let turn = summary.turn.turn;
            let export = workspace.review.export(summary, self.session)?;
            let file = spell_path(&self.output);
            let written = fs::write(&self.output, export_page(&export)?);
            written.map_err(|cause| failure(format!("Cannot write {file}: {}", io_error(cause))))?;
            let what = if self.session { plural(export.turns.len(), "turn") } else { format!("turn {turn}") };
            print(format_args!("Exported {what} to {}.", plain(&file)));
            print("It holds the prompts, and each changed file whole, before and after.");
            for path in &export.withheld {
                print(format_args!(
                    "Left out the contents of {}, which is private or a copy of a private file.",
                    plain(path)
                ));
            }
            for secrets in &export.filtered {
                let prompt = || format!("the prompt of turn {}", secrets.turn.unwrap_or_default());
                let place = secrets.path.clone().unwrap_or_else(prompt);
                print(format_args!("Withheld from {}: {}.", plain(&place), secrets.kinds.join(", ")));
            }
            Ok(Exit::DONE)
        })
    }
}
