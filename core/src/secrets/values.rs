//! Secrets that are known by where they stand: after a telling name, or on their way into a private file.

use super::{Secret, is_private_by_name, run_length};
use std::collections::HashSet;
use std::ops::Range;

const KIND: &str = "secret value";
const PRIVATE_TEXT: &str = "text of a private file";
const MAX_VALUE_BYTES: usize = 4096;
/// Shorter values, such as `true` or a port, are in any prompt by chance.
const MIN_SHARED_BYTES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    File,
    Prompt,
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// Each word of the text, with where it ends.
fn words(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut end = 0;
    text.as_bytes().chunk_by(|one, next| is_name_byte(*one) == is_name_byte(*next)).filter_map(move |run| {
        end += run.len();
        is_name_byte(run[0]).then(|| (&text[end - run.len()..end], end))
    })
}

pub(super) fn find(text: &str, source: Source) -> impl Iterator<Item = Secret> {
    words(text).filter_map(move |(name, end)| {
        let place = match name {
            "Bearer" | "Basic" => value_at(text, end + 1)
                .filter(|place| text[end..].starts_with(' ') && looks_random(&text[place.clone()])),
            "-u" | "--user" if source == Source::Prompt => {
                let place = value_at(text, end + 1)?;
                let (user, password) = text[place.clone()].split_once(':')?;
                // `docker run -u 1000:1000` names a group.
                (password.parse::<u32>().is_err() && !is_placeholder(password))
                    .then_some(place.start + user.len() + 1..place.end)
            }
            _ if names_secret(name, source) => assigned(text, name, end, source),
            _ => None,
        };
        Some(Secret { place: place?, kind: KIND })
    })
}

fn names_secret(name: &str, source: Source) -> bool {
    const ENDINGS: [&str; 7] =
        ["password", "passwd", "passphrase", "secret", "token", "credential", "credentials"];
    const KEYS: [&str; 9] =
        ["api", "access", "secret", "private", "account", "auth", "signing", "master", "encryption"];
    fn before<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
        let (rest, end) = name.split_at(name.len().checked_sub(ending.len())?);
        end.eq_ignore_ascii_case(ending).then_some(rest)
    }
    let is_own_word = |rest: &str| rest.is_empty() || rest.ends_with(['_', '-']);
    let is_qualified =
        |rest: &str| KEYS.iter().any(|word| before(rest.trim_end_matches(['_', '-']), word).is_some());
    ENDINGS.iter().any(|ending| before(name, ending).is_some())
        || ["pass", "pwd", "pw", "auth"].iter().any(|ending| before(name, ending).is_some_and(is_own_word))
        || before(name, "key").is_some_and(|rest| {
            is_qualified(rest) || (is_own_word(rest) && (source == Source::Prompt || name.ends_with("KEY")))
        })
}

/// The value that a secret's name is given, unless it is code or a stand-in.
fn assigned(text: &str, name: &str, end: usize, source: Source) -> Option<Range<usize>> {
    let after_name = text[end..].trim_start_matches(['"', '\'', '\\', ']']);
    let spaced = after_name.trim_start_matches([' ', '\t']);
    let is_flag = source == Source::Prompt && name.starts_with("--");
    let signs: &[&str] = if source == Source::File { &[":=", "=>", "=", ":"] } else { &["=", ":", "is "] };
    let rest = signs.iter().find_map(|sign| spaced.strip_prefix(sign)).or(is_flag.then_some(spaced))?;
    let start = text.len() - rest.trim_start_matches([' ', '\t']).len();
    let place = value_at(text, start)?;
    let value = &text[place.clone()];
    let (is_quoted, is_tight) = (place.start > start, &text[end..start] == "=");
    let is_mixed =
        || value.bytes().any(|it| it.is_ascii_digit()) && value.bytes().any(|it| it.is_ascii_alphabetic());
    let is_variable = is_tight && !name.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_secret = match source {
        _ if is_placeholder(value) => false,
        Source::Prompt => {
            is_tight || (is_flag && !value.starts_with('-')) || (value.len() >= 6 && is_mixed())
        }
        Source::File if value.contains([' ', '(']) => false,
        Source::File if is_quoted || is_variable => value.len() >= 8 && is_mixed(),
        Source::File => looks_random(value) && !value.contains('.'),
    };
    is_secret.then_some(place)
}

