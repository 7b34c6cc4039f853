//! Net changes as the lists, summaries and patches that people see.

use super::compare::{Comparison, bytes_of, patch_side};
use super::generated::has_generated_name;
use super::net_change::{NetChange, fold};
use super::parts::Parts;
use super::{
    Change, ChangeKind, ChangeSet, Comparisons, Content, Counts, FileSummary, HunkView, Sides, TurnChanges,
};
use crate::history::{Aside, Author, Edit, State, Status};
use crate::patch::{self, PatchFile};
use crate::paths;
use crate::undo::Scope;
use crate::versions::Versions;
use std::collections::BTreeSet;

fn describe(net: &NetChange, versions: &dyn Versions, comparisons: &mut Comparisons) -> Change {
    let last = net.last();
    let outline = comparisons.outline(&net.before, &net.after, versions);
    let by_hunk =
        (!last.review.hunks.is_empty()).then(|| comparisons.between(&net.before, &net.after, versions));
    let parts = Parts::new(net, by_hunk.as_deref());
    let hunks = outline.hunks.iter().enumerate();
    let is_excerpt = last.origin.is_excerpt()
        && matches!(outline.content, Content::Text | Content::LineEndings | Content::Link);
    Change {
        id: net.id(),
        view: net.view(),
        path: net.path.to_owned(),
        from: net.from.map(str::to_owned),
        kind: net.kind(),
        content: match () {
            _ if is_excerpt => Content::Fragment,
            _ if net.carried().is_some() => Content::Unchanged,
            _ => outline.content,
        },
        before: net.before.clone(),
        after: net.after.clone(),
        author: last.author,
        doubt: net.edits.iter().find_map(|edit| edit.doubt),
        status: parts.status(),
        reviewed: net.edits.iter().all(|edit| edit.reviewed),
        imported: last.origin.is_imported(),
        ignored: last.ignored,
        aside: net.aside(),
        incidental: net.edits.iter().any(|edit| edit.incidental),
        outside_root: paths::is_outside(net.path),
        generated: outline.is_marked_generated || has_generated_name(net.path),
        withheld: false,
        turns: net.edits.iter().filter_map(|edit| edit.turn).collect::<BTreeSet<_>>().into_iter().collect(),
        edits: net.edits.iter().map(|edit| edit.id).collect(),
        counts: outline.counts,
        hunks: hunks
            .map(|(index, hunk)| HunkView { status: parts.statuses[parts.of_hunk(index)], ..*hunk })
            .collect(),
        rows: outline.rows,
    }
}

/// The changes in a scope: the agent's first, then those that others made meanwhile.
pub fn nets_in<'a>(scope: &Scope, edits: &'a [Edit], versions: &dyn Versions) -> Vec<NetChange<'a>> {
    let lists_outside = matches!(scope, Scope::Turn { .. } | Scope::Edit { .. } | Scope::Change { .. });
    let takes_decided = !matches!(scope, Scope::Pending { .. });
    let in_scope = edits.iter().filter(|edit| takes_decided || edit.review.status == Status::Pending);
    let (outside, own): (Vec<_>, Vec<_>) = in_scope.partition(|edit| edit.author == Author::Outside);
    let mut nets = fold(own, versions);
    if lists_outside {
        nets.extend(fold(outside, versions));
    }
    nets.retain(|net| !net.is_only_opaque() && (takes_decided || net.aside() != Some(Aside::Left)));
    if let Scope::Edit { edit } = scope {
        nets.retain(|net| net.edits.iter().any(|own| own.id == *edit));
    }
    nets
}

fn listed<'a>(
    nets: &'a [NetChange<'a>],
    paths: Option<&'a [String]>,
) -> impl Iterator<Item = &'a NetChange<'a>> {
    let is_named =
        move |net: &NetChange| paths.is_some_and(|paths| paths.iter().any(|path| net.is_within(path)));
    // What is listed apart has its diff only on request.
    let is_wanted = move |net: &NetChange| is_named(net) || (paths.is_none() && net.aside().is_none());
    nets.iter().filter(move |net| net.is_listed() && is_wanted(net))
}

/// With `paths`, only the changes to those files and folders.
pub fn change_set(
    scope: &Scope,
    paths: Option<&[String]>,
    edits: &[Edit],
    versions: &dyn Versions,
    comparisons: &mut Comparisons,
) -> ChangeSet {
    let nets = nets_in(scope, edits, versions);
    let mut changes: Vec<Change> =
        listed(&nets, paths).map(|net| describe(net, versions, comparisons)).collect();
    if let Scope::Pending { .. } = scope {
        changes.retain(Change::has_pending);
    }
    let own = || changes.iter().filter(|change| change.author != Author::Outside);
    let files = own().map(|change| &change.path).collect::<BTreeSet<_>>().len() as u32;
    ChangeSet { files, partial: false, counts: own().map(|change| change.counts).sum(), changes }
}

impl Change {
    pub fn has_pending(&self) -> bool {
        self.status == Status::Pending || self.hunks.iter().any(|hunk| hunk.status == Status::Pending)
    }
}

