//! What commits changed, and the blobs that they hold.

use super::Git;
use crate::world::spell_name;
use crate::{Result, local};
use std::collections::HashMap;
use turnback_core::record::reflog::Commit;

/// Before and after. A side with nothing has mode zero and an id of all zeros.
pub struct ChangedFile {
    pub path: String,
    pub modes: [u32; 2],
    pub blobs: [String; 2],
}

/// The fields of git's `-z` output.
pub fn fields_of(output: &[u8]) -> impl Iterator<Item = String> {
    output.split(|&byte| byte == 0).map(spell_name)
}

pub(super) fn changed_file(record: &str, path: String) -> Option<ChangedFile> {
    let [old_mode, new_mode, old, new, _] = record.split(' ').collect::<Vec<_>>().try_into().ok()?;
    let modes = [u32::from_str_radix(old_mode, 8).ok()?, u32::from_str_radix(new_mode, 8).ok()?];
    Some(ChangedFile { path, modes, blobs: [old.to_owned(), new.to_owned()] })
}

fn lines_of(ids: &[&str]) -> Vec<u8> {
    ids.iter().flat_map(|id| id.bytes().chain([b'\n'])).collect()
}

impl Git {
    /// Git counts whole seconds, but until it packs a commit, the object's file has the exact time.
    pub fn latest_time_of(&self, Commit { id, at }: &Commit) -> f64 {
        let file = || {
            let (folder, name) = id.split_at_checked(2)?;
            local::stat(&*self.world, &format!("{}/objects/{folder}/{name}", self.common_folder()?))
        };
        let second = *at..at + 1000.0;
        file().map(|file| file.changed_at).filter(|at| second.contains(at)).unwrap_or(second.end)
    }

    /// By commit. One that is gone, or is a merge, is left out. Nothing if git is not installed.
    pub fn changed_in(&self, commits: &[&str]) -> Result<Option<HashMap<String, Vec<ChangedFile>>>> {
        let args = ["diff-tree", "--stdin", "-r", "-z", "--root", "--no-renames"];
        let Some(output) = self.run(&args, &lines_of(commits))? else { return Ok(None) };
        let (mut changed, mut commit) = (HashMap::<_, Vec<_>>::new(), String::new());
        let mut fields = fields_of(&output);
        while let Some(field) = fields.next() {
            match field.strip_prefix(':') {
                Some(record) => {
                    let file = fields.next().and_then(|path| changed_file(record, path));
                    changed.entry(commit.clone()).or_default().extend(file);
                }
                None => commit = field,
            }
        }
        Ok(Some(changed))
    }

    /// By id. One that is not there is left out.
    pub fn read_blobs(&self, ids: &[&str]) -> Result<HashMap<String, Vec<u8>>> {
        let output = if ids.is_empty() { None } else { self.run(&["cat-file", "--batch"], &lines_of(ids))? };
        let (mut rest, mut blobs) = (output.as_deref().unwrap_or_default(), HashMap::new());
        while let Some(end) = rest.iter().position(|&byte| byte == b'\n') {
            let header = String::from_utf8_lossy(&rest[..end]);
            rest = &rest[end + 1..];
            let mut words = header.split(' ');
            let (Some(id), Some(Ok(size))) = (words.next(), words.nth(1).map(str::parse::<usize>)) else {
                continue;
            };
            blobs.extend(rest.get(..size).map(|bytes| (id.to_owned(), bytes.to_vec())));
            rest = rest.get(size + 1..).unwrap_or_default();
        }
        Ok(blobs)
    }
}
