//! A process that lives on watches its trees, so others hand it their events and scan nothing.
//! If nobody answers, they record by themselves.

#[cfg_attr(unix, path = "socket.rs")]
#[cfg_attr(not(unix), path = "none.rs")]
mod channel;

use channel::Connection;
pub use channel::listen;
use std::fs::{DirBuilder, File};
use std::io;
use std::path::PathBuf;
use turnback_core::versions::hex;
use turnback_engine::Result;
use turnback_engine::agents::{Delivery, OpenWorkspaces, Receipt, Recorders};
use turnback_engine::recorder::RecorderOptions;
use turnback_engine::world::{System, World};

/// Where the residents of one workspace are found. Its name is short, as a socket's must be.
pub struct Address(PathBuf);

impl Address {
    pub fn of(system: &dyn System, home: &str, root: &str) -> Address {
        let name = hex(&system.sha256(root.as_bytes())[..8]);
        Address(crate::native::native_path(home).join("residents").join(name))
    }

    /// A file to lock, in a folder that only its owner can enter.
    pub fn lock_file(&self, purpose: &str) -> io::Result<File> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(self.0.parent().expect("it is in a folder"))?;
        File::options().create(true).write(true).truncate(false).open(self.0.with_extension(purpose))
    }
}

/// A workspace's resident, or else this process itself.
pub struct NearestRecorders {
    world: World,
    home: String,
    pub own: OpenWorkspaces,
}

impl NearestRecorders {
    pub fn new(world: &World, home: &str, options: fn() -> RecorderOptions) -> NearestRecorders {
        let own = OpenWorkspaces::new(world.clone(), home.to_owned(), options);
        NearestRecorders { world: world.clone(), home: home.to_owned(), own }
    }
}

impl Recorders for NearestRecorders {
    fn deliver(&mut self, root: &str, delivery: &Delivery) -> Result<Receipt> {
        let is_open = self.own.iter().any(|workspace| workspace.root() == root);
        let resident = (!is_open).then(|| Connection::to(&Address::of(&*self.world, &self.home, root)).ok());
        // One that fails halfway may have recorded the event, but events may repeat.
        match resident.flatten().map(|resident| resident.ask(delivery)) {
            Some(Ok(receipt)) => Ok(receipt),
            _ => self.own.deliver(root, delivery),
        }
    }
}
