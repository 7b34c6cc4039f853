//! All that commands print and ask. Text that came from a user or a file goes through [`plain`] first.

mod json;
mod output;
mod progress;

pub use json::print_json;
pub use output::{finish, flush, page, print_bytes};
pub use progress::Progress;

use console::{Key, Term};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

#[derive(Clone, Copy)]
pub enum Style {
    Bold,
    Dim,
    Inverse,
    Red,
    Green,
    Yellow,
    Cyan,
}

/// Makes a name, prompt or line of a file safe to print on one line.
pub fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders_text || (character.is_control() && character != '\t') {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Only on a terminal, and not with `NO_COLOR`.
pub fn paint(style: Style, text: impl Display) -> String {
    let (on, off) = match style {
        Style::Bold => (1, 22),
        Style::Dim => (2, 22),
        Style::Inverse => (7, 27),
        Style::Red => (31, 39),
        Style::Green => (32, 39),
        Style::Yellow => (33, 39),
        Style::Cyan => (36, 39),
    };
    let text = text.to_string();
    if text.is_empty() || !console::colors_enabled() { text } else { format!("\x1b[{on}m{text}\x1b[{off}m") }
}

/// Prints a line. Output is buffered: [`flush`] before anything slow.
pub fn print(line: impl Display) {
    print_bytes(format!("{line}\n").as_bytes());
}

pub fn print_all(lines: impl IntoIterator<Item = impl Display>) {
    lines.into_iter().for_each(print);
}

/// Prints a line on stderr.
pub fn print_aside(line: &str) {
    flush();
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub fn warn(message: &str) {
    print_aside(&format!("turnback: {}", plain(message)));
}

/// Whether a person reads the output, and no program.
pub fn is_watched() -> bool {
    io::stdout().is_terminal()
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && is_watched()
}

/// Waits for one key, and gives it in lower case. Enter is `\n`; Ctrl+C, Esc and the like are nothing.
pub fn ask_key(question: &str) -> Option<char> {
    print_bytes(question.as_bytes());
    flush();
    let key = Term::stdout().read_key_raw();
    print("");
    match key.ok()? {
        Key::Char(character) => Some(character.to_ascii_lowercase()),
        Key::Enter => Some('\n'),
        _ => None,
    }
}