/// A quoted string's inside, or a bare word.
fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = text.get(start..)?;
    let rest = &rest[..rest.floor_char_boundary(MAX_VALUE_BYTES)];
    let quote = ["\\\"", "\"", "'", "`"].into_iter().find(|quote| rest.starts_with(quote)).unwrap_or("");
    let inside = &rest[quote.len()..];
    let closed = inside.lines().next().filter(|_| !quote.is_empty()).and_then(|line| line.find(quote));
    let length = closed.unwrap_or_else(|| run_length(inside, |byte| !b" \t\r\n\"'`,;&|>\\".contains(&byte)));
    (length > 0).then(|| start + quote.len()..start + quote.len() + length)
}

pub(super) fn is_placeholder(value: &str) -> bool {
    value.is_empty()
        || value.starts_with(['$', '<', '{', '%', '[', '='])
        || value.bytes().all(|byte| b"*xX.".contains(&byte))
}

/// Names have few digits, and have them together.
fn looks_random(value: &str) -> bool {
    let groups = value.split(|it: char| !it.is_ascii_digit()).filter(|group| !group.is_empty()).count();
    let humps =
        value.as_bytes().windows(2).filter(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
    value.len() >= 16 && (groups >= 3 || (groups >= 1 && humps.count() * 6 > value.len()))
}

/// What `echo`, `printf` or a here-document puts into a file with a secret's name.
pub(super) fn written_to_private_files(text: &str) -> Vec<Secret> {
    let (mut found, mut source, mut searched) = (Vec::new(), None, 0);
    let marks = text.match_indices('>').chain(text.match_indices("tee "));
    let mut marks: Vec<(usize, usize)> = marks.map(|(at, mark)| (at, at + mark.len())).collect();
    marks.sort_unstable();
    for (at, end) in marks {
        if at < searched {
            continue;
        }
        let writers = words(&text[searched..at]).filter(|(word, _)| matches!(*word, "echo" | "printf"));
        source = writers.last().map(|(_, end)| searched + end + 1).or(source);
        let rest = text[end..].trim_start_matches([' ', '>']).trim_start_matches("-a ");
        searched = text.len() - rest.len();
        let target = value_at(text, searched).map_or("", |place| text[place].trim_start_matches(['/', '~']));
        if target.is_empty() || !is_private_by_name(target) {
            continue;
        }
        let line_end = rest.find('\n').map_or(text.len(), |length| searched + length);
        let line_start = text[..at].rfind('\n').map_or(0, |feed| feed + 1);
        let place = match text[line_start..line_end].find("<<") {
            Some(mark) => {
                searched = text.len();
                line_start + mark + 2..text.len()
            }
            None => source.take().map_or(0..0, |start| start..text[..at].trim_end_matches([' ', '|']).len()),
        };
        found.extend((!place.is_empty()).then_some(Secret { place, kind: PRIVATE_TEXT }));
    }
    found
}

/// Where the prompt has one of the file's values: what follows a line's `=` or `:`, or else the whole line.
pub(super) fn shared_with(text: &str, file: &str) -> Vec<Secret> {
    let values: HashSet<&str> = (file.lines())
        .map(|line| line.split_once(['=', ':']).map_or(line, |(_, value)| value))
        .map(|value| value.trim_matches([' ', '\t', '"', '\'', ',', ';']))
        .filter(|value| value.len() >= MIN_SHARED_BYTES)
        .collect();
    let matches = values.into_iter().flat_map(|value| text.match_indices(value));
    matches.map(|(at, value)| Secret { place: at..at + value.len(), kind: PRIVATE_TEXT }).collect()
}
