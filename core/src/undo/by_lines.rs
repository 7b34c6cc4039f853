//! Takes a change out of a text file that has changed since, place by place.

use super::later::{Trail, culprits};
use super::markers::marked;
use super::removal::{Removal, Removed, Result};
use super::reverse::merge_as_git;
use super::ways::{Sides, Way};
use super::{Conflict, MergeSides, Obstacle, ObstacleReason};
use crate::history::{Edit, State};
use crate::unpick::{Clash, Failure, Fate, Part, Replacement, Unpicking};
use std::borrow::Cow;
use std::ops::Range;

/// What is to be written for one part.
type Made<'a> = Option<(Range<u32>, Cow<'a, [u8]>)>;

fn bytes_with(unpicking: &Unpicking, made: &[Made]) -> Option<Vec<u8>> {
    let all: Vec<Replacement> = made.iter().flatten().map(|(lines, text)| (lines.clone(), &**text)).collect();
    unpicking.bytes_with(&all)
}

fn edits_of<'a>(clashes: &[Clash], trail: &Trail<'a>) -> Vec<(&'a Edit, Range<u32>)> {
    clashes.iter().filter_map(|clash| Some((trail.edit(clash.step)?, clash.lines.clone()))).collect()
}

impl<'a> Removal<'a> {
    pub(super) fn by_lines(&self, mode: u32) -> Result<'a> {
        let trail = self.trail();
        let unpicking = match self.unpick(&trail) {
            Ok(unpicking) => unpicking,
            Err(Failure::Damaged) => return Err(self.stuck(ObstacleReason::Damaged)),
            Err(Failure::NotText) => {
                return self.whole_file(State::File {
                    hash: self.before.hash().unwrap_or_default().to_owned(),
                    mode,
                });
            }
        };
        let file = |bytes: Vec<u8>| State::File { hash: self.workspace.offer(&bytes), mode };
        if let Some(bytes) = self.as_git_would(&unpicking) {
            return Ok(Removed::plain(file(bytes), true));
        }
        let mut removed = Removed::plain(State::Absent, true);
        let (mut made, open) = self.settle(&unpicking, &trail, &mut removed);
        if open.is_empty() {
            let bytes =
                bytes_with(&unpicking, &made).ok_or_else(|| self.stuck(ObstacleReason::Unencodable))?;
            return Ok(Removed { state: file(bytes), merged: !removed.forced, ..removed });
        }

        let parts = || open.iter().map(|(index, _)| (*index, &unpicking.parts[*index]));
        let by = self.culprits(parts().flat_map(|(_, part)| edits_of(&part.clashes, &trail)));
        let dependents = self
            .culprits(parts().flat_map(|(index, _)| edits_of(unpicking.with_later(index).clashes, &trail)));
        let current = bytes_with(&unpicking, &made).map(file);
        let mut with_side = |side: fn(&Part) -> &[u8]| {
            parts().for_each(|(index, part)| made[index] = Some((part.lines.clone(), side(part).into())));
            bytes_with(&unpicking, &made).map(file)
        };
        let (written, wanted) = (with_side(|part| &part.written), with_side(|part| &part.wanted));
        let sides = (|| Some(MergeSides { written: written?, current: current?, wanted: wanted? }))();
        let overlaps = open.into_iter().map(|(_, conflict)| conflict).collect();
        Err(Box::new(Obstacle { overlaps, by, dependents, sides, ..*self.stuck(ObstacleReason::Conflict) }))
    }

    fn culprits(&self, edits: impl Iterator<Item = (&'a Edit, Range<u32>)>) -> Vec<super::Culprit> {
        culprits(edits.map(|(edit, _)| edit).filter(|edit| !self.taken.contains(&edit.id)))
    }

    /// Where git can merge and nothing depends on the target, its bytes are the ones that people expect.
    fn as_git_would(&self, unpicking: &Unpicking) -> Option<Vec<u8>> {
        if !unpicking.is_plain() {
            return None;
        }
        merge_as_git([&self.read(self.after)?, &self.read(self.current)?, &self.read(self.before)?])
    }

    /// What to write for each part, and the conflicts that the request gives no way through.
    fn settle<'u>(
        &self,
        unpicking: &'u Unpicking,
        trail: &Trail<'a>,
        removed: &mut Removed<'a>,
    ) -> (Vec<Made<'u>>, Vec<(usize, Conflict)>) {
        let (mut made, mut open) = (Vec::<Made>::new(), Vec::new());
        while let Some(part) = unpicking.parts.get(made.len()) {
            let Part { lines, written, wanted, .. } = part;
            if part.fate != Fate::Conflict {
                made.push((part.fate == Fate::Clear).then(|| (lines.clone(), wanted.into())));
                continue;
            }
            let (current, suggestion) = (unpicking.current(lines), part.suggestion.as_deref());
            let by = self.culprits(edits_of(&part.clashes, trail).into_iter());
            let sides = Sides { lines: lines.clone(), written, current, wanted, suggestion };
            let conflict = Conflict {
                moved_to: part.moved_to.clone(),
                ..sides.describe(self.target, part.origin.after.start, by)
            };
            let text: Option<Cow<[u8]>> = match (self.ways.through(self.path, Some(&conflict)), suggestion) {
                (Some(Way::WithLater), _) => {
                    let wider = unpicking.with_later(made.len());
                    removed.overwrite(edits_of(wider.clashes, trail));
                    open.retain(|(index, _)| !wider.parts.contains(index));
                    made.truncate(wider.parts.start);
                    made.push(Some((wider.lines, wider.wanted.into())));
                    made.resize(wider.parts.end, None);
                    continue;
                }
                (Some(Way::Wanted), _) => {
                    removed.overwrite(edits_of(&part.clashes, trail));
                    Some(wanted.into())
                }
                (Some(Way::Markers), _) => {
                    removed.markers += 1;
                    Some(marked(current, wanted, &conflict.by, self.target.turn).into())
                }
                (Some(Way::Suggestion), Some(text)) => Some(text.into()),
                (Some(Way::Text(text)), _) => Some(text.into()),
                (Some(Way::Current), _) => None,
                (Some(Way::Suggestion) | None, _) => {
                    open.push((made.len(), conflict));
                    None
                }
            };
            made.push(text.map(|text| (lines.clone(), text)));
        }
        (made, open)
    }
}
