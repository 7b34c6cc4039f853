//! A commit message, drafted from the prompts of the turns that were kept and are not yet committed.

use crate::history::{Author, Edit, Status, Turn};
use crate::wire::{apply, wire};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const SUBJECT_CHARS: usize = 72;
const ENTRY_CHARS: usize = 200;
const MAX_FILES: usize = 8;

/// A path that differs from the last commit.
#[apply(wire)]
pub struct Uncommitted {
    pub path: String,
    /// When the last commit that changed it was made.
    pub committed_at: Option<f64>,
}

/// The subject is the prompt of the turn with the most files; the body lists each turn's prompt and files.
pub fn commit_message(turns: &[Turn], edits: &[Edit], uncommitted: &[Uncommitted]) -> Option<String> {
    // git counts whole seconds.
    let open_since: HashMap<&str, f64> = uncommitted
        .iter()
        .map(|file| (&*file.path, file.committed_at.map_or(0.0, |at| at + 1000.0)))
        .collect();
    let mut files: BTreeMap<u32, BTreeSet<&str>> = BTreeMap::new();
    for edit in edits.iter().filter(|edit| is_kept(edit)) {
        if let Some(turn) = edit.turn.filter(|_| open_since.get(&*edit.path).is_some_and(|at| edit.at >= *at))
        {
            files.entry(turn).or_default().insert(&edit.path);
        }
    }
    let kept: Vec<(&Turn, &BTreeSet<&str>)> =
        turns.iter().filter_map(|turn| Some((turn, files.get(&turn.turn)?))).collect();

    let (main, its_files) = kept.iter().min_by_key(|(turn, files)| (Reverse(files.len()), turn.turn))?;
    let subject = shorten(&title(main, its_files), SUBJECT_CHARS);
    let entry = |(turn, files): &(&Turn, &BTreeSet<&str>)| match shorten(&title(turn, files), ENTRY_CHARS) {
        title if kept.len() == 1 && title == subject => format!("Files: {}", listing(files)),
        title => format!("- {title} ({})", listing(files)),
    };
    Some(format!("{subject}\n\n{}", kept.iter().map(entry).collect::<Vec<_>>().join("\n")))
}

fn is_kept(edit: &Edit) -> bool {
    let mut statuses = edit.review.hunks.values().chain([&edit.review.status]);
    matches!(edit.author, Author::Agent | Author::Uncertain) && statuses.any(|status| *status == Status::Kept)
}

/// The prompt's first line. git would drop one that starts with `#`.
fn title(turn: &Turn, files: &BTreeSet<&str>) -> String {
    let mut lines = turn.prompt.lines().map(|line| line.trim().trim_start_matches(['#', ' ']));
    match lines.find(|line| !line.is_empty()) {
        Some(line) => line.trim_end_matches(['.', '。']).to_owned(),
        None => format!("Update {}", listing(files)),
    }
}

fn listing(files: &BTreeSet<&str>) -> String {
    let named = files.iter().take(MAX_FILES).copied().collect::<Vec<_>>().join(", ");
    if files.len() > MAX_FILES { format!("{named} and {} more", files.len() - MAX_FILES) } else { named }
}

/// Cuts at a word where there is one near the limit.
fn shorten(text: &str, limit: usize) -> String {
    if text.chars().count() <= limit {
        return text.to_owned();
    }
    let start: String = text.chars().take(limit - 1).collect();
    let end = start.rfind(' ').filter(|&space| space > start.len() / 2).unwrap_or(start.len());
    format!("{}…", &start[..end])
}
