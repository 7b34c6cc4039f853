//! What can be done at each place, now that it has been followed to the current version.

use super::Replacement;
use super::form::lines_of;
use super::itemwise::itemwise;
use super::layout::Texts;
use super::nesting::{filled, has_substance};
use super::place::{Clash, Namesake, Place};
use super::split::{split, words};
use super::suggest::suggest;
use crate::diff::Block;
use crate::rows::Span;
use crate::text::{LineStarts, Units};
use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// The place holds its earlier lines again.
    Out,
    /// It can be undone with no question.
    Clear,
    /// Later work depends on it.
    Conflict,
}

pub struct Part {
    pub fate: Fate,
    /// The target's block, in its own two versions.
    pub origin: Block,
    /// In the current text.
    pub lines: Range<u32>,
    pub written: Vec<u8>,
    /// What is to take the place of the lines; in a conflict, if the undo wins.
    pub wanted: Vec<u8>,
    pub suggestion: Option<Vec<u8>>,
    pub clashes: Vec<Clash>,
    /// The other file that holds its lines now.
    pub moved_to: Option<String>,
    /// `wanted` keeps the other items of a list.
    pub(super) is_itemwise: bool,
    pub(super) check: Check,
}

/// What the parser must find in the result.
pub(super) enum Check {
    Nothing,
    AsBefore,
    /// Lists of these kinds and lengths.
    Lists(Vec<(u32, usize)>),
}

pub(super) fn part(place: &Place, fate: Fate) -> Part {
    let Place { origin, lines, written, wanted, clashes, moved_to, .. } = place.clone();
    Part {
        fate,
        origin,
        lines,
        written,
        wanted,
        suggestion: None,
        clashes,
        moved_to,
        is_itemwise: false,
        check: Check::Nothing,
    }
}

pub(super) fn conflict(place: &Place, texts: &Texts) -> Part {
    let mut part = part(place, Fate::Conflict);
    if place.namesake.is_none() {
        part.suggestion = suggest(&place.written, texts.current.join(&place.lines), &place.wanted);
    }
    if part.clashes.is_empty() {
        part.clashes.extend(place.touched.map(|step| Clash { step, lines: 0..0, is_rewrite: true }));
    }
    part
}

pub(super) fn settle(places: &[Place], texts: &Texts) -> Vec<Part> {
    let mut parts = Vec::new();
    for prefers_items in [false, true] {
        parts.clear();
        for (index, place) in places.iter().enumerate() {
            let top = parts.last().map_or(0, |above: &Part| above.lines.end);
            let room = top..places.get(index + 1).map_or(u32::MAX, |below| below.lines.start);
            parts.push(settle_one(place, texts, &room, prefers_items));
        }
        if is_sound(&mut parts, places, texts) {
            return parts;
        }
    }
    let is_any_touched = parts.iter().zip(places).any(|(part, place)| is_touched(part, place));
    for (part, place) in parts.iter_mut().zip(places) {
        if is_touched(part, place) || (!is_any_touched && brings_back(part)) {
            *part = conflict(place, texts);
        }
    }
    parts
}

pub(super) fn fate(place: &Place, since: usize, texts: &Texts) -> Fate {
    let now = texts.current.join(&place.lines);
    if place.moved_to.is_some() {
        return Fate::Conflict;
    } else if now == place.written && !place.was_out {
        return Fate::Clear;
    }
    let is_out_to_parser =
        || texts.holds_earlier(place) || itemwise(place, texts).is_some_and(|part| part.fate == Fate::Out);
    // Blank lines that are left over are nobody's work.
    let is_out = place.was_out
        || filled(now).eq(filled(&place.wanted))
        || (place.touched >= Some(since) && may_be_out(place, now) && is_out_to_parser());
    if is_out { Fate::Out } else { Fate::Conflict }
}

/// Whether it has lost a word that the target added, or regained one that it removed.
fn may_be_out(place: &Place, now: &[u8]) -> bool {
    let [wanted, written, now] = [&*place.wanted, &place.written, now].map(|text| {
        let mut counts: HashMap<&[u8], usize> = HashMap::new();
        words(text).for_each(|word| *counts.entry(word).or_default() += 1);
        counts
    });
    let mut changed =
        wanted.keys().chain(written.keys()).filter(|word| wanted.get(*word) != written.get(*word));
    changed.any(|word| now.get(word) == wanted.get(word))
}

