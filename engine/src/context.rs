//! One workspace on disk and its store: what every part of the program works on.

use crate::disk::Disk;
use crate::git::Git;
use crate::ignore::Ignore;
use crate::store::Store;
use crate::watcher::Watcher;
use crate::world::{Files, World};
use crate::{Result, location};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub struct WorkspaceContext {
    pub world: World,
    /// Where the stores and the settings are.
    pub home: String,
    pub disk: Disk,
    pub git: Rc<Git>,
    pub ignore: Ignore,
    pub store: Store,
    pub watcher: RefCell<Watcher>,
}

impl WorkspaceContext {
    pub fn open(
        world: &World,
        files: Arc<dyn Files>,
        root: String,
        home: String,
        watches: bool,
    ) -> Result<Self> {
        let store = Store::open(world, &location::store_folder(&**world, &home, &root), &root)?;
        let git = Rc::new(Git::new(world, &root));
        let disk = Disk::new(world, files, root);
        let ignore = Ignore::new(&disk, &git, disk.locate(&world.files().real_path(&home)?, None));
        let watcher = RefCell::new(Watcher::new(&disk, watches.then_some(&store.folder)));
        Ok(WorkspaceContext { world: world.clone(), home, disk, git, ignore, store, watcher })
    }

    pub fn now(&self) -> f64 {
        self.world.now()
    }

    /// Not while it is paused or excluded. Then only what the user asks for, such as an undo, stores anything.
    pub fn is_recorded(&self) -> bool {
        crate::exclusion::is_recorded(&*self.world, &self.home, &self.disk.root)
    }

    /// Call it at the start of each request.
    pub fn begin_request(&self) -> Result<()> {
        self.store.versions.trim_derived();
        if self.store.reopen_if_replaced()? {
            self.watcher.borrow_mut().distrust();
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
