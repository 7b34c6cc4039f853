use crate::context::{path_meant, with_history};
use crate::exit::{Exit, Result, failure, refusal};
use crate::frame::Run;
use crate::parts::other_holder;
use crate::terminal::{plain, print};
use crate::text::plural;
use std::path::PathBuf;
use turnback_engine::Workspace;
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
        with_history(|here| {
            let other = other_holder(here, &self.path)?;
            let mut has_erased = self.erase_in(here, "")?;
            if let Some(other) = other {
                has_erased |= self.erase_in(&other, &format!(" in {}", plain(other.root())))?;
            }
            if !has_erased {
                return Err(refusal(format!(
                    "The history holds nothing of {}.",
                    path_meant(here, &self.path)?
                )));
            }
            Ok(Exit::DONE)
        })
    }
}

impl Forget {
    /// Returns whether that history held anything of it.
    fn erase_in(&self, workspace: &Workspace, place: &str) -> Result<bool> {
        let path = path_meant(workspace, &self.path)?;
        if path.is_empty() {
            let folder = &workspace.context.store.folder;
            return Err(failure(format!("To forget the whole workspace, remove {folder}")));
        }
        let Forgotten { edits, versions, earlier_names, shared_with } = forget(&workspace.context, &path)?;
        if edits + versions == 0 {
            return Ok(false);
        }
        let (edits, versions) = (plural(edits, "edit"), plural(versions, "version"));
        print(format_args!(
            "Erased {edits} and {versions} of {}{place}. The file itself is untouched.",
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
        Ok(true)
    }
}