fn settle_one(place: &Place, texts: &Texts, room: &Range<u32>, prefers_items: bool) -> Part {
    let now = texts.current.join(&place.lines);
    let itemwise =
        || itemwise(place, texts).filter(|it| room.start <= it.lines.start && it.lines.end <= room.end);
    let has_comma = |text: &[u8]| text.trim_ascii_end().ends_with(b",");
    if place.moved_to.is_some() || place.namesake == Some(Namesake::Apart) {
        return conflict(place, texts);
    } else if now == place.wanted || place.was_out {
        return Part { wanted: now.to_vec(), ..part(place, Fate::Out) };
    }
    let is_separated_anew = has_comma(now) != has_comma(&place.written);
    if ((prefers_items && place.touched.is_some()) || is_separated_anew)
        && let Some(part) = itemwise().filter(|part| part.fate != Fate::Conflict)
    {
        return part;
    }
    if now == place.written || is_partly_out(place, now) {
        return part(place, Fate::Clear);
    }
    match texts.through_layout(place) {
        Some(wanted) => Part { wanted, check: Check::AsBefore, ..part(place, Fate::Clear) },
        None if texts.holds_earlier(place) => Part { wanted: now.to_vec(), ..part(place, Fate::Out) },
        None => itemwise().unwrap_or_else(|| conflict(place, texts)),
    }
}

fn is_touched(part: &Part, place: &Place) -> bool {
    part.fate == Fate::Clear && place.touched.is_some()
}

/// What comes back may clash with later work anywhere in the file, as a second default export does.
fn brings_back(part: &Part) -> bool {
    part.fate == Fate::Clear && has_substance(&part.wanted)
}

/// Checks the result of the clear parts. Those that the parser finds wrong become conflicts.
fn is_sound(parts: &mut [Part], places: &[Place], texts: &Texts) -> bool {
    let is_clear = |part: &Part| part.fate == Fate::Clear;
    if !parts.iter().zip(places).any(|(part, place)| brings_back(part) || is_touched(part, place)) {
        return true;
    }
    let is_whole = parts.iter().all(|part| part.fate != Fate::Conflict);
    let made: Vec<Replacement> =
        parts.iter().filter(|it| is_clear(it)).map(|it| (it.lines.clone(), &*it.wanted)).collect();
    let result = texts.current.with(&made);
    if parts.iter().all(|part| !is_clear(part) || matches!(part.check, Check::Nothing)) {
        // Half an undo need not parse.
        return !is_whole || !texts.breaks(&result);
    }
    let Some(outline) = texts.outline_of(&result) else {
        return texts.outline(2).is_none() || texts.outline(0).is_none();
    };
    let (mut added, mut removed) = (0, 0);
    for (part, place) in parts.iter_mut().zip(places).filter(|(part, _)| is_clear(part)) {
        let old = texts.current.offsets(&part.lines);
        let start = old.start + added - removed;
        let bytes = start..start + part.wanted.len();
        (added, removed) = (added + part.wanted.len(), removed + old.len());
        let has_list = |expected: &(u32, usize)| {
            let mut lists =
                outline.lists.iter().filter(|list| list.start <= bytes.end && bytes.start <= list.end);
            lists.any(|list| (list.kind, list.items.len()) == *expected)
        };
        match &part.check {
            Check::AsBefore if !texts.is_as_before(place, &outline, &bytes) => *part = conflict(place, texts),
            Check::Lists(lists) if !lists.iter().all(has_list) => *part = conflict(place, texts),
            _ => {}
        }
    }
    true
}

/// Whether the place holds nothing but some of the target's lines and some of the earlier ones.
fn is_partly_out(place: &Place, now: &[u8]) -> bool {
    if now.len() > place.wanted.len() + place.written.len() {
        return false;
    }
    let starts = [&place.wanted, &place.written].map(|side| LineStarts::new(side, Units::Bytes));
    let (wanted, written) = (starts[0].over(&place.wanted), starts[1].over(&place.written));
    let whole = Block { before: Span::from(0..wanted.count()), after: Span::from(0..written.count()) };
    let take_piece = |rest: &'_ [u8], piece: Block| {
        let (old, new) = (wanted.join(piece.before.range()), written.join(piece.after.range()));
        let left = match (old.is_empty(), new.is_empty()) {
            (true, _) => lines_of(new).fold(rest, |rest, line| rest.strip_prefix(line).unwrap_or(rest)),
            (_, true) => lines_of(old).fold(rest, |rest, line| rest.strip_prefix(line).unwrap_or(rest)),
            _ => rest.strip_prefix(new).or_else(|| rest.strip_prefix(old))?,
        };
        Some(rest.len() - left.len())
    };
    let mut pieces = split(whole, wanted, written).into_iter();
    pieces.try_fold(0, |passed, piece| Some(passed + take_piece(&now[passed..], piece)?)) == Some(now.len())
}
