//! Git commits stand in for the edits of a turn whose log tells of none.

use crate::Result;
use crate::context::WorkspaceContext;
use crate::git::{ChangedFile, Git, fields_of};
use crate::store::spool::Spool;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use turnback_core::import::{Commit, CommitSide, SECOND, commit_edit, commits_of_turns, holds_edit};
use turnback_core::record::capture::MAX_WHOLE_BYTES;
use turnback_core::record::reflog;

const MAX_COMMITS: u32 = 50_000;
/// Blobs are read about this many bytes at a time.
const BATCH_BYTES: usize = 4 << 20;

pub(super) struct Commits {
    /// Those behind HEAD, oldest first.
    listed: OnceCell<Vec<Commit>>,
    /// The paths of the commit that was asked about last, with its place.
    tree: Option<(usize, HashSet<String>)>,
}

fn text_of(git: &Git, args: &[&str]) -> String {
    String::from_utf8_lossy(&git.output(args).unwrap_or_default()).trim().to_owned()
}

fn list(git: &Git) -> Vec<Commit> {
    if git.folder().is_none() {
        return Vec::new();
    }
    let reflog = reflog::commits(&git.reflog_since(0.0).unwrap_or_default());
    let made_here: HashSet<&str> = reflog.iter().map(|commit| &*commit.id).collect();
    let limit = format!("--max-count={MAX_COMMITS}");
    let rows =
        text_of(git, &["log", "--no-show-signature", &limit, "--format=%H\t%at\t%P\t%ae", "HEAD", "--"]);
    let commit = |row: &str| {
        let mut fields = row.split('\t');
        let mut field = || fields.next().unwrap_or_default();
        let (id, at) = (field(), field().parse::<f64>().ok()? * SECOND);
        let (parents, author) = (field().split(' ').map(str::to_owned).collect(), field().to_owned());
        Some(Commit { id: id.to_owned(), at, parents, author, made_here: made_here.contains(id) })
    };
    let mut commits: Vec<Commit> = rows.lines().rev().filter_map(commit).collect();
    commits.sort_by(|one, other| one.at.total_cmp(&other.at));
    commits
}

impl Commits {
    pub fn new(asks_git: bool) -> Commits {
        Commits { listed: if asks_git { OnceCell::new() } else { Vec::new().into() }, tree: None }
    }

    fn all(&self, context: &WorkspaceContext) -> &[Commit] {
        self.listed.get_or_init(|| list(&context.git))
    }

    /// Whether the last commit before that time has the path.
    pub fn held(&mut self, context: &WorkspaceContext, path: &str, at: f64) -> bool {
        let earlier = self.all(context).partition_point(|commit| commit.at + SECOND <= at);
        let Some(place) = earlier.checked_sub(1) else { return false };
        if self.tree.as_ref().is_none_or(|(known, _)| *known != place) {
            let names =
                context.git.output(&["ls-tree", "-r", "-z", "--name-only", &self.all(context)[place].id]);
            self.tree = Some((place, fields_of(&names.unwrap_or_default()).collect()));
        }
        self.tree.as_ref().is_some_and(|(_, paths)| paths.contains(path))
    }

    /// Each turn that has no edits, with the places of the commits made while it ran. The oldest comes last.
    pub fn of_empty_turns(
        &self,
        context: &WorkspaceContext,
        spool: &Spool,
    ) -> Result<Vec<(u32, Vec<usize>)>> {
        let (mut empty, mut times) = (Vec::new(), Vec::new());
        for id in spool.wanted_turns()? {
            if !spool.has_edits(id)? {
                let turn = spool.turn(id)?.logged;
                empty.push(id);
                times.push([turn.started_at, turn.ended_at]);
            }
        }
        if empty.is_empty() || self.all(context).is_empty() {
            return Ok(Vec::new());
        }
        let places =
            commits_of_turns(&times, self.all(context), &text_of(&context.git, &["config", "user.email"]));
        Ok(empty.into_iter().zip(places).filter(|(_, places)| !places.is_empty()).rev().collect())
    }

