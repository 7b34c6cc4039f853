//! Lines of a file as people name them: `a.ts`, `a.ts:7` or `a.ts:7-12`.

use crate::exit::{Result, failure};
use turnback_core::rows::Span;

/// The path, and the lines if any are named.
pub fn parse(typed: &str) -> Result<(&str, Option<Span>)> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (path, lines) = typed.rsplit_once(':').unwrap_or_default();
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    if path.is_empty() || !is_number(first) || !is_number(last) {
        return Ok((typed, None));
    }
    match [first, last].map(|number| number.parse().unwrap_or(u32::MAX)) {
        [first, last] if (1..=last).contains(&first) => Ok((path, Some(Span::from(first - 1..last)))),
        _ => Err(failure("Lines are counted from 1, and given as PATH:7 or PATH:7-12.")),
    }
}
