//! The one way in to the parsers that recurse. Deep input overflows their stack, so a host runs them apart:
//! in a wasm instance that it can replace, or on a stack of their own.

use crate::wire::{apply, wire_union};
use crate::{guard, syntax};

/// Each is asked of a text.
#[apply(wire_union)]
pub enum Question {
    /// Answered with a `Syntax`.
    Syntax { language: syntax::Language },
    /// Answered with an `Outline`, or null if the text does not parse.
    Outline { language: syntax::Language },
    /// Of a shell command. Answered with what to tell the model, or null. The paths are absolute.
    Denial { cwd: String, root: String, home: String },
    /// Of a shell command. Answered with a list of `guard::Aim`.
    Aims { cwd: String, root: String, home: String },
}

/// As JSON.
pub fn answer(question: &Question, text: &str) -> String {
    match question.clone() {
        Question::Syntax { language } => json(&syntax::check(text, language)),
        Question::Outline { language } => json(&syntax::outline(text, language)),
        Question::Denial { cwd, root, home } => {
            json(&guard::denial(&guard::ShellCommand { command: text.to_owned(), cwd, root, home }))
        }
        Question::Aims { cwd, root, home } => {
            json(&guard::aims(&guard::ShellCommand { command: text.to_owned(), cwd, root, home }))
        }
    }
}

fn json(answer: &impl serde::Serialize) -> String {
    serde_json::to_string(answer).expect("plain data serialises")
}
