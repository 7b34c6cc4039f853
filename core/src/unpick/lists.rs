//! Undoes a change to a list item by item, where later work added or removed other items.

use super::form::Text;
use super::layout::{Texts, atoms_in};
use super::place::Place;
use super::split::{matches, words};
use crate::definitions;
use crate::diff::{Block, diff_hashes};
use crate::outline::{Atom, List, Outline};
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Rewritten {
    Nothing,
    /// Another item on the same line.
    Neighbour,
    /// One of the target's own.
    Own,
}

/// New text for some bytes of the current version.
pub(super) struct ListEdit {
    pub bytes: Range<usize>,
    pub text: Vec<u8>,
    pub rewritten: Rewritten,
    /// The kind and length of the list that the result must hold.
    pub expected: (u32, usize),
}

#[derive(Clone, Copy)]
struct Side<'a> {
    text: &'a Text,
    outline: &'a Outline,
    list: &'a List,
}

enum Item<'a> {
    Kept(usize),
    Restored(&'a [u8]),
}

impl<'a> Side<'a> {
    /// The lists that reach into these bytes, the inner ones first.
    fn all(text: &'a Text, outline: &'a Outline, bytes: Range<usize>) -> impl Iterator<Item = Side<'a>> {
        let lists =
            outline.lists.iter().filter(move |list| list.start <= bytes.end && bytes.start <= list.end);
        lists.map(move |list| Side { text, outline, list })
    }

    fn inside(&self) -> Range<usize> {
        atoms_in(self.outline, &(self.list.start..self.list.end))
    }

    /// How many of the atoms in these bytes come before the list, and how many after.
    fn margins(&self, bytes: &Range<usize>) -> (usize, usize) {
        let (own, inside) = (atoms_in(self.outline, bytes), self.inside());
        (inside.start.saturating_sub(own.start), own.end.saturating_sub(inside.end))
    }

    fn is_framed_like(&self, other: &Side, (head, tail): (usize, usize)) -> bool {
        let frame = |side: &Side<'_>| {
            let (atoms, inside) = (&side.outline.atoms, side.inside());
            let above = &atoms[inside.start.saturating_sub(head.max(1))..inside.start];
            above.iter().chain(atoms[inside.end..].iter().take(tail)).map(|atom| atom.2).collect::<Vec<_>>()
        };
        self.list.kind == other.list.kind && frame(self) == frame(other)
    }

    fn item(&self, index: usize) -> Range<usize> {
        self.list.items[index].0..self.list.items[index].1
    }

    fn item_text(&self, index: usize) -> &'a [u8] {
        &self.text.bytes[self.item(index)]
    }

    fn name(&self, index: usize) -> Option<&'a str> {
        definitions::key(str::from_utf8(self.item_text(index)).ok()?)
    }

    fn key(&self, index: usize) -> u64 {
        let atoms = &self.outline.atoms[atoms_in(self.outline, &self.item(index))];
        let meaning = |(at, atom): (usize, &Atom)| (atom.2, if at == 0 { 0 } else { atom.3 });
        foldhash::fast::FixedState::default()
            .hash_one(atoms.iter().enumerate().map(meaning).collect::<Vec<_>>())
    }

    fn keys(&self, items: Range<usize>) -> Vec<u64> {
        items.map(|index| self.key(index)).collect()
    }

    fn items_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let first = self.list.items.partition_point(|item| item.1 <= bytes.start);
        first..self.list.items.partition_point(|item| item.0 < bytes.end).max(first)
    }

    fn gap_after(&self, index: usize) -> Option<&'a [u8]> {
        Some(&self.text.bytes[self.list.items.get(index)?.1..self.list.items.get(index + 1)?.0])
    }

    fn gaps(self) -> impl Iterator<Item = &'a [u8]> {
        (0..).map_while(move |index| self.gap_after(index))
    }

    /// Of the atoms in these bytes, the comments between items.
    fn comments(&self, bytes: &Range<usize>) -> Vec<u32> {
        let atoms = &self.outline.atoms
            [atoms_in(self.outline, &(bytes.start.max(self.list.start)..bytes.end.min(self.list.end)))];
        atoms
            .iter()
            .filter(|atom| self.items_in(&(atom.0..atom.1 + 1)).is_empty())
            .map(|atom| atom.2)
            .collect()
    }

    fn shares_line(&self, one: usize, other: usize) -> bool {
        let (first, second) = (self.item(one.min(other)), self.item(one.max(other)));
        self.text.line_at(first.end) >= self.text.line_at(second.start)
    }
}

