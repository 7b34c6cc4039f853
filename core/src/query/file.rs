//! One file's history. Every question reaches contents through `FileHistory`, which exists only for a
//! path that may be shown, and only by a version of that same path.

use super::wording::{short, shown};
use super::{History, Syntax, Version, VersionFilter};
use crate::history::{Author, State};
use crate::{paths, secrets, text};
use serde::Deserialize;
use std::rc::Rc;

/// Fewer digits than this, with no letter among them, are a number and never the start of a hash.
const MIN_DIGITS_IN_PREFIX: usize = 6;
/// How many later versions are looked at to tell whether a turn went on with a file.
pub const LOOKAHEAD: u32 = 10;
/// The search for a clean version stops at this many, so that a file that never parsed stays quick.
const MAX_CHECKED: u32 = 200;

/// A sha256, the start of one, or a number.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a version is a sha256, the start of one, or its number in the timeline")]
pub enum Name {
    Number(u64),
    Text(String),
}

/// A version that a name stood for.
pub struct Named {
    /// Missing for what is on disk.
    pub number: Option<u32>,
    pub state: State,
}

impl Named {
    pub fn label(&self) -> String {
        match (self.number, self.state.hash()) {
            (Some(number), Some(hash)) => format!("#{number} ({})", short(hash)),
            (Some(number), None) => format!("#{number}"),
            (None, Some(hash)) => format!("on disk ({})", short(hash)),
            (None, None) => "on disk".into(),
        }
    }
}

impl From<&Version> for Named {
    fn from(version: &Version) -> Named {
        Named { number: Some(version.number), state: version.state().clone() }
    }
}

pub struct FileHistory<'a> {
    pub path: String,
    pub history: &'a dyn History,
}

impl<'a> FileHistory<'a> {
    pub fn open(typed: &str, history: &'a dyn History) -> Result<Self, String> {
        Self::at(locate(typed, history)?, history)
    }

    /// For a path as the record spells it.
    pub fn at(path: String, history: &'a dyn History) -> Result<Self, String> {
        let file = FileHistory { path, history };
        file.check_public().map(|()| file)
    }

    fn check_public(&self) -> Result<(), String> {
        if paths::is_git_data(&self.path) || self.history.is_private(&self.path) {
            let why = "it is or was ignored, its name suggests secrets, or it was copied from such a file";
            return Err(format!("{} is private: {why}. Its history is not shown.", self.name()));
        }
        Ok(())
    }

    pub fn name(&self) -> String {
        if self.path.is_empty() { "The workspace root".into() } else { shown(&self.path) }
    }

    /// What is on disk. Looking records any change to it, which can reveal a copy of a private file.
    pub fn current(&self) -> Result<Named, String> {
        let state = self.history.workspace().state(&self.path);
        self.check_public()?;
        match state {
            State::Folder { .. } => Err(format!("{} is a folder. Name a file.", self.name())),
            _ => Ok(Named { number: None, state }),
        }
    }

    fn select(&self, filter: VersionFilter) -> Vec<Version> {
        self.history.versions(&VersionFilter { path: Some(self.path.clone()), ..filter })
    }

    /// Newest first.
    pub fn versions(&self, through: u32, limit: u32) -> Vec<Version> {
        self.select(VersionFilter { through: Some(through), limit, ..VersionFilter::default() })
    }

    /// The newest version that an edit found or made.
    pub fn version_by(&self, edit: u32) -> Option<Version> {
        self.select(VersionFilter { edit: Some(edit), limit: 1, ..VersionFilter::default() }).pop()
    }

    /// The number of the newest version; 0 if the file has never changed.
    pub fn latest(&self) -> u32 {
        self.versions(u32::MAX, 1).first().map_or(0, |version| version.number)
    }

    pub fn resolve(&self, name: Option<&Name>) -> Result<Named, String> {
        let typed = match name {
            None => return self.current(),
            Some(Name::Number(number)) => number.to_string(),
            Some(Name::Text(text)) => text.to_ascii_lowercase(),
        };
        let typed = typed.trim_matches(['[', ']', ' ']).trim_start_matches("sha256:").trim_start();
        let number = typed.trim_start_matches('#').parse::<u32>().ok();
        let is_hex = (1..=64).contains(&typed.len()) && typed.bytes().all(|byte| byte.is_ascii_hexdigit());
        let prefix = (is_hex && (number.is_none() || typed.len() >= MIN_DIGITS_IN_PREFIX)).then_some(typed);
        if number.is_none() && prefix.is_none() {
            return Err("A version is a sha256, the start of one, or its number in the timeline.".into());
        }
        let by_hash = prefix.map_or_else(Vec::new, |prefix| {
            self.select(VersionFilter { prefix: Some(prefix.into()), limit: 5, ..VersionFilter::default() })
        });
        if by_hash.len() > 1 {
            let labels: Vec<String> = by_hash.iter().map(|version| Named::from(version).label()).collect();
            return Err(format!(
                "{typed} begins more than one version of {}: {}.",
                self.name(),
                labels.join(", ")
            ));
        }
        let by_number = || self.versions(number?, 1).pop().filter(|version| Some(version.number) == number);
        if let Some(version) = by_hash.into_iter().next().or_else(by_number) {
            return Ok(Named::from(&version));
        }
        // A file that has never changed has one version, which no edit names.
        let (current, latest) = (self.current()?, self.latest());
        let is_meant = |hash: &str| {
            prefix.is_some_and(|prefix| hash.starts_with(prefix)) || (number, latest) == (Some(1), 0)
        };
        match current.state.hash() {
            Some(hash) if is_meant(hash) => Ok(current),
            _ if latest == 0 => Err(self.unchanged(&current.state)),
            _ => Err(format!(
                "{} has no version {typed} in the history. Its newest is #{latest}.",
                self.name()
            )),
        }
    }

