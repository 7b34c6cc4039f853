//! Lines that a later edit moved out of reach are still in the project, so they are not undone.

use super::Workspace;
use super::later::Trail;
use crate::history::{Author, Edit};
use crate::unpick::{Plain, Sighting, words};
use memchr::memmem;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

const MAX_FILES: usize = 64;
const MAX_BYTES: usize = 1 << 20;
const MAX_MOVES: usize = 8;

/// The first and last edits of a file that changed along with another.
type Companion = [Edit; 2];

pub(super) struct Receivers<'a> {
    trail: &'a Trail<'a>,
    workspace: &'a dyn Workspace,
    /// By edit.
    companions: RefCell<HashMap<u32, Rc<[Companion]>>>,
    /// By hash, each version's words with a space around each.
    texts: RefCell<HashMap<String, Vec<u8>>>,
}

fn spaced(text: &[u8]) -> Vec<u8> {
    words(text).flat_map(|word| [b" ", word]).flatten().chain(b" ").copied().collect()
}

impl<'a> Receivers<'a> {
    pub fn new(trail: &'a Trail, workspace: &'a dyn Workspace) -> Self {
        Receivers { trail, workspace, companions: RefCell::default(), texts: RefCell::default() }
    }

    pub fn of(&self, Sighting { step, lines, in_context }: &Sighting) -> Option<String> {
        let (edit, lines) = (self.trail.edit(*step)?, spaced(lines));
        let has_as_many = |hash| self.count(hash, &lines) >= self.count(edit.before.hash(), &lines).max(1);
        // Among lines like them, nothing tells which they are now.
        if has_as_many(edit.after.hash()) && has_as_many(self.trail.steps.last().map(|step| step.hash)) {
            return Some(edit.path.clone());
        }
        in_context.iter().find_map(|text| self.holder(edit, &spaced(text), MAX_MOVES))
    }

    /// The file that gained the words as this edit lost them, or to which they have gone on from there.
    fn holder(&self, loss: &Edit, sought: &[u8], moves: usize) -> Option<String> {
        let holder_from = |[first, last]: &Companion| {
            let has_more =
                |edit: &Edit| self.count(edit.after.hash(), sought) > self.count(first.before.hash(), sought);
            let later = has_more(last).then(|| self.workspace.edits_after(&last.path, last.id))?;
            match later.last().is_none_or(has_more) {
                true => Some(last.path.clone()),
                false => {
                    self.holder(later.get(later.partition_point(has_more))?, sought, moves.checked_sub(1)?)
                }
            }
        };
        self.companions(loss).iter().find_map(holder_from)
    }

    fn count(&self, hash: Option<&str>, sought: &[u8]) -> usize {
        let Some(hash) = hash else { return 0 };
        let mut texts = self.texts.borrow_mut();
        let text = texts.entry(hash.to_owned()).or_insert_with(|| {
            let bytes = self.workspace.read(hash).filter(|bytes| bytes.len() <= MAX_BYTES);
            bytes.and_then(Plain::of).map(|plain| spaced(plain.text())).unwrap_or_default()
        });
        memmem::find_iter(text, sought).count()
    }

    fn companions(&self, edit: &Edit) -> Rc<[Companion]> {
        let find = || {
            let together = match (edit.author, edit.turn) {
                (Author::Agent | Author::Uncertain, Some(turn)) => self.workspace.edits_of_turn(turn),
                _ => self.workspace.siblings(edit),
            };
            let mut ends: BTreeMap<&str, [&Edit; 2]> = BTreeMap::new();
            // An ignored file that gains the lines is a backup or a build's output.
            for other in together.iter().filter(|other| other.path != edit.path && !other.ignored) {
                ends.entry(&other.path).or_insert([other; 2])[1] = other;
            }
            ends.into_values().take(MAX_FILES).map(|ends| ends.map(Edit::clone)).collect()
        };
        self.companions.borrow_mut().entry(edit.id).or_insert_with(find).clone()
    }
}
