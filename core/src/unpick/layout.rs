//! Whether lines differ in nothing but layout. The file's parser judges that. Without one, only line ends
//! and trailing space are layout.

use super::Parser;
use super::form::{Text, lines_of};
use super::nesting::{balance, filled, indentation, is_blank};
use super::place::Place;
use super::split::words;
use crate::outline::{Atom, Outline};
use crate::query::Syntax;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

/// The target's two versions and the current one, each parsed when that is first needed.
pub(super) struct Texts<'a> {
    pub before: &'a Text,
    pub after: &'a Text,
    pub current: &'a Text,
    path: &'a str,
    parser: &'a dyn Parser,
    outlines: [OnceCell<Option<Outline>>; 3],
}

/// The atoms that lie in these bytes, even in part.
pub(super) fn atoms_in(outline: &Outline, bytes: &Range<usize>) -> Range<usize> {
    let first = outline.atoms.partition_point(|atom| atom.1 <= bytes.start && atom.0 < bytes.start);
    first..outline.atoms.partition_point(|atom| atom.0 < bytes.end).max(first)
}

/// Whether `run` is the atoms `own` of `outline`, perhaps with some of those around them.
fn is_found(run: &[Atom], outline: &Outline, own: &Range<usize>) -> bool {
    let is_at =
        |start: usize| outline.atoms.get(start..start + run.len()).is_some_and(|it| Atom::are_alike(it, run));
    run.len() >= own.len() && (own.end.saturating_sub(run.len())..=own.start).any(is_at)
}

fn is_same_but_for_ends(one: &[u8], other: &[u8]) -> bool {
    lines_of(one).map(<[u8]>::trim_ascii_end).eq(lines_of(other).map(<[u8]>::trim_ascii_end))
}

