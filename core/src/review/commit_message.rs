//! A commit message, drafted from the prompts of the turns that it holds.

use std::cmp::Reverse;
use std::collections::BTreeSet;

const SUBJECT_CHARS: usize = 72;
const ENTRY_CHARS: usize = 200;
const MAX_FILES: usize = 8;

/// Given each turn's prompt and files, oldest first. The subject is the prompt of the turn with the most files,
/// and the body lists them all.
pub fn commit_message(turns: &[(String, &BTreeSet<String>)]) -> Option<String> {
    let (main, its_files) = turns.iter().min_by_key(|(_, files)| Reverse(files.len()))?;
    let subject = shorten(&title(main, its_files), SUBJECT_CHARS);
    let entry =
        |(prompt, files): &(String, &BTreeSet<String>)| match shorten(&title(prompt, files), ENTRY_CHARS) {
            title if turns.len() == 1 && title == subject => format!("Files: {}", listing(files)),
            title => format!("- {title} ({})", listing(files)),
        };
    Some(format!("{subject}\n\n{}", turns.iter().map(entry).collect::<Vec<_>>().join("\n")))
}

/// The prompt's first line. git would drop one that starts with `#`.
fn title(prompt: &str, files: &BTreeSet<String>) -> String {
    let mut lines = prompt.lines().map(|line| line.trim().trim_start_matches(['#', ' ']));
    match lines.find(|line| !line.is_empty()) {
        Some(line) => line.trim_end_matches(['.', '。']).to_owned(),
        None => format!("Update {}", listing(files)),
    }
}

fn listing(files: &BTreeSet<String>) -> String {
    let named = files.iter().take(MAX_FILES).map(String::as_str).collect::<Vec<_>>().join(", ");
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
