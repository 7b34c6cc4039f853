//! Running the user's own commands, and outliving the signals that are meant for them.

use crate::exit::{Exit, Stop, failure};
use crate::native::io_error;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::process::{Command, ExitStatus};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

pub const STOP_SIGNALS: &[i32] = cfg_select! {
    unix => &[signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM, signal_hook::consts::SIGHUP],
    _ => &[signal_hook::consts::SIGINT],
};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// The process that signals are passed on to, or zero.
static CHILD: AtomicU32 = AtomicU32::new(0);

/// From now on, Ctrl+C and its like do not end this process. They show in [`is_interrupted`].
pub fn catch_signals() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        let on_terminal = io::IsTerminal::is_terminal(&io::stdin());
        for &signal in STOP_SIGNALS {
            // The terminal sends Ctrl+C to the child itself.
            let is_shared = on_terminal && signal == signal_hook::consts::SIGINT;
            let handle = move || {
                IS_INTERRUPTED.store(true, SeqCst);
                if !is_shared {
                    pass_on(signal);
                }
            };
            // SAFETY: the handler uses only atomics and `kill`.
            unsafe { signal_hook::low_level::register(signal, handle) }.expect("these signals can be caught");
        }
    });
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(SeqCst)
}

fn pass_on(_signal: i32) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process};
        if let Some((child, signal)) =
            Pid::from_raw(CHILD.load(SeqCst) as i32).zip(Signal::from_named_raw(_signal))
        {
            let _ = kill_process(child, signal);
        }
    }
}

/// Runs a command to its end, which signals to this process bring about. The status is as a shell gives it.
pub fn run_to_end(command: &mut Command) -> io::Result<Exit> {
    catch_signals();
    let mut child = command.spawn()?;
    CHILD.store(child.id(), SeqCst);
    // It may have come before there was a child to tell.
    if is_interrupted() {
        pass_on(signal_hook::consts::SIGTERM);
    }
    let status = child.wait();
    CHILD.store(0, SeqCst);
    status.map(exit_of)
}

fn exit_of(status: ExitStatus) -> Exit {
    let signal = cfg_select! {
        unix => std::os::unix::process::ExitStatusExt::signal(&status).unwrap_or_default(),
        _ => 0,
    };
    Exit(status.code().unwrap_or(128 + signal))
}

pub fn cannot_run(program: &OsStr, cause: io::Error) -> Stop {
    let program = program.to_string_lossy();
    let why = match cause.kind() {
        ErrorKind::NotFound if program.contains(char::is_whitespace) => {
            "no such command. Give each word as an argument of its own, or start a shell: sh -c '…'".into()
        }
        ErrorKind::NotFound => "no such command".into(),
        _ => io_error(cause).message,
    };
    failure(format!("Cannot run {program}: {why}"))
}

/// The program and arguments in a setting such as `$EDITOR`.
pub fn words_of(setting: &str) -> Vec<String> {
    // On Windows a backslash is part of a path.
    let setting = if cfg!(windows) { setting.replace('\\', "/") } else { setting.to_owned() };
    shell_words::split(&setting).unwrap_or_else(|_| vec![setting])
}
