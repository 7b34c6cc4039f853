//! Which paths are in view, by the ignore files as they are on disk now. Each is read once per snapshot.

use crate::disk::Disk;
use crate::git::{self, Git};
use foldhash::{HashMap, HashSet};
use std::cell::RefCell;
use std::rc::Rc;
use turnback_core::paths;
use turnback_core::record::capture::MAX_FILE_BYTES;
use turnback_core::record::visibility::{IGNORE_FILE, IgnoreRules, Visibility};

pub struct Ignore {
    disk: Disk,
    git: Rc<Git>,
    /// The stores' own folder, which may lie inside a broad root.
    home: String,
    loaded: RefCell<Option<Loaded>>,
    current: RefCell<Current>,
}

struct Loaded {
    rules: IgnoreRules,
    excludes: String,
    /// The text behind the rules of each folder that has some.
    texts: HashMap<String, Vec<u8>>,
}

/// What has been looked up for this snapshot.
#[derive(Default)]
struct Current {
    excludes: Option<String>,
    folders_read: HashSet<String>,
    in_view: HashMap<String, bool>,
}

impl Ignore {
    pub fn new(disk: &Disk, git: &Rc<Git>, home: String) -> Ignore {
        Ignore {
            disk: disk.clone(),
            git: git.clone(),
            home,
            loaded: RefCell::default(),
            current: RefCell::default(),
        }
    }

    /// Call it at the start of each snapshot.
    pub fn expire(&self) {
        self.current.take();
    }

    /// The rules that come from outside the tree.
    pub fn excludes(&self) -> String {
        self.current.borrow_mut().excludes.get_or_insert_with(|| self.git.excludes()).clone()
    }

    /// For a path whose folder is in view.
    pub fn visibility(&self, path: &str, is_folder: bool) -> Visibility {
        self.read_rules_above(path);
        let by_rules = self.loaded.borrow().as_ref().map(|loaded| loaded.rules.visibility(path, is_folder));
        match by_rules.unwrap_or(Visibility::Visible) {
            _ if path == self.home => Visibility::Hidden,
            Visibility::Visible if is_folder && self.belongs_to_git(path) => Visibility::Hidden,
            visibility => visibility,
        }
    }

    /// A linked worktree is a workspace of its own.
    pub fn belongs_to_git(&self, folder: &str) -> bool {
        git::is_repository_data(&self.disk, folder) || git::is_linked_worktree(&self.disk, folder)
    }

    /// Whether a file in the workspace is ignored, by its own name or a folder's.
    pub fn ignores_file(&self, path: &str) -> bool {
        !self.is_in_view(paths::parent(path)) || self.visibility(path, false) != Visibility::Visible
    }

    /// Whether the path lies in a store or in a repository's own data, which are never read or written.
    pub fn is_off_limits(&self, path: &str) -> bool {
        // Such a folder is never in view, and most paths are.
        let may_be_in_git = paths::is_outside(path) || !self.is_in_view(paths::parent(path));
        paths::is_git_data(path)
            || paths::is_within(path, &self.home)
            || (may_be_in_git
                && paths::ancestors(path).any(|folder| git::is_repository_data(&self.disk, folder)))
    }

    pub fn is_in_view(&self, folder: &str) -> bool {
        let (mut unknown, mut is_in_view) = (Vec::new(), true);
        for own in [folder].into_iter().chain(paths::ancestors(folder)).filter(|own| !own.is_empty()) {
            if let Some(&known) = self.current.borrow().in_view.get(own) {
                is_in_view = known;
                break;
            }
            unknown.push(own);
        }
        for own in unknown.into_iter().rev() {
            is_in_view = is_in_view && self.visibility(own, true) == Visibility::Visible;
            self.current.borrow_mut().in_view.insert(own.to_owned(), is_in_view);
        }
        is_in_view
    }

    fn read_rules_above(&self, path: &str) {
        let is_read = |folder: &str| self.current.borrow().folders_read.contains(folder);
        let unread: Vec<&str> =
            paths::ancestors(path).chain([""]).take_while(|folder| !is_read(folder)).collect();
        let mut loaded = self.loaded.borrow_mut();
        if unread.last() == Some(&"") {
            let excludes = self.excludes();
            if loaded.as_ref().is_none_or(|loaded| loaded.excludes != excludes) {
                let rules = IgnoreRules::new(excludes.as_bytes(), self.folds_case());
                *loaded = Some(Loaded { rules, excludes, texts: HashMap::default() });
            }
        }
        let Some(Loaded { rules, texts, .. }) = &mut *loaded else { return };
        for folder in unread {
            self.current.borrow_mut().folders_read.insert(folder.to_owned());
            let text = self.read(&paths::join(folder, IGNORE_FILE));
            if text != texts.get(folder).map_or(&[][..], Vec::as_slice) {
                rules.set(folder, &text);
                texts.insert(folder.to_owned(), text);
            }
        }
    }

    fn folds_case(&self) -> bool {
        let probe = [".git", IGNORE_FILE].into_iter().find(|name| self.disk.stat(name).is_some());
        probe.and_then(|name| self.disk.folds_case_of(name)).unwrap_or(false)
    }

    /// Like git, this goes on without rules that cannot be read.
    fn read(&self, path: &str) -> Vec<u8> {
        let size =
            self.disk.stat(path).filter(|stat| stat.is_file()).map(|stat| stat.size.min(MAX_FILE_BYTES));
        size.and_then(|size| self.disk.read(path, size as usize).ok()).unwrap_or_default()
    }
}
