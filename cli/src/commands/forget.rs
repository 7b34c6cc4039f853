use crate::context::{path_meant, with_history};
use crate::exit::{Exit, Result, failure, refusal};
use crate::frame::Run;
use crate::terminal::{plain, print};
use crate::text::plural;
use std::path::PathBuf;
use turnback_engine::upkeep::{Forgotten, forget};

const MAX_NAMED: usize = 10;

/// Erase a file's or folder's history for good
#[derive(clap::Args)]
pub struct Forget {
    /// The file or folder; it stays on the disk as it is
    path: PathBuf,
}

impl Run for Forget {
    fn run(self) -> Result {
        with_history(|workspace| {
            let path = path_meant(workspace, &self.path)?;
            if path.is_empty() {
                return Err(failure(format!(
                    "To forget the whole workspace, remove {}",
                    workspace.context.store.folder
                )));
            }
            let Forgotten { edits, versions, earlier_names, shared_with } =
                forget(&workspace.context, &path)?;
            if edits + versions == 0 {
                return Err(refusal(format!("The history holds nothing of {path}.")));
            }
            let (edits, versions) = (plural(edits, "edit"), plural(versions, "version"));
            print(format_args!(
                "Erased {edits} and {versions} of {}. The file itself is untouched.",
                plain(&path)
            ));
            if !earlier_names.is_empty() {
                let names = earlier_names[..earlier_names.len().min(MAX_NAMED)].join(", ");
                print(format_args!("That includes its time as: {}", plain(&names)));
            }
            if !shared_with.is_empty() {
                let others = shared_with[..shared_with.len().min(MAX_NAMED)].join(", ");
                print(format_args!("Some of the same bytes stay in the history of: {}", plain(&others)));
            }
            Ok(Exit::DONE)
        })
    }
}
