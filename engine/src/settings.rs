//! The settings are a file beside the stores, because agents drop the environment.

use crate::local::{self, Durability};
use crate::world::{IoFault, System};
use crate::{Error, Result};
use serde_json::{Map, Value};
use turnback_core::text;
use turnback_core::wire::{apply, wire};

#[apply(wire)]
#[serde(default)]
pub struct Settings {
    /// The most history one workspace keeps, beyond its current tree.
    #[serde(rename = "historyMiB")]
    pub history_mib: f64,
    /// The most that all workspaces' stores take together.
    #[serde(rename = "totalMiB")]
    pub total_mib: f64,
    /// The most of a workspace's ignored files, and of its files over 16 MiB, that is stored.
    #[serde(rename = "ignoredMiB")]
    pub ignored_mib: f64,
    /// The same, in files.
    pub ignored_files: f64,
    /// Deny shell commands that rewrite source files in place.
    pub shell_guard: bool,
    /// What is never read or stored: absolute paths, which may be whole folders of projects, and patterns as in
    /// a `.gitignore`, which hold in every project.
    pub exclude: Vec<String>,
    /// The roots where `turnback pause` was run.
    pub paused: Vec<String>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            history_mib: 2048.0,
            total_mib: 10_240.0,
            ignored_mib: 1024.0,
            ignored_files: 20_000.0,
            shell_guard: false,
            exclude: Vec::new(),
            paused: Vec::new(),
        }
    }
}

/// Settings by name. Names that this release does not know are left as they are.
pub type SettingValues = Map<String, Value>;

impl Settings {
    pub fn by_name(&self) -> SettingValues {
        serde_json::from_value(serde_json::json!(self)).expect("a struct is an object")
    }
}

fn path_in(system: &dyn System, home: &str) -> String {
    system.platform().resolve(home, "settings.json")
}

fn check(values: &SettingValues) -> Result<()> {
    for (name, standard) in Settings::default().by_name() {
        let (is_valid, expected) = match (&standard, values.get(&name)) {
            (_, None) => continue,
            (Value::Number(_), Some(value)) => (value.as_f64() >= Some(1.0), "a number from 1 up"),
            (Value::Array(_), Some(value)) => {
                (value.as_array().is_some_and(|items| items.iter().all(Value::is_string)), "a list of paths")
            }
            (_, Some(value)) => (value.is_boolean(), "true or false"),
        };
        if !is_valid {
            return Err(Error::bad_request(format!("{name} must be {expected}")));
        }
    }
    Ok(())
}

fn read_stored(system: &dyn System, home: &str) -> Result<SettingValues> {
    let path = path_in(system, home);
    let read = || {
        let bytes = match local::read(system, &path) {
            Err(error) if error.fault == IoFault::Missing => return Ok(Map::new()),
            bytes => bytes?,
        };
        let mut values: SettingValues = serde_json::from_str(&text::decoded(&bytes))
            .map_err(|error| Error::failure(error.to_string()))?;
        values.retain(|_, value| !value.is_null());
        check(&values).map(|()| values)
    };
    read().map_err(|error| Error::failure(format!("Cannot read {path}: {error}")))
}

pub fn read_settings(system: &dyn System, home: &str) -> Result<Settings> {
    serde_json::from_value(read_stored(system, home)?.into())
        .map_err(|error| Error::failure(error.to_string()))
}

pub fn write_settings(system: &dyn System, home: &str, changes: SettingValues) -> Result<()> {
    check(&changes)?;
    let mut values = read_stored(system, home)?;
    values.extend(changes);
    local::make_folders(system, home, 0o700)?;
    let text = format!("{:#}\n", Value::from(values));
    Ok(local::write_atomically(system, &path_in(system, home), text.as_bytes(), Durability::Synced)?)
}
