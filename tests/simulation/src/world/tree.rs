//! Files in memory, with the timestamps and events that Linux would give them. Links lead nowhere.

use std::collections::BTreeMap;
use turnback_core::paths;
use turnback_engine::world::{Io, IoError, IoFault, Stat};

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    File(Vec<u8>),
    Link(String),
    Folder,
}

pub struct Node {
    pub content: Content,
    pub stat: Stat,
    /// A power cut empties a file that is not.
    pub is_synced: bool,
}

#[derive(Default)]
pub struct Tree {
    /// By absolute path. The top, whose path is empty, is always there.
    pub nodes: BTreeMap<String, Node>,
    pub now: f64,
    /// The inode of a folder, and the name in it that changed.
    pub events: Vec<(u32, String)>,
    inodes: u32,
}

pub fn fail<T>(fault: IoFault) -> Io<T> {
    Err(IoError { fault, message: format!("simulated {fault:?}") })
}

impl Tree {
    pub fn get(&self, path: &str) -> Io<&Node> {
        self.nodes.get(path).map_or_else(|| fail(IoFault::Missing), Ok)
    }

    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || self.nodes.get(path).is_some_and(|node| node.content == Content::Folder)
    }

    /// All that lies under a folder, at any depth.
    pub fn under(&self, folder: &str) -> impl DoubleEndedIterator<Item = (&String, &Node)> {
        self.nodes.range(format!("{folder}/")..format!("{folder}0"))
    }

    /// The kernel dates changes by a clock that ticks every few milliseconds.
    fn date(&self) -> f64 {
        (self.now / 4.0).floor() * 4.0 + 0.25
    }

    /// `is_listing` if the folder gained or lost the name.
    fn announce(&mut self, path: &str, is_listing: bool) {
        let date = self.date();
        let Some(folder) = self.nodes.get_mut(paths::parent(path)) else { return };
        if is_listing {
            (folder.stat.modified_at, folder.stat.changed_at) = (date, date);
        }
        self.events.push((folder.stat.inode as u32, paths::name(path).to_owned()));
    }

    pub fn add(&mut self, path: &str, content: Content, permissions: u32) -> Io<&mut Node> {
        if !self.is_folder(paths::parent(path)) {
            return fail(IoFault::Missing);
        }
        if self.nodes.contains_key(path) {
            return fail(IoFault::Exists);
        }
        let (kind, size) = match &content {
            Content::File(bytes) => (Stat::FILE, bytes.len()),
            Content::Link(target) => (Stat::LINK, target.len()),
            Content::Folder => (Stat::FOLDER, 4096),
        };
        self.inodes += 1;
        let date = self.date();
        let stat = Stat {
            mode: kind | permissions,
            size: size as f64,
            inode: self.inodes.into(),
            modified_at: date,
            changed_at: date,
            born_at: date,
            links: 1,
            ..Stat::default()
        };
        self.announce(path, true);
        Ok(self.nodes.entry(path.to_owned()).or_insert(Node { content, stat, is_synced: true }))
    }

    pub fn change(&mut self, path: &str, change: impl FnOnce(&mut Node)) -> Io<()> {
        let date = self.date();
        let Some(node) = self.nodes.get_mut(path) else { return fail(IoFault::Missing) };
        node.stat.changed_at = date;
        change(node);
        self.announce(path, false);
        Ok(())
    }

    /// In place, as most programs write.
    pub fn rewrite(&mut self, path: &str, bytes: Vec<u8>) -> Io<()> {
        self.change(path, |node| {
            (node.stat.size, node.stat.modified_at) = (bytes.len() as f64, node.stat.changed_at);
            node.content = Content::File(bytes);
        })
    }

    /// With all that it holds.
    pub fn remove(&mut self, path: &str) -> Vec<(String, Node)> {
        let inside = self.under(path).rev().map(|(own, _)| own.clone());
        let all: Vec<String> = inside.chain(self.nodes.contains_key(path).then(|| path.to_owned())).collect();
        let take = |own: String| {
            self.announce(&own, true);
            self.nodes.remove_entry(&own)
        };
        all.into_iter().filter_map(take).collect()
    }

    pub fn rename(&mut self, from: &str, to: &str) -> Io<()> {
        self.get(from)?;
        if !self.is_folder(paths::parent(to)) {
            return fail(IoFault::Missing);
        }
        let is_blocked = self.nodes.contains_key(to) && self.is_folder(from) != self.is_folder(to);
        if is_blocked || self.under(to).next().is_some() || paths::is_within(to, from) {
            return fail(IoFault::Denied);
        }
        let moved =
            self.remove(from).into_iter().map(|(path, node)| (format!("{to}{}", &path[from.len()..]), node));
        self.nodes.extend(moved);
        self.announce(to, true);
        self.change(to, |_| {})
    }
}
