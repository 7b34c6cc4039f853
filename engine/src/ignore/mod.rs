//! The kind of each path, by the ignore files as they are on disk now. Each is read once per snapshot.

mod outer;

pub use outer::OuterRules;

use crate::disk::Disk;
use crate::exclusion::Exclusions;
use crate::git::{self, Git};
use crate::store::Store;
use crate::world::FolderEntry;
use foldhash::HashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use turnback_core::history::UncapturedReason;
use turnback_core::paths;
use turnback_core::record::capture::MAX_WHOLE_BYTES;
use turnback_core::record::visibility::{
    Contents, IGNORE_FILE, IgnoreRules, Kind, Place, REBUILDABLE_MARKERS, Visibility,
};

const HIDDEN: Visibility = Visibility { kind: Kind::Hidden, is_private: true };
/// The names in a folder that bear on its kind, or on that of what it holds.
const TELLING_NAMES: [&str; 5] =
    [".git", "HEAD", IGNORE_FILE, REBUILDABLE_MARKERS[0], REBUILDABLE_MARKERS[1]];

pub struct Ignore {
    disk: Disk,
    git: Rc<Git>,
    store: Rc<Store>,
    /// The stores' own folder, which may lie inside a broad root.
    home: String,
    /// The same, as the system spells it.
    native_home: String,
    /// Ignore files that count in place of those on disk.
    overlay: HashMap<String, Vec<u8>>,
    loaded: RefCell<Option<Loaded>>,
    current: RefCell<Rc<Current>>,
}

struct Loaded {
    rules: IgnoreRules,
    /// The texts behind them: the general ones, and those of each folder that has some.
    general: [String; 2],
    texts: HashMap<String, [Vec<u8>; 2]>,
}

/// What has been looked up for this snapshot.
#[derive(Default)]
struct Current {
    outer: OnceCell<OuterRules>,
    exclusions: OnceCell<Exclusions>,
    /// The folders whose own rules are read.
    entered: RefCell<HashMap<String, Place>>,
    /// Which of `TELLING_NAMES` a folder has, where its listing was at hand.
    listed: RefCell<HashMap<String, [bool; TELLING_NAMES.len()]>>,
}

impl Ignore {
    pub fn new(disk: &Disk, git: &Rc<Git>, store: &Rc<Store>, native_home: String) -> Ignore {
        let home = disk.locate(&native_home, None);
        let (overlay, loaded, current) = Default::default();
        Ignore {
            disk: disk.clone(),
            git: git.clone(),
            store: store.clone(),
            home,
            native_home,
            overlay,
            loaded,
            current,
        }
    }

    /// As it would be if these ignore files held these rules.
    pub fn with_files(&self, overlay: HashMap<String, Vec<u8>>) -> Ignore {
        Ignore { overlay, ..Ignore::new(&self.disk, &self.git, &self.store, self.native_home.clone()) }
    }

    /// Call it at the start of each snapshot.
    pub fn expire(&self) {
        self.current.take();
    }

    /// Whether such a name can make its folder one of another kind.
    pub fn is_telling(name: &str) -> bool {
        name != IGNORE_FILE && TELLING_NAMES.contains(&name)
    }

    /// Spares a look for each telling name in the folder.
    pub fn note_listing(&self, folder: &str, entries: &[FolderEntry]) {
        let names =
            TELLING_NAMES.map(|name| entries.iter().any(|entry| entry.name.eq_ignore_ascii_case(name)));
        self.current.borrow().listed.borrow_mut().insert(folder.to_owned(), names);
    }

    pub fn visibility(&self, path: &str, is_folder: bool) -> Visibility {
        match () {
            _ if paths::is_within(path, &self.home) => return HIDDEN,
            _ if paths::is_outside(path) && self.excludes_outside(path) => return HIDDEN,
            _ if path.is_empty() || paths::is_outside(path) => return Visibility::SOURCE,
            _ => {}
        }
        let current = self.current.borrow().clone();
        let place = match is_folder {
            true => self.enter(&current, path),
            false => self.place(path, None, self.enter(&current, paths::parent(path))),
        };
        place.visibility(|| self.outer(&current).tracks(path))
    }

    /// Whether scans go into the folder.
    pub fn is_in_view(&self, folder: &str) -> bool {
        self.visibility(folder, true).is_entered()
    }

    /// Whether the rules alone say that a folder is source, before its contents are looked at.
    pub fn may_be_source(&self, folder: &str) -> bool {
        let parent = self.enter(&self.current.borrow(), paths::parent(folder));
        !self.place(folder, Some(Contents::default()), parent).visibility(|| false).is_ignored()
    }

    /// Whether some rule ignores a file, by its own name or a folder's, and git does not track it.
    pub fn ignores_file(&self, path: &str) -> bool {
        self.visibility(path, false).is_private
    }

