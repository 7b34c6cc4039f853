//! Whether a text parses, and where it does not.

mod builder;
mod data;
mod data_outline;
mod javascript;
mod language;
mod python;
mod rust;

pub use crate::findings::{Syntax, SyntaxProblem};
use crate::outline::Outline;
pub use language::{Language, language_of};

/// A syntax tree takes many times the memory of its text, and wasm never gives memory back.
const MAX_BYTES: usize = 4 << 20;
const MAX_ERRORS: usize = 10;
const MAX_MESSAGE_CHARS: usize = 200;

/// What a parser found: each error's byte offset and message, or why it could not tell.
type Findings = Result<Vec<(usize, String)>, &'static str>;

const TOO_DEEP: &str = "nested too deeply";

/// Some parsers recurse without a limit, so very deep nesting overflows the stack. In wasm that is a trap,
/// which the caller survives by starting a fresh instance.
pub fn check(text: &str, language: Language) -> Syntax {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let findings = match language {
        _ if text.len() > MAX_BYTES => Err("over 4 MiB"),
        Language::Json => data::json(text, false),
        Language::Jsonc => data::json(text, true),
        Language::Toml => data::toml(text),
        Language::Yaml => data::yaml(text),
        Language::Python => python::check(text),
        Language::Rust => rust::check(text),
        _ => javascript::check(text, language),
    };
    match findings {
        Err(reason) => Syntax::Unchecked { reason: reason.into() },
        Ok(found) if found.is_empty() => Syntax::Clean,
        Ok(mut found) => {
            found.sort_by_key(|(offset, _)| *offset);
            found.dedup_by_key(|(offset, _)| *offset);
            let first = found.into_iter().take(MAX_ERRORS);
            Syntax::Broken { errors: first.map(|(offset, message)| locate(text, offset, &message)).collect() }
        }
    }
}

/// Nothing unless the text parses. It has no byte order mark.
pub fn outline(text: &str, language: Language) -> Option<Outline> {
    (check(text, language) == Syntax::Clean).then(|| match language {
        Language::Json | Language::Jsonc => data_outline::json(text),
        Language::Toml => data_outline::toml(text),
        Language::Yaml => data_outline::yaml(text),
        Language::Python => python::outline(text),
        Language::Rust => rust::outline(text),
        _ => javascript::outline(text, language),
    })
}

fn locate(text: &str, offset: usize, message: &str) -> SyntaxProblem {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    SyntaxProblem {
        line: before.matches('\n').count() as u32 + 1,
        column: before[line_start..].chars().count() as u32 + 1,
        message: message.lines().next().unwrap_or_default().chars().take(MAX_MESSAGE_CHARS).collect(),
    }
}
