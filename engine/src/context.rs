//! One workspace on disk and its store: what every part of the program works on.

use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::git::Git;
use crate::ignore::Ignore;
use crate::store::Store;
use crate::watcher::Watcher;
use crate::world::{Files, World};
use crate::{Result, location, project};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

pub struct WorkspaceContext {
    pub world: World,
    /// Where the stores and the settings are.
    pub home: String,
    pub disk: Disk,
    pub git: Rc<Git>,
    pub ignore: Ignore,
    pub store: Rc<Store>,
    pub watcher: RefCell<Watcher>,
    /// The identity that the root had when the store was found to be its own.
    claimed_for: Cell<Option<Option<Stamp>>>,
}

impl WorkspaceContext {
    pub fn open(
        world: &World,
        files: Arc<dyn Files>,
        root: String,
        home: String,
        watches: bool,
    ) -> Result<Self> {
        let git = Rc::new(Git::new(world, &root));
        let (folder, disk) = (location::store_folder(&**world, &home, &root), Disk::new(world, files, root));
        let identity = project::identity_of(disk.stat(""));
        let claimed_for = Cell::new(project::claim_store(&disk, &home, &folder, false)?.then_some(identity));
        let store = Rc::new(Store::open(world, &folder, &disk.root)?);
        let ignore = Ignore::new(&disk, &git, &store, world.files().real_path(&home)?);
        let watcher = RefCell::new(Watcher::new(&disk, watches.then_some(&store.folder)));
        Ok(WorkspaceContext { world: world.clone(), home, disk, git, ignore, store, watcher, claimed_for })
    }

    pub fn now(&self) -> f64 {
        self.world.now()
    }

    /// Not while it is paused or excluded. Then only what the user asks for, such as an undo, stores anything.
    pub fn is_recorded(&self) -> bool {
        crate::exclusion::is_recorded(&*self.world, &self.home, &self.disk.root)
    }

    /// The same, with the reason as an error.
    pub fn check_recorded(&self) -> Result<()> {
        crate::exclusion::check_recorded(&*self.world, &self.home, &self.disk.root)
    }

    /// Call it at the start of each request.
    pub fn begin_request(&self) -> Result<()> {
        self.begin(false)
    }

    /// The same for one that records what an agent does.
    pub fn begin_recording(&self) -> Result<()> {
        crate::exclusion::check_settings(&*self.world, &self.home)?;
        self.begin(true)
    }

    fn begin(&self, is_recorded: bool) -> Result<()> {
        self.store.versions.trim_derived();
        let identity = project::identity_of(self.disk.stat(""));
        if self.claimed_for.get() != Some(identity) {
            let is_settled = project::claim_store(&self.disk, &self.home, &self.store.folder, is_recorded)?;
            self.claimed_for.set(is_settled.then_some(identity));
        }
        if self.store.reopen_if_replaced()? {
            self.watcher.borrow_mut().distrust();
            self.claimed_for.take();
        }
        Ok(())
    }

    /// Whether the path's contents must reach no export and no agent. The record may not know of a new rule yet.
    pub fn is_private(&self, path: &str) -> Result<bool> {
        Ok(self.store.is_private(path)? || (!path.is_empty() && self.ignore.ignores_file(path)))
    }

    /// The record's names for what a tool can change by writing to `path`, a link's target last.
    pub fn recordable_paths(&self, path: &str, cwd: Option<&str>) -> Vec<String> {
        let mut reached = if path.contains('\0') { Vec::new() } else { self.disk.reached_by(path, cwd) };
        reached.retain(|own| !own.is_empty() && !self.ignore.is_off_limits(own));
        reached
    }

    /// A path as typed, from the folder `cwd`. One copied from the log, which is from the root, works too.
    pub fn path_meant(&self, typed: &str, cwd: Option<&str>) -> Result<String> {
        let from_here = self.disk.locate(typed, cwd);
        let is_from_root = from_here != typed
            && !self.store.has_edits_within(&from_here)?
            && self.store.has_edits_within(typed)?;
        Ok(if is_from_root { typed.to_owned() } else { from_here })
    }
}
