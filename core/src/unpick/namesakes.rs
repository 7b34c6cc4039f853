//! A key or a definition that the change removed may have been written anew, beside its old spot or far from it.
//! To bring the old one back would leave two, one of which hides the other. So the two are in conflict.

use super::form::Text;
use super::homes::home_at;
use super::nesting::{depth, filled, is_blank, is_prefix, is_section};
use super::place::{Clash, Namesake, Place, overlaps};
use crate::definitions::{exclusive, is_prose, without_name};
use crate::diff::Block;
use foldhash::{HashMap, HashSet};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

/// With more lines than this between the old spot and the new, each is a conflict of its own.
const MAX_LINES_JOINED: u32 = 8;

/// A new entry that cannot stay beside what a place would bring back.
struct Claim {
    head: u32,
    entry: Range<u32>,
    /// What the entry holds besides the name.
    rest: Vec<u8>,
    /// The place's lines.
    spot: Range<u32>,
    origin: Block,
}

fn names<'a>(line: &'a [u8], above: &[u8]) -> Vec<&'a str> {
    let text = |line| str::from_utf8(line).unwrap_or_default();
    match is_section(line) {
        true => Vec::from_iter(Some(text(line).trim_end()).filter(|title| !title.starts_with("[["))),
        false => exclusive(text(line), str::from_utf8(above).unwrap_or_default()),
    }
}

fn names_at(text: &Text, line: u32) -> Vec<&str> {
    names(text.lines().get(line), text.join(&(line.saturating_sub(1)..line)))
}

/// The depth of the outermost lines, and their names. Those under a section's title are that section's.
fn outer_names(text: &[u8]) -> Option<(usize, Vec<&str>)> {
    let own = filled(text).map(depth).min()?;
    let lines = filled(text).zip([&[][..]].into_iter().chain(filled(text)));
    let first_section = filled(text).position(is_section).unwrap_or(usize::MAX);
    let outer = lines
        .enumerate()
        .filter(|(at, (line, _))| depth(line) == own && (*at < first_section || is_section(line)));
    Some((own, outer.flat_map(|(_, (line, above))| names(line, above)).collect()))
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
    sections: OnceCell<HashMap<&'a str, Vec<u32>>>,
}

fn by_name(text: &Text, lines: impl Iterator<Item = u32>) -> HashMap<&str, Vec<u32>> {
    let mut named: HashMap<&str, Vec<u32>> = HashMap::default();
    for line in lines {
        names_at(text, line).into_iter().for_each(|name| named.entry(name).or_default().push(line));
    }
    named
}

impl<'a> Scopes<'a> {
    /// The head lines that have this name, among the siblings of an entry put in place of these lines.
    fn heads(&mut self, name: &str, lines: &Range<u32>, own: usize) -> Vec<u32> {
        let all = self.text.lines();
        let sections = || by_name(self.text, (0..all.count()).filter(|line| is_section(all.get(*line))));
        let named = match is_section(name.as_bytes()) {
            true => self.sections.get_or_init(sections),
            false => &self.around(lines, own).names,
        };
        named.get(name).cloned().unwrap_or_default()
    }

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
            let names = by_name(self.text, (start..end).filter(|line| depth(all.get(*line)) == own));
            Scope { lines: start..end, names }
        })
    }
}

/// With the lines that describe it, and the blank ones that would be left over without it.
fn entry_at(text: &Text, head: u32) -> Range<u32> {
    let lines = text.lines();
    let end = match is_section(lines.get(head)) {
        true => {
            let body = (head + 1..lines.count()).take_while(|line| !is_section(lines.get(*line)));
            body.filter(|line| !is_blank(lines.get(*line))).last().unwrap_or(head) + 1
        }
        false => home_at(text, head).end,
    };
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
    if let (Some(line), None, []) = (without_comma(&above), without_comma(&place.lines), &place.written[..]) {
        place.lines.start = above.start;
        place.written = [line, b"\n"].concat();
        place.wanted = place.written.clone();
    }
}

