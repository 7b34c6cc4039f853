//! The engine's answers as lines for a terminal.

pub mod conflict;
pub mod diff;
pub mod notice;
pub mod outcome;
mod phrases;
pub mod turn;

pub use phrases::gap_text;

use crate::native::utc_offset;
use crate::terminal::{Style, paint};
use turnback_core::review::Counts;

pub fn plural(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or_default();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn mebibytes(bytes: f64) -> String {
    format!("{:.1} MiB", bytes / f64::from(1 << 20))
}

/// Local time, to the minute.
pub fn time_text(at: f64) -> String {
    turnback_core::time::minute_text(at, utc_offset)
}

pub fn counts_text(Counts { added, removed, approximate }: Counts) -> String {
    let about = if approximate { "~" } else { "" };
    let added = paint(Style::Green, format_args!("+{about}{added}"));
    format!("{added} {}", paint(Style::Red, format_args!("−{about}{removed}")))
}

/// Those that apply, on one line.
pub fn join_facts(facts: impl IntoIterator<Item = Option<String>>, separator: &str) -> String {
    facts.into_iter().flatten().collect::<Vec<_>>().join(separator)
}

/// The lines of the first few items, and how many more there are.
pub fn capped<Item>(
    items: &[Item],
    limit: usize,
    indent: &str,
    text: impl Fn(&Item) -> Vec<String>,
) -> Vec<String> {
    let rest = items.len().saturating_sub(limit);
    let more = (rest > 0).then(|| paint(Style::Dim, format_args!("{indent}and {rest} more")));
    items.iter().take(limit).flat_map(text).chain(more).collect()
}
