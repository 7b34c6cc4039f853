//! What the user has told Turnback to leave alone: paused projects, and the `exclude` setting.

use crate::Result;
use crate::settings::{read_settings, write_settings};
use crate::world::{Platform, System};
use turnback_core::paths::{self, matches_glob};

#[derive(Clone, Copy, PartialEq)]
pub enum Exclusion {
    Paused,
    Excluded,
}

/// For an absolute path with its links resolved.
pub fn exclusion_of(system: &dyn System, home: &str, path: &str) -> Option<Exclusion> {
    // Settings that cannot be read are reported at the end of each turn.
    let settings = read_settings(system, home).ok()?;
    let platform = system.platform();
    let excludes = |entry: &String| match absolute(system, entry) {
        Some(folder) => platform.is_within(path, &folder) || is_within_glob(system, path, &folder),
        None => false,
    };
    match () {
        _ if settings.exclude.iter().any(excludes) => Some(Exclusion::Excluded),
        _ => settings.paused.iter().any(|root| platform.is_within(path, root)).then_some(Exclusion::Paused),
    }
}

pub fn is_recorded(system: &dyn System, home: &str, path: &str) -> bool {
    exclusion_of(system, home, path).is_none()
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

/// Returns whether that changed anything.
pub fn set_paused(system: &dyn System, home: &str, root: &str, is_paused: bool) -> Result<bool> {
    let mut paused = read_settings(system, home)?.paused;
    if paused.iter().any(|it| it == root) == is_paused {
        return Ok(false);
    }
    paused.retain(|it| it != root);
    paused.extend(is_paused.then(|| root.to_owned()));
    write_settings(system, home, [("paused".to_owned(), paused.into())].into_iter().collect()).map(|()| true)
}

/// What the `exclude` setting says of the paths in one root, as the text of a `.gitignore` there.
pub fn rules_for(system: &dyn System, home: &str, root: &str) -> String {
    let rule = |entry: String| match absolute(system, &entry) {
        Some(path) => {
            let own = paths::from_native(root, &path, system.platform() == Platform::Windows);
            (!paths::is_outside(&own)).then(|| format!("/{own}\n"))
        }
        None => Some(entry + "\n"),
    };
    read_settings(system, home)
        .map(|it| it.exclude)
        .unwrap_or_default()
        .into_iter()
        .filter_map(rule)
        .collect()
}