    /// What to say of a file with no timeline.
    pub fn unchanged(&self, current: &State) -> String {
        match current {
            State::Absent => format!("{} has no history, and is not on disk.", self.name()),
            _ => format!("{} has not changed since recording began.", self.name()),
        }
    }

    pub fn bytes(&self, version: &Named) -> Result<Rc<[u8]>, String> {
        let fault = match &version.state {
            State::File { hash, .. } => match self.history.workspace().read(hash) {
                Some(bytes) => return Ok(bytes),
                None => "is damaged in the store".into(),
            },
            State::Link { target } => format!("is a link to {}", shown(target)),
            State::Large { .. } => "is over 16 MiB".into(),
            State::Uncaptured { .. } => "was not captured: it is past the budget or unreadable".into(),
            State::Absent | State::Folder { .. } => "has no contents: the file is not there".into(),
        };
        Err(format!("{} {} {fault}.", self.name(), version.label()))
    }

    pub fn text(&self, version: &Named) -> Result<String, String> {
        let bytes = self.bytes(version)?;
        if text::is_binary(&bytes) {
            return Err(format!("{} {} is binary, {} bytes.", self.name(), version.label(), bytes.len()));
        }
        Ok(self.without_secrets(&text::decoded(&bytes)))
    }

    fn without_secrets(&self, text: &str) -> String {
        if self.history.is_for_user() {
            text.to_owned()
        } else {
            secrets::filter_text(text).text.into_owned()
        }
    }

    pub fn syntax(&self, state: &State) -> Syntax {
        let checked = state.hash().map(|hash| self.history.syntax(&self.path, hash));
        let reason = if checked.is_some() { "no parser for this kind of file" } else { "no contents" };
        let mut syntax = checked.flatten().unwrap_or_else(|| Syntax::Unchecked { reason: reason.into() });
        if let Syntax::Broken { errors } = &mut syntax {
            // A message may quote the text.
            errors.iter_mut().for_each(|error| error.message = self.without_secrets(&error.message));
        }
        syntax
    }

    /// The newest version that parses and that its turn ended on; failing that, any that parses.
    pub fn best_clean(&self) -> String {
        let mut versions: Vec<Version> = Vec::new();
        let mut unfinished = None;
        let mut place = 0;
        while place < MAX_CHECKED as usize {
            if place == versions.len() {
                let through = versions.last().map_or(u32::MAX, |oldest| oldest.number - 1);
                versions.extend(self.versions(through, LOOKAHEAD));
            }
            let Some(version) = versions.get(place) else { break };
            let label = Named::from(version).label();
            match version.state().hash().map(|hash| self.history.syntax(&self.path, hash)) {
                Some(None) => {
                    return "Best clean version: not checked, no parser for this kind of file.".into();
                }
                Some(Some(Syntax::Clean)) if is_mid_edit(version, &versions[..place]) => {
                    unfinished.get_or_insert(label);
                }
                Some(Some(Syntax::Clean)) => {
                    let newer =
                        unfinished.map(|newer| format!(" {newer} is newer and parses, but is mid-edit."));
                    return format!("Best clean version: {label}.{}", newer.unwrap_or_default());
                }
                _ => {}
            }
            place += 1;
        }
        match unfinished {
            Some(label) => format!("Best clean version: {label}, which is mid-edit."),
            None if place < MAX_CHECKED as usize => "Best clean version: none.".into(),
            None => format!("Best clean version: none among the newest {place}."),
        }
    }
}

pub fn locate(typed: &str, history: &dyn History) -> Result<String, String> {
    if typed.contains('\0') {
        return Err("A path cannot contain a NUL character.".into());
    }
    let path = history.locate(typed);
    if paths::is_outside(&path) {
        return Err(format!("{} is outside the workspace.", shown(typed)));
    }
    Ok(path)
}

pub fn is_by_agent(version: &Version) -> bool {
    !version.found && matches!(version.edit.author, Author::Agent | Author::Uncertain)
}

/// Whether the version's turn changed the file again. `earlier_in_list` came before it, newest first.
pub fn is_mid_edit(version: &Version, earlier_in_list: &[Version]) -> bool {
    let goes_on = |later: &Version| {
        is_by_agent(later) && later.edit.turn == version.edit.turn && later.edit.path == version.edit.path
    };
    is_by_agent(version) && earlier_in_list.iter().rev().take(LOOKAHEAD as usize).any(goes_on)
}
