//! A call that has just reported its end.

use super::Fragment;
use super::doubt::by_call;
use crate::history::{Author, Call, Doubt, Edit, EditOrigin, Review};
use crate::replacement;

/// How far a reported start may trail the real one: an event takes time to reach the recorder.
pub(super) const START_SLACK_MS: f64 = 1000.0;

pub(super) struct Finished<'a> {
    pub call: Call,
    /// When the tool really began, after any wait for permission.
    pub began: Option<f64>,
    pub doubt: Option<Doubt>,
    pub original: Option<&'a str>,
    pub fragments: &'a [Fragment],
}

impl Finished<'_> {
    pub fn plain(call: Call) -> Self {
        Finished { call, began: None, doubt: None, original: None, fragments: &[] }
    }

    pub fn was_still_waiting(&self, at: f64) -> bool {
        // A date from before the call was announced is from a skewed clock, and proves nothing.
        let credible = self.doubt == Some(Doubt::Unannounced) || at >= self.call.started_at - START_SLACK_MS;
        credible && self.began.is_some_and(|began| at < began - START_SLACK_MS)
    }

    /// Whether a stored edit may yet turn out to be this call's: nobody has owned it or decided on it.
    pub fn may_claim(&self, edit: &Edit) -> bool {
        edit.review == Review::default()
            && matches!(edit.origin, EditOrigin::Snapshot | EditOrigin::Echo)
            && !matches!(edit.author, Author::Undo | Author::Redo)
            && !edit.by_user
            && !self.was_still_waiting(edit.at)
    }

    pub fn claim(&self, edit: Edit) -> Edit {
        if self.was_still_waiting(edit.at) {
            let turn = Some(self.call.turn);
            return Edit { turn, call: None, author: Author::Outside, doubt: None, ..edit };
        }
        by_call(&self.call, self.began.unwrap_or(self.call.started_at), self.doubt, edit)
    }

    pub fn fragments_of(&self, path: &str) -> Vec<&Fragment> {
        self.fragments.iter().filter(|it| it.path == path).collect()
    }

    /// What the tool's replacements make of these bytes. Nothing if it gives none, or they do not fit.
    pub fn replay(&self, path: &str, found: &[u8]) -> Option<Vec<u8>> {
        let fragments = Some(self.fragments_of(path)).filter(|fragments| !fragments.is_empty())?;
        let apply = |text: Vec<u8>, it: &&Fragment| replacement::forwards(&text, &[it.replacement()?]);
        fragments.iter().try_fold(found.to_vec(), apply)
    }
}
