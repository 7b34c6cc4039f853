//! Keeps secrets out of exports and agents' tools. Each is replaced by a note such as
//! `[withheld: GitHub token]`, and lines keep their numbers. Plain scans: nothing is compiled or cached.

mod copies;
mod formats;
mod names;
#[cfg(test)]
mod tests;
mod values;

pub use copies::{Fingerprints, fingerprint};
pub use names::is_private_by_name;

use crate::text;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub struct Filtered<'a> {
    pub text: Cow<'a, str>,
    /// The kinds of secret that were taken out, each once.
    pub withheld: Vec<&'static str>,
}

struct Secret {
    place: Range<usize>,
    kind: &'static str,
}

/// For a file's text. Filter it whole, before it is cut or searched: a key spans lines.
pub fn filter_text(text: &str) -> Filtered<'_> {
    replace(text, formats::find(text).chain(values::find(text, values::Source::File)).collect())
}

/// For a file's bytes in any encoding. Nothing if they hold no secret; else the result is UTF-8.
pub fn filter_file(bytes: &[u8]) -> Option<Filtered<'static>> {
    let decoded = text::decoded(bytes);
    let Filtered { text, withheld } = filter_text(&decoded);
    (!withheld.is_empty()).then(|| Filtered { text: text.into_owned().into(), withheld })
}

/// For a prompt, a command line or a message. It is stricter, since `KEY=abc` there is no code.
pub fn filter_prompt(text: &str) -> Filtered<'_> {
    filter_prompt_beside(text, &[])
}

/// The same, and also whatever it shares with the contents of the private files that its turn wrote.
pub fn filter_prompt_beside<'a>(text: &'a str, private_files: &[&[u8]]) -> Filtered<'a> {
    let mut secrets: Vec<Secret> = formats::find(text).collect();
    secrets.extend(values::find(text, values::Source::Prompt));
    secrets.extend(values::written_to_private_files(text));
    for file in private_files {
        secrets.extend(values::shared_with(text, &text::decoded(file)));
    }
    replace(text, secrets)
}

fn replace(text: &str, mut secrets: Vec<Secret>) -> Filtered<'_> {
    if secrets.is_empty() {
        return Filtered { text: text.into(), withheld: Vec::new() };
    }
    secrets.sort_by_key(|secret| secret.place.start);
    let (mut result, mut withheld, mut done) = (String::new(), Vec::new(), 0);
    for Secret { place, kind } in secrets {
        if place.start >= done {
            result += &format!("{}[withheld: {kind}]", &text[done..place.start]);
            withheld.extend((!withheld.contains(&kind)).then_some(kind));
            done = place.start;
        }
        result.extend(text[done..place.end.max(done)].chars().filter(|it| matches!(it, '\r' | '\n')));
        done = done.max(place.end);
    }
    Filtered { text: (result + &text[done..]).into(), withheld }
}

/// How many bytes at the start of `text` are of one class. It stops at a character's edge if the class takes
/// all or none of the bytes past ASCII.
fn run_length(text: &str, class: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|byte| class(*byte)).count()
}
