//! Which parts of which changes a request means.

use super::Target;
use crate::history::{Author, Review, State, Status};
use crate::paths;
use crate::review::Content;
use crate::review::compare::Comparison;
use crate::review::net_change::NetChange;
use crate::review::parts::Parts;
use crate::rows::Span;
use crate::undo::Scope;
use crate::versions::Versions;

/// One change, and the hunk of it that is meant if not all.
pub(super) struct Pick<'a> {
    pub net: &'a NetChange<'a>,
    pub hunk: Option<usize>,
    /// The request singles out this file.
    pub named: bool,
}

/// What a decision passes over.
#[derive(Clone, Copy)]
pub(super) struct Spared<'a> {
    pub kept: bool,
    /// By id.
    pub parts: &'a [String],
}

/// What giving a pick a new status comes to.
pub(super) struct Decision<'a> {
    /// Where the file is and what it holds, by the record.
    pub from: (&'a str, State),
    pub to: (&'a str, State),
    pub review: Review,
    /// Kept parts were passed over.
    pub spares_kept: bool,
    /// Its hunks could not be told apart.
    pub damaged: bool,
}

impl<'a> Pick<'a> {
    /// Of its hunk, on the side after the change.
    pub fn changed_lines(&self, versions: &dyn Versions) -> Option<Span> {
        let (hunk, diff) = (self.hunk?, Comparison::new(&self.net.before, &self.net.after, versions).diff?);
        let blocks = diff.blocks_of(diff.hunks().get(hunk)?);
        Some(blocks.first()?.through(*blocks.last()?).after)
    }

    /// The ids of the change's kept parts, if it has others too.
    pub fn kept_parts(&self, versions: &dyn Versions) -> Vec<String> {
        let net = self.net;
        let is_mixed = !net.last().review.hunks.is_empty();
        let comparison = is_mixed.then(|| Comparison::new(&net.before, &net.after, versions));
        let parts = Parts::new(net, comparison.as_ref());
        let kept = (0..parts.statuses.len()).filter(|&part| parts.statuses[part] == Status::Kept);
        kept.map(|part| parts.id_of(part)).collect()
    }

    pub fn decide(&self, status: Status, spared: Spared, versions: &dyn Versions) -> Decision<'a> {
        let net = self.net;
        let by_hunk = self.hunk.is_some() || !net.last().review.hunks.is_empty() || !spared.parts.is_empty();
        let comparison = by_hunk.then(|| Comparison::new(&net.before, &net.after, versions));
        let parts = Parts::new(net, comparison.as_ref());
        let mut statuses = parts.statuses.clone();
        let mut spares_kept = false;
        for (part, own) in statuses.iter_mut().enumerate() {
            match own {
                _ if self.hunk.is_some_and(|hunk| parts.of_hunk(hunk) != part) => {}
                Status::Undone => {}
                _ if !spared.parts.is_empty() && spared.parts.contains(&parts.id_of(part)) => {}
                Status::Kept if spared.kept => spares_kept = true,
                _ => *own = status,
            }
        }
        let mut decision = Decision::new(net, &parts, &statuses, comparison.as_ref(), versions);
        // To ask for the undo of what is out already is a decision too, of which the agent is told.
        decision.review.departure.is_found &= status != Status::Undone;
        Decision { spares_kept, ..decision }
    }
}

impl<'a> Decision<'a> {
    fn new(
        net: &'a NetChange<'a>,
        parts: &Parts,
        statuses: &[Status],
        comparison: Option<&Comparison>,
        versions: &dyn Versions,
    ) -> Self {
        let outcome = |statuses: &[Status]| {
            let (path, state) = parts.outcome(statuses, versions);
            (net.paths().find(|own| *own == path).unwrap_or(net.path), state)
        };
        Decision {
            from: outcome(&parts.statuses),
            to: outcome(statuses),
            review: if statuses == parts.statuses {
                net.last().review.clone()
            } else {
                parts.review(statuses)
            },
            spares_kept: false,
            damaged: comparison.is_some_and(|comparison| comparison.content == Content::Damaged),
        }
    }

