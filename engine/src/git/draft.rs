//! A commit in the making. It has an index and a work tree of its own, so the user's stay as they are, and git
//! itself applies the repository's filters and runs its hooks.

use super::objects::changed_file;
use super::{ChangedFile, Git, fields_of};
use crate::world::{Command, Output, name_bytes};
use crate::{Error, Result, local};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use turnback_core::history::State;
use turnback_core::paths;
use turnback_core::review::compare::bytes_of;
use turnback_core::versions::Versions;

const ATTRIBUTES_FILE: &str = ".gitattributes";
const LINK_MODE: u32 = 0o120_000;
const FILE_MODE: u32 = 0o100_000;
/// Links and modes are told to git by name, so that every entry is a plain file in the draft's tree.
const PLAIN_TREE: [&str; 4] =
    ["core.symlinks=false", "core.fileMode=false", "core.sparseCheckout=false", "core.fsmonitor=false"];

/// A line for `git update-index --index-info`. Mode zero removes the path.
pub struct IndexEntry<'a> {
    pub path: &'a str,
    pub mode: u32,
    pub blob: String,
}

pub struct CommitDraft<'a> {
    git: &'a Git,
    git_folder: String,
    folder: String,
    /// The commit that it builds on, or the empty tree.
    pub base: String,
    /// The mode and blob of each path that `committed` found.
    entries: BTreeMap<String, (u32, String)>,
}

fn list<'a>(paths: impl IntoIterator<Item = &'a String>) -> Vec<u8> {
    paths.into_iter().flat_map(|path| [&name_bytes(path)[..], b"\0"].concat()).collect()
}

fn index_info(entries: &[IndexEntry]) -> Vec<u8> {
    let line = |IndexEntry { path, mode, blob }: &IndexEntry| format!("{mode:o} {blob}\t{path}");
    list(&entries.iter().map(line).collect::<Vec<_>>())
}

impl Git {
    /// What git prints, without its line end.
    pub fn line(&self, args: &[&str], input: &[u8]) -> Result<String> {
        let output = self.run(args, input)?.ok_or_else(|| Error::failure("git is not installed."))?;
        Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
    }

    /// HEAD's commit or, before the first, the empty tree.
    pub fn base(&self) -> Result<String> {
        let head = self.line(&["rev-parse", "--verify", "--quiet", "HEAD"], b"");
        head.or_else(|_| self.line(&["hash-object", "-t", "tree", "--stdin"], b""))
    }

    /// How the user's index differs from a commit.
    pub fn staged_since(&self, base: &str) -> Result<Vec<ChangedFile>> {
        self.differences(&["--cached", "--ita-invisible-in-index", base])
    }

    /// The same of the tracked files, whose own blobs are not known.
    pub fn changed_since(&self, base: &str) -> Result<Vec<ChangedFile>> {
        self.differences(&[base])
    }

    /// The paths that differ between two trees or commits.
    pub fn paths_between(&self, one: &str, other: &str) -> Result<Vec<String>> {
        let names = self.run(&["diff-tree", "-r", "--name-only", "-z", one, other], b"")?.unwrap_or_default();
        Ok(fields_of(&names).filter(|path| !path.is_empty()).collect())
    }

    fn differences(&self, args: &[&str]) -> Result<Vec<ChangedFile>> {
        let args = [&["diff-index", "--no-renames", "-z"], args, &["--"]].concat();
        let fields: Vec<String> = fields_of(&self.run(&args, b"")?.unwrap_or_default()).collect();
        let file = |[record, path]: &[String; 2]| changed_file(record.strip_prefix(':')?, path.clone());
        Ok(fields.as_chunks().0.iter().filter_map(file).collect())
    }

    pub fn stage(&self, entries: &[IndexEntry]) -> Result<()> {
        self.line(&["update-index", "-z", "--index-info"], &index_info(entries)).map(drop)
    }
}

impl<'a> CommitDraft<'a> {
    /// It lives in a folder inside `holder`, until it is dropped.
    pub fn begin(git: &'a Git, holder: &str) -> Result<Self> {
        let (system, no_repository) =
            (&*git.world, || Error::bad_request("This workspace is not a git repository."));
        let git_folder = git.folder().ok_or_else(no_repository)?;
        for (marker, work) in [("MERGE_HEAD", "merge"), ("CHERRY_PICK_HEAD", "cherry-pick")] {
            if local::stat(system, &format!("{git_folder}/{marker}")).is_some() {
                return Err(Error::bad_request(format!("A {work} is under way. Finish it with git first.")));
            }
        }
        let folder = format!("{holder}/commit-{:08x}", system.random());
        let draft = CommitDraft { git, base: git.base()?, git_folder, folder, entries: BTreeMap::new() };
        local::make_folders(system, &draft.in_tree(""), 0o700)?;
        // With what it knows of the files, git need not read them all again.
        if let Ok(index) = local::read(system, &format!("{}/index", draft.git_folder)) {
            system.files().create(&draft.index(), &index)?;
        }
        let read_tree = draft.with_own_index(&["read-tree", "--reset", &draft.base]);
        git.finish(&read_tree, b"").map(|_| draft)
    }

    fn index(&self) -> String {
        format!("{}/index", self.folder)
    }

    fn in_tree(&self, path: &str) -> String {
        format!("{}/tree/{path}", self.folder)
    }

    fn with_own_index(&self, args: &[&str]) -> Command {
        let mut command = self.git.command(args);
        command.env.push(("GIT_INDEX_FILE".into(), self.index()));
        command
    }

