use crate::context::root_here;
use crate::exit::{Exit, Result, refusal};
use crate::frame::Run;
use crate::native;
use crate::terminal::{plain, print};
use turnback_engine::exclusion::{Exclusion, exclusion_of, set_paused};
use turnback_engine::location::default_home;

/// Stop recording this project; nothing is stored, prompts included
#[derive(clap::Args)]
pub struct Pause {}

/// Record this project again
#[derive(clap::Args)]
pub struct Resume {}

impl Run for Pause {
    fn run(self) -> Result {
        let system = &*native::world();
        let root = root_here()?;
        let state =
            if set_paused(system, &default_home(system), &root, true)? { "paused" } else { "already paused" };
        print(format_args!(
            "Recording is {state} in {}. What changes until `turnback resume` cannot be undone.",
            plain(&root)
        ));
        Ok(Exit::DONE)
    }
}

impl Run for Resume {
    fn run(self) -> Result {
        let system = &*native::world();
        let (root, home) = (root_here()?, default_home(system));
        let state = if set_paused(system, &home, &root, false)? { "has resumed" } else { "was not paused" };
        match exclusion_of(system, &home, &root) {
            Some(Exclusion::Excluded) => {
                Err(refusal(format!("The `exclude` setting covers {root}. See `turnback config`.")))
            }
            Some(Exclusion::Paused | Exclusion::UnreadableSettings) => {
                Err(refusal(format!("A project around {root} is paused. Run `turnback resume` there.")))
            }
            None => {
                print(format_args!("Recording {state} in {}.", plain(&root)));
                Ok(Exit::DONE)
            }
        }
    }
}
