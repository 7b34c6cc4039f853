//! `diff_versions`.

use super::file::{FileHistory, Name, Named};
use super::wording::{PAGE_BYTES, cut, page_index, status};
use super::{Answer, History};
use crate::file_diff::FileDiff;
use crate::history::State;
use crate::patch::push_hunks;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiffArgs {
    path: String,
    from: Name,
    to: Option<Name>,
    page: Option<u32>,
}

pub fn diff_versions(args: &DiffArgs, history: &dyn History) -> Answer {
    let file = FileHistory::open(&args.path, history)?;
    let (before, after) = (file.resolve(Some(&args.from))?, file.resolve(args.to.as_ref())?);
    let heading = |marker: &str, side: &Named| {
        let about =
            if side.state.is_listed() { status(&file.syntax(&side.state)) } else { "no such file".into() };
        format!("{marker} {} {}: {about}", file.name(), side.label())
    };
    let headings = [heading("---", &before), heading("+++", &after)].join("\n");
    if before.state.hash().is_some() && before.state.hash() == after.state.hash() {
        return Ok(format!("{headings}\nThe two are the same."));
    }

    let text = |side: &Named| match side.state {
        State::Absent | State::Folder { .. } => Ok(Rc::default()),
        _ => file.text(side).map(|text| Rc::from(text.into_bytes())),
    };
    let diff = FileDiff::new(text(&before)?, text(&after)?);
    if diff.hunks().is_empty() {
        let are_hidden = String::from_utf8_lossy(diff.lines().1.all()).contains("[withheld: ");
        return Ok(format!(
            "{headings}\nNo line differs{}.",
            if are_hidden { ", except in what is withheld" } else { "" }
        ));
    }
    if diff.only_line_endings() {
        return Ok(format!("{headings}\nOnly the line ends differ."));
    }

    let mut patch = Vec::new();
    push_hunks(&mut patch, &diff);
    let mut pages = vec![String::new()];
    for line in String::from_utf8_lossy(&patch).lines() {
        match pages.last_mut() {
            Some(page) if page.len() < PAGE_BYTES => page.extend(["\n", &cut(line)]),
            _ => pages.push(format!("\n{}", cut(line))),
        }
    }
    let index = page_index(args.page)? as usize;
    let page = pages.get(index).ok_or_else(|| format!("The diff ends at page {}.", pages.len()))?;
    let more = (index + 1 < pages.len()).then(|| format!("\nMore: page {} of {}.", index + 2, pages.len()));
    Ok(format!("{headings}{page}{}", more.unwrap_or_default()))
}