    pub fn add_to(&self, context: &WorkspaceContext, spool: &Spool, id: u32, places: &[usize]) -> Result<()> {
        let (all, mut turn) = (self.all(context), spool.turn(id)?);
        for commit in places.iter().map(|&place| &all[place]) {
            if context.store.has_turn_key(&commit.id, None)? {
                continue;
            }
            turn.commits.push(commit.id.clone());
            let parent = all.iter().rfind(|other| Some(&other.id) == commit.parents.first());
            let since = parent.map_or(0.0, |parent| parent.at);
            for_each_file(&context.git, commit, |file, blobs| {
                let [before, after] = file.blobs.each_ref().map(|blob| blobs.get(blob).map(Vec::as_slice));
                if repeats_known_edit(context, spool, &file.path, before, since..commit.at + SECOND)? {
                    return Ok(());
                }
                let side = |mode, bytes: Option<&[u8]>| -> Result<CommitSide> {
                    let Some(bytes) = bytes else { return Ok(CommitSide::new(mode, None)) };
                    let hash = context.store.versions.hash_of(bytes);
                    spool.add_text(&hash, bytes).map(|()| CommitSide::new(mode, Some((hash, bytes))))
                };
                let edit = commit_edit(
                    &file.path,
                    side(file.modes[0], before)?,
                    side(file.modes[1], after)?,
                    commit.at,
                );
                spool.add_call(id, &format!("{} {}", commit.id, file.path), None, &[edit])
            })?;
        }
        if spool.has_edits(id)? { spool.update_turn(id, &turn, true) } else { Ok(()) }
    }
}

/// A blob that is too large, or that a partial clone lacks, is left out.
fn for_each_file(
    git: &Git,
    commit: &Commit,
    mut visit: impl FnMut(&ChangedFile, &HashMap<String, Vec<u8>>) -> Result<()>,
) -> Result<()> {
    let changed = git.changed_in(&[&commit.id]).ok().flatten();
    let files = changed.and_then(|mut changed| changed.remove(&commit.id)).unwrap_or_default();
    let ids: String = files.iter().flat_map(|file| &file.blobs).map(|id| format!("{id}\n")).collect();
    let rows = git.run(&["cat-file", "--batch-check"], ids.as_bytes()).ok().flatten().unwrap_or_default();
    let rows = String::from_utf8_lossy(&rows);
    let sizes = rows.lines().filter_map(|row| row.split_once(" blob "));
    let sizes = sizes.filter_map(|(id, size)| Some((id, size.parse().ok()?)));
    let sizes: HashMap<&str, usize> = sizes.filter(|(_, size)| *size <= MAX_WHOLE_BYTES as usize).collect();
    let (mut start, mut wanted, mut bytes) = (0, Vec::new(), 0);
    for (place, file) in files.iter().enumerate() {
        for (id, size) in file.blobs.iter().filter_map(|id| sizes.get_key_value(id.as_str())) {
            wanted.push(*id);
            bytes += size;
        }
        if bytes >= BATCH_BYTES || place + 1 == files.len() {
            let blobs = git.read_blobs(&wanted)?;
            files[start..=place].iter().try_for_each(|file| visit(file, &blobs))?;
            (start, wanted, bytes) = (place + 1, Vec::new(), 0);
        }
    }
    Ok(())
}

/// Whether the commit holds a known edit, made since its `parent`, that would then count twice.
fn repeats_known_edit(
    WorkspaceContext { store, .. }: &WorkspaceContext,
    spool: &Spool,
    path: &str,
    parent: Option<&[u8]>,
    time: std::ops::Range<f64>,
) -> Result<bool> {
    let known = [store.latest_edit_by(path, time.end)?, spool.latest_edit(path, time.end)?];
    let latest = known.into_iter().flatten().max_by(|one, other| one.at.total_cmp(&other.at));
    let Some(edit) = latest.filter(|edit| edit.at >= time.start) else { return Ok(false) };
    let written = match edit.after.hash() {
        Some(hash) => spool.text(hash)?.or(store.versions.try_read(hash)?.map(|bytes| bytes.to_vec())),
        None => None,
    };
    Ok(!holds_edit(parent, &edit, written.as_deref()))
}
