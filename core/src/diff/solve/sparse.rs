//! Hunt and Szymanski's method, which visits only the pairs of equal ids. It suits reordered lines that
//! are mostly distinct.

use super::Match;

const NONE: u32 = u32::MAX;

pub fn steps(pairs: u64, length: usize) -> u64 {
    pairs.saturating_mul(u64::from(length.max(2).ilog2()))
}

pub fn matches(old: &[u32], new: &[u32], ids: usize) -> Vec<Match> {
    // The places of each id in `new`, as a list that starts from the last.
    let mut last_place = vec![NONE; ids];
    let earlier: Vec<u32> =
        new.iter().zip(0..).map(|(&id, y)| std::mem::replace(&mut last_place[id as usize], y)).collect();

    // For each length, the earliest place in `new` at which a subsequence so long ends, and its last link.
    let (mut ends, mut last_links) = (Vec::<u32>::new(), Vec::<u32>::new());
    let mut links: Vec<(u32, u32, u32)> = Vec::new();
    for (&id, x) in old.iter().zip(0..) {
        let mut y = last_place[id as usize];
        while y != NONE {
            let length = ends.partition_point(|&end| end < y);
            if length == ends.len() {
                ends.push(NONE);
                last_links.push(NONE);
            }
            if y < ends[length] {
                (ends[length], last_links[length]) = (y, links.len() as u32);
                links.push((x, y, length.checked_sub(1).map_or(NONE, |shorter| last_links[shorter])));
            }
            y = earlier[y as usize];
        }
    }

    let last = last_links.last().map(|&link| &links[link as usize]);
    let chain = std::iter::successors(last, |link| links.get(link.2 as usize));
    let mut found: Vec<Match> = chain.map(|&(old, new, _)| Match { old, new, count: 1 }).collect();
    found.reverse();
    found
}
