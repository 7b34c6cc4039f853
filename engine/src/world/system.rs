//! The clock, processes, and work that each platform has its own fastest way to do.

use super::{Files, Io, Sql, SqlError};
use std::sync::Arc;
use turnback_core::wire::{apply, wire};
use turnback_parsers::Question;

pub type World = Arc<dyn System>;

#[apply(wire)]
#[derive(Copy)]
pub enum Platform {
    Linux,
    Mac,
    Windows,
    Other,
}

/// A program to run to its end, with no shell.
#[apply(wire)]
#[derive(Default)]
pub struct Command {
    pub program: String,
    pub args: Vec<String>,
    pub cwd: Option<String>,
    /// Added to this process's own.
    pub env: Vec<(String, String)>,
    /// In milliseconds. The program is killed after that.
    pub timeout: Option<f64>,
}

pub struct Output {
    /// Nothing if a signal ended it.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub trait System: Send + Sync {
    /// This machine's own disks.
    fn files(&self) -> Arc<dyn Files>;
    fn open_database(&self, path: &str) -> Result<Box<dyn Sql>, SqlError>;
    /// Only where a barrier is known to arrive after all earlier events, as with inotify. `scratch` is a
    /// folder for the barrier's file.
    fn watch(&self, scratch: &str) -> Option<Box<dyn Watch>>;

    /// Whole Unix milliseconds.
    fn now(&self) -> f64;
    fn sleep(&self, milliseconds: f64);
    /// How many milliseconds the user's clock is ahead of UTC at that time.
    fn utc_offset(&self, at: f64) -> f64;

    fn platform(&self) -> Platform;
    /// Nothing if it is unset or empty.
    fn env(&self, name: &str) -> Option<String>;
    fn home_folder(&self) -> String;
    fn current_folder(&self) -> Io<String>;
    fn process_id(&self) -> u32;
    fn is_superuser(&self) -> bool;
    fn is_alive(&self, process: u32) -> bool;
    fn random(&self) -> u32;
    fn run(&self, command: &Command, input: &[u8]) -> Io<Output>;
    /// How many threads may call `Files` and `sha256` at once.
    fn threads(&self) -> usize;

    fn sha256(&self, bytes: &[u8]) -> [u8; 32];
    /// Brotli at quality 1.
    fn compress(&self, bytes: &[u8]) -> Vec<u8>;
    /// The same, on another thread if there is one.
    fn start_compressing(&self, bytes: Vec<u8>) -> Box<dyn Compression>;
    /// `turnback_parsers::answer`, on a stack that may overflow. Nothing if it did.
    fn parse(&self, question: &Question, text: &str) -> Option<String>;
}

pub trait Compression {
    /// Whether `finish` needs this thread to return to its event loop first, or else must do the work again.
    fn needs_event_loop(&self) -> bool;
    fn finish(self: Box<Self>) -> Vec<u8>;
}

pub enum Events {
    /// Every event raised before this call: the number of its watch, and the name in that folder, or an
    /// empty one for the folder itself.
    All(Vec<(u32, String)>),
    /// Some may have been dropped, or the barrier never came.
    Lost,
    /// The barrier arrives through the event loop, which has not run for this request yet.
    NeedsEventLoop,
}

/// Watches single folders. Dropping it ends all its watches.
pub trait Watch {
    /// Returns a number for the watch. A folder that is watched already may get the same one again.
    fn add(&mut self, folder: &str) -> Io<u32>;
    fn remove(&mut self, watch: u32);
    fn take_events(&mut self) -> Events;
}
