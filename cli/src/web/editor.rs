//! Opens files in the editor that `$VISUAL` or `$EDITOR` names. A path is one argument, and meets no shell.

use crate::child::words_of;
use crate::native::{env, io_error, native_path, process};
use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use turnback_engine::{Error, Result};

/// These have a window of their own. Any other gets the terminal, as it does from git.
const WINDOWED: &str = "code code-insiders codium cursor windsurf subl zed idea webstorm pycharm goland kate \
    gedit gvim mvim mate open notepad notepad++";

static IS_TERMINAL_TAKEN: AtomicBool = AtomicBool::new(false);

fn place(editor: &str, file: &str, line: u32) -> Vec<String> {
    match editor {
        "code" | "code-insiders" | "codium" | "cursor" | "windsurf" => {
            vec!["--goto".into(), format!("{file}:{line}")]
        }
        "subl" | "zed" | "hx" => vec![format!("{file}:{line}")],
        "idea" | "webstorm" | "pycharm" | "goland" | "kate" => {
            vec!["--line".into(), line.to_string(), file.into()]
        }
        "vi" | "vim" | "gvim" | "mvim" | "nvim" | "nano" | "micro" | "kak" | "emacs" | "emacsclient"
        | "gedit" => {
            vec![format!("+{line}"), file.into()]
        }
        _ => vec![file.into()],
    }
}

/// A window, and what is unsaved in it, must outlive the Ctrl+C that ends the review.
fn detach(command: &mut Command) {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    cfg_select! {
        unix => std::os::unix::process::CommandExt::process_group(command, 0),
        windows => std::os::windows::process::CommandExt::creation_flags(command, windows_sys::Win32::System::Threading::CREATE_NO_WINDOW),
    };
}

/// `file` is absolute, so that no editor takes it for an option. Returns whether the editor has the terminal.
pub fn open_in_editor(file: &str, line: u32) -> Result<bool> {
    let words = words_of(&env("VISUAL").or_else(|| env("EDITOR")).unwrap_or_default());
    let Some((program, options)) = words.split_first() else {
        return Err(Error::failure("Set $VISUAL or $EDITOR to your editor, and run turnback review again."));
    };
    let name = native_path(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let in_terminal = !WINDOWED.split(' ').any(|windowed| windowed == name);
    if in_terminal && !io::stdin().is_terminal() {
        return Err(Error::failure(format!("turnback review has no terminal to run {name} in.")));
    }
    if in_terminal && IS_TERMINAL_TAKEN.load(SeqCst) {
        return Err(Error::failure(format!("Close {name} first. It has the terminal of turnback review.")));
    }
    let mut command = process::command(&*native_path(program));
    command.args(options).args(place(&name, file, line).iter().map(|word| native_path(word).into_owned()));
    if !in_terminal {
        detach(&mut command);
    }
    let started = command.spawn();
    let mut editor =
        started.map_err(|cause| Error::failure(format!("Cannot start {program}: {}", io_error(cause))))?;
    IS_TERMINAL_TAKEN.fetch_or(in_terminal, SeqCst);
    thread::spawn(move || {
        let _ = editor.wait();
        IS_TERMINAL_TAKEN.fetch_and(!in_terminal, SeqCst);
    });
    Ok(in_terminal)
}