/// The names that the place would bring back and other entries have taken, each with that entry's head line.
fn namesakes<'a>(
    place: &'a Place,
    before: &Text,
    [after, current]: &mut [Scopes; 2],
) -> Option<Vec<(&'a str, u32)>> {
    let (own, mut lost) = outer_names(&place.wanted).filter(|_| !place.was_out)?;
    let (earlier, removed) = outer_names(before.join(&place.origin.before.range()))?;
    let written: HashSet<&str> = filled(&place.written).flat_map(|line| names(line, &[])).collect();
    let removed: HashSet<&str> = removed.into_iter().filter(|name| !written.contains(name)).collect();
    // A name that the change left in use there was never the only one.
    lost.retain(|name| {
        removed.contains(name) && after.heads(name, &place.origin.after.range(), earlier).is_empty()
    });
    let heads = |name| current.heads(name, &place.lines, own).into_iter().map(move |head| (name, head));
    Some(lost.into_iter().flat_map(heads).collect())
}

fn claims(places: &[Place], [before, after, current]: [&Text; 3]) -> Vec<Claim> {
    let mut scopes =
        [after, current].map(|text| Scopes { text, last: HashMap::default(), sections: OnceCell::new() });
    let mut claims: BTreeMap<u32, Claim> = BTreeMap::new();
    for place in places {
        for (name, head) in namesakes(place, before, &mut scopes).unwrap_or_default() {
            let line = claims.get(&head).map_or(current.lines().get(head), |claim| &claim.rest);
            let rest = without_name(&String::from_utf8_lossy(line), name).map(String::into_bytes);
            let entry = if rest.is_some() { head..head + 1 } else { entry_at(current, head) };
            let next = places.get(places.partition_point(|other| other.lines.end <= entry.start));
            let is_shared = rest.is_none() && names(line, &[]).len() > 1;
            if !is_shared && !next.is_some_and(|other| overlaps(entry.clone().into(), &other.lines)) {
                let (rest, spot) = (rest.unwrap_or_default(), place.lines.clone());
                claims.insert(head, Claim { head, entry, rest, spot, origin: place.origin });
            }
        }
    }
    let mut claims = Vec::from_iter(claims.into_values());
    claims.dedup_by(|next, last| next.entry.start < last.entry.end);
    claims
}

/// `arrivals` tells which steps wrote some lines of the current version.
pub(super) fn take_in_namesakes(
    places: &mut Vec<Place>,
    path: &str,
    ends: [&Text; 3],
    arrivals: &dyn Fn(&[&[u8]]) -> Vec<Clash>,
) {
    if is_prose(path) {
        return;
    }
    let (current, claims) = (ends[2], claims(places, ends));
    let clashes = arrivals(&Vec::from_iter(claims.iter().map(|claim| current.lines().get(claim.head))));
    let mut reaches: Vec<Range<u32>> = Vec::new();
    for (Claim { entry, rest, spot, origin, .. }, clash) in claims.into_iter().zip(clashes) {
        let reach = entry.start.min(spot.start)..entry.end.max(spot.end);
        if reach.len() - entry.len() - spot.len() <= MAX_LINES_JOINED as usize {
            reaches.push(reach);
        }
        let first = places.partition_point(|other| other.lines.end < spot.start);
        if let Some(own) = places[first..].iter_mut().find(|own| own.lines == spot && own.origin == origin) {
            own.clashes.push(clash.clone());
            own.namesake = Some(Namesake::Apart);
        }
        let next = places.partition_point(|other| other.lines.end <= entry.start);
        let mut place = Place::of_namesake(entry, rest, origin, clash);
        if places[..next].last().is_none_or(|above| above.lines.end < place.lines.start) {
            take_comma_above(&mut place, current);
        }
        places.insert(next, place);
    }
    for reach in reaches {
        let first = places.partition_point(|place| place.lines.end < reach.start);
        let end = places.partition_point(|place| place.lines.start <= reach.end);
        let joined = places.drain(first..end).reduce(|mut all, next| {
            all.join(next, current);
            all
        });
        let joined = joined.map(|place| Place { namesake: Some(Namesake::Within), ..place });
        places.splice(first..first, joined);
    }
}
