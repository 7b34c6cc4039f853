//! What a tool's name and arguments say about the files it will change.

use super::read_only::only_reads;
use super::tools::{AFTER, BEFORE, COMMAND_LINE, EDIT_LIST, PATCH_TEXT, PATH, ToolKind, kind_of};
use crate::history::WriteScope;
use crate::patch::{PatchAction, parse_apply_patch};
use crate::record::{Fragment, ToolCall};
use serde_json::Value;
use std::collections::BTreeSet;

/// A file tool whose arguments name no path is treated like a shell command, so nothing is missed.
pub fn describe_call(key: &str, tool: &str, arguments: &Value) -> ToolCall {
    let kind = kind_of(tool);
    let command = first_text(arguments, COMMAND_LINE).filter(|_| kind == ToolKind::Shell);
    let (reach, fragments) = match kind {
        ToolKind::Passive => (WriteScope::Nowhere, Vec::new()),
        ToolKind::File if arguments["command"] == "view" => (WriteScope::Nowhere, Vec::new()),
        ToolKind::Shell if command.is_some_and(is_read_only) => (WriteScope::Nowhere, Vec::new()),
        ToolKind::Shell | ToolKind::Unknown => (WriteScope::Anywhere, Vec::new()),
        // Copilot CLI reports its patch tool as `Edit`.
        ToolKind::File if arguments.is_string() => named(patched(arguments)),
        ToolKind::File => named(replacements(arguments)),
        ToolKind::Patch => named(patched(arguments)),
    };
    let mut seen = BTreeSet::new();
    let paths = fragments.iter().map(|it| &it.path).filter(|path| seen.insert(*path)).cloned().collect();
    ToolCall {
        key: key.to_owned(),
        tool: tool.to_owned(),
        reach,
        paths,
        fragments: fragments.into_iter().filter(|it| it.before.is_some() || it.after.is_some()).collect(),
        parent: None,
        command: command.map(str::to_owned),
        confined_to: None,
        mentions: None,
    }
}

fn named(fragments: Vec<Fragment>) -> (WriteScope, Vec<Fragment>) {
    (if fragments.is_empty() { WriteScope::Anywhere } else { WriteScope::Named }, fragments)
}

pub(super) fn first_text<'a>(arguments: &'a Value, spellings: &[&str]) -> Option<&'a str> {
    spellings.iter().find_map(|name| arguments[name].as_str())
}

fn replacements(arguments: &Value) -> Vec<Fragment> {
    let listed = EDIT_LIST.iter().filter_map(|name| arguments[name].as_array()).flatten();
    let fragment = |edit: &Value| {
        let path = first_text(edit, PATH).or(first_text(arguments, PATH)).filter(|path| !path.is_empty())?;
        Some(Fragment {
            path: path.to_owned(),
            before: first_text(edit, BEFORE).map(str::to_owned),
            after: first_text(edit, AFTER).map(str::to_owned),
        })
    };
    std::iter::once(arguments).chain(listed).filter_map(fragment).collect()
}

fn patched(arguments: &Value) -> Vec<Fragment> {
    let text = arguments.as_str().or(first_text(arguments, PATCH_TEXT)).unwrap_or_default();
    let mut fragments = Vec::new();
    for file in parse_apply_patch(text).unwrap_or_default() {
        let target = file.move_to.unwrap_or_else(|| file.path.clone());
        fragments.extend([file.path, target.clone()].map(|path| Fragment {
            path,
            before: None,
            after: None,
        }));
        fragments.extend(file.hunks.into_iter().map(|hunk| Fragment {
            path: target.clone(),
            before: (file.action != PatchAction::Add).then_some(hunk.before),
            after: Some(hunk.after),
        }));
    }
    fragments
}

/// This needs no parser. The line is cut at every separator, quoted or not, so each command that the shell
/// would run begins some piece, and every piece must pass.
fn is_read_only(line: &str) -> bool {
    let line = line.replace(['\'', '"'], "").replace("2>&1", " ");
    let mut commands = (line.split([';', '&', '|', '\n', '\r']))
        .map(|piece| {
            piece.split_whitespace().filter(|word| !["2>/dev/null", ">/dev/null"].contains(word)).collect()
        })
        .filter(|words: &Vec<&str>| !words.is_empty())
        .peekable();
    commands.peek().is_some() && commands.all(|words| only_reads(&words))
}
