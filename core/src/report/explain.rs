//! Matching the changes seen in one file with the steps that the host recorded for it.

use super::replay::Text;
use super::timing::{Timing, had_begun, spans};
use super::{Effect, Unwatched};
use crate::history::{Author, Call, Doubt, Edit, EditOrigin, State, UncapturedReason};
use crate::record::doubt::{echo, under};
use crate::record::torn::is_cut_short;
use crate::versions::Versions;
use std::cmp::Ordering;

const UNKNOWN: State = State::Uncaptured { reason: UncapturedReason::NoSnapshot };

#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub call: &'a Call,
    pub effect: &'a Effect,
}

pub(super) struct Explainer<'a> {
    pub timing: &'a Timing<'a>,
    pub versions: &'a dyn Versions,
}

impl Explainer<'_> {
    /// The file's edits with their authors, oldest first. An edit may come back as several.
    pub fn explain(&self, edits: &[Edit], mut claims: &[Claim], unwatched: Option<&Unwatched>) -> Vec<Edit> {
        let mut edits = &self.without_torn_states(edits)[..];
        let earliest = edits.first().map(|edit| edit.before.clone());
        let mut head = Vec::new();
        while let Some((pieces, edits_used, claims_used)) = self.match_oldest(edits, claims) {
            head.extend(pieces);
            (edits, claims) = (&edits[edits_used..], &claims[claims_used..]);
        }
        let mut tail = Vec::new();
        while let Some((pieces, used)) = edits.last().and_then(|edit| self.match_newest(edit, claims)) {
            tail.splice(..0, pieces);
            (edits, claims) = (&edits[..edits.len() - 1], &claims[..claims.len() - used]);
        }
        if let Some(file) = unwatched.filter(|_| edits.is_empty() && head.is_empty()) {
            head = self.without_snapshot(file, earliest.as_ref().unwrap_or(&file.state), claims);
        }
        let made: Vec<Option<usize>> = claims.iter().map(|claim| self.edit_of(claim, edits)).collect();
        for (index, edit) in edits.iter().enumerate() {
            let which = |order| {
                claims
                    .iter()
                    .zip(&made)
                    .filter(move |(_, made)| made.is_some_and(|it| it.cmp(&index) == order))
            };
            let own: Vec<Claim> = which(Ordering::Equal).map(|(claim, _)| *claim).collect();
            let later = which(Ordering::Greater).map(|(claim, _)| claim.call.id);
            let mut spent: Vec<u32> = later.chain(tail.iter().filter_map(|piece| piece.call)).collect();
            spent.retain(|call| own.iter().all(|claim| claim.call.id != *call));
            // What a tool wrote and no snapshot saw lies in the next edit.
            let mut last =
                claims.iter().zip(&made).filter(|(_, made)| made.is_some_and(|it| it + 1 == index));
            let may_hold_unseen =
                last.any(|(claim, _)| claim.effect.overwrites() && !self.is_result(claim, &edits[index - 1]));
            head.extend(match self.split(edit, &own) {
                Some(pieces) => pieces,
                None if may_hold_unseen && own.is_empty() && edit.doubt == Some(Doubt::Overlap) => {
                    vec![edit.clone()]
                }
                None => self.judge(edit, &own, &spent),
            });
        }
        head.into_iter().chain(tail).collect()
    }

    /// A line cut short in the middle of a call's write is nobody's version.
    fn is_torn(&self, edit: &Edit, next: &Edit) -> bool {
        let texts = || self.text_of(&edit.after)?.zip(self.text_of(&next.after)?);
        (&edit.path, &edit.after) == (&next.path, &next.before)
            && self.timing.calls.iter().any(|call| spans(call, edit.at) && spans(call, next.at))
            && texts().is_some_and(|(part, whole)| is_cut_short(&part, &whole) && !part.ends_with(b"\n"))
    }

    /// Whether another turn was given such a state already. `seen` are the edits that were still to be had.
    pub fn starts_torn(&self, edit: &Edit, seen: &[Edit]) -> bool {
        let is_given = |earlier: &Edit| seen.iter().all(|own| own.id != earlier.id);
        self.timing.known.edits.iter().any(|earlier| self.is_torn(earlier, edit) && is_given(earlier))
    }

    fn without_torn_states(&self, edits: &[Edit]) -> Vec<Edit> {
        let join = |run: &[Edit]| Edit {
            id: run[0].id,
            before: run[0].before.clone(),
            ..run[run.len() - 1].clone()
        };
        edits.chunk_by(|edit, next| self.is_torn(edit, next)).map(join).collect()
    }

    /// For an edit that the `own` claims have a share in, which cannot be told from the rest.
    fn judge(&self, edit: &Edit, own: &[Claim], spent: &[u32]) -> Vec<Edit> {
        match own.last() {
            Some(claim) if edit.doubt == Some(Doubt::Overlap) && !spans(claim.call, edit.at) => {
                vec![edit.clone(), echo(claim.call, edit)]
            }
            _ => self.timing.judge(edit.clone(), spent),
        }
    }

    /// Which edit holds a claim's change: the one that ends in the file it wrote, the only one seen while it
    /// ran, or else the first one after it.
    fn edit_of(&self, claim: &Claim, edits: &[Edit]) -> Option<usize> {
        let during: Vec<usize> =
            (0..edits.len()).filter(|index| spans(claim.call, edits[*index].at)).collect();
        match during[..] {
            [] => edits.iter().position(|edit| had_begun(claim.call, edit.at)),
            [only] => Some(only),
            _ => during.into_iter().find(|index| self.is_result(claim, &edits[*index])),
        }
    }

    fn is_result(&self, claim: &Claim, edit: &Edit) -> bool {
        claim.effect.overwrites() && claim.effect.forwards(&None) == self.text_of(&edit.after)
    }

    fn text_of(&self, state: &State) -> Option<Text> {
        match state {
            State::Absent => Some(None),
            State::File { hash, .. } => self.versions.read(hash).map(Some),
            _ => None,
        }
    }

    fn state_of(&self, text: &Text, like: [&State; 2]) -> State {
        let mode = like.iter().find_map(|state| match state {
            State::File { mode, .. } => Some(*mode),
            _ => None,
        });
        text.as_ref().map_or(State::Absent, |bytes| State::File {
            hash: self.versions.offer(bytes),
            mode: mode.unwrap_or(0o644),
        })
    }

    /// The states that the claims lead through from the edit's `before`, for as long as they fit.
    fn forwards<'a>(&self, edit: &Edit, claims: &'a [Claim]) -> impl Iterator<Item = Text> + use<'a> {
        claims.iter().scan(self.text_of(&edit.before), |text, claim| {
            *text = claim.effect.forwards(text.as_ref()?);
            text.clone()
        })
    }

    /// The same from its `after`, newest claim first.
    fn backwards<'a>(&self, after: &State, claims: &'a [Claim]) -> impl Iterator<Item = Text> + use<'a> {
        claims.iter().rev().scan(self.text_of(after), |text, claim| {
            *text = claim.effect.backwards(text.as_ref()?);
            text.clone()
        })
    }

    /// One edit for each claim, through the texts that lie between them.
    fn pieces(&self, edit: &Edit, between: &[Text], claims: &[Claim]) -> Vec<Edit> {
        let inner = between.iter().map(|text| self.state_of(text, [&edit.before, &edit.after]));
        let states: Vec<State> =
            [edit.before.clone()].into_iter().chain(inner).chain([edit.after.clone()]).collect();
        let overwrites = claims.iter().any(|claim| claim.effect.overwrites());
        let doubt = self.timing.doubt_of_overwrite(edit).filter(|_| overwrites);
        (states.windows(2).zip(claims))
            .map(|(sides, claim)| {
                let piece = Edit { before: sides[0].clone(), after: sides[1].clone(), ..edit.clone() };
                under(claim.call, doubt, piece)
            })
            .collect()
    }

    /// The oldest claims, if they make exactly the oldest edit, or a run of edits seen in the middle of one write.
    fn match_oldest(&self, edits: &[Edit], claims: &[Claim]) -> Option<(Vec<Edit>, usize, usize)> {
        let (edit, first) = (edits.first()?, claims.first()?);
        let begun = claims.iter().take_while(|claim| had_begun(claim.call, edit.at)).count();
        let after = self.text_of(&edit.after)?;
        let mut texts = Vec::new();
        for text in self.forwards(edit, &claims[..begun]) {
            if text == after {
                return Some((self.pieces(edit, &texts, &claims[..=texts.len()]), 1, texts.len() + 1));
            }
            texts.push(text);
        }
        let result = texts.first()?;
        let run = edits.chunk_by(|one, next| one.after == next.before).next()?;
        let last = (run.iter().take_while(|edit| spans(first.call, edit.at)))
            .position(|edit| self.text_of(&edit.after).as_ref() == Some(result))?;
        let is_midway = |edit: &Edit| match (self.text_of(&edit.after), result) {
            // Whole lines from before the call's date may be another writer's, which the tool then added to.
            (Some(Some(part)), Some(whole)) => {
                is_cut_short(&part, whole) && (!part.ends_with(b"\n") || edit.at >= first.call.started_at)
            }
            (text, _) => text == Some(None),
        };
        let whole = Edit { before: edit.before.clone(), id: edit.id, ..run[last].clone() };
        run[..last].iter().all(is_midway).then(|| (self.pieces(&whole, &[], &[*first]), last + 1, 1))
    }

    fn match_newest(&self, edit: &Edit, claims: &[Claim]) -> Option<(Vec<Edit>, usize)> {
        claims.last().filter(|claim| had_begun(claim.call, edit.at))?;
        let before = self.text_of(&edit.before)?;
        let mut texts = Vec::new();
        for text in self.backwards(&edit.after, claims) {
            if text == before {
                texts.reverse();
                let used = texts.len() + 1;
                return Some((self.pieces(edit, &texts, &claims[claims.len() - used..]), used));
            }
            texts.push(text);
        }
        None
    }

    /// Parts an edit into the claims' share and the rest, which someone wrote before or after them.
    fn split(&self, edit: &Edit, claims: &[Claim]) -> Option<Vec<Edit>> {
        let last = claims.last()?;
        let mut texts: Vec<Text> = self.backwards(&edit.after, claims).collect();
        if texts.len() == claims.len() {
            texts.reverse();
            let middle = self.state_of(&texts[0], [&edit.before, &edit.after]);
            let rest = self.timing.judge_rest(Edit { after: middle.clone(), ..edit.clone() });
            return Some(
                [rest, self.pieces(&Edit { before: middle, ..edit.clone() }, &texts[1..], claims)].concat(),
            );
        }
        let mut texts: Vec<Text> = self.forwards(edit, claims).collect();
        // While a tool still ran, a difference is more likely a loss in its record than another writer.
        if texts.len() < claims.len() || spans(last.call, edit.at) {
            return None;
        }
        let middle = self.state_of(&texts.pop()?, [&edit.before, &edit.after]);
        let rest = self.timing.judge_rest(Edit { before: middle.clone(), ..edit.clone() });
        Some([self.pieces(&Edit { after: middle, ..edit.clone() }, &texts, claims), rest].concat())
    }

    /// Works back from the file as it is. If any step cannot be taken back, all stay excerpts.
    fn without_snapshot(&self, file: &Unwatched, after: &State, claims: &[Claim]) -> Vec<Edit> {
        let Some(last) = claims.last() else { return Vec::new() };
        let at = last.call.ended_at.unwrap_or_default();
        let edit = Edit {
            ignored: file.ignored,
            ..Edit::new(file.path.clone(), UNKNOWN, after.clone(), Author::Agent, at)
        };
        let mut texts: Vec<Text> = self.backwards(after, claims).collect();
        // Agents also "create" over a file that is there, so such an edit stays in doubt.
        if let (Effect::Create { content }, true) = (claims[0].effect, texts.len() + 1 == claims.len()) {
            let created = texts.last().cloned().or_else(|| self.text_of(after)).flatten();
            texts.extend((created.as_deref() == Some(content.as_bytes())).then_some(None));
        }
        if texts.len() == claims.len() && !self.timing.incomplete {
            texts.reverse();
            return self.pieces(
                &Edit { before: self.state_of(&texts[0], [after, after]), ..edit },
                &texts[1..],
                claims,
            );
        }
        claims.iter().flat_map(|claim| self.excerpts(claim, &edit)).collect()
    }

    fn excerpts(&self, claim: &Claim, edit: &Edit) -> Vec<Edit> {
        let state = |text: &str| self.state_of(&Some(text.as_bytes().into()), [&UNKNOWN; 2]);
        let sides = match claim.effect {
            Effect::Replace { parts } => {
                parts.iter().map(|part| (state(&part.before), state(&part.after))).collect()
            }
            Effect::Write { content } => vec![(UNKNOWN, state(content))],
            Effect::Create { content } => vec![(State::Absent, state(content))],
            Effect::Delete { content } => vec![(state(content), State::Absent)],
            Effect::Unknown => vec![(UNKNOWN, edit.after.clone())],
        };
        let excerpt = |(before, after)| Edit { before, after, origin: EditOrigin::Excerpt, ..edit.clone() };
        sides.into_iter().map(|sides| under(claim.call, None, excerpt(sides))).collect()
    }
}
