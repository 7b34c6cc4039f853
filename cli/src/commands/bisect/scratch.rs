//! A copy of the workspace in a temporary folder, which shares no file with it.

use crate::exit::{Result, failure};
use crate::native::{native_path, spell_path};
use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::record::visibility::Visibility;
use turnback_engine::context::WorkspaceContext;
use turnback_engine::disk::Disk;
use turnback_engine::disk::stamp::Stamp;
use turnback_engine::history::Layout;
use turnback_engine::{Error, local};

pub struct Scratch<'a> {
    original: &'a WorkspaceContext,
    disk: Disk,
    /// What was put at each path, to tell what a command has changed.
    placed: HashMap<String, (Option<State>, Stamp)>,
    time: SystemTime,
    _holder: TempDir,
}

impl<'a> Scratch<'a> {
    pub fn new(original: &'a WorkspaceContext) -> Result<Self> {
        let (world, holder) = (&original.world, TempDir::with_prefix("turnback-bisect-")?);
        let folder = world.files().real_path(&spell_path(holder.path())).map_err(Error::from)?;
        let root = world.platform().resolve(&folder, &world.platform().file_name(&original.disk.root));
        fs::create_dir_all(native_path(&root))?;
        let disk = Disk::new(world, world.files(), root);
        Ok(Scratch { original, disk, placed: HashMap::new(), time: SystemTime::UNIX_EPOCH, _holder: holder })
    }

    /// Makes the copy hold `layout`. Ignored files that a command has made stay, as its build cache.
    pub fn show(&mut self, layout: &Layout) -> Result<()> {
        // Some tools, such as Python's bytecode cache, see no change within one second.
        self.time = SystemTime::now().max(self.time + Duration::from_secs(1));
        let mut folders = HashSet::from([""]);
        self.remove_strays("", layout)?;
        for (path, state) in layout {
            if *state == Some(State::Absent) || !folders.contains(paths::parent(path)) {
                continue;
            }
            self.place(path, state)?;
            if state.as_ref().is_some_and(State::is_folder) {
                folders.insert(path);
                self.remove_strays(path, layout)?;
            }
        }
        self.time = SystemTime::now().max(self.time);
        Ok(())
    }

    /// The copy of a folder of the workspace.
    pub fn counterpart(&self, folder: &str) -> String {
        let path = self.original.disk.locate(folder, None);
        self.disk.native(if paths::is_outside(&path) { "" } else { &path })
    }

    /// Points the paths into the workspace that a text holds at the copy.
    pub fn rebase(&self, text: &OsStr) -> OsString {
        let (text, root) = (spell_path(text), &self.original.disk.root);
        let is_in_name = |character: char| character.is_alphanumeric() || "_.-".contains(character);
        let (mut rebased, mut copied) = (String::new(), 0);
        for (start, _) in text.match_indices(root) {
            let (before, after) = (&text[..start], &text[start + root.len()..]);
            if !before.ends_with(is_in_name)
                && !before.ends_with(['/', '\\'])
                && !after.starts_with(is_in_name)
            {
                rebased.extend([&text[copied..start], &self.disk.root]);
                copied = start + root.len();
            }
        }
        native_path(&(rebased + &text[copied..])).as_os_str().to_owned()
    }

    fn remove_strays(&self, folder: &str, layout: &Layout) -> Result<()> {
        for entry in self.disk.list(folder)?.unwrap_or_default() {
            let path = paths::join(folder, &entry.name);
            let is_in_view = || self.original.ignore.visibility(&path, entry.is_folder) == Visibility::SOURCE;
            if layout.get(&path).map_or_else(is_in_view, |state| *state == Some(State::Absent)) {
                self.clear(&path)?;
            }
        }
        Ok(())
    }

    fn clear(&self, path: &str) -> Result<()> {
        Ok(local::remove_all(&*self.disk.world, &self.disk.native(path)).map_err(Error::from)?)
    }

    fn place(&mut self, path: &str, state: &Option<State>) -> Result<()> {
        let (native, known) = (self.disk.native(path), self.placed.get(path));
        let is_in_place = self.disk.stat(path).is_some_and(|stat| match state {
            Some(State::Folder { .. }) => stat.is_folder(),
            _ => known
                .is_some_and(|(own, stamp)| own == state && (state.is_none() || *stamp == Stamp::of(&stat))),
        });
        if is_in_place {
            return Ok(());
        }
        self.clear(path)?;
        match state {
            Some(State::Folder { .. }) => fs::create_dir(native_path(&native))?,
            Some(State::Link { target }) => self.link(path, target)?,
            Some(State::File { hash, mode }) => {
                let bytes = self.original.store.versions.try_read(hash)?;
                let bytes =
                    bytes.ok_or_else(|| failure(format!("A version of {path} is damaged in the store.")))?;
                fs::write(native_path(&native), bytes)?;
                if known.is_some() {
                    File::options().write(true).open(native_path(&native))?.set_modified(self.time)?;
                }
                self.disk.files.set_mode(&native, *mode).map_err(Error::from)?;
            }
            _ => self.copy(path)?,
        }
        self.placed
            .extend(self.disk.stat(path).map(|made| (path.to_owned(), (state.clone(), Stamp::of(&made)))));
        Ok(())
    }

    /// Copies what the history does not hold as it is now. A link to it would let the command write there.
    fn copy(&self, path: &str) -> Result<()> {
        let WorkspaceContext { disk, ignore, .. } = self.original;
        let Some(stat) = disk.stat(path).filter(|_| !ignore.is_off_limits(path)) else { return Ok(()) };
        let (from, to) = (disk.native(path), self.disk.native(path));
        if stat.is_link() {
            self.link(path, &disk.files.read_link(&from).map_err(Error::from)?)?;
        } else if stat.is_file() {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs_f64(stat.modified_at.max(0.0) / 1000.0);
            let open = |_| File::options().read(true).write(cfg!(windows)).open(native_path(&to));
            match fs::copy(native_path(&from), native_path(&to)).and_then(open) {
                // The command could not have read it either.
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::NotFound) => {}
                copied => copied?.set_modified(time)?,
            }
        } else if stat.is_folder() {
            let names = disk.names(path)?.unwrap_or_default();
            let has = |name: &str| names.iter().any(|own| own == name);
            // Such a folder, like Cargo's `target`, is huge and is made again on demand. uv tags its venvs too.
            if !has("CACHEDIR.TAG") || has("pyvenv.cfg") {
                fs::create_dir(native_path(&to))?;
                for name in names.iter().filter(|name| *name != "__pycache__") {
                    self.copy(&paths::join(path, name))?;
                }
            }
        }
        Ok(())
    }

    /// A link leads to the same place as in the workspace, or to that place's copy.
    fn link(&self, path: &str, target: &str) -> Result<()> {
        let disk = &self.original.disk;
        let reached = disk.world.platform().resolve(&disk.native(paths::parent(path)), target);
        let inside = disk.locate(&reached, None);
        let target = match paths::is_outside(&inside) {
            true => reached,
            false if disk.world.platform().is_absolute(target) => self.disk.native(&inside),
            false => {
                "../".repeat(paths::ancestors(path).count()) + if inside.is_empty() { "." } else { &inside }
            }
        };
        Ok(self.disk.files.make_link(&target, &self.disk.native(path)).map_err(Error::from)?)
    }
}
