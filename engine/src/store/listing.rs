//! What one folder holds, by name: all that a scan needs of the tree.

use crate::disk::stamp::Stamp;
use std::ops::Range;

/// A folder's rows as one text: no name holds a slash.
pub(super) const LISTING: &str = "group_concat(is_folder || stamp || ' ' || name, '/')";

#[derive(Clone, Copy)]
pub struct Listed {
    pub stamp: Stamp,
    pub is_folder: bool,
}

/// The names share one text, since a large tree is read whole at the start of each process.
#[derive(Default)]
pub struct Listing {
    text: Box<str>,
    /// In the order of their names.
    entries: Box<[(Range<u32>, Listed)]>,
}

impl Listing {
    pub(super) fn parse(text: &str) -> Listing {
        let mut names = String::with_capacity(text.len());
        let entry = |row: &str| {
            let (stamp, name) = row.get(1..)?.split_once(' ')?;
            let listed = Listed { stamp: Stamp(stamp.parse().ok()?), is_folder: row.starts_with('1') };
            names.push_str(name);
            Some(((names.len() - name.len()) as u32..names.len() as u32, listed))
        };
        let mut entries: Vec<_> = text.split('/').filter_map(entry).collect();
        entries.sort_unstable_by_key(|(name, _)| part(&names, name));
        Listing { text: names.as_str().into(), entries: entries.as_slice().into() }
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Those in these places.
    pub fn entries(&self, places: Range<usize>) -> impl DoubleEndedIterator<Item = (&str, Listed)> {
        self.entries[places].iter().map(|(name, listed)| (part(&self.text, name), *listed))
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.entries(0..self.count()).map(|(name, _)| name)
    }

    /// The place of the first name that does not come before this one.
    pub fn place_of(&self, name: &str) -> usize {
        self.entries.partition_point(|(own, _)| part(&self.text, own) < name)
    }

    pub fn get(&self, name: &str) -> Option<Listed> {
        let (own, listed) = self.entries.get(self.place_of(name))?;
        (part(&self.text, own) == name).then_some(*listed)
    }
}

fn part<'a>(text: &'a str, range: &Range<u32>) -> &'a str {
    &text[range.start as usize..range.end as usize]
}
