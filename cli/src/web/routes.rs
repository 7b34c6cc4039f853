//! What the live page may ask. Connections have threads of their own, and the workspace stays on one.

use super::editor::open_in_editor;
use super::server::Routes;
use crate::child::is_interrupted;
use crate::native::native_path;
use serde::Deserialize;
use serde_json::json;
use std::num::NonZeroU32;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};
use turnback_engine::protocol::{Request, answer_review};
use turnback_engine::{Error, Result, Workspace};

const POLL: Duration = Duration::from_millis(50);
const MAX_WAIT_MS: f64 = 20_000.0;

type Job = Box<dyn FnOnce(&Workspace) + Send>;

pub struct Jobs(Receiver<Job>);

impl Jobs {
    /// Until a signal comes.
    pub fn work_on(self, workspace: &Workspace) {
        while !is_interrupted() {
            if let Ok(job) = self.0.recv_timeout(POLL) {
                job(workspace);
            }
            if workspace.recorder.next_tick() == Some(0.0) {
                workspace.recorder.tick();
            }
        }
    }
}

struct Queue(Sender<Job>);

impl Queue {
    fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, answer) = mpsc::channel();
        let job = move |workspace: &Workspace| {
            let _ = sender.send(workspace.context.begin_request().and_then(|()| work(workspace)));
        };
        let answer = self.0.send(Box::new(job)).ok().and_then(|()| answer.recv().ok());
        answer.unwrap_or_else(|| Err(Error::failure("The review has ended.")))
    }

    /// Answers once the revision differs from the one given, or after the timeout.
    fn wait(&self, request: Request) -> Result<String> {
        #[derive(Deserialize)]
        struct Wait {
            revision: Option<f64>,
            timeout: Option<f64>,
        }
        let Wait { revision, timeout } = request.parse()?;
        let timeout = Duration::from_millis(timeout.unwrap_or(MAX_WAIT_MS).min(MAX_WAIT_MS) as u64);
        let deadline = Instant::now() + timeout;
        loop {
            let status = self.ask(|workspace| workspace.review.poll())?;
            if Some(status.revision.into()) != revision || Instant::now() >= deadline {
                return Ok(json!(status).to_string());
            }
            thread::sleep(POLL);
        }
    }

    /// Opens only what the page can show: files of the history.
    fn open(&self, request: Request) -> Result<String> {
        #[derive(Deserialize)]
        struct Open {
            path: String,
            line: Option<serde_json::Value>,
        }
        let Open { path, line } = request.parse()?;
        let line = NonZeroU32::deserialize(line.unwrap_or(json!(1)));
        let line = line.map_err(|_| Error::bad_request("A line is a whole number from 1 up."))?;
        let file = self.ask(move |Workspace { context, .. }| {
            let file = context.world.platform().resolve(&context.disk.native(&path), ".");
            match context.store.has_edits_within(&path)? {
                false => Err(Error::bad_request(format!("{path} is not in the history."))),
                true if !native_path(&file).is_file() => {
                    Err(Error::failure(format!("{path} is no longer a file.")))
                }
                true => Ok(file),
            }
        })?;
        Ok(json!({ "inTerminal": open_in_editor(&file, line.get())? }).to_string())
    }

    fn answer(&self, path: &str, json: &str) -> Result<String> {
        let method = path.strip_prefix("/api/").unwrap_or(path);
        match method {
            "wait" => self.wait(Request { method, json }),
            "/open" => self.open(Request { method: "open", json }),
            _ => {
                let (method, json) = (method.to_owned(), json.to_owned());
                self.ask(move |workspace| {
                    answer_review(&workspace.review, Request { method: &method, json: &json })
                })
            }
        }
    }
}

/// The routes answer only while the jobs are worked on.
pub fn routes() -> (Box<Routes>, Jobs) {
    let (sender, receiver) = mpsc::channel();
    let queue = Queue(sender);
    (Box::new(move |path, json| queue.answer(path, json)), Jobs(receiver))
}