fn is_plain(gap: &[u8]) -> bool {
    gap.trim_ascii() == b","
}

/// `origin` is the target's block, or part of it.
pub(super) fn undo_items(origin: Block, place: &Place, texts: &Texts) -> Option<ListEdit> {
    let outlines = [texts.outline(2)?, texts.outline(1)?, texts.outline(0)?];
    let (old, new) =
        (texts.before.offsets(&origin.before.range()), texts.after.offsets(&origin.after.range()));
    let (before, after) = Side::all(texts.after, outlines[1], new.clone()).find_map(|after| {
        let margins = after.margins(&new);
        let is_same = |it: &Side| it.margins(&old) == margins && it.is_framed_like(&after, margins);
        Some((Side::all(texts.before, outlines[2], old.clone()).find(is_same)?, after))
    })?;
    let mut candidates = Side::all(texts.current, outlines[0], texts.current.offsets(&place.lines))
        .filter(|current| current.is_framed_like(&after, after.margins(&new)));
    let current = candidates.next().filter(|_| candidates.next().is_none())?;

    let (old_items, new_items) = (before.items_in(&old), after.items_in(&new));
    let shift = |span: crate::rows::Span, by: usize| span.start as usize + by..span.end() as usize + by;
    let changes: Vec<_> = diff_hashes(&before.keys(old_items.clone()), &after.keys(new_items.clone()))
        .into_iter()
        .map(|block| (shift(block.before, old_items.start), shift(block.after, new_items.start)))
        .collect();
    let lie_in = |side: Side, items: &Range<usize>, bytes: &Range<usize>| {
        items.clone().all(|index| bytes.start <= side.item(index).start && side.item(index).end <= bytes.end)
    };
    let is_whole =
        changes.iter().all(|(gone, added)| lie_in(before, gone, &old) && lie_in(after, added, &new));
    if changes.is_empty() || !is_whole || before.comments(&old) != after.comments(&new) {
        return None;
    }
    let (items, rewritten) =
        merge_items(&changes, &successors(after, current, &place.last_whole), [before, current]);
    let (bytes, text) = write_items(&items, before, current)?;
    Some(ListEdit { bytes, text, rewritten, expected: (current.list.kind, items.len()) })
}

/// For each item of `after`, which of `current` it has become, and whether it was rewritten on the way.
/// An item that stood beside it, in the text `last_whole`, did not come of it.
fn successors(after: Side, current: Side, last_whole: &[u8]) -> Vec<Option<(usize, bool)>> {
    let [old, new] = [after, current].map(|side| side.keys(0..side.list.items.len()));
    let mut successors = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    for (from, to) in matches(&old, &new) {
        (successors[from], is_taken[to]) = (Some((to, false)), true);
    }
    let blocks = diff_hashes(&old, &new);
    let indices = |span: crate::rows::Span| span.start as usize..span.end() as usize;
    let added: std::collections::HashMap<u64, usize> =
        blocks.iter().flat_map(|block| indices(block.after)).map(|to| (new[to], to)).collect();
    for from in blocks.iter().flat_map(|block| indices(block.before)) {
        if let Some(&to) = added.get(&old[from]).filter(|to| !is_taken[**to]) {
            (successors[from], is_taken[to]) = (Some((to, false)), true);
        }
    }
    let shared = |from: usize, to: usize| {
        let pairs = words(after.item_text(from)).zip(words(current.item_text(to)));
        pairs.take_while(|(one, other)| one == other).count()
    };
    // How much more often each word came there than in the target's own list.
    let mut surplus: std::collections::HashMap<&[u8], i32> = Default::default();
    words(last_whole).for_each(|word| *surplus.entry(word).or_default() += 1);
    for word in words(&after.text.bytes[after.list.start..after.list.end]) {
        surplus.entry(word).and_modify(|count| *count -= 1);
    }
    let stood_beside = |to: usize| {
        let own = || words(current.item_text(to)).map(|word| surplus.get(word));
        own().all(|count| count.is_some()) && own().flatten().any(|count| *count > 0)
    };
    let beside: Vec<bool> = (0..new.len()).map(stood_beside).collect();
    for block in blocks {
        let lost: Vec<usize> = indices(block.before).filter(|from| successors[*from].is_none()).collect();
        for from in lost {
            let free = indices(block.after).filter(|to| !is_taken[*to] && !beside[*to]).take(100);
            if let Some(to) = free.min_by_key(|to| std::cmp::Reverse(shared(from, *to))) {
                (successors[from], is_taken[to]) = (Some((to, true)), true);
            }
        }
    }
    successors
}

