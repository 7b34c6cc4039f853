//! The tree in memory, as the engine's file system.

use super::Machine;
use super::faults::Write;
use super::tree::{Content, Tree, fail};
use std::collections::HashSet;
use turnback_core::paths;
use turnback_engine::world::{Events, Files, FolderEntry, Io, IoFault, Names, Stat, Watch};

const EXT4: u32 = 0xef53;

impl Machine {
    fn write<T>(&self, write: Write, action: impl FnOnce(&mut Tree) -> Io<T>) -> Io<T> {
        let mut faults = self.faults();
        match faults.allows(write) {
            true => action(&mut self.tree()),
            false => fail(if faults.is_dead() { IoFault::Other } else { IoFault::Full }),
        }
    }
}

impl Files for Machine {
    fn stat(&self, path: &str) -> Io<Stat> {
        Ok(self.tree().get(path.trim_end_matches('/'))?.stat)
    }

    fn stat_all(&self, folders: &[Names]) -> Vec<Option<Stat>> {
        let paths = folders.iter().flat_map(|it| it.names.iter().map(|name| paths::join(&it.folder, name)));
        paths.map(|path| self.stat(&path).ok()).collect()
    }

    fn list(&self, folder: &str) -> Io<Vec<FolderEntry>> {
        let (tree, folder) = (self.tree(), folder.trim_end_matches('/'));
        if !tree.is_folder(folder) {
            return fail(IoFault::Missing);
        }
        let own = tree.under(folder).filter(|(path, _)| paths::parent(path) == folder);
        Ok(own
            .map(|(path, node)| FolderEntry {
                name: paths::name(path).into(),
                is_folder: node.stat.is_folder(),
            })
            .collect())
    }

    fn read(&self, path: &str, offset: u64, length: usize, into: &mut Vec<u8>) -> Io<()> {
        let tree = self.tree();
        let Content::File(bytes) = &tree.get(path)?.content else { return fail(IoFault::Denied) };
        into.extend(bytes.iter().skip(offset as usize).take(length));
        Ok(())
    }

    fn read_link(&self, path: &str) -> Io<String> {
        match &self.tree().get(path)?.content {
            Content::Link(target) => Ok(target.clone()),
            _ => fail(IoFault::Denied),
        }
    }

    fn real_path(&self, path: &str) -> Io<String> {
        if self.stat(path)?.is_link() { fail(IoFault::Missing) } else { Ok(path.to_owned()) }
    }

    fn is_writable(&self, path: &str) -> bool {
        self.stat(path).is_ok()
    }

    fn file_system_type(&self, _path: &str) -> Option<u32> {
        Some(EXT4)
    }

    fn create(&self, path: &str, bytes: &[u8]) -> Io<()> {
        self.write(Write::NewBytes, |tree| {
            tree.add(path, Content::File(bytes.into()), 0o600).map(|node| node.is_synced = false)
        })
    }

    fn append(&self, path: &str, more: &[u8]) -> Io<()> {
        self.write(Write::NewBytes, |tree| {
            let Content::File(bytes) = &tree.get(path)?.content else { return fail(IoFault::Denied) };
            tree.rewrite(path, [bytes, more].concat())?;
            tree.change(path, |node| node.is_synced = false)
        })
    }

    fn sync_all(&self, paths: &[String]) -> Io<()> {
        self.write(Write::OtherFileChange, |tree| {
            let synced = tree.nodes.iter_mut().filter(|(path, _)| paths.contains(path));
            synced.for_each(|(_, node)| node.is_synced = true);
            Ok(())
        })
    }

    fn make_folder(&self, path: &str, mode: u32) -> Io<()> {
        self.write(Write::NewBytes, |tree| tree.add(path, Content::Folder, mode & !0o022).map(drop))
    }

    fn make_link(&self, target: &str, path: &str) -> Io<()> {
        self.write(Write::NewBytes, |tree| tree.add(path, Content::Link(target.into()), 0o777).map(drop))
    }

    fn rename(&self, from: &str, to: &str) -> Io<()> {
        self.write(Write::OtherFileChange, |tree| tree.rename(from, to))
    }

    fn remove_file(&self, path: &str) -> Io<()> {
        self.write(Write::OtherFileChange, |tree| match tree.get(path)?.content {
            Content::Folder => fail(IoFault::Denied),
            _ => {
                tree.remove(path);
                Ok(())
            }
        })
    }

    fn remove_folder(&self, path: &str) -> Io<()> {
        self.write(Write::OtherFileChange, |tree| match tree.is_folder(path) {
            false => fail(IoFault::Missing),
            true if tree.under(path).next().is_some() => fail(IoFault::Other),
            true => {
                tree.remove(path);
                Ok(())
            }
        })
    }

    fn set_mode(&self, path: &str, mode: u32) -> Io<()> {
        self.write(Write::OtherFileChange, |tree| {
            tree.change(path, |node| node.stat.mode = node.stat.mode & !0o7777 | mode)
        })
    }

    fn set_owner(&self, path: &str, user: u32, group: u32) -> Io<()> {
        self.write(Write::OtherFileChange, |tree| {
            tree.change(path, |node| (node.stat.user, node.stat.group) = (user, group))
        })
    }
}

/// As with inotify, a watch follows its folder's inode.
pub struct Watches {
    pub machine: Machine,
    pub inodes: HashSet<u32>,
    /// How many of the tree's events have been taken.
    pub taken: usize,
}

impl Watch for Watches {
    fn add(&mut self, folder: &str) -> Io<u32> {
        let inode = self.machine.stat(folder)?.inode as u32;
        self.inodes.insert(inode);
        Ok(inode)
    }

    fn remove(&mut self, watch: u32) {
        self.inodes.remove(&watch);
    }

    fn take_events(&mut self) -> Events {
        const LOSES_ONE_IN: u32 = 30;
        let tree = self.machine.tree();
        let new = &tree.events[std::mem::replace(&mut self.taken, tree.events.len())..];
        match self.machine.random().u32(..LOSES_ONE_IN) {
            0 => Events::Lost,
            _ => Events::All(new.iter().filter(|(inode, _)| self.inodes.contains(inode)).cloned().collect()),
        }
    }
}
