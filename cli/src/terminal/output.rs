//! Standard output: buffered, and sent to a pager once it is too long for the screen.

use crate::child::{catch_signals, words_of};
use crate::exit::{Exit, Result, failure};
use crate::native::{env, io_error, process};
use console::Term;
use std::io::{self, ErrorKind, Write};
use std::process::{Child, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

const BUFFER_BYTES: usize = 64 << 10;

struct Output {
    buffer: Vec<u8>,
    /// The screen's rows and columns, while the output may still fit them.
    screen: Option<(u16, u16)>,
    pager: Option<Child>,
    fault: Option<io::Error>,
}

fn output() -> MutexGuard<'static, Output> {
    static OUTPUT: Mutex<Output> =
        Mutex::new(Output { buffer: Vec::new(), screen: None, pager: None, fault: None });
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    fn flush(&mut self) {
        let written = match self.pager.as_mut().and_then(|pager| pager.stdin.as_mut()) {
            Some(pager) => pager.write_all(&self.buffer),
            None => io::stdout().write_all(&self.buffer).and_then(|()| io::stdout().flush()),
        };
        self.buffer.clear();
        self.fault = self.fault.take().or(written.err());
    }

    fn overflows(&self, (rows, columns): (u16, u16)) -> bool {
        let text = String::from_utf8_lossy(&self.buffer);
        let height = |line: &str| console::measure_text_width(line).div_ceil(usize::from(columns)).max(1);
        text.lines().map(height).sum::<usize>() >= usize::from(rows)
    }
}

fn start_pager() -> Option<Child> {
    let setting = ["TURNBACK_PAGER", "PAGER"].into_iter().find_map(|name| std::env::var(name).ok());
    let words = words_of(setting.as_deref().unwrap_or("less"));
    let (program, args) = words.split_first()?;
    // As git sets it: pass colours on, and leave the text on the screen.
    let less = env("LESS").unwrap_or("FRX".into());
    let pager = process::command(program).args(args).env("LESS", less).stdin(Stdio::piped()).spawn().ok()?;
    // Ctrl+C is the pager's now.
    catch_signals();
    Some(pager)
}

/// What is printed from now on goes to the user's pager, if it does not fit the terminal.
pub fn page() {
    if super::is_watched() && env("TERM").as_deref() != Some("dumb") {
        output().screen = Term::stdout().size_checked();
    }
}

/// Ends the process if much is printed after the reader has gone, as in `turnback diff | head`.
pub fn print_bytes(bytes: &[u8]) {
    let mut output = output();
    output.buffer.extend_from_slice(bytes);
    if output.screen.is_some_and(|screen| output.overflows(screen)) {
        (output.screen, output.pager) = (None, start_pager());
        output.flush();
    }
    if output.buffer.len() >= BUFFER_BYTES {
        output.flush();
        if output.fault.as_ref().is_some_and(is_reader_gone) {
            output.pager.as_mut().map(Child::wait);
            std::process::exit(Exit::DONE.0);
        }
    }
}

fn is_reader_gone(fault: &io::Error) -> bool {
    fault.kind() == ErrorKind::BrokenPipe
}

pub fn flush() {
    output().flush();
}

/// Writes what is left, and waits until the user leaves the pager.
pub fn finish() -> Result<()> {
    let mut output = output();
    output.flush();
    output.pager.as_mut().map(Child::wait);
    match output.fault.take().filter(|fault| !is_reader_gone(fault)) {
        Some(fault) => Err(failure(format!("Cannot write the output: {}", io_error(fault)))),
        None => Ok(()),
    }
}
