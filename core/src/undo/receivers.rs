//! Lines that a later edit moved to another file are still in the project, so they are not undone.

use super::Workspace;
use super::later::Trail;
use crate::history::{Author, Edit, State};
use crate::unpick::{Plain, words};
use memchr::memmem;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};

const MAX_FILES: usize = 64;
const MAX_BYTES: usize = 1 << 20;

/// A file that changed along with a step. Its texts are words with a space around each.
struct Candidate {
    path: String,
    /// Before, after, and at present.
    states: [State; 3],
    texts: [OnceCell<Vec<u8>>; 3],
}

pub(super) struct Receivers<'a> {
    trail: &'a Trail<'a>,
    workspace: &'a dyn Workspace,
    by_step: RefCell<HashMap<usize, Vec<Candidate>>>,
}

fn spaced(text: &[u8]) -> Vec<u8> {
    words(text).flat_map(|word| [b" ", word]).flatten().chain(b" ").copied().collect()
}

impl<'a> Receivers<'a> {
    pub fn new(trail: &'a Trail, workspace: &'a dyn Workspace) -> Self {
        Receivers { trail, workspace, by_step: RefCell::default() }
    }

    pub fn of(&self, step: usize, lines: &[u8]) -> Option<String> {
        let (edit, sought) = (self.trail.edit(step)?, spaced(lines));
        let count = |file: &Candidate, side: usize| {
            let text = file.texts[side].get_or_init(|| {
                let bytes = file.states[side].hash().and_then(|hash| self.workspace.read(hash));
                let plain = bytes.filter(|bytes| bytes.len() <= MAX_BYTES).and_then(Plain::of);
                plain.map(|plain| spaced(plain.text())).unwrap_or_default()
            });
            memmem::find_iter(text, &sought).count()
        };
        let has_gained =
            |file: &&Candidate| count(file, 1) > 0 && count(file, 1).min(count(file, 2)) > count(file, 0);
        let mut by_step = self.by_step.borrow_mut();
        let candidates = by_step.entry(step).or_insert_with(|| self.candidates(edit));
        candidates.iter().find(has_gained).map(|file| file.path.clone())
    }

    fn candidates(&self, edit: &Edit) -> Vec<Candidate> {
        let together = match (edit.author, edit.turn) {
            (Author::Agent | Author::Uncertain, Some(turn)) => self.workspace.edits_of_turn(turn),
            _ => self.workspace.siblings(edit),
        };
        let mut ends: BTreeMap<&str, [&State; 2]> = BTreeMap::new();
        // An ignored file that gains the lines is a backup or a build's output.
        for other in together.iter().filter(|other| other.path != edit.path && !other.ignored) {
            ends.entry(&other.path).or_insert([&other.before; 2])[1] = &other.after;
        }
        let candidate = |(path, [before, after]): (&str, [&State; 2])| {
            let present = self.workspace.last_edits(path, 1).pop()?.after;
            Some(Candidate {
                path: path.to_owned(),
                states: [before.clone(), after.clone(), present],
                texts: Default::default(),
            })
        };
        ends.into_iter().take(MAX_FILES).filter_map(candidate).collect()
    }
}
