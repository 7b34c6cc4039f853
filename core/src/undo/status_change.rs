//! Changes of status, kept so that redo can take them back and the agent can be told of them.

use crate::history::{Edit, Review, Status};
use crate::review::comments::lines_text;
use crate::review::net_change::NetChange;
use crate::rows::Span;
use crate::wire::{apply, wire};
use std::collections::{BTreeMap, BTreeSet};

const MAX_FILES_IN_NOTE: usize = 30;
const MAX_REASON_CHARS: usize = 2000;

#[apply(wire)]
pub struct StatusChange {
    pub edit: u32,
    pub turn: Option<u32>,
    /// The paths that the change had and that its undo wrote; the name it was shown under comes first.
    pub paths: Vec<String>,
    /// It is of a file, not of a folder or of edits that cancel out.
    pub listed: bool,
    pub before: Review,
    pub after: Review,
    /// When it was taken back, if all that is left of it is for the agent to hear of that.
    pub redone_at: Option<f64>,
    /// The user's, for the agent.
    pub reason: Option<String>,
    /// If one hunk was undone, its changed lines in the file as the change left it.
    pub lines: Option<Span>,
}

impl StatusChange {
    pub(super) fn all(net: &NetChange, review: &Review, written: String) -> Vec<StatusChange> {
        let mut paths: Vec<String> = net.paths().map(str::to_owned).collect();
        if !paths.contains(&written) {
            paths.push(written);
        }
        let listed = net.is_listed();
        (net.edits.iter())
            .map(|edit| StatusChange {
                paths: paths.clone(),
                listed,
                ..StatusChange::of(edit, review.clone())
            })
            .collect()
    }

    /// One that no list shows.
    pub(super) fn of(edit: &Edit, after: Review) -> StatusChange {
        StatusChange {
            edit: edit.id,
            turn: edit.turn,
            paths: vec![edit.path.clone()],
            listed: false,
            before: edit.review.clone(),
            after,
            redone_at: None,
            reason: None,
            lines: None,
        }
    }

    pub(super) fn explain(marks: &mut [StatusChange], reason: Option<&str>, lines: Option<Span>) {
        let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
        for mark in marks.iter_mut().filter(|mark| mark.listed) {
            (mark.reason, mark.lines) =
                (reason.map(|reason| reason.chars().take(MAX_REASON_CHARS).collect()), lines);
        }
    }

    /// Takes this mark back out of a review, leaving the decisions made since.
    fn take_back(&self, review: &mut Review) {
        if self.before.status != self.after.status {
            review.status = self.before.status;
        }
        for key in self.before.hunks.keys().chain(self.after.hunks.keys()) {
            match self.before.hunks.get(key) {
                earlier if earlier == self.after.hunks.get(key) => {}
                Some(status) => drop(review.hunks.insert(key.clone(), *status)),
                None => drop(review.hunks.remove(key)),
            }
        }
    }
}

/// The edits as they are once these marks, given oldest first, are redone.
pub fn lift_marks(edits: Vec<Edit>, marks: &[StatusChange]) -> Vec<Edit> {
    let mut edits: BTreeMap<u32, Edit> = edits.into_iter().map(|edit| (edit.id, edit)).collect();
    for mark in marks.iter().rev() {
        if let Some(edit) = edits.get_mut(&mark.edit) {
            mark.take_back(&mut edit.review);
        }
    }
    edits.into_values().collect()
}

/// What is said of one file.
#[derive(Default)]
struct Notice<'a> {
    is_in_part: bool,
    /// Where the file is afterwards, if not under the name that the agent knows.
    new_name: Option<&'a str>,
    lines: BTreeSet<(u32, String)>,
    reasons: BTreeSet<&'a str>,
}

fn file_list(files: &BTreeMap<&str, Notice>) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let mut said = BTreeSet::new();
    let line = |(path, Notice { is_in_part, new_name, lines, reasons }): (&&str, &Notice)| {
        let lines: Vec<&str> = lines.iter().map(|(_, text)| &**text).collect();
        let part = match is_in_part {
            true if lines.is_empty() => " (in part)".to_owned(),
            true => format!(" (in part): lines {} as you left them", lines.join(", ")),
            false => String::new(),
        };
        let because = |reason: &&str| match said.insert(reason.to_string()) {
            true => format!(", because: {}", quoted(reason)),
            false => ", for the same reason".to_owned(),
        };
        let now = new_name.map(|name| format!(" (now {})", quoted(name))).unwrap_or_default();
        format!("- {}{now}{part}{}\n", quoted(path), reasons.iter().map(because).collect::<String>())
    };
    let mut list: String = files.iter().take(MAX_FILES_IN_NOTE).map(line).collect();
    if files.len() > MAX_FILES_IN_NOTE {
        list += &format!("- and {} more\n", files.len() - MAX_FILES_IN_NOTE);
    }
    list
}

/// What to tell an agent about the undos and redos, oldest first, of its changes.
pub fn note_for_agent(marks: &[StatusChange]) -> Option<String> {
    let latest: BTreeMap<u32, &StatusChange> =
        marks.iter().filter(|mark| mark.listed).map(|mark| (mark.edit, mark)).collect();
    let (mut undone, mut redone) = (BTreeMap::<&str, Notice>::new(), BTreeMap::new());
    for mark in marks.iter().filter(|mark| mark.listed) {
        let (path, latest) = (&*mark.paths[0], latest[&mark.edit]);
        if latest.redone_at.is_some() {
            redone.insert(path, Notice::default());
        } else if mark.redone_at.is_none() {
            let notice = undone.entry(path).or_default();
            notice.is_in_part = latest.after.status != Status::Undone;
            notice.new_name = mark.paths[1..].last().filter(|_| !notice.is_in_part).map(String::as_str);
            notice.lines.extend(mark.lines.map(|lines| (lines.start, lines_text(lines))));
            notice.reasons.extend(mark.reason.as_deref());
        }
    }
    let undone = (!undone.is_empty()).then(|| {
        format!(
            "The user undid changes that you made to these files:\n{}\
             Read them again before you edit them, and do not repeat those changes unless asked.",
            file_list(&undone)
        )
    });
    let redone = (!redone.is_empty()).then(|| {
        format!(
            "The user brought back changes of yours that had been undone, in these files:\n{}\
             Read them again before you edit them.",
            file_list(&redone)
        )
    });
    undone.into_iter().chain(redone).reduce(|one, other| format!("{one}\n\n{other}"))
}

pub(super) fn paths_of<'a>(marks: impl Iterator<Item = &'a StatusChange>) -> BTreeSet<&'a str> {
    marks.flat_map(|mark| &mark.paths).map(String::as_str).collect()
}
