//! Applying a step to a file, forwards or backwards.

use super::Effect;
use crate::replacement;
use std::rc::Rc;

/// A file's bytes. Nothing if it is absent.
pub(super) type Text = Option<Rc<[u8]>>;

fn text(content: &str) -> Text {
    Some(content.as_bytes().into())
}

impl Effect {
    pub(super) fn forwards(&self, before: &Text) -> Option<Text> {
        match self {
            Effect::Replace { parts } => Some(Some(replacement::forwards(before.as_ref()?, parts)?.into())),
            Effect::Write { content } | Effect::Create { content } => Some(text(content)),
            Effect::Delete { content } => (*before == text(content)).then_some(None),
            Effect::Unknown => None,
        }
    }

    pub(super) fn backwards(&self, after: &Text) -> Option<Text> {
        match self {
            Effect::Replace { parts } => Some(Some(replacement::backwards(after.as_ref()?, parts)?.into())),
            Effect::Delete { content } => after.is_none().then(|| text(content)),
            Effect::Write { .. } | Effect::Create { .. } | Effect::Unknown => None,
        }
    }

    /// It gives the same result whatever the file held, so replaying it proves nothing about that.
    pub(super) fn overwrites(&self) -> bool {
        matches!(self, Effect::Write { .. } | Effect::Create { .. })
    }
}
