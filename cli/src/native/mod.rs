//! The engine's surroundings on this machine.

mod files;
#[cfg(target_os = "linux")]
mod inotify;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
pub mod parser;
pub mod process;
mod sqlite;

pub use files::{NativeFiles, io_error};
pub use os::{native_path, spell_path};
pub use sqlite::Sqlite;

use chrono::{Local, TimeZone};
use sha2::{Digest, Sha256};
use std::sync::{Arc, LazyLock, mpsc};
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use turnback_engine::world::{
    Command, Compression, Files, Io, Output, Platform, Sql, SqlError, System, Watch, World,
};
use turnback_parsers::Question;

#[derive(Default)]
pub struct Native {
    parser: parser::Parser,
}

pub fn world() -> World {
    static WORLD: LazyLock<World> = LazyLock::new(|| Arc::new(Native::default()));
    WORLD.clone()
}

impl System for Native {
    fn files(&self) -> Arc<dyn Files> {
        Arc::new(NativeFiles)
    }

    fn open_database(&self, path: &str) -> Result<Box<dyn Sql>, SqlError> {
        Ok(Box::new(Sqlite::open(path)?))
    }

    fn watch(&self, _scratch: &str) -> Option<Box<dyn Watch>> {
        cfg_select! {
            target_os = "linux" => Some(Box::new(inotify::Inotify::start()?)),
            _ => None,
        }
    }

    fn now(&self) -> f64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as f64
    }

    fn sleep(&self, milliseconds: f64) {
        thread::sleep(duration(milliseconds));
    }

    fn utc_offset(&self, at: f64) -> f64 {
        utc_offset(at)
    }

    fn platform(&self) -> Platform {
        match std::env::consts::OS {
            "linux" => Platform::Linux,
            "macos" => Platform::Mac,
            "windows" => Platform::Windows,
            _ => Platform::Other,
        }
    }

    fn env(&self, name: &str) -> Option<String> {
        env(name)
    }

    fn home_folder(&self) -> String {
        std::env::home_dir().map(spell_path).unwrap_or_default()
    }

    fn current_folder(&self) -> Io<String> {
        std::env::current_dir().map(spell_path).map_err(io_error)
    }

    fn process_id(&self) -> u32 {
        std::process::id()
    }

    fn is_superuser(&self) -> bool {
        os::is_superuser()
    }

    fn is_alive(&self, process: u32) -> bool {
        os::is_alive(process)
    }

    fn random(&self) -> u32 {
        getrandom::u32().expect("the system has a source of randomness")
    }

    fn run(&self, command: &Command, input: &[u8]) -> Io<Output> {
        process::run(command, input).map_err(io_error)
    }

    fn threads(&self) -> usize {
        // Asking rayon would start them.
        static THREADS: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        *THREADS
    }

    fn sha256(&self, bytes: &[u8]) -> [u8; 32] {
        Sha256::digest(bytes).into()
    }

    fn compress(&self, bytes: &[u8]) -> Vec<u8> {
        compress(bytes)
    }

    fn start_compressing(&self, bytes: Vec<u8>) -> Box<dyn Compression> {
        let (sender, stream) = mpsc::sync_channel(1);
        rayon::spawn(move || drop(sender.send(compress(&bytes))));
        Box::new(Compressing(stream))
    }

    fn parse(&self, question: &Question, text: &str) -> Option<String> {
        self.parser.answer(question, text)
    }
}

/// Nothing if it is unset or empty.
pub fn env(name: &str) -> Option<String> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(spell_path)
}

/// How many milliseconds the user's clock is ahead of UTC at that time.
pub fn utc_offset(at: f64) -> f64 {
    let time = Local.timestamp_millis_opt(at as i64).single();
    time.map_or(0.0, |time| f64::from(time.offset().local_minus_utc()) * 1e3)
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((milliseconds * 1e3) as u64)
}

/// The allocators would keep all that a first capture has used. SQLite and Brotli use the C library's.
pub fn give_back_free_memory() {
    rayon::broadcast(|_| mimalloc::collect(true));
    mimalloc::collect(true);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Brotli at its fastest, by the reference encoder.
pub fn compress(bytes: &[u8]) -> Vec<u8> {
    use compu_brotli_sys::{BrotliEncoderCompress, BrotliEncoderMaxCompressedSize};
    const WINDOW_BITS: i32 = 22;
    // SAFETY: the encoder writes at most `length` bytes, and leaves their number there.
    unsafe {
        let mut length = BrotliEncoderMaxCompressedSize(bytes.len());
        let mut stream = Vec::with_capacity(length);
        let (input, output) = (bytes.as_ptr(), stream.as_mut_ptr());
        let succeeded = BrotliEncoderCompress(0, WINDOW_BITS, 0, bytes.len(), input, &mut length, output);
        assert!(succeeded != 0, "out of memory");
        stream.set_len(length);
        stream
    }
}

struct Compressing(mpsc::Receiver<Vec<u8>>);

impl Compression for Compressing {
    fn needs_event_loop(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.0.recv().expect("compression does not panic")
    }
}
