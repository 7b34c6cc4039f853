//! Lines belong to the function, class or key that they are nested in. A diff knows nothing of that: when such
//! a home moves, it loses the lines, or leaves them behind among the like lines of another.

use super::blocks::blocks_between;
use super::crossing::{Crossing, surroundings};
use super::form::{Text, lines_of};
use super::moved::surplus;
use super::nesting::{depth, filled, first_depth, has_substance, indentation, is_blank};
use super::place::{Place, are_apart};
use super::split::words;
use crate::diff::Block;
use foldhash::{HashMap, HashSet};
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range;

/// Of homes with lines that start as they do, in one step.
const MAX_COMPARISONS: usize = 1 << 20;
const MAX_WORDS_COMPARED: usize = 64;
const MAX_BLOCKS_ABOVE: usize = 16;

/// A head line with all that is nested under it, in each of the two versions.
type Move = [Range<u32>; 2];
/// By head line, the homes that the diff does not keep as they were, each with the indices of its places.
type Moves = BTreeMap<u32, (Move, Vec<usize>)>;

/// A text's lines, by the first two words from each on.
struct Starts<'a> {
    text: &'a Text,
    lines: HashMap<[&'a [u8]; 2], Vec<u32>>,
}

fn words_from(text: &Text, line: u32) -> impl Iterator<Item = &[u8]> {
    words(text.join(&(line..text.lines().count())))
}

fn first_words(text: &Text, line: u32) -> Option<[&[u8]; 2]> {
    let mut words = has_substance(text.lines().get(line)).then(|| words_from(text, line))?;
    Some([words.next()?, words.next()?])
}

impl<'a> Starts<'a> {
    fn of(text: &'a Text) -> Self {
        let mut lines: HashMap<_, Vec<u32>> = HashMap::default();
        for (start, line) in
            (0..text.lines().count()).filter_map(|line| Some((first_words(text, line)?, line)))
        {
            lines.entry(start).or_default().push(line);
        }
        Starts { text, lines }
    }

    /// The lines that start as that one does, each with the number of words that agree. The best comes last.
    fn like(&self, text: &'a Text, head: u32, most: usize) -> Vec<(usize, u32)> {
        let lines = first_words(text, head).and_then(|start| self.lines.get(&start));
        let agreeing = |line: &u32| {
            let pairs = words_from(text, head).zip(words_from(self.text, *line)).take(MAX_WORDS_COMPARED);
            (pairs.take_while(|(one, other)| one == other).count(), *line)
        };
        let mut like: Vec<_> =
            lines.filter(|it| it.len() <= most).into_iter().flatten().map(agreeing).collect();
        like.sort_unstable();
        like
    }
}

/// As `) {` or a brace alone does, it belongs to the line above at its own depth.
fn is_bracket_line(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b')' | b']' | b'}', ..] | b"{")
}

/// For each place, the lines that it is nested under, from the outermost in.
fn heads_of<'a>(places: &'a [Place], text: &'a Text) -> impl Iterator<Item = Vec<u32>> + 'a {
    let lines = text.lines();
    places.iter().scan((0, Vec::new()), move |(passed, heads): &mut (u32, Vec<u32>), place| {
        let own = first_depth(text.join(&place.lines)).or(first_depth(&place.wanted));
        let mut limit =
            own.or_else(|| first_depth(text.join(&(place.lines.end..lines.count())))).unwrap_or(0);
        let above = (*passed..place.lines.start).rev().chain(std::mem::take(heads).into_iter().rev());
        for (line, text) in above.map(|line| (line, lines.get(line))) {
            if limit == 0 {
                break;
            } else if depth(text) < limit && !is_blank(text) && !is_bracket_line(text) {
                limit = depth(text);
                heads.insert(0, line);
            }
        }
        *passed = place.lines.start;
        Some(heads.clone())
    })
}

pub(super) fn home_at(text: &Text, head: u32) -> Range<u32> {
    let (lines, own) = (text.lines(), depth(text.lines().get(head)));
    let is_inside = |line: &u32| {
        let line = lines.get(*line);
        depth(line) > own || (depth(line) == own && is_bracket_line(line))
    };
    let filled = (head + 1..lines.count()).filter(|line| !is_blank(lines.get(*line)));
    head..filled.take_while(is_inside).last().unwrap_or(head) + 1
}

fn key(place: &Place) -> (Range<u32>, Range<u32>) {
    (place.origin.before.range(), place.origin.after.range())
}

fn holds(home: &Range<u32>, lines: &Range<u32>) -> bool {
    home.start <= lines.start && lines.end <= home.end && home.start < lines.end
}

