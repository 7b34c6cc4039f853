//! `read_version` and `check_version`.

use super::file::{FileHistory, Name};
use super::wording::{PAGE_BYTES, cut, status};
use super::{Answer, History, Syntax};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadArgs {
    path: String,
    sha256: Name,
    lines: Option<Lines>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "lines is a range such as \"10-50\"")]
enum Lines {
    One(usize),
    Pair(usize, usize),
    Text(String),
}

impl Lines {
    /// The first and the last, counted from 1.
    fn bounds(&self) -> Option<(usize, usize)> {
        let (first, last) = match self {
            Lines::One(line) => (*line, *line),
            Lines::Pair(first, last) => (*first, *last),
            Lines::Text(text) => {
                let (first, last) = text.split_once(['-', ':', ',']).unwrap_or((text, text));
                (
                    first.trim().parse().ok()?,
                    if last.is_empty() { usize::MAX } else { last.trim().parse().ok()? },
                )
            }
        };
        (1..=last).contains(&first).then_some((first, last))
    }
}

pub fn read_version(args: &ReadArgs, history: &dyn History) -> Answer {
    let bounds = args.lines.as_ref().map_or(Some((1, usize::MAX)), Lines::bounds);
    let (first, last) =
        bounds.ok_or("Lines are counted from 1, and given as \"10-50\", \"10-\" or \"10\".")?;
    let file = FileHistory::open(&args.path, history)?;
    let version = file.resolve(Some(&args.sha256))?;
    let text = file.text(&version)?;
    let (title, total) = (format!("{} {}", file.name(), version.label()), text.lines().count());
    if total == 0 {
        return Ok(format!("{title} is empty."));
    }
    if first > total {
        return Err(format!("{title} ends at line {total}."));
    }

    let (mut body, mut next, last) = (String::new(), first, last.min(total));
    for line in text.lines().take(last).skip(first - 1) {
        if body.len() >= PAGE_BYTES {
            body += &format!("\nMore: lines \"{next}-{last}\".");
            break;
        }
        body += &format!("\n{next}\t{}", cut(line));
        next += 1;
    }
    Ok(format!("{title}, lines {first}-{} of {total}:{body}", next - 1))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckArgs {
    path: String,
    sha256: Option<Name>,
}

pub fn check_version(args: &CheckArgs, history: &dyn History) -> Answer {
    let file = FileHistory::open(&args.path, history)?;
    let version = file.resolve(args.sha256.as_ref())?;
    file.bytes(&version)?;
    let verdict = match file.syntax(&version.state) {
        Syntax::Broken { errors } => errors.iter().fold("syntax errors".to_owned(), |text, error| {
            format!("{text}\n{}:{}: {}", error.line, error.column, error.message)
        }),
        other => status(&other),
    };
    Ok(format!("{} {}: {verdict}", file.name(), version.label()))
}
