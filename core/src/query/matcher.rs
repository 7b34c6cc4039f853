//! Finding lines, in time that is linear in the text whatever the pattern.

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

const MAX_QUERY_BYTES: usize = 1000;
const EXCERPT_BYTES: usize = 240;

pub struct FoundLine {
    /// Counted from 1.
    pub line: u32,
    /// The line, trimmed; of a long one, the part around the match.
    pub text: String,
}

/// Ignores case unless the query has a capital letter.
pub struct Matcher {
    first: Regex,
    others: Vec<Regex>,
    is_by_line: bool,
}

impl Matcher {
    /// `query` is words that must all be on a line, or with `regex` a pattern.
    pub fn new(query: &str, regex: bool) -> Result<Matcher, String> {
        if query.len() > MAX_QUERY_BYTES {
            return Err(format!("The query is longer than {MAX_QUERY_BYTES} bytes."));
        }
        let mut patterns: Vec<String> = match regex {
            true if !query.is_empty() => vec![query.to_owned()],
            _ => query.split_whitespace().map(regex::escape).collect(),
        };
        // The longest word is likely the rarest, so it does the scanning.
        patterns.sort_by_key(String::len);
        let escaped = |at: usize| regex && query[..at].ends_with('\\');
        let exact_case = query.char_indices().any(|(at, letter)| letter.is_uppercase() && !escaped(at));
        let compile = |pattern: &String| {
            let built =
                RegexBuilder::new(pattern).case_insensitive(!exact_case).multi_line(true).crlf(true).build();
            built.map_err(|error| {
                let text = error.to_string();
                let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
                format!("Invalid regular expression: {cause}")
            })
        };
        let mut others = patterns.iter().map(compile).collect::<Result<Vec<_>, _>>()?;
        let first = others.pop().ok_or("The query is empty.")?;
        let mut parser = ParserBuilder::new().utf8(false).multi_line(true).crlf(true).build();
        let is_by_line = parser.parse(first.as_str()).is_ok_and(|pattern| stays_in_line(&pattern));
        Ok(Matcher { first, others, is_by_line })
    }

    /// Whether a line matches or not wherever it stands, whatever the lines around it are.
    pub fn is_by_line(&self) -> bool {
        self.is_by_line
    }

    /// The lines of UTF-8 `text` on which a match begins.
    pub fn find(&self, text: &[u8]) -> Vec<FoundLine> {
        let is_newline = |byte: &u8| *byte == b'\n';
        let (mut found, mut from, mut number) = (vec![], 0, 1);
        while from < text.len() {
            let Some(hit) = self.first.find_at(text, from).filter(|hit| hit.start() < text.len()) else {
                break;
            };
            let skipped = &text[from..hit.start()];
            let start = from + skipped.iter().rposition(is_newline).map_or(0, |at| at + 1);
            let end =
                text[hit.start()..].iter().position(is_newline).map_or(text.len(), |at| hit.start() + at);
            number += skipped.iter().filter(|byte| is_newline(byte)).count() as u32;
            if self.others.iter().all(|word| word.is_match(&text[start..end])) {
                found.push(FoundLine { line: number, text: excerpt(&text[start..end], hit.start() - start) });
            }
            (from, number) = (end + 1, number + 1);
        }
        found
    }
}

fn stays_in_line(pattern: &Hir) -> bool {
    match pattern.kind() {
        HirKind::Literal(literal) => !literal.0.contains(&b'\n'),
        HirKind::Class(Class::Unicode(class)) => {
            !class.iter().any(|range| (range.start()..=range.end()).contains(&'\n'))
        }
        HirKind::Class(Class::Bytes(class)) => {
            !class.iter().any(|range| (range.start()..=range.end()).contains(&b'\n'))
        }
        HirKind::Look(look) => !matches!(look, Look::Start | Look::End),
        other => other.subs().iter().all(stays_in_line),
    }
}

fn excerpt(line: &[u8], at: usize) -> String {
    let line = String::from_utf8_lossy(line);
    let lead = if line.len() > EXCERPT_BYTES { at.saturating_sub(EXCERPT_BYTES / 3) } else { 0 };
    let (start, end) = (line.floor_char_boundary(lead), line.floor_char_boundary(lead + EXCERPT_BYTES));
    let mark = |cut: bool| if cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), line[start..end].trim(), mark(end < line.len()))
}