pub(super) fn keeps_most_words(old: &[u8], new: &[u8]) -> bool {
    let lost: i32 = surplus(old, new).values().map(|count| (-count).max(0)).sum();
    2 * lost as usize <= words(old).count()
}

/// Each line that starts with the first indentation gets the second in its place.
fn shifted(text: &[u8], [old, new]: [&[u8]; 2]) -> Vec<u8> {
    let shift = |line: &[u8]| match line.strip_prefix(old).filter(|_| !is_blank(line)) {
        Some(rest) => [new, rest].concat(),
        None => line.to_vec(),
    };
    lines_of(text).flat_map(shift).collect()
}

fn changes(blocks: &[Block], line: u32) -> bool {
    let block = blocks.get(blocks.partition_point(|block| block.before.end() <= line));
    block.is_some_and(|block| block.before.start <= line)
}

impl Crossing<'_> {
    /// Carries places by the file's diff. Those that it parts from their home go by a diff of that home alone.
    pub fn carry(&self, places: Vec<Place>, blocks: &[Block]) -> Vec<Place> {
        let moves = self.moves(&places, blocks);
        let housed: HashSet<usize> = moves.values().flat_map(|(_, indices)| indices).copied().collect();
        let heads = places.iter().zip(heads_of(&places, self.old)).enumerate();
        let heads: HashMap<_, _> = heads
            .filter(|it| !housed.contains(&it.0))
            .map(|(_, (place, heads))| (key(place), heads))
            .collect();
        let mut places = self.carry_with_homes(places, blocks, &moves);
        let present: Vec<_> = heads_of(&places, self.new).collect();
        for (place, present) in places.iter_mut().zip(present) {
            place.is_astray |=
                heads.get(&key(place)).is_some_and(|heads| self.are_other_homes(heads, &present));
        }
        places
    }

    /// Whether each has a head that the other lacks, though both versions have it. Only a diff that pairs like
    /// lines of two functions takes a place from one to the other.
    fn are_other_homes(&self, old: &[u32], new: &[u32]) -> bool {
        let [old, new] = [(self.old, old), (self.new, new)].map(|(text, heads)| {
            heads.iter().map(|head| text.lines().get(*head).trim_ascii()).collect::<Vec<_>>()
        });
        let is_once_in_both = |head: &[u8]| {
            [self.old, self.new]
                .iter()
                .all(|text| text.lines().iter().filter(|it| it.trim_ascii() == head).count() == 1)
        };
        let has_own = |one: &[&[u8]], other: &[&[u8]]| {
            one.iter().any(|head| !other.contains(head) && is_once_in_both(head))
        };
        has_own(&old, &new) && has_own(&new, &old)
    }

    fn carry_with_homes(&self, places: Vec<Place>, blocks: &[Block], moves: &Moves) -> Vec<Place> {
        if moves.is_empty() {
            return self.carry_by(places, blocks);
        }
        let by_file = self.carry_by(places.clone(), blocks);
        let carried: HashMap<_, &Place> = by_file.iter().map(|place| (key(place), place)).collect();
        let (mut others, mut moved) = (Vec::from_iter(places.iter().map(Some)), Vec::new());
        for (homes, indices) in moves.values() {
            let own = || indices.iter().map(|index| &places[*index]);
            let is_head_kept = !changes(blocks, homes[0].start);
            // Where a place has no lines, nothing shows that it has come to the right spot.
            let is_whole_at_home = |place: &Place| {
                carried.get(&key(place)).is_some_and(|it| {
                    holds(&homes[1], &it.lines)
                        && !place.lines.is_empty()
                        && words(self.old.join(&place.lines)).eq(words(self.new.join(&it.lines)))
                })
            };
            if (self.shift(homes).is_some() || !own().all(is_whole_at_home))
                && let Some(own) = self.carry_with_home(own().cloned().collect(), homes, is_head_kept)
            {
                moved.extend(own);
                indices.iter().for_each(|index| others[*index] = None);
            }
        }
        if moved.is_empty() {
            return by_file;
        }
        moved.extend(self.carry_by(others.into_iter().flatten().cloned().collect(), blocks));
        moved.sort_by_key(|place| (place.lines.start, place.lines.end));
        if are_apart(&moved) { moved } else { by_file }
    }

    /// Whether a block between the head and the place runs past the end of the home, in either version.
    fn overruns(&self, blocks: &[Block], head: u32, place: &Place) -> bool {
        let own = depth(self.old.lines().get(head));
        let end =
            surroundings(blocks, &place.lines, self.old).last().map_or(place.lines.end, |it| it.before.start);
        let above = blocks[..blocks.partition_point(|block| block.before.start <= end)].iter().rev();
        let between = above.take(MAX_BLOCKS_ABOVE).take_while(|block| block.before.start > head);
        let sides =
            between.flat_map(|it| [self.old.join(&it.before.range()), self.new.join(&it.after.range())]);
        sides.flat_map(filled).any(|line| depth(line) <= own && !is_bracket_line(line))
    }

    fn moves(&self, places: &[Place], blocks: &[Block]) -> Moves {
        let starts = LazyCell::new(|| [self.old, self.new].map(Starts::of));
        let mut known: HashMap<u32, Option<Move>> = HashMap::default();
        let mut moves = BTreeMap::new();
        for (index, (place, heads)) in places.iter().zip(heads_of(places, self.old)).enumerate() {
            let overrun = heads.last().copied().filter(|head| self.overruns(blocks, *head, place));
            // A place may itself be the head.
            let changed =
                heads.into_iter().chain(place.lines.clone().take(1)).filter(|head| changes(blocks, *head));
            let find = |head| self.find_home(head, &starts, MAX_COMPARISONS / places.len());
            let mut found = changed
                .chain(overrun)
                .filter_map(|head| known.entry(head).or_insert_with(|| find(head)).clone());
            if let Some(homes) = found.find(|[old, _]| holds(old, &place.lines)) {
                moves.entry(homes[0].start).or_insert((homes, Vec::new())).1.push(index);
            }
        }
        moves
    }

    /// Its words must agree further than those of any other line, in either version.
    fn find_home<'a>(&'a self, head: u32, [old, new]: &[Starts<'a>; 2], most: usize) -> Option<Move> {
        let home = home_at(self.old, head);
        if home.len() < 2 || home.len() == self.old.lines().count() as usize {
            return None;
        }
        let (rivals, mut found) = (old.like(self.old, head, most), new.like(self.old, head, most));
        let (agreeing, line) = found.pop()?;
        let mut others = rivals.iter().filter(|rival| rival.1 != head).chain(&found);
        let moved = home_at(self.new, line);
        let is_same = !rivals.is_empty()
            && others.all(|other| other.0 < agreeing)
            && keeps_most_words(self.old.join(&home), self.new.join(&moved));
        is_same.then_some([home, moved])
    }

    /// The indentation of the home's head, and what it has become, if the lines under it went along.
    fn shift(&self, [old, new]: &Move) -> Option<[&[u8]; 2]> {
        let shift = [self.old.lines().get(old.start), self.new.lines().get(new.start)].map(indentation);
        let step = |text: &Text, home: &Range<u32>, own: &[u8]| {
            first_depth(text.join(&(home.start + 1..home.end)))?.checked_sub(depth(own))
        };
        (shift[0] != shift[1] && step(self.old, old, shift[0]) == step(self.new, new, shift[1]))
            .then_some(shift)
    }

    /// Nothing if the places may have left their home in the same step.
    fn carry_with_home(
        &self,
        mut places: Vec<Place>,
        homes: &Move,
        is_head_kept: bool,
    ) -> Option<Vec<Place>> {
        let ([from, to], shift) = (homes, self.shift(homes));
        let moved = |text: &[u8]| shift.map_or_else(|| text.to_vec(), |shift| shifted(text, shift));
        let (old, new) =
            (self.old.like(moved(self.old.join(from))), self.new.like(self.new.join(to).to_vec()));
        for place in &mut places {
            place.lines = place.lines.start - from.start..place.lines.end - from.start;
            [place.written, place.wanted] = [moved(&place.written), moved(&place.wanted)];
            place.last_whole = moved(&place.last_whole);
        }
        let count_out = |places: &[Place]| places.iter().filter(|place| place.was_out).count();
        let (were_out, blocks) = (count_out(&places), blocks_between(&old, &new));
        let mut places = Crossing { old: &old, new: &new, ..*self }.carry(places, &blocks);
        let may_be_split = is_head_kept
            && places.iter().any(|place| place.touched == Some(self.step))
            && !words(&old.bytes).eq(words(&new.bytes));
        if may_be_split || count_out(&places) > were_out {
            return None;
        }
        for place in &mut places {
            let clashes = place.clashes.iter_mut().filter(|clash| clash.step == self.step);
            for lines in clashes.map(|clash| &mut clash.lines).chain([&mut place.lines]) {
                *lines = lines.start + to.start..lines.end + to.start;
            }
            (place.touched, place.has_moved) = (Some(self.step), true);
        }
        Some(places)
    }
}