    /// Making an undone change again: as far as it was before an undo, given its review then, or else all of it.
    pub fn again(net: &'a NetChange<'a>, earlier: Option<&Review>, versions: &dyn Versions) -> Self {
        let comparison = Comparison::new(&net.before, &net.after, versions);
        let parts = Parts::new(net, Some(&comparison));
        let back = |status: &Status| net.last().review.regained(*status);
        let statuses = earlier
            .map_or_else(|| parts.statuses.iter().map(back).collect(), |review| parts.statuses_in(review));
        Decision::new(net, &parts, &statuses, Some(&comparison), versions)
    }
}

/// Nothing if the target's view is outdated. An error if it names what is not there.
pub(super) fn select<'a>(
    target: &Target,
    nets: &'a [NetChange<'a>],
    versions: &dyn Versions,
) -> Result<Option<Vec<Pick<'a>>>, String> {
    let is_single = matches!(target.scope, Scope::Edit { .. } | Scope::Change { .. });
    let is_named =
        |net: &NetChange| is_single || target.named_paths().any(|path| net.paths().any(|own| own == path));
    let is_in_named_outside =
        |net: &NetChange| target.named_paths().any(|path| paths::is_outside(path) && net.is_within(path));
    let is_own = |net: &NetChange| net.last().author != Author::Outside;
    // What others changed is taken only by name, and only where that name cannot mean the agent's change.
    let shadowed = |other: &NetChange| {
        let shares_name = |own: &NetChange| {
            is_single
                || own.paths().any(|path| {
                    target.named_paths().any(|named| other.is_within(named) && paths::is_within(path, named))
                })
        };
        nets.iter().any(|own| is_own(own) && own.is_listed() && shares_name(own))
    };
    let chosen: Vec<&NetChange> = (nets.iter())
        .filter(|net| net.paths().any(|path| target.covers(path)))
        .filter(|net| is_own(net) || (is_named(net) && !shadowed(net)))
        .collect();

    let is_current = |net: &NetChange| target.view.as_ref().is_none_or(|view| *view == net.view());
    let mut listed = chosen.iter().filter(|net| net.is_listed());
    if target.view.is_some() && !listed.clone().any(|net| is_current(net)) {
        return Ok(None);
    }
    if let Some(path) = target.named_paths().find(|path| !chosen.iter().any(|net| net.is_within(path))) {
        return Err(format!("No change to {path} is recorded there."));
    }
    let picks = match target.hunk {
        Some(number) => vec![pick_hunk(listed.clone().copied().collect(), number, versions)?],
        None => chosen
            .iter()
            .map(|net| Pick { net, hunk: None, named: is_named(net) || is_in_named_outside(net) })
            .collect(),
    };
    let is_stale =
        if target.hunk.is_some() { !is_current(picks[0].net) } else { !listed.all(|net| is_current(net)) };
    Ok((!is_stale).then_some(picks))
}

fn pick_hunk<'a>(
    nets: Vec<&'a NetChange<'a>>,
    number: u32,
    versions: &dyn Versions,
) -> Result<Pick<'a>, String> {
    if nets.iter().any(|net| net.path != nets[0].path) {
        return Err("A hunk number needs one file. Name the file too.".to_owned());
    }
    let mut passed = 0;
    for net in nets {
        let count = Comparison::new(&net.before, &net.after, versions).hunk_count();
        if (passed + 1..=passed + count).contains(&(number as usize)) {
            return Ok(Pick { net, hunk: Some(number as usize - passed - 1), named: true });
        }
        passed += count;
    }
    Err(format!("There is no hunk {number}: the change has {passed}."))
}

/// The folders that were made or removed along with the picked files, and are not picked themselves.
pub(super) fn folders_above<'a>(picks: &[Pick<'a>], nets: &'a [NetChange<'a>]) -> Vec<Pick<'a>> {
    use std::collections::HashSet;
    let picked: HashSet<u32> = picks.iter().map(|pick| pick.net.last().id).collect();
    let moving = picks.iter().filter(|pick| {
        pick.net.from.is_some() || !pick.net.before.is_listed() || !pick.net.after.is_listed()
    });
    let above: HashSet<&str> = moving.flat_map(|pick| pick.net.paths()).flat_map(paths::ancestors).collect();
    let comes_or_goes = |net: &NetChange| !net.is_listed() && net.before.is_folder() != net.after.is_folder();
    nets.iter()
        .filter(|net| comes_or_goes(net) && above.contains(net.path) && !picked.contains(&net.last().id))
        .filter(|net| matches!(net.last().author, Author::Agent | Author::Undo))
        .map(|net| Pick { net, hunk: None, named: true })
        .collect()
}