fn merge_items<'a>(
    changes: &[(Range<usize>, Range<usize>)],
    successors: &[Option<(usize, bool)>],
    [before, current]: [Side<'a>; 2],
) -> (Vec<Item<'a>>, Rewritten) {
    let count = current.list.items.len();
    let is_new = |index: &usize| !successors.contains(&Some((*index, false)));
    let keys = current.keys(0..count);
    let (mut rewritten, mut is_dropped) = (Rewritten::Nothing, vec![false; count]);
    let mut restored: Vec<Vec<&[u8]>> = vec![Vec::new(); count + 1];
    for (gone, added) in changes {
        let is_back = |index: usize| {
            let key = before.key(index);
            (0..count).any(|it| keys[it] == key && is_new(&it))
        };
        let missing: Vec<usize> = gone.clone().filter(|index| !is_back(*index)).collect();
        let lost: HashSet<&str> = missing.iter().filter_map(|index| before.name(*index)).collect();
        let is_namesake = |to: &usize| {
            current.name(*to).is_some_and(|name| lost.contains(name))
                && !successors.iter().flatten().any(|it| it.0 == *to)
        };
        for to in (0..count).filter(is_namesake) {
            (is_dropped[to], rewritten) = (true, Rewritten::Own);
        }
        let own = || successors[added.clone()].iter().flatten();
        let is_put_back = |to: usize| gone.clone().any(|index| before.key(index) == keys[to]);
        for &(to, is_rewritten) in own().filter(|it| !is_put_back(it.0)) {
            is_dropped[to] = true;
            rewritten = if is_rewritten { Rewritten::Own } else { rewritten };
        }
        if !missing.is_empty() && !added.is_empty() && own().next().is_none() {
            rewritten = Rewritten::Own;
        }
        let above = successors[..added.start].iter().flatten().next_back().map(|it| it.0 + 1);
        let place = own().next().map(|it| it.0).or(above).unwrap_or(0);
        restored[place].extend(missing.into_iter().map(|index| before.item_text(index)));
        let beside = place.min(count.saturating_sub(1));
        let mut others =
            successors.iter().flatten().filter(|(to, is_rewritten)| *is_rewritten && !is_dropped[*to]);
        if rewritten == Rewritten::Nothing && others.any(|(to, _)| current.shares_line(*to, beside)) {
            rewritten = Rewritten::Neighbour;
        }
    }
    let items = restored.into_iter().enumerate().flat_map(|(index, restored)| {
        let kept = (index < count && !is_dropped[index]).then_some(Item::Kept(index));
        restored.into_iter().map(Item::Restored).chain(kept)
    });
    (items.collect(), rewritten)
}

/// Each item keeps the separator that followed it. Nothing if a comment would be lost.
fn write_items(items: &[Item], before: Side, current: Side) -> Option<(Range<usize>, Vec<u8>)> {
    let usual = current.gaps().chain(before.gaps()).find(|gap| is_plain(gap)).unwrap_or(b", ");
    let (mut text, mut comments) = (Vec::new(), 0);
    for (position, item) in items.iter().enumerate() {
        let (own, gap) = match *item {
            Item::Kept(index) => (current.item_text(index), current.gap_after(index)),
            Item::Restored(text) => (text, None),
        };
        text.extend_from_slice(own);
        if position + 1 < items.len() {
            comments += usize::from(gap.is_some_and(|gap| !is_plain(gap)));
            text.extend_from_slice(gap.unwrap_or(usual));
        }
    }
    let inside = current.list.start..current.list.end;
    let bytes = match current.list.items.first().zip(current.list.items.last()) {
        Some((first, last)) if !items.is_empty() => first.0..last.1,
        _ if current.comments(&inside).is_empty() => inside,
        _ => return None,
    };
    (comments == current.gaps().filter(|gap| !is_plain(gap)).count()).then_some((bytes, text))
}
