//! Sharing the budget for ignored and large files fairly among the folders that hold them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub bytes: f64,
    pub files: f64,
}

impl Budget {
    /// Takes a file out of what is left, if it fits.
    pub fn take(&mut self, size: f64) -> bool {
        let fits = size <= self.bytes && self.files >= 1.0;
        if fits {
            *self = Budget { bytes: self.bytes - size, files: self.files - 1.0 };
        }
        fits
    }

    /// So many paths in ignored folders are known at least by name. A folder past that is known by its own alone.
    pub fn names(self) -> usize {
        (self.files as usize * 2).max(1000)
    }
}

pub struct Claim<'a> {
    /// The topmost ignored folder that it lies in, or nothing.
    pub folder: &'a str,
    pub size: f64,
}

/// The places of the claims that are met, in the order in which to capture them. The folder that would then have
/// the least goes next, with its smallest file, so a large folder gets only what the others leave.
pub fn share(claims: &[Claim], budget: Budget) -> Vec<usize> {
    let mut by_folder: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (place, claim) in claims.iter().enumerate() {
        by_folder.entry(claim.folder).or_default().push(place);
    }
    let mut next = BinaryHeap::new();
    for mut places in by_folder.into_values() {
        places.sort_by(|&one, &other| claims[one].size.total_cmp(&claims[other].size));
        let mut bytes = 0.0;
        for (earlier, place) in places.into_iter().enumerate() {
            bytes += claims[place].size;
            let share = (bytes / budget.bytes).max((earlier + 1) as f64 / budget.files);
            // Positive floats sort as their bits do.
            next.push(Reverse((share.to_bits(), place)));
        }
    }
    let mut left = budget;
    std::iter::from_fn(|| next.pop())
        .map(|Reverse((_, place))| place)
        .filter(|&place| left.take(claims[place].size))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn met(files: &[(&'static str, f64)], bytes: f64, count: f64) -> Vec<(&'static str, f64)> {
        let claims: Vec<Claim> = files.iter().map(|&(folder, size)| Claim { folder, size }).collect();
        share(&claims, Budget { bytes, files: count }).into_iter().map(|place| files[place]).collect()
    }

    #[test]
    fn a_large_folder_gets_what_the_others_leave() {
        let files = [("data", 30.0), ("data", 30.0), ("data", 30.0), ("data", 500.0), ("notes", 35.0)];
        assert_eq!(met(&files, 100.0, 10.0), [("data", 30.0), ("notes", 35.0), ("data", 30.0)]);
    }

    #[test]
    fn so_does_one_of_many_small_files() {
        let files = [("logs", 1.0), ("logs", 1.0), ("logs", 1.0), ("logs", 1.0), ("", 9.0)];
        assert_eq!(met(&files, 100.0, 3.0), [("logs", 1.0), ("", 9.0), ("logs", 1.0)]);
    }
}
