//! A small tree that agents and a user change at random. Every line written is unique.

use crate::world::tree::Content;
use crate::world::{Machine, ROOT};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::paths;

const PATHS: [&str; 12] = ["a", "a", "a", "a", "b", "b", "d/c", "d/c", "d/e/f", "d", ".env", "data/x"];

/// Each path's content and permissions.
pub type Listing = BTreeMap<String, (Content, u32)>;

pub struct Project {
    machine: Machine,
    lines_written: u32,
}

fn native(path: &str) -> String {
    format!("{ROOT}/{path}")
}

/// The whole ones.
pub fn lines_of(entry: Option<&(Content, u32)>) -> BTreeSet<&str> {
    let Some((Content::File(bytes), _)) = entry else { return BTreeSet::new() };
    str::from_utf8(bytes)
        .unwrap()
        .lines()
        .filter(|line| line.starts_with("line ") && line.ends_with(';'))
        .collect()
}

pub fn lines_in(listing: &Listing) -> BTreeSet<&str> {
    listing.values().flat_map(|entry| lines_of(Some(entry))).collect()
}

impl Project {
    pub fn new(machine: &Machine) -> Project {
        let mut project = Project { machine: machine.clone(), lines_written: 0 };
        project.write(".gitignore", ".env\ndata/\n");
        for path in ["a", "b", "d/c", ".env", "data/x"] {
            let text = project.fresh_lines(24).concat();
            project.write(path, &text);
        }
        project
    }

    pub fn listing(&self) -> Listing {
        let tree = self.machine.tree();
        let entries = tree.under(ROOT).map(|(path, node)| (&path[ROOT.len() + 1..], node));
        entries
            .map(|(path, node)| (path.to_owned(), (node.content.clone(), node.stat.permissions())))
            .collect()
    }

    fn below(&self, bound: usize) -> usize {
        self.machine.random().usize(..bound)
    }

    pub fn pick_path(&self) -> &'static str {
        PATHS[self.below(PATHS.len())]
    }

    fn fresh_lines(&mut self, count: usize) -> Vec<String> {
        let first = self.lines_written;
        self.lines_written += count as u32;
        (first..self.lines_written).map(|number| format!("line {number};\n")).collect()
    }

    pub fn text_of(&self, path: &str) -> Option<String> {
        match &self.machine.tree().get(&native(path)).ok()?.content {
            Content::File(bytes) => String::from_utf8(bytes.clone()).ok(),
            _ => None,
        }
    }

    /// Whether a file tool could write there, without removing what is in the way.
    pub fn is_writable(&self, path: &str) -> bool {
        let tree = self.machine.tree();
        let is_absent = |path: &str| tree.get(&native(path)).is_err();
        tree.get(&native(path)).map_or(true, |node| node.stat.is_file())
            && paths::ancestors(path).all(|folder| is_absent(folder) || tree.is_folder(&native(folder)))
    }

    /// Leaves nothing at the path, and folders above it.
    fn clear(&self, path: &str) {
        let parent = paths::parent(path);
        if !parent.is_empty() && !self.machine.tree().is_folder(&native(parent)) {
            self.clear(parent);
            self.machine.tree().add(&native(parent), Content::Folder, 0o755).unwrap();
        }
        self.machine.tree().remove(&native(path));
    }

    pub fn write(&self, path: &str, text: &str) {
        if self.text_of(path).is_none() {
            self.clear(path);
            self.machine.tree().add(&native(path), Content::File(Vec::new()), 0o644).unwrap();
        }
        self.machine.tree().rewrite(&native(path), text.into()).unwrap();
    }

    /// The file's text with a hunk or two changed.
    pub fn edited(&mut self, path: &str) -> String {
        let text = self.text_of(path).unwrap_or_default();
        let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
        for _ in 0..=self.below(2) {
            let start = self.below(lines.len() + 1);
            let end = lines.len().min(start + self.below(3));
            lines.splice(start..end, self.fresh_lines(self.below(3)));
        }
        lines.concat()
    }

    /// Anything that a command or a person might do. Returns what it was.
    pub fn mutate(&mut self) -> String {
        let (path, target) = (self.pick_path(), self.pick_path());
        let exists = self.machine.tree().get(&native(path)).is_ok();
        match self.below(16) {
            0 => {
                self.clear(path);
                format!("rm -r {path}")
            }
            1 if self.text_of(path).is_some() => {
                let mode = [0o600, 0o755][self.below(2)];
                self.machine
                    .tree()
                    .change(&native(path), |node| node.stat.mode = node.stat.mode & !0o777 | mode)
                    .unwrap();
                format!("chmod {mode:o} {path}")
            }
            2 => {
                let text = format!("\0binary\n{}", self.fresh_lines(1)[0]);
                self.write(path, &text);
                format!("binary > {path}")
            }
            3 => {
                self.clear(path);
                let link = Content::Link(format!("nowhere-{}", self.lines_written));
                self.machine.tree().add(&native(path), link, 0o777).unwrap();
                format!("ln -s nowhere {path}")
            }
            4 | 5 if exists && !paths::is_within(path, target) && !paths::is_within(target, path) => {
                self.clear(target);
                self.machine.tree().rename(&native(path), &native(target)).unwrap();
                format!("mv {path} {target}")
            }
            _ => {
                let text = self.edited(path);
                self.write(path, &text);
                format!("edit {path}")
            }
        }
    }
}
