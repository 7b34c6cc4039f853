//! Later work that uses a name which an undo takes the definition of. It goes by words, so it is only a note.

use super::draft::Draft;
use super::{Culprit, Use, Workspace};
use crate::definitions::{Scope, defined, is_in_name, is_prose};
use crate::diff::diff;
use crate::history::{Author, Edit, State, Status};
use crate::{paths, text};
use std::collections::{BTreeMap, BTreeSet, HashSet};

const MAX_USES: usize = 10;
const MAX_NAMES: usize = 100;
const MAX_LATER_EDITS: u32 = 500;
const MAX_FILES: usize = 100;
const MAX_BYTES: usize = 1 << 20;

fn count(text: &str, name: &str) -> usize {
    let stands_alone =
        |at: &usize| !text[..*at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name);
    memchr::memmem::find_iter(text.as_bytes(), name).filter(stands_alone).count()
}

fn defines(text: &str, name: &str, is_wanted: impl Fn(Scope) -> bool) -> bool {
    let mut definitions = text.lines().filter(|line| line.contains(name)).flat_map(defined);
    definitions.any(|(own, scope)| own == name && is_wanted(scope))
}

fn text_of(state: &State, workspace: &dyn Workspace) -> String {
    let bytes = state.hash().and_then(|hash| workspace.read(hash));
    bytes
        .filter(|bytes| bytes.len() <= MAX_BYTES && !text::is_binary(bytes))
        .map(|bytes| text::decode(&bytes))
        .unwrap_or_default()
}

/// The names that `old` defines and `new` does not.
fn lost(old: &str, new: &str) -> BTreeMap<String, Scope> {
    let lines: Vec<&str> = old.split_inclusive('\n').collect();
    let removed =
        diff(old.as_bytes(), new.as_bytes()).blocks.into_iter().flat_map(|block| block.before.range());
    let candidates =
        removed.filter_map(|line| lines.get(line as usize)).flat_map(|line| defined(line)).take(MAX_NAMES);
    candidates
        .filter(|(name, _)| !defines(new, name, |_| true))
        .map(|(name, scope)| (name.to_owned(), scope))
        .collect()
}

/// The edit after which the file named it more often than before them all.
fn first_user<'a>(edits: &[&'a Edit], name: &str, workspace: &dyn Workspace) -> Option<&'a Edit> {
    let at_first = count(&text_of(&edits.first()?.before, workspace), name);
    let is_unused = |edit: &&Edit| count(&text_of(&edit.after, workspace), name) <= at_first;
    edits.last().filter(|last| !is_unused(last))?;
    edits.get(edits.partition_point(is_unused)).copied()
}

/// Whether a file could reach a name in another: they are side by side, or it names the other or its folder.
fn may_reach(path: &str, text: &str, source: &str) -> bool {
    let stem = paths::name(source).split('.').next().unwrap_or_default();
    paths::parent(path) == paths::parent(source)
        || [stem, paths::name(paths::parent(source))]
            .iter()
            .any(|name| !name.is_empty() && text.contains(name))
}

/// `taken` are the edits that the plan takes back.
pub(super) fn uses(draft: &Draft, taken: &HashSet<u32>, workspace: &dyn Workspace) -> Vec<Use> {
    let is_code = |path: &str| !is_prose(path) && !path.ends_with(".txt");
    let stands = |edit: &&Edit| {
        !taken.contains(&edit.id)
            && edit.review.status != Status::Undone
            && !matches!(edit.author, Author::Undo | Author::Redo)
    };
    let Some(&since) = taken.iter().min() else { return Vec::new() };
    let later = workspace.latest_edits(since, MAX_LATER_EDITS);
    let files: BTreeSet<&str> = later
        .iter()
        .filter(stands)
        .filter(|edit| !edit.ignored && is_code(&edit.path))
        .map(|edit| &*edit.path)
        .collect();
    if files.is_empty() {
        return Vec::new();
    }
    let sources = draft.changes().filter(|(path, ..)| is_code(path)).take(MAX_FILES);
    let lost: Vec<_> = (sources
        .map(|(path, old, new)| (path, lost(&text_of(old, workspace), &text_of(new, workspace)))))
    .flat_map(|(path, names)| names.into_iter().map(move |(name, scope)| (path, name, scope)))
    .take(MAX_NAMES)
    .collect();
    let mut uses = Vec::new();
    for path in files.into_iter().take(if lost.is_empty() { 0 } else { MAX_FILES }) {
        let recorded = later.iter().rfind(|edit| edit.path == path).map(|edit| &edit.after);
        let text =
            draft.planned(path).or(recorded).map(|state| text_of(state, workspace)).unwrap_or_default();
        let edits = std::cell::LazyCell::new(|| workspace.edits_after(path, since));
        for (source, name, scope) in lost.iter().filter(|(_, name, _)| count(&text, name) > 0) {
            let is_in_reach = *source == path
                || (*scope == Scope::Project
                    && may_reach(path, &text, source)
                    && !defines(&text, name, |scope| scope == Scope::Project));
            let user = is_in_reach
                .then(|| first_user(&edits.iter().filter(stands).collect::<Vec<_>>(), name, workspace));
            uses.extend(user.flatten().map(|edit| Use {
                name: name.clone(),
                path: path.to_owned(),
                by: Culprit::of(edit),
            }));
            if uses.len() == MAX_USES {
                return uses;
            }
        }
    }
    uses
}
