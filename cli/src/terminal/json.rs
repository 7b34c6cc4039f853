use super::{plain, print_all};
use serde::Serialize;

/// As the SDK's answers look in JavaScript: whole numbers have no fraction, and what is missing is left out.
pub fn print_json(value: &impl Serialize) {
    let json = serde_json::to_string_pretty(value).expect("plain data serialises");
    let mut lines: Vec<String> = Vec::new();
    // Each value has a line of its own, and a string would end with its quote.
    for line in json.lines() {
        let (member, comma) = line.strip_suffix(',').map_or((line, ""), |member| (member, ","));
        if !member.ends_with(": null") {
            // JSON escapes only the first block of control characters itself.
            lines.push(plain(member.strip_suffix(".0").unwrap_or(member)) + comma);
        } else if let Some(previous) = lines.last_mut().filter(|_| comma.is_empty()) {
            previous.truncate(previous.trim_end_matches(',').len());
        }
    }
    print_all(lines);
}
