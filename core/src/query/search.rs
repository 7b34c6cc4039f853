//! `search_versions`: lines in one version, or in every version of every file that has changed.

use super::candidates::{Candidates, candidates};
use super::file::{FileHistory, Name, Named, locate};
use super::matcher::{FoundLine, Matcher};
use super::{Answer, History, Version};
use crate::paths;
use serde::Deserialize;
use std::collections::HashSet;

const PAGE: usize = 40;
/// Versions replayed at a time.
const BATCH: u32 = 512;
/// One call reads about this many bytes, then hands back a cursor.
const BUDGET: usize = 512 << 20;
/// Fetching a version takes about as long as searching this many bytes.
const VERSION_COST: usize = 24 << 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchArgs {
    query: String,
    regex: Option<bool>,
    path: Option<String>,
    sha256: Option<Name>,
    cursor: Option<String>,
}

/// Where to go on: in `path`, from version `through` down, past the first `skip` lines found.
struct Cursor {
    path: String,
    through: u32,
    skip: usize,
}

impl Cursor {
    fn start_of(path: String) -> Cursor {
        Cursor { path, through: u32::MAX, skip: 0 }
    }

    fn parse(text: &str) -> Option<Cursor> {
        let mut parts = text.splitn(3, ':').filter(|part| !part.split(['/', '\\']).any(|name| name == ".."));
        Some(Cursor {
            through: parts.next()?.parse().ok()?,
            skip: parts.next()?.parse().ok()?,
            path: parts.next()?.into(),
        })
    }
}

struct Search<'a> {
    history: &'a dyn History,
    matcher: Matcher,
    lines: Vec<String>,
    spent: usize,
}

pub fn search_versions(args: &SearchArgs, history: &dyn History) -> Answer {
    let matcher = Matcher::new(&args.query, args.regex == Some(true))?;
    let mut search = Search { history, matcher, lines: Vec::new(), spent: 0 };
    let cursor =
        args.cursor.as_ref().map(|text| Cursor::parse(text).ok_or("That is not a cursor from this tool."));
    let cursor = cursor.transpose()?;
    let rest = match (&args.path, &args.sha256) {
        (Some(path), Some(name)) => search.one_version(path, name, cursor.map_or(0, |cursor| cursor.skip))?,
        (None, Some(_)) => return Err("Give the path that the version belongs to.".into()),
        (Some(path), None) => search.all_within(&locate(path, history)?, cursor)?,
        (None, None) => search.all_within("", cursor)?,
    };
    let mut lines = search.lines;
    match rest {
        Some(Cursor { path, through, skip }) => {
            let lead = if lines.is_empty() { "No match so far. To go on" } else { "More" };
            lines.push(format!(
                "{lead}: cursor {}",
                serde_json::Value::from(format!("{through}:{skip}:{path}"))
            ));
        }
        None if lines.is_empty() => {
            lines.push("No match. Private files, and those that never changed, are not searched.".into())
        }
        None => {}
    }
    Ok(lines.join("\n"))
}

