use crate::context::{current_folder, open_root, recorded_root, with_history};
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::native::world;
use crate::terminal::{Style, paint, plain, print, print_all, print_json};
use crate::text::{capped, time_text};
use turnback_engine::location::find_root;
use turnback_engine::store::Checkpoint;

const MAX_LISTED: usize = 20;

/// Name the workspace as it is now, to go back to with `restore --at`
#[derive(clap::Args)]
pub struct CheckpointCommand {
    /// With none, list the checkpoints
    name: Option<String>,
    /// Remove the checkpoint of that name
    #[arg(long, requires = "name")]
    remove: bool,
    /// List them as JSON
    #[arg(long, conflicts_with = "name")]
    json: bool,
}

pub fn checkpoint_text(Checkpoint { name, at, dropped, .. }: &Checkpoint) -> String {
    let state = if *dropped { paint(Style::Yellow, "  dropped by the size cap") } else { String::new() };
    format!("{}  {}{state}", plain(name), paint(Style::Dim, time_text(*at)))
}

fn save(name: &str) -> Result<()> {
    // It may be the first thing that is recorded here.
    let root = recorded_root()?.map_or_else(|| Ok(find_root(&*world(), &current_folder()?)?), Result::Ok)?;
    let review = open_root(&root)?.review;
    let earlier = review.checkpoints()?.into_iter().find(|own| own.name == name.trim());
    let name = review.checkpoint(name)?.name;
    let replaced =
        earlier.map(|own| format!(", in place of the one from {}", time_text(own.at))).unwrap_or_default();
    print(format_args!("Saved checkpoint {}{replaced}.", plain(&name)));
    print_all(capped(&review.unstored_source()?, MAX_LISTED, "  ", |path| {
        vec![paint(Style::Yellow, format_args!("  It lacks {}, which is not stored.", plain(path)))]
    }));
    print(paint(
        Style::Dim,
        format_args!("`turnback restore --at {}` comes back here.", plain(&shell_words::quote(&name))),
    ));
    Ok(())
}

impl Run for CheckpointCommand {
    fn run(self) -> Result {
        match &self.name {
            Some(name) if self.remove => {
                with_history(|workspace| Ok(workspace.review.remove_checkpoint(name)?))?;
                print(format_args!("Removed checkpoint {}.", plain(name)));
            }
            Some(name) => save(name)?,
            None => match with_history(|workspace| Ok(workspace.review.checkpoints()?))? {
                all if self.json => print_json(&all),
                all if all.is_empty() => print("No checkpoints."),
                all => print_all(all.iter().map(checkpoint_text)),
            },
        }
        Ok(Exit::DONE)
    }
}
