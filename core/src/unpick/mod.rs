//! Takes one change out of a text that has changed since. It knows more than a three-way merge does, since
//! it follows the change's lines through every version in between.

mod blocks;
mod crossing;
mod extent;
mod follow;
mod form;
mod homes;
mod itemwise;
mod layout;
mod lists;
mod moved;
mod namesakes;
mod nesting;
mod order;
mod place;
mod settle;
mod slide;
mod split;
mod suggest;

pub use follow::Step;
pub use form::differ_in_encoding;
pub use place::{Clash, Sighting};
pub use settle::{Fate, Part};
pub(crate) use {moved::surplus, split::words};

use crate::diff::Block;
use crate::outline::Outline;
use crate::query::Syntax;
use crate::versions::Versions;
use form::{Codec, Form, Text};
use place::{Place, Reach};
use std::ops::Range;
use std::rc::Rc;

/// The parser that a path's name calls for.
pub trait Parser {
    /// Unchecked if there is none.
    fn check_text(&self, path: &str, text: &str) -> Syntax;
    /// Nothing if there is none, or the text does not parse.
    fn outline_text(&self, path: &str, text: &str) -> Option<Outline>;
}

/// A change, and what has become of its file.
pub struct Course<'a> {
    pub path: &'a str,
    pub before: &'a str,
    pub after: &'a str,
    /// The later versions, oldest first. The change is taken out of the last.
    pub later: &'a [Step<'a>],
    /// The versions from which undos or hands have brought lines back, newest first.
    pub earlier: &'a [String],
    /// Other versions, newest first. They tell the order of lines that were removed side by side.
    pub past: &'a dyn Fn() -> Vec<String>,
    /// The file that holds these lines now, if they were only moved.
    pub receiver: &'a dyn Fn(&Sighting) -> Option<String>,
}

pub enum Failure {
    /// One of the three ends is missing from the store.
    Damaged,
    NotText,
}

/// Where the change's lines are now, and what can be done there.
pub struct Unpicking {
    current: Text,
    form: Form,
    last_line_before: Vec<u8>,
    was_ended: bool,
    /// From the top down.
    pub parts: Vec<Part>,
    /// The same places, each with the later hunks that build on it.
    with_later: Vec<Place>,
    /// Only the versions in between tell where some lines are, or belong.
    needs_history: bool,
}

/// A place with the later hunks that build on it.
pub struct Wider<'a> {
    /// The parts that it stands in for.
    pub parts: Range<usize>,
    pub lines: Range<u32>,
    pub wanted: &'a [u8],
    pub clashes: &'a [Clash],
}

/// Lines of the current text, and what takes their place.
pub type Replacement<'a> = (Range<u32>, &'a [u8]);

/// `before`, `after` and the last version.
fn open_ends(hashes: [&str; 3], versions: &dyn Versions) -> Result<(Codec, [Text; 3]), Failure> {
    let [Some(before), Some(after), Some(current)] = hashes.map(|hash| versions.read(hash)) else {
        return Err(Failure::Damaged);
    };
    let codec = Codec::of([&current, &after, &before]);
    match [before, after, current].map(|bytes| codec.open(bytes)) {
        [Some(before), Some(after), Some(current)] => Ok((codec, [before, after, current])),
        _ => Err(Failure::NotText),
    }
}

/// The three ends, and the change's places in the last of them, for each reach.
type Followed<const N: usize> = (Codec, [Text; 3], [Vec<Place>; N]);

fn follow<const N: usize>(
    course: &Course,
    reaches: [Reach; N],
    versions: &dyn Versions,
) -> Result<Followed<N>, Failure> {
    let last = course.later.last().map_or(course.after, |step| step.hash);
    let (codec, ends) = open_ends([course.before, course.after, last], versions)?;
    let places = Place::all(&ends[0], &ends[1]);
    let mut tracks = reaches.map(|reach| (reach, places.clone()));
    follow::follow(course, ends.each_ref(), &|hash| codec.open(versions.read(hash)?), &mut tracks);
    for (_, places) in &mut tracks {
        moved::drop_returned_imports(places, [&ends[1], &ends[2]]);
    }
    for place in &mut tracks[0].1 {
        place.moved_to = place.last_seen.as_ref().and_then(course.receiver);
        if place.is_astray && !place.was_out {
            place.moved_to.get_or_insert_with(|| course.path.to_owned());
        }
    }
    Ok((codec, ends, tracks.map(|(_, places)| places)))
}

/// Whether each of the change's blocks is out, as it was written, or neither. This is quicker than `unpick`:
/// the parser is asked only about places that a step from `since` on has touched.
pub fn fates(
    course: &Course,
    since: usize,
    versions: &dyn Versions,
    parser: &dyn Parser,
) -> Vec<(Block, Fate)> {
    let Ok((_, ends, [places])) = follow(course, [Reach::Lines], versions) else { return Vec::new() };
    let texts = layout::Texts::new(ends.each_ref(), course.path, parser);
    places.iter().map(|place| (place.origin, settle::fate(place, since, &texts))).collect()
}

