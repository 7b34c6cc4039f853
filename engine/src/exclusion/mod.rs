//! What the user has told Turnback to leave alone: paused projects, and the `exclude` setting.

mod pause;

pub use pause::set_paused;

use crate::disk::stamp::Stamp;
use crate::settings::read_settings;
use crate::world::{Platform, System};
use crate::{Error, Result};
use turnback_core::paths::{self, matches_glob};
use turnback_core::record::visibility::IgnoreRules;

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Exclusion {
    Paused,
    Excluded,
    /// They may pause or exclude anything, so nothing is recorded.
    UnreadableSettings,
}

/// As the settings stood when they were read.
#[derive(Default)]
pub struct Exclusions {
    is_unreadable: bool,
    absolute: Vec<String>,
    /// As the text of a `.gitignore`.
    patterns: String,
    paused: Vec<String>,
    /// Of the paused folders that are no longer at their path.
    moved: Vec<Stamp>,
}

impl Exclusions {
    pub fn read(system: &dyn System, home: &str) -> Exclusions {
        let Ok(settings) = read_settings(system, home) else {
            return Exclusions { is_unreadable: true, ..Exclusions::default() };
        };
        let moved = pause::moved_folders(system, home, &settings.paused);
        let mut exclusions = Exclusions { moved, paused: settings.paused, ..Exclusions::default() };
        for entry in settings.exclude {
            match absolute(system, &entry) {
                Some(path) => exclusions.absolute.push(path),
                None => exclusions.patterns += &(entry + "\n"),
            }
        }
        exclusions
    }

    fn of(&self, system: &dyn System, path: &str) -> Option<Exclusion> {
        let holds = |folder: &String| system.platform().is_within(path, folder);
        match () {
            _ if self.is_unreadable => Some(Exclusion::UnreadableSettings),
            _ if self.absolute.iter().any(|it| holds(it) || is_within_glob(system, path, it)) => {
                Some(Exclusion::Excluded)
            }
            _ => (self.paused.iter().any(holds) || pause::lies_in(system, path, &self.moved))
                .then_some(Exclusion::Paused),
        }
    }

    /// For a path outside `root`. Patterns apply from the nearest folder that holds both.
    pub fn cover_outside(&self, system: &dyn System, root: &str, path: &str) -> bool {
        let is_matched = || {
            let platform = system.platform();
            let mut upwards = std::iter::successors(Some(root.to_owned()), |it| platform.parent(it));
            let shared = upwards.find(|it| platform.is_within(path, it)).unwrap_or_default();
            let own = path.get(shared.len()..).unwrap_or(path).replace('\\', "/");
            let own = own.trim_start_matches('/');
            let rules = IgnoreRules::new(b"", self.patterns.as_bytes(), platform != Platform::Linux);
            rules.excludes(own, crate::local::is_folder(system, path))
                || paths::ancestors(own).any(|folder| rules.excludes(folder, true))
        };
        self.of(system, path).is_some() || (!self.patterns.is_empty() && is_matched())
    }

    /// What they say of one root's paths, as the text of a `.gitignore` there. Nothing if that is unknown.
    pub fn rules_for(&self, system: &dyn System, root: &str) -> Option<String> {
        let own = |path: &String| paths::from_native(root, path, system.platform() == Platform::Windows);
        let inside = self.absolute.iter().map(own).filter(|own| !paths::is_outside(own));
        let rules = inside.fold(self.patterns.clone(), |rules, own| rules + &format!("/{own}\n"));
        (!self.is_unreadable).then_some(rules)
    }
}

/// For an absolute path with its links resolved.
pub fn exclusion_of(system: &dyn System, home: &str, path: &str) -> Option<Exclusion> {
    Exclusions::read(system, home).of(system, path)
}

pub fn is_recorded(system: &dyn System, home: &str, path: &str) -> bool {
    exclusion_of(system, home, path).is_none()
}

/// The error says why not.
pub fn check_recorded(system: &dyn System, home: &str, root: &str) -> Result<()> {
    let why = match exclusion_of(system, home, root) {
        None => return Ok(()),
        Some(Exclusion::Paused) => "Recording is paused here. See `turnback resume`.",
        Some(Exclusion::Excluded) => "Recording is off here: the `exclude` setting covers this folder.",
        Some(Exclusion::UnreadableSettings) => return check_settings(system, home),
    };
    Err(Error::bad_request(why))
}

pub fn check_settings(system: &dyn System, home: &str) -> Result<()> {
    let off = |error| Error::failure(format!("{error}. Nothing is recorded until that is put right."));
    read_settings(system, home).map(drop).map_err(off)
}

/// Nothing for an entry that is a pattern for every project.
fn absolute(system: &dyn System, entry: &str) -> Option<String> {
    let path = match entry.strip_prefix("~/") {
        Some(rest) => system.platform().resolve(&system.home_folder(), rest),
        None => system.platform().is_absolute(entry).then(|| system.platform().resolve(entry, "."))?,
    };
    Some(system.files().real_path(&path).unwrap_or(path))
}

fn is_within_glob(system: &dyn System, path: &str, pattern: &str) -> bool {
    let slashed = |text: &str| text.replace('\\', "/");
    let mut upwards = std::iter::successors(Some(path.to_owned()), |path| system.platform().parent(path));
    upwards.any(|path| matches_glob(&slashed(pattern), &slashed(&path)))
}