    /// Whether the path is excluded, or lies in a store or in a repository's own data. None is ever read or written.
    pub fn is_off_limits(&self, path: &str) -> bool {
        let is_repository =
            |folder| paths::is_git_data(folder) || git::is_repository_data(&self.disk, folder);
        matches!(self.visibility(path, false).kind, Kind::Hidden | Kind::Opaque(UncapturedReason::Repository))
            || (paths::is_outside(path) && paths::ancestors(path).any(is_repository))
    }

    fn exclusions<'a>(&self, current: &'a Current) -> &'a Exclusions {
        current.exclusions.get_or_init(|| Exclusions::read(&*self.disk.world, &self.native_home))
    }

    fn excludes_outside(&self, path: &str) -> bool {
        let (disk, current) = (&self.disk, self.current.borrow());
        self.exclusions(&current).cover_outside(&*disk.world, &disk.root, &disk.native(path))
    }

    fn outer<'a>(&self, current: &'a Current) -> &'a OuterRules {
        current.outer.get_or_init(|| self.store.defer(OuterRules::stored(&self.store)).unwrap_or_default())
    }

    fn place(&self, path: &str, contents: Option<Contents>, parent: Place) -> Place {
        self.loaded.borrow().as_ref().map_or(parent, |loaded| loaded.rules.place(path, contents, parent))
    }

    /// Reads the rules of the folder, and of those above it.
    fn enter(&self, current: &Current, folder: &str) -> Place {
        let (mut unread, mut place) = (Vec::new(), Place::ROOT);
        for own in
            [folder].into_iter().chain(paths::ancestors(folder)).chain((!folder.is_empty()).then_some(""))
        {
            if let Some(&known) = current.entered.borrow().get(own) {
                place = known;
                break;
            }
            unread.push(own);
        }
        for own in unread.into_iter().rev() {
            let listed = current.listed.borrow_mut().remove(own);
            let may_have = |name| {
                listed.is_none_or(|names| TELLING_NAMES.iter().zip(names).any(|own| own == (&name, true)))
            };
            let has = |name| may_have(name) && self.disk.stat(&paths::join(own, name)).is_some();
            let is_work_tree = has(".git");
            if own.is_empty() {
                self.load_general_rules(current);
            } else {
                let contents = Contents {
                    is_repository_data: may_have("HEAD") && git::is_repository_data(&self.disk, own),
                    is_linked_worktree: is_work_tree && git::is_linked_worktree(&self.disk, own),
                    is_edge: is_work_tree || self.outer(current).session_folders.contains(own),
                    is_marked_rebuildable: REBUILDABLE_MARKERS.into_iter().any(has),
                };
                place = self.place(own, Some(contents), place);
            }
            let excludes =
                is_work_tree.then(|| Git::new(&self.disk.world, &self.disk.native(own)).own_excludes());
            let ignore_file = may_have(IGNORE_FILE).then(|| self.read(&paths::join(own, IGNORE_FILE)));
            self.set_rules(own, [excludes.unwrap_or_default().into(), ignore_file.unwrap_or_default()]);
            current.entered.borrow_mut().insert(own.to_owned(), place);
        }
        place
    }

    fn load_general_rules(&self, current: &Current) {
        // An exclusion holds at once. One that is lifted waits for the next turn, which captures what it hid.
        let latest = self.exclusions(current).rules_for(&*self.disk.world, &self.disk.root);
        let excluded = self.outer(current).excluded.clone() + &latest.unwrap_or_default();
        let general = [self.git.user_excludes(), excluded];
        let mut loaded = self.loaded.borrow_mut();
        if loaded.as_ref().is_none_or(|loaded| loaded.general != general) {
            let rules = IgnoreRules::new(general[0].as_bytes(), general[1].as_bytes(), self.folds_case());
            *loaded = Some(Loaded { rules, general, texts: HashMap::default() });
        }
    }

    fn set_rules(&self, folder: &str, own: [Vec<u8>; 2]) {
        if let Some(Loaded { rules, texts, .. }) = &mut *self.loaded.borrow_mut()
            && texts.get(folder).map_or(own.iter().any(|text| !text.is_empty()), |known| *known != own)
        {
            rules.set(folder, &own);
            texts.insert(folder.to_owned(), own);
        }
    }

    fn folds_case(&self) -> bool {
        let probe = [".git", IGNORE_FILE].into_iter().find(|name| self.disk.stat(name).is_some());
        probe.and_then(|name| self.disk.folds_case_of(name)).unwrap_or(false)
    }

    /// Like git, this goes on without rules that cannot be read.
    fn read(&self, path: &str) -> Vec<u8> {
        if let Some(rules) = self.overlay.get(path) {
            return rules.clone();
        }
        let size =
            self.disk.stat(path).filter(|stat| stat.is_file()).map(|stat| stat.size.min(MAX_WHOLE_BYTES));
        size.and_then(|size| self.disk.read(path, size as usize).ok()).unwrap_or_default()
    }
}