fn summarize_file(changes: &[Change]) -> FileSummary {
    let (first, last) = (&changes[0], &changes[changes.len() - 1]);
    let from = changes.iter().find_map(|change| change.from.clone());
    let most_telling = changes.iter().find(|change| change.content == Content::Uncaptured).unwrap_or(last);
    FileSummary {
        path: last.path.clone(),
        kind: if from.is_some() {
            ChangeKind::Renamed
        } else {
            ChangeKind::between(&first.before, &last.after)
        },
        from,
        content: most_telling.content,
        status: Status::common(changes.iter().map(|change| change.status)).unwrap_or_default(),
        counts: changes.iter().map(|change| change.counts).sum(),
        finished: !changes.iter().any(Change::has_pending),
        uncertain: changes.iter().any(|change| change.author == Author::Uncertain),
        doubt: changes.iter().find_map(|change| change.doubt),
        outside_root: last.outside_root,
        generated: last.generated,
        edits: changes.iter().flat_map(|change| change.edits.iter().copied()).collect(),
    }
}

/// With no diff: there may be thousands, and they are not counted.
fn summarize_aside(net: &NetChange) -> FileSummary {
    let last = net.last();
    FileSummary {
        path: net.path.to_owned(),
        from: net.from.map(str::to_owned),
        kind: net.kind(),
        content: if net.before.is_uncaptured() && net.from.is_none() {
            Content::Uncaptured
        } else {
            Content::Unchanged
        },
        status: Parts::new(net, None).status(),
        counts: Counts::default(),
        uncertain: last.author == Author::Uncertain,
        doubt: last.doubt,
        outside_root: false,
        finished: last.review.status != Status::Pending,
        generated: false,
        edits: net.edits.iter().map(|edit| edit.id).collect(),
    }
}

pub fn turn_changes(
    turn: u32,
    edits: &[Edit],
    versions: &dyn Versions,
    comparisons: &mut Comparisons,
) -> TurnChanges {
    let nets = nets_in(&Scope::Turn { turn }, edits, versions);
    let (outside, own): (Vec<_>, Vec<_>) = listed(&nets, None)
        .map(|net| describe(net, versions, comparisons))
        .partition(|change| change.author == Author::Outside);
    let by_file = |changes: &[Change]| {
        changes.chunk_by(|one, next| one.path == next.path).map(summarize_file).collect()
    };

    let agents = || nets.iter().filter(|net| !net.is_void() && net.last().author != Author::Outside);
    let aside = || agents().filter(|net| net.is_listed() && net.aside().is_some());
    let can_be_given_back = |net: &&NetChange| {
        net.aside() == Some(Aside::Taken) && (net.from.is_some() || !net.before.is_uncaptured())
    };
    let folders = agents()
        .filter(|net| !net.is_listed() && net.aside() != Some(Aside::Left) && !paths::is_outside(net.path));
    let in_root = own.iter().filter(|change| !change.outside_root && change.content != Content::Fragment);
    let statuses = in_root
        .map(|change| change.status)
        .chain(aside().filter(can_be_given_back).map(|net| net.last().review.status));
    let undoable =
        Status::common(statuses).or_else(|| Status::common(folders.map(|net| net.last().review.status)));
    let stays_outside = |change: &Change| change.outside_root && change.status != Status::Undone;
    TurnChanges {
        counts: own.iter().map(|change| change.counts).sum(),
        files: by_file(&own),
        outside: by_file(&outside),
        ignored: aside().map(summarize_aside).collect(),
        notices: Vec::new(),
        status: match undoable {
            Some(Status::Undone) if own.iter().any(stays_outside) => Some(Status::Mixed),
            _ => undoable.or(Status::common(own.iter().map(|change| change.status))),
        },
        finished: undoable != Some(Status::Pending) && !own.iter().any(Change::has_pending),
        undoable: undoable.is_some_and(|status| status != Status::Undone),
    }
}

/// The two sides of the change that these edits fold into.
pub fn sides_of(edits: &[Edit], versions: &dyn Versions) -> Option<Sides> {
    // Its edits may have been given different statuses since it was shown.
    let alike: Vec<Edit> = edits
        .iter()
        .map(|edit| Edit { review: Default::default(), author: Author::Agent, ..edit.clone() })
        .collect();
    let nets = fold(&alike, versions);
    Some(Sides { before: nets.first()?.before.clone(), after: nets.last()?.after.clone() })
}

/// The change as git prints it. Nothing if a side is not in the store or is an excerpt.
pub fn patch_of(change: &Change, versions: &dyn Versions) -> Option<Vec<u8>> {
    let (old, new) = (bytes_of(&change.before, versions)?, bytes_of(&change.after, versions)?);
    let before = patch_side(change.from.as_ref().unwrap_or(&change.path), &change.before, old);
    let after = patch_side(&change.path, &change.after, new);
    (change.content != Content::Fragment).then(|| patch::print(&PatchFile { before, after }))
}

/// Only the hunks that are pending, on top of those that were kept.
pub fn pending_part(change: &Change, versions: &dyn Versions) -> Change {
    let mut part = change.clone();
    let comparison =
        (change.status == Status::Mixed).then(|| Comparison::new(&change.before, &change.after, versions));
    if let Some(diff) = comparison.as_ref().and_then(|comparison| comparison.diff.as_ref())
        && let (State::File { hash: old, .. }, State::File { hash: new, .. }) =
            (&mut part.before, &mut part.after)
    {
        *old = versions.offer(&diff.with_hunks(|hunk| change.hunks[hunk].status == Status::Kept));
        *new = versions.offer(&diff.with_hunks(|hunk| change.hunks[hunk].status != Status::Undone));
        part.counts = Comparison::new(&part.before, &part.after, versions).counts();
    }
    part
}
