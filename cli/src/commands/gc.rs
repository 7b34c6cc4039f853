use crate::context::with_history;
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::terminal::{plain, print};
use crate::text::{mebibytes, plural};
use turnback_engine::Workspace;
use turnback_engine::upkeep::{Collected, collect};

/// Apply the size caps now, and free unused space
#[derive(clap::Args)]
pub struct Gc {}

impl Run for Gc {
    fn run(self) -> Result {
        with_history(|Workspace { context, .. }| {
            let before = mebibytes(context.store.bytes_in_use()?);
            let Collected { dropped_through, dropped_imported, dropped_checkpoints, removed_stores } =
                collect(context)?;
            if dropped_imported > 0 {
                let turns = plural(dropped_imported, "imported turn");
                print(format_args!("Dropped the oldest {turns}, to keep the history under its cap."));
            }
            if let Some(turn) = dropped_through {
                print(format_args!("Dropped the turns up to {turn}, to keep the history under its cap."));
            }
            for name in dropped_checkpoints {
                print(format_args!(
                    "Dropped checkpoint {}, to keep the history under its cap.",
                    plain(&name)
                ));
            }
            if removed_stores > 0 {
                let stores = plural(removed_stores, "store");
                print(format_args!("Removed the {stores} of other workspaces, to keep all under their cap."));
            }
            print(format_args!(
                "The store took {before}, and takes {}.",
                mebibytes(context.store.bytes_in_use()?)
            ));
            Ok(Exit::DONE)
        })
    }
}