    fn run_in_tree(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let settings: Vec<&str> = PLAIN_TREE.into_iter().flat_map(|setting| ["-c", setting]).collect();
        let mut command = self.with_own_index(&[&settings, args].concat());
        command.cwd = Some(self.in_tree(""));
        command.env.extend([
            ("GIT_DIR".into(), self.git_folder.clone()),
            ("GIT_WORK_TREE".into(), self.in_tree("")),
        ]);
        Ok(self.git.finish(&command, input)?.unwrap_or_default())
    }

    /// Those of the paths that are files or links in the last commit. Their bytes are offered to `versions`.
    pub fn committed(
        &mut self,
        paths: &BTreeSet<&str>,
        versions: &dyn Versions,
    ) -> Result<HashMap<String, State>> {
        let entry = |entry: String| {
            let (record, path) = entry.split_once('\t').filter(|(_, path)| paths.contains(path))?;
            let mut words = record.split(' ');
            let (mode, blob) = (u32::from_str_radix(words.next()?, 8).ok()?, words.next()?.to_owned());
            [LINK_MODE, FILE_MODE].contains(&(mode & !0o777)).then(|| (path.to_owned(), (mode, blob)))
        };
        self.entries =
            fields_of(&self.run_in_tree(&["ls-files", "--stage", "-z"], b"")?).filter_map(entry).collect();
        self.run_in_tree(&["checkout-index", "--force", "-z", "--stdin"], &list(self.entries.keys()))?;
        let state = |(path, (mode, _)): (&String, &(u32, String))| {
            Ok((
                path.clone(),
                state_of(*mode, &local::read(&*self.git.world, &self.in_tree(path))?, versions),
            ))
        };
        self.entries.iter().map(state).collect()
    }

    pub fn put(&self, files: &BTreeMap<String, State>, versions: &dyn Versions) -> Result<()> {
        let system = &*self.git.world;
        local::remove_all(system, &self.in_tree(""))?;
        local::make_folders(system, &self.in_tree(""), 0o700)?;
        let new_entry = (FILE_MODE | 0o644, self.git.line(&["hash-object", "-w", "--stdin"], b"")?);
        let keeps_modes =
            self.git.line(&["config", "--bool", "core.fileMode"], b"").ok().as_deref() != Some("false");
        let mut entries = Vec::new();
        for (path, state) in files {
            // The blob stays until the file is read, since git looks at it to decide on line ends.
            let (old_mode, blob) = self.entries.get(path).unwrap_or(&new_entry).clone();
            let mode = match state {
                State::File { mode, .. } if keeps_modes || old_mode == LINK_MODE => FILE_MODE | mode,
                State::File { .. } => old_mode,
                State::Link { .. } => LINK_MODE,
                _ => 0,
            };
            if mode != 0 {
                let bytes = bytes_of(state, versions);
                let bytes = bytes
                    .ok_or_else(|| Error::failure(format!("A version of {path} is damaged in the store.")))?;
                local::make_folders(system, &self.in_tree(paths::parent(path)), 0o700)?;
                system.files().create(&self.in_tree(path), &bytes)?;
            }
            entries.push(IndexEntry { path, mode, blob });
        }
        self.run_in_tree(&["update-index", "-z", "--index-info"], &index_info(&entries))?;
        let written = files.iter().filter(|(_, state)| state.is_listed()).map(|(path, _)| path);
        // These go in first, since the user's then take their place.
        let (attributes, others): (Vec<_>, Vec<_>) =
            written.partition(|it| paths::name(it) == ATTRIBUTES_FILE);
        if !attributes.is_empty() {
            self.run_in_tree(&["update-index", "-z", "--stdin"], &list(attributes))?;
        }
        self.copy_attributes(&others)?;
        self.run_in_tree(&["update-index", "-z", "--stdin"], &list(others)).map(drop)
    }

    /// Those that `git add` would apply to the files: from the user's work tree, or else from their index.
    fn copy_attributes(&self, files: &[&String]) -> Result<()> {
        let (system, staged) = (&*self.git.world, self.git.staged_since(&self.base)?);
        let folders: BTreeSet<&str> =
            files.iter().flat_map(|path| paths::ancestors(path).chain([""])).collect();
        for path in folders.into_iter().map(|folder| paths::join(folder, ATTRIBUTES_FILE)) {
            let in_index =
                || self.git.line(&["cat-file", "blob", &format!(":0:{path}")], b"").unwrap_or_default();
            let text = match local::read(system, &format!("{}/{path}", self.git.root)) {
                Ok(text) => text,
                Err(_) if staged.iter().any(|file| file.path == path) => in_index().into_bytes(),
                Err(_) => continue,
            };
            local::remove_all(system, &self.in_tree(&path))?;
            system.files().create(&self.in_tree(&path), &text)?;
        }
        Ok(())
    }

    /// The id of what has been put in it.
    pub fn tree(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run_in_tree(&["write-tree"], b"")?).trim_end().to_owned())
    }

    /// What git, or one of the user's hooks, had to say.
    pub fn commit(&self, message: &str) -> Result<Output> {
        if self.git.base()? != self.base {
            return Err(Error::failure(
                "Another commit was made meanwhile. Nothing was committed; try again.",
            ));
        }
        Ok(self
            .git
            .world
            .run(&self.with_own_index(&["commit", "--quiet", "--file", "-"]), message.as_bytes())?)
    }
}

/// Of an entry that has git's `mode`.
pub fn state_of(mode: u32, bytes: &[u8], versions: &dyn Versions) -> State {
    match mode {
        0 => State::Absent,
        LINK_MODE => State::Link { target: crate::world::spell_name(bytes) },
        _ => State::File { hash: versions.offer(bytes), mode: mode & 0o777 },
    }
}

impl Drop for CommitDraft<'_> {
    fn drop(&mut self) {
        let _ = local::remove_all(&*self.git.world, &self.folder);
    }
}
