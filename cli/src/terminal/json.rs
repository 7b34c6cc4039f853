use super::{plain, print};
use serde::Serialize;

pub fn print_json(value: &impl Serialize) {
    // Each value has a line of its own, and a string would end with its quote.
    for line in serde_json::to_string_pretty(value).expect("plain data serialises").lines() {
        let (member, comma) = line.strip_suffix(',').map_or((line, ""), |member| (member, ","));
        // A time is a whole number. JSON escapes only the first block of control characters itself.
        print(plain(member.strip_suffix(".0").unwrap_or(member)) + comma);
    }
}
