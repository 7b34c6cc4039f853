//! The parsers recurse once for each level of nesting, and an overflowed stack ends a native process.
//! A short text gets a stack that it cannot fill. A longer one goes to a process that may be lost.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::thread;
use turnback_parsers::{Question, answer};

/// The hidden command that runs [`serve`].
pub const COMMAND: &str = "parse";

const MAX_SHORT_BYTES: usize = 8 << 10;
/// A level takes at least a byte of text, and several times less stack than this. It is only reserved.
const STACK_PER_BYTE: usize = 32 << 10;
const STACK_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Parser {
    worker: Mutex<Option<Worker>>,
}

impl Parser {
    pub fn answer(&self, question: &Question, text: &str) -> Option<String> {
        if text.len() <= MAX_SHORT_BYTES {
            return on_stack(STACK_BYTES + text.len() * STACK_PER_BYTE, || answer(question, text));
        }
        let mut idle = self.worker.lock().ok()?;
        let mut worker = idle.take().or_else(|| Worker::start().ok())?;
        let answer = worker.ask(question, text)?;
        *idle = Some(worker);
        Some(answer)
    }
}

fn on_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> Option<T> {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work).ok()?.join().ok()
    })
}

struct Worker(Child);

impl Worker {
    fn start() -> io::Result<Worker> {
        // This one stays valid when an upgrade replaces the program's file.
        let program =
            if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut command = Command::new(program);
        command.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command.spawn().map(Worker)
    }

    fn ask(&mut self, question: &Question, text: &str) -> Option<String> {
        let request = serde_json::to_string(&(question, text)).ok()? + "\n";
        self.0.stdin.as_mut()?.write_all(request.as_bytes()).ok()?;
        let mut line = String::new();
        BufReader::new(self.0.stdout.as_mut()?).read_line(&mut line).ok()?;
        line.strip_suffix('\n').map(String::from)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It ends with its input, which waiting closes.
        let _ = self.0.wait();
    }
}

/// Answers each line of stdin with one on stdout.
pub fn serve() -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    }
    let serve = || {
        for line in io::stdin().lines() {
            let (question, text): (Question, String) = serde_json::from_str(&line?)?;
            writeln!(io::stdout(), "{}", answer(&question, &text))?;
        }
        Ok(())
    };
    on_stack(STACK_BYTES, serve).unwrap_or(Ok(()))
}
