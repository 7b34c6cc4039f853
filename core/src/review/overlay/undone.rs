//! An editor's text with a change taken out as an undo would, so that what is marked is what Undo changes.

use crate::history::Author;
use crate::outline::Outline;
use crate::query::Syntax;
use crate::rows::Span;
use crate::unpick::{Course, Fate, Parser, Step, unpick};
use crate::versions::{Versions, hash_of};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub(super) struct Undone {
    /// The undo wins each conflict.
    pub bytes: Vec<u8>,
    /// The lines of each, in the change's `after` and in the text.
    pub conflicts: Vec<(Span, Span)>,
}

impl Undone {
    pub fn of(before: &[u8], after: &[u8], text: &[u8]) -> Undone {
        let texts = Texts::default();
        let [before, after, current] = [before, after, text].map(|bytes| texts.offer(bytes));
        let later = &[Step { hash: &current, author: Author::Agent }];
        let course = Course {
            path: "",
            before: &before,
            after: &after,
            later,
            earlier: &[],
            past: &Vec::new,
            receiver: &|_| None,
        };
        let undone = unpick(&course, &texts, &texts).ok().and_then(|unpicking| {
            let parts = || unpicking.parts.iter().filter(|part| part.fate != Fate::Out);
            let replacements: Vec<_> = parts().map(|part| (part.lines.clone(), &*part.wanted)).collect();
            let conflicts = parts().filter(|part| part.fate == Fate::Conflict);
            Some(Undone {
                bytes: unpicking.bytes_with(&replacements)?,
                conflicts: conflicts.map(|part| (part.origin.after, part.lines.clone().into())).collect(),
            })
        });
        undone.unwrap_or_else(|| Undone { bytes: text.to_vec(), conflicts: Vec::new() })
    }
}

/// Marks follow every key, and half-typed code does not parse, so no parser is asked.
#[derive(Default)]
struct Texts(RefCell<HashMap<String, Rc<[u8]>>>);

impl Versions for Texts {
    fn read(&self, hash: &str) -> Option<Rc<[u8]>> {
        self.0.borrow().get(hash).cloned()
    }

    fn offer(&self, bytes: &[u8]) -> String {
        let hash = hash_of(bytes);
        self.0.borrow_mut().insert(hash.clone(), bytes.into());
        hash
    }
}

impl Parser for Texts {
    fn check_text(&self, _: &str, _: &str) -> Syntax {
        Syntax::Unchecked { reason: String::new() }
    }

    fn outline_text(&self, _: &str, _: &str) -> Option<Outline> {
        None
    }
}
