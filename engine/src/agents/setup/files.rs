//! The files that wiring changes. All that can be refused is refused before the first is written.

use super::{json, toml};
use crate::local::{self, Durability};
use crate::world::System;
use crate::{Error, Result};
use serde_json::Value;
use std::fmt::Display;
use turnback_core::agents::Syntax;

const BOM: &str = "\u{feff}";
/// In each file that is all ours.
const MARK: &str = "Written by `turnback install`";

#[derive(Clone)]
pub struct TextFile {
    pub path: String,
    /// Empty if there is no file.
    pub text: String,
}

pub struct Change {
    pub file: TextFile,
    /// Nothing to remove the file.
    text: Option<String>,
}

impl TextFile {
    pub fn read(system: &dyn System, path: String) -> Result<TextFile> {
        let file = TextFile { path, text: String::new() };
        if system.files().stat(&file.path).is_err() {
            return Ok(file);
        }
        let bytes = local::read(system, &file.path).map_err(|cause| file.cannot_be("read", cause))?;
        let text = String::from_utf8(bytes).map_err(|_| file.cannot_be("read", "it is not UTF-8"))?;
        Ok(TextFile { text, ..file })
    }

    fn cannot_be(&self, verb: &str, cause: impl Display) -> Error {
        Error::failure(format!("{} cannot be {verb}: {cause}", self.path))
    }

    pub fn is_ours(&self) -> bool {
        self.text.contains(MARK)
    }

    /// Nothing if it is so already.
    pub fn changed_to(&self, text: Option<String>) -> Option<Change> {
        (text.as_deref().unwrap_or_default() != self.text).then(|| Change { file: self.clone(), text })
    }
}

pub fn apply(system: &dyn System, changes: &[Change]) -> Result<()> {
    let files = system.files();
    let folder_of = |path| system.platform().parent(path).unwrap_or_default();
    for Change { file, .. } in changes {
        let folder = folder_of(&file.path);
        local::make_folders(system, &folder, 0o777).map_err(|cause| file.cannot_be("written", cause))?;
        if !files.is_writable(if file.text.is_empty() { &folder } else { &file.path }) {
            return Err(file.cannot_be("written", "it is read-only"));
        }
    }
    for Change { file, text } in changes {
        if TextFile::read(system, file.path.clone())?.text != file.text {
            return Err(Error::failure(format!("{} has just been changed. Try again.", file.path)));
        }
        match text {
            Some(text) => local::write_atomically(system, &file.path, text.as_bytes(), Durability::Synced),
            // The folder goes too, if nothing else is in it.
            None => {
                files.remove_file(&file.path).inspect(|()| drop(files.remove_folder(&folder_of(&file.path))))
            }
        }
        .map_err(|cause| file.cannot_be("written", cause))?;
    }
    Ok(())
}

/// One of an agent's settings files. Change `value`, then ask for the `change`.
pub struct SettingsFile {
    pub file: TextFile,
    syntax: Syntax,
    pub value: Value,
}

fn parse(text: &str, syntax: Syntax) -> Result<Value, String> {
    if syntax == Syntax::Toml { toml::parse(text) } else { json::parse(text, Syntax::LooseJson) }
}

impl SettingsFile {
    pub fn read(system: &dyn System, path: String, syntax: Syntax) -> Result<SettingsFile> {
        let mut settings = SettingsFile { file: TextFile::read(system, path)?, syntax, value: Value::Null };
        settings.value =
            parse(settings.body(), syntax).map_err(|it| settings.file.cannot_be("parsed", it))?;
        if !settings.value.is_object() {
            return Err(Error::failure(format!("{} does not hold an object.", settings.file.path)));
        }
        Ok(settings)
    }

    fn body(&self) -> &str {
        self.file.text.strip_prefix(BOM).unwrap_or(&self.file.text)
    }

    /// Why the agent's own parser, which may be stricter, would refuse the file.
    pub fn objection(&self) -> Option<String> {
        (self.syntax != Syntax::Toml).then(|| json::parse(self.body(), self.syntax).err())?
    }

    /// Lets `edit` work on what is under a key, which begins as `empty` if need be, and goes if it is emptied.
    pub fn edit(
        &mut self,
        key: &str,
        empty: Value,
        edit: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<()> {
        let original = self.value.get(key).filter(|it| !it.is_null()).unwrap_or(&empty);
        if std::mem::discriminant(original) != std::mem::discriminant(&empty) {
            let kind = if empty.is_array() { "a list" } else { "an object" };
            return Err(Error::failure(format!("In {}, \"{key}\" is not {kind}.", self.file.path)));
        }
        let mut edited = original.clone();
        edit(&mut edited)?;
        match (edited == *original, edited == empty, self.value.as_object_mut()) {
            (false, true, Some(fields)) => drop(fields.remove(key)),
            (false, false, _) => self.value[key] = edited,
            _ => {}
        }
        Ok(())
    }

    pub fn change(&self) -> Result<Option<Change>> {
        let (body, value) = (self.body(), &self.value);
        let spells_value = |text: &str| parse(text, self.syntax).as_ref() == Ok(value);
        if spells_value(body) {
            return Ok(None);
        }
        let is_crlf = body.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        let patch = if self.syntax == Syntax::Toml { toml::patch } else { json::patch };
        let patched =
            patch(body, value, if is_crlf { "\r\n" } else { "\n" }).ok().filter(|it| spells_value(it));
        let patched = patched.ok_or_else(|| {
            self.file.cannot_be("changed safely", "the result would not hold the same settings")
        })?;
        let bom = &self.file.text[..self.file.text.len() - body.len()];
        Ok(self.file.changed_to(Some([bom, &patched].concat())))
    }
}
