//! A JSON object that an agent wrote. Values stay unparsed until asked for, so that nothing in a tool's
//! output can spoil the rest, and a value of an unexpected type counts as missing.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
pub struct Fields<'a>(#[serde(borrow)] BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    fn raw(&self, name: &str, opening: char) -> Option<&'a str> {
        Some(self.0.get(name)?.get()).filter(|raw| raw.starts_with(opening))
    }

    /// Read as bytes, because JavaScript writes half an emoji where it cuts a text short.
    pub fn string(&self, name: &str) -> Option<String> {
        let bytes: serde_bytes::ByteBuf = serde_json::from_str(self.raw(name, '"')?).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// A string that is not empty.
    pub fn text(&self, name: &str) -> Option<String> {
        self.string(name).filter(|text| !text.is_empty())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn is(&self, name: &str, text: &str) -> bool {
        self.string(name).is_some_and(|own| own == text)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.raw(name, 't').is_some()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }

    /// Unix milliseconds, up to the year 9999.
    pub fn millis(&self, name: &str) -> Option<f64> {
        self.number(name).filter(|at| (0.0..253_402_300_800_000.0).contains(at))
    }

    /// A value, or the value that a text spells.
    pub fn json(&self, name: &str) -> Option<Value> {
        match self.text(name) {
            Some(text) => Some(serde_json::from_str(&text).unwrap_or(Value::String(text))),
            None => serde_json::from_str(self.0.get(name)?.get()).ok(),
        }
    }

    pub fn object(&self, name: &str) -> Option<Fields<'a>> {
        serde_json::from_str(self.raw(name, '{')?).ok()
    }

    /// The object at the end of a path of names; an empty one if there is none.
    pub fn under(&self, names: &[&str]) -> Fields<'a> {
        let Some((first, rest)) = names.split_first() else { return Fields::default() };
        rest.iter().fold(self.object(first), |fields, name| fields?.object(name)).unwrap_or_default()
    }

    /// An array of objects.
    pub fn list(&self, name: &str) -> Vec<Fields<'a>> {
        self.raw(name, '[').and_then(|raw| serde_json::from_str(raw).ok()).unwrap_or_default()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// A message's words, whether it is a string or an array of blocks.
    pub fn words(&self, name: &str) -> String {
        let of_blocks = || self.list(name).iter().filter_map(|block| block.text("text")).collect::<Vec<_>>();
        self.string(name).unwrap_or_else(|| of_blocks().join("\n"))
    }
}
