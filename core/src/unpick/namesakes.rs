//! A key or a definition that the change removed may have been written anew, beside its old spot or far from it.
//! To bring the old one back would leave two, one of which hides the other. So the place takes the new one in.

use super::form::Text;
use super::homes::home_at;
use super::nesting::{depth, filled, is_blank, is_prefix, is_section};
use super::place::{Clash, Place, overlaps};
use crate::definitions::{defined, key};
use crate::diff::Block;
use foldhash::{HashMap, HashSet};
use std::ops::Range;

/// A new entry that a place is to take in.
struct Claim {
    head: u32,
    entry: Range<u32>,
    /// From the one to the other.
    reach: Range<u32>,
    origin: Block,
}

fn names(line: &[u8]) -> Vec<&str> {
    let line = str::from_utf8(line).unwrap_or_default();
    let mut names = key(line).map_or_else(|| defined(line).iter().map(|it| it.0).collect(), |key| vec![key]);
    names.retain(|name| *name != "_");
    names
}

/// The depth of the outermost lines, and their names. Those under a section's title are that section's.
fn outer_names(text: &[u8]) -> Option<(usize, Vec<&str>)> {
    let own = filled(text).map(depth).min()?;
    let lines = filled(text).take_while(|line| !is_section(line)).filter(|line| depth(line) == own);
    Some((own, lines.flat_map(names).collect()))
}

/// The lines under one parent, and by name its entries' head lines.
struct Scope<'a> {
    lines: Range<u32>,
    names: HashMap<&'a str, Vec<u32>>,
}

/// Places come in order, so only the last scope at each depth is kept.
struct Scopes<'a> {
    text: &'a Text,
    last: HashMap<usize, Scope<'a>>,
}

impl<'a> Scopes<'a> {
    /// The scope of an entry of this depth, put in place of these lines.
    fn around(&mut self, lines: &Range<u32>, own: usize) -> &Scope<'a> {
        self.last.retain(|_, known| known.lines.start <= lines.start && lines.end <= known.lines.end);
        let all = self.text.lines();
        self.last.entry(own).or_insert_with(|| {
            let is_inside = |line: &u32| {
                let line = all.get(*line);
                is_blank(line) || (depth(line) >= own && !is_section(line) && !line.starts_with(b"---"))
            };
            let start = (0..lines.start).rev().take_while(is_inside).last().unwrap_or(lines.start);
            let end = (lines.end..all.count()).find(|line| !is_inside(line)).unwrap_or(all.count());
            let mut named: HashMap<&str, Vec<u32>> = HashMap::default();
            for line in (start..end).filter(|line| depth(all.get(*line)) == own) {
                names(all.get(line)).into_iter().for_each(|name| named.entry(name).or_default().push(line));
            }
            Scope { lines: start..end, names: named }
        })
    }
}

/// With the lines that describe it, and the blank ones that would be left over without it.
fn entry_at(text: &Text, head: u32) -> Range<u32> {
    let (lines, end) = (text.lines(), home_at(text, head).end);
    let start = head - (0..head).rev().take_while(|line| is_prefix(lines.get(*line))).count() as u32;
    let is_spare = |line: &u32| is_blank(lines.get(*line));
    if end == lines.count() {
        return start - (0..start).rev().take_while(is_spare).count() as u32..end;
    }
    let follows_sibling =
        start > 0 && !is_spare(&(start - 1)) && depth(lines.get(start - 1)) >= depth(lines.get(head));
    start..end + (end..lines.count()).take_while(|line| !follows_sibling && is_spare(line)).count() as u32
}

/// The last entry of a list brought a comma to the one before it.
fn take_comma_above(place: &mut Place, text: &Text) {
    let without_comma = |lines: &Range<u32>| text.join(lines).trim_ascii_end().strip_suffix(b",");
    let above = place.lines.start.saturating_sub(1)..place.lines.start;
    if let (Some(line), None) = (without_comma(&above), without_comma(&place.lines)) {
        place.lines.start = above.start;
        place.written = [line, b"\n"].concat();
        place.wanted = place.written.clone();
    }
}

/// The head lines of the entries that have taken a name which the place would bring back.
fn namesakes(place: &Place, before: &Text, [after, current]: &mut [Scopes; 2]) -> Option<Vec<u32>> {
    let (own, mut lost) = outer_names(&place.wanted).filter(|_| !place.was_out)?;
    let (earlier, removed) = outer_names(before.join(&place.origin.before.range()))?;
    let written: HashSet<&str> = filled(&place.written).flat_map(names).collect();
    let removed: HashSet<&str> = removed.into_iter().filter(|name| !written.contains(name)).collect();
    lost.retain(|name| removed.contains(name));
    let present = &lost.first().map(|_| current.around(&place.lines, own))?.names;
    // A name that the change left in use there was never the only one.
    let mut is_kept = |name| after.around(&place.origin.after.range(), earlier).names.contains_key(name);
    let taken = lost.into_iter().filter_map(|name| present.get(name).filter(|_| !is_kept(name)));
    Some(taken.flatten().copied().collect())
}

/// `arrivals` tells which steps wrote some lines of the current version.
pub(super) fn take_in_namesakes(
    places: &mut Vec<Place>,
    [before, after, current]: [&Text; 3],
    arrivals: &dyn Fn(&[&[u8]]) -> Vec<Clash>,
) {
    let mut scopes = [after, current].map(|text| Scopes { text, last: HashMap::default() });
    let mut claims: Vec<Claim> = Vec::new();
    for place in places.iter() {
        for head in namesakes(place, before, &mut scopes).unwrap_or_default() {
            let entry = entry_at(current, head);
            let next = places.partition_point(|other| other.lines.end <= entry.start);
            if !places.get(next).is_some_and(|other| overlaps(entry.clone().into(), &other.lines)) {
                let reach = entry.start.min(place.lines.start)..entry.end.max(place.lines.end);
                claims.push(Claim { reach, entry, head, origin: place.origin });
            }
        }
    }
    claims.sort_by_key(|claim| claim.head);
    claims.dedup_by(|next, last| next.entry.start < last.entry.end);
    let mut reaches: Vec<Range<u32>> = Vec::new();
    let clashes = arrivals(&Vec::from_iter(claims.iter().map(|claim| current.lines().get(claim.head))));
    for (Claim { reach, entry, origin, .. }, clash) in claims.into_iter().zip(clashes) {
        let next = places.partition_point(|other| other.lines.end <= entry.start);
        let mut place = Place::of_later_work(entry, origin, clash);
        if places[..next].last().is_none_or(|above| above.lines.end < place.lines.start) {
            take_comma_above(&mut place, current);
        }
        places.insert(next, place);
        reaches.push(reach);
    }
    for reach in reaches {
        let first = places.partition_point(|place| place.lines.end < reach.start);
        let end = places.partition_point(|place| place.lines.start <= reach.end);
        let joined = places.drain(first..end).reduce(|mut all, next| {
            all.join(next, current);
            all
        });
        places.splice(first..first, joined);
    }
}