impl Search<'_> {
    fn one_version(&mut self, path: &str, name: &Name, skip: usize) -> Result<Option<Cursor>, String> {
        let file = FileHistory::open(path, self.history)?;
        let version = file.resolve(Some(name))?;
        let found = self.matcher.find(file.text(&version)?.as_bytes());
        let title = format!("{} {}", file.name(), version.label());
        self.lines.extend(
            found
                .iter()
                .skip(skip)
                .take(PAGE)
                .map(|found| format!("{title} line {}: {}", found.line, found.text)),
        );
        let skip = skip.saturating_add(PAGE);
        Ok((found.len() > skip).then_some(Cursor { path: file.path, through: 0, skip }))
    }

    /// `scope` is a file or a folder.
    fn all_within(&mut self, scope: &str, cursor: Option<Cursor>) -> Result<Option<Cursor>, String> {
        if !scope.is_empty() {
            let file = FileHistory::at(scope.into(), self.history)?;
            let first_inside = self.history.path_after(&format!("{scope}/"));
            if file.latest() == 0 && !first_inside.is_some_and(|path| paths::is_within(&path, scope)) {
                return Err(format!(
                    "The history has no changes to {}, so there is nothing to search.",
                    file.name()
                ));
            }
        }
        let mut next = cursor.or_else(|| Some(Cursor::start_of(scope.into())));
        while let Some(place) = next.filter(|place| place.path.starts_with(scope)) {
            let file = FileHistory::at(place.path.clone(), self.history).ok();
            let file = file.filter(|file| paths::is_within(&file.path, scope));
            if let Some(rest) = file.and_then(|file| self.one_file(&file, &place)) {
                return Ok(Some(rest));
            }
            next = self.history.path_after(&place.path).map(Cursor::start_of);
        }
        Ok(None)
    }

    /// Lists each distinct line once, with the newest version that has it.
    fn one_file(&mut self, file: &FileHistory, from: &Cursor) -> Option<Cursor> {
        let latest = file.latest();
        let start = from.through.min(latest);
        let (mut seen, mut listed, mut through) = (HashSet::new(), 0, start);
        let rest = |through, skip| Some(Cursor { path: file.path.clone(), through, skip });
        loop {
            let stored = self.history.stored_versions(&file.path, through, through.saturating_sub(BATCH - 1));
            let oldest = stored.first()?.number;
            if self.spent > BUDGET && listed >= from.skip {
                return rest(through, 0);
            }
            let Candidates { numbers, cost } = candidates(&stored, &self.matcher);
            self.spent = self.spent.saturating_add(cost);
            let versions =
                if numbers.is_empty() { Vec::new() } else { file.versions(through, stored.len() as u32) };
            let likely = versions.iter().filter(|version| numbers.binary_search(&version.number).is_ok());
            let mut results = self.scan(file, likely);
            // Replaying checks no hash, and a damaged version must not hide the lines of those before it.
            if results.len() < numbers.len() {
                results = self.scan(file, versions.iter());
            }
            for (version, found) in results {
                let fresh: Vec<&FoundLine> =
                    found.iter().filter(|found| !seen.contains(&found.text)).collect();
                for FoundLine { line, text } in fresh {
                    if self.lines.len() == PAGE {
                        return rest(start, listed);
                    }
                    listed += 1;
                    if listed > from.skip {
                        let gone =
                            if version.number < latest && start == latest { ", since removed" } else { "" };
                        self.lines.push(format!(
                            "{} {} line {line}{gone}: {text}",
                            file.name(),
                            Named::from(version).label()
                        ));
                    }
                }
                seen.extend(found.into_iter().map(|found| found.text));
            }
            through = Some(oldest - 1).filter(|older| *older > 0)?;
        }
    }

    /// Reads oldest first, since the store builds each version from the one before, and answers newest first.
    fn scan<'v>(
        &mut self,
        file: &FileHistory,
        versions: impl DoubleEndedIterator<Item = &'v Version>,
    ) -> Vec<(&'v Version, Vec<FoundLine>)> {
        let mut results: Vec<(&Version, Vec<FoundLine>)> = Vec::new();
        for version in versions.rev() {
            let Ok(text) = file.text(&version.into()) else { continue };
            self.spent = self.spent.saturating_add(text.len() + VERSION_COST);
            let found = self.matcher.find(text.as_bytes());
            // Only what this version dropped is worth keeping of the one before.
            if let Some((_, earlier)) = results.last_mut() {
                let kept: HashSet<&str> = found.iter().map(|found| found.text.as_str()).collect();
                earlier.retain(|found| !kept.contains(found.text.as_str()));
                earlier.shrink_to_fit();
            }
            results.push((version, found));
        }
        results.reverse();
        results
    }
}