pub fn unpick(course: &Course, versions: &dyn Versions, parser: &dyn Parser) -> Result<Unpicking, Failure> {
    let (codec, ends, mut tracks) = follow(course, [Reach::Lines, Reach::Hunks], versions)?;
    let arrivals =
        |lines: &[&[u8]]| follow::arrivals(course, lines, &|hash| codec.open(versions.read(hash)?));
    tracks
        .iter_mut()
        .for_each(|places| namesakes::take_in_namesakes(places, course.path, ends.each_ref(), &arrivals));
    let ([before, after, current], [places, with_later]) = (ends, tracks);
    let texts = layout::Texts::new([&before, &after, &current], course.path, parser);
    Ok(Unpicking {
        needs_history: places
            .iter()
            .any(|place| place.has_moved || (place.written.is_empty() && place.touched.is_some())),
        parts: settle::settle(&places, &texts),
        form: current.form.without_change(before.form, after.form),
        last_line_before: before.last_line().to_vec(),
        was_ended: before.form.is_ended,
        with_later,
        current,
    })
}

/// Whether a file holds nothing but what was written to it, or part of that, in whatever layout.
pub fn holds_only(
    path: &str,
    [written, current]: [&str; 2],
    versions: &dyn Versions,
    parser: &dyn Parser,
) -> bool {
    open_ends([written, written, current], versions).is_ok_and(|(_, [_, written, current])| {
        split::is_among(current.lines().iter(), written.lines().iter())
            || layout::Texts::new([&written, &written, &current], path, parser).are_alike()
    })
}

/// Whether two versions differ in nothing but layout.
pub fn is_layout(path: &str, [one, other]: [&str; 2], versions: &dyn Versions, parser: &dyn Parser) -> bool {
    open_ends([one, one, other], versions)
        .is_ok_and(|(_, [_, one, other])| layout::Texts::new([&one, &one, &other], path, parser).are_alike())
}

/// A file's text, decoded and with `\n` for line ends, and a way to write other text in the same form.
pub struct Plain(Text);

impl Plain {
    pub fn of(bytes: Rc<[u8]>) -> Option<Plain> {
        Codec::of([&bytes; 3]).open(bytes).map(Plain)
    }

    pub fn text(&self) -> &[u8] {
        &self.0.bytes
    }

    pub fn line_count(&self) -> u32 {
        self.0.lines().count()
    }

    /// Nothing if the file's encoding cannot hold it.
    pub fn retyped(&self, text: &[u8]) -> Option<Vec<u8>> {
        Form { is_ended: true, ..self.0.form }.close(text)
    }
}

impl Unpicking {
    pub fn current(&self, lines: &Range<u32>) -> &[u8] {
        self.current.join(lines)
    }

    /// Whether the change's lines only had to be found, or were gone already.
    pub fn is_plain(&self) -> bool {
        let is_plain = |part: &Part| {
            part.fate == Fate::Out || (part.fate == Fate::Clear && self.current(&part.lines) == part.written)
        };
        !self.needs_history && self.parts.iter().all(is_plain)
    }

    /// What must go along with a part if no later work is to be left without what it built on.
    pub fn with_later(&self, index: usize) -> Wider<'_> {
        let covers = |own: Range<u32>, other: Range<u32>| own.start <= other.start && other.end <= own.end;
        let holds = |place: &Place, part: &Part| {
            covers(place.lines.clone(), part.lines.clone())
                && covers(place.origin.after.range(), part.origin.after.range())
                && covers(place.origin.before.range(), part.origin.before.range())
        };
        let part = &self.parts[index];
        let wider =
            self.with_later.iter().find(|place| holds(place, part) && !part.is_itemwise).and_then(|place| {
                let above = self.parts[..index].iter().rev().take_while(|part| holds(place, part)).count();
                let parts = index - above
                    ..index + self.parts[index..].iter().take_while(|part| holds(place, part)).count();
                let is_apart =
                    self.parts[..parts.start].last().is_none_or(|it| it.lines.end <= place.lines.start)
                        && self.parts.get(parts.end).is_none_or(|it| place.lines.end <= it.lines.start);
                is_apart.then(|| Wider {
                    parts,
                    lines: place.lines.clone(),
                    wanted: &place.wanted,
                    clashes: &place.clashes,
                })
            });
        wider.unwrap_or(Wider {
            parts: index..index + 1,
            lines: part.lines.clone(),
            wanted: &part.wanted,
            clashes: &part.clashes,
        })
    }

    /// The file with these replacements, which are in order and apart. Nothing if its encoding cannot hold them.
    pub fn bytes_with(&self, replacements: &[Replacement]) -> Option<Vec<u8>> {
        let text = self.current.with(replacements);
        let end = self.current.lines().count();
        // Whether the last line has an end goes with that line.
        let is_put_back = replacements.last().is_some_and(|(lines, _)| lines.end == end)
            && !self.last_line_before.is_empty()
            && text.ends_with(&self.last_line_before);
        Form { is_ended: if is_put_back { self.was_ended } else { self.current.form.is_ended }, ..self.form }
            .close(&text)
    }
}
