//! Starting other programs.

use super::{duration, native_path, os};
use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{self, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};
use turnback_engine::world::{Command, Output};

/// The program is found as a shell would find it, but no shell reads its arguments.
pub fn command(program: impl AsRef<OsStr>) -> process::Command {
    os::command(Path::new(&program))
}

fn read_aside(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // What came before a failure is all that there is.
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

pub(super) fn run(request: &Command, input: &[u8]) -> io::Result<Output> {
    let native = |text: &String| native_path(text).into_owned();
    let mut command = command(native(&request.program));
    command.args(request.args.iter().map(native));
    command.envs(request.env.iter().map(|(name, value)| (name, native(value))));
    if let Some(cwd) = &request.cwd {
        command.current_dir(native(cwd));
    }
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    let mut child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        let input = input.to_vec();
        thread::spawn(move || stdin.write_all(&input));
    }
    let pipes = [read_aside(child.stdout.take()), read_aside(child.stderr.take())];
    let deadline = request.timeout.and_then(|timeout| Instant::now().checked_add(duration(timeout)));
    let time_left = || deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
    let [stdout, stderr] = pipes.map(|pipe| pipe.recv_timeout(time_left()).unwrap_or_default());
    while deadline.is_some() && child.try_wait()?.is_none() {
        if time_left().is_zero() {
            child.kill()?;
        }
        thread::sleep(Duration::from_micros(100));
    }
    Ok(Output { status: child.wait()?.code(), stdout, stderr })
}