impl<'a> Texts<'a> {
    pub fn new([before, after, current]: [&'a Text; 3], path: &'a str, parser: &'a dyn Parser) -> Self {
        Texts { before, after, current, path, parser, outlines: Default::default() }
    }

    pub fn outline_of(&self, text: &[u8]) -> Option<Outline> {
        self.parser.outline_text(self.path, str::from_utf8(text).ok()?)
    }

    /// 0 is `before`, 1 `after` and 2 `current`.
    pub fn outline(&self, index: usize) -> Option<&Outline> {
        let text = [self.before, self.after, self.current][index];
        self.outlines[index].get_or_init(|| self.outline_of(&text.bytes)).as_ref()
    }

    /// Whether the text does not parse, though the file did both before the target and before its undo.
    pub fn breaks(&self, text: &[u8]) -> bool {
        let syntax = |text: &[u8]| self.parser.check_text(self.path, &String::from_utf8_lossy(text));
        matches!(syntax(text), Syntax::Broken { .. })
            && [self.current, self.before].iter().all(|text| syntax(&text.bytes) == Syntax::Clean)
    }

    /// Of `after` and `current`, whole.
    pub fn are_alike(&self) -> bool {
        match self.outline(2).and_then(|current| Some((self.outline(1)?, current))) {
            Some((after, current)) => Atom::are_alike(&after.atoms, &current.atoms),
            None => is_same_but_for_ends(&self.after.bytes, &self.current.bytes),
        }
    }

    /// The earlier lines, indented as the place now is, if only its layout has changed.
    pub fn through_layout(&self, place: &Place) -> Option<Vec<u8>> {
        let now = self.current.join(&place.lines);
        let is_alike = match self.outline(2).and_then(|current| Some((self.outline(1)?, current))) {
            Some((after, current)) => {
                let own = atoms_in(after, &self.after.offsets(&place.origin.after.range()));
                let run = &current.atoms[atoms_in(current, &self.current.offsets(&place.lines))];
                is_found(run, after, &own) && (!run.is_empty() || is_blank(now) == is_blank(&place.written))
            }
            None => is_same_but_for_ends(&place.written, now),
        };
        is_alike.then(|| in_present_layout(place, now))
    }

    /// Where some lines of `after` are within `window`, in whatever layout, if they are there once and alone.
    pub fn find_relaid(&self, lines: &Range<u32>, window: &Range<u32>) -> Option<Range<u32>> {
        let (after, current, text) = (self.outline(1)?, self.outline(2)?, self.current);
        let sought = &after.atoms[atoms_in(after, &self.after.offsets(lines))];
        let runs = current.atoms[atoms_in(current, &text.offsets(window))].windows(sought.len().max(1));
        let mut runs = runs.filter(|run| Atom::are_alike(run, sought));
        let run = runs.next().filter(|_| runs.next().is_none())?;
        let top = text.line_at(run[0].0);
        // Parentheses are no atoms, so the line that closes one may come later.
        let mut found = (text.line_at(run.last()?.1) + 1..=window.end).map(|bottom| top..bottom);
        let found = found.find(|found| balance(text.join(found)) == balance(self.after.join(lines)))?;
        (atoms_in(current, &text.offsets(&found)).len() == run.len()).then_some(found)
    }

    /// Whether the place holds its earlier lines again, in whatever layout.
    pub fn holds_earlier(&self, place: &Place) -> bool {
        let now = self.current.join(&place.lines);
        words(now).eq(words(&place.wanted))
            && !words(now).eq(words(&place.written))
            && self.outline(2).zip(self.outline(0)).is_some_and(|(current, before)| {
                let own = atoms_in(before, &self.before.offsets(&place.origin.before.range()));
                is_found(&current.atoms[atoms_in(current, &self.current.offsets(&place.lines))], before, &own)
            })
    }

    /// Whether those bytes of the result mean what the place meant before the target.
    pub fn is_as_before(&self, place: &Place, result: &Outline, bytes: &Range<usize>) -> bool {
        let (Some(before), Some(after), Some(current)) = (self.outline(0), self.outline(1), self.outline(2))
        else {
            return true;
        };
        let own = atoms_in(before, &self.before.offsets(&place.origin.before.range()));
        let written = atoms_in(after, &self.after.offsets(&place.origin.after.range())).len();
        let now = atoms_in(current, &self.current.offsets(&place.lines)).len();
        let run = &result.atoms[atoms_in(result, bytes)];
        run.len() + written == now + own.len() && is_found(run, before, &own)
    }
}

/// The place's earlier lines. Those at its ends that the target left alone stay as they now are.
fn in_present_layout(place: &Place, now: &[u8]) -> Vec<u8> {
    let earlier = reindented(&place.wanted, &place.written, now);
    let [written, wanted, now, earlier] =
        [&*place.written, &place.wanted, now, &earlier].map(|text| lines_of(text).collect::<Vec<_>>());
    let has_comma = |line: &[u8]| line.trim_ascii_end().ends_with(b",");
    let stays = |[written, wanted, now]: [&[u8]; 3]| {
        written == wanted
            && words(written).eq(words(now))
            && (balance(written), has_comma(written)) == (balance(now), has_comma(now))
    };
    let (sides, most) = ([&written, &wanted, &now], written.len().min(wanted.len()).min(now.len()));
    let head = (0..most).take_while(|line| stays(sides.map(|side| side[*line]))).count();
    let tail = (1..=most - head).take_while(|line| stays(sides.map(|side| side[side.len() - line]))).count();
    [&now[..head], &earlier[head..earlier.len() - tail], &now[now.len() - tail..]].concat().concat()
}

/// `text` with its indentation changed as that of `old` was, in `new`.
pub(super) fn reindented(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    // A line is known by how many words come before it.
    fn starts(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
        filled(text).scan(0, |passed, line| {
            Some((std::mem::replace(passed, *passed + words(line).count()), indentation(line)))
        })
    }
    let mut now: HashMap<usize, &[u8]> = HashMap::new();
    starts(new).for_each(|(start, indentation)| _ = now.entry(start).or_insert(indentation));
    let mut known: Vec<(&[u8], &[u8])> =
        starts(old).filter_map(|(at, own)| Some((own, *now.get(&at)?))).collect();
    known.sort_by_key(|(old, _)| old.len());
    known.dedup_by_key(|(old, _)| *old);
    let unit = known.iter().find(|(old, new)| !old.is_empty() && !new.is_empty());
    let reindent = |line: &[u8]| {
        let own = indentation(line);
        let indentation = match (known.iter().find(|(old, _)| *old == own), unit) {
            _ if is_blank(line) => own.to_vec(),
            (Some((_, new)), _) => new.to_vec(),
            (None, Some((old, new))) => vec![new[0]; own.len() * new.len() / old.len()],
            (None, None) => own.to_vec(),
        };
        [&indentation, &line[own.len()..]].concat()
    };
    lines_of(text).flat_map(reindent).collect()
}
