//! A machine in memory. All that it does follows from its seed.

pub mod faults;
mod files;
mod sql;
pub mod tree;

use fastrand::Rng;
use faults::{Fault, Faults};
use std::sync::{Arc, Mutex, MutexGuard};
use tree::{Content, Tree, fail};
use turnback_cli::native::{self, Native};
use turnback_engine::world::{
    Command, Compression, Files, Io, IoFault, Output, Platform, Sql, SqlError, System, Watch,
};
use turnback_parsers::Question;

pub const ROOT: &str = "/home/me/project";
const FIRST_MOMENT: f64 = 1_800_000_000_000.0;

#[derive(Clone)]
pub struct Machine {
    tree: Arc<Mutex<Tree>>,
    faults: Arc<Mutex<Faults>>,
    random: Arc<Mutex<Rng>>,
}

impl Machine {
    /// It takes the place of this thread's last machine.
    pub fn new(seed: u64) -> Machine {
        sql::remove_databases();
        let machine = Machine {
            tree: Arc::default(),
            faults: Arc::default(),
            random: Arc::new(Mutex::new(Rng::with_seed(seed))),
        };
        for folder in ["", "/home", "/home/me"] {
            machine.tree().add(folder, Content::Folder, 0o755).unwrap();
        }
        machine.sleep(FIRST_MOMENT);
        machine.tree().add(ROOT, Content::Folder, 0o755).unwrap();
        machine
    }

    pub fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock().unwrap()
    }

    pub fn faults(&self) -> MutexGuard<'_, Faults> {
        self.faults.lock().unwrap()
    }

    pub fn random(&self) -> MutexGuard<'_, Rng> {
        self.random.lock().unwrap()
    }

    /// Ends the armed fault, and returns it if it struck.
    pub fn recover(&self) -> Option<Fault> {
        let struck = self.faults().disarm();
        sql::roll_back_all();
        if struck == Some(Fault::PowerCut) {
            self.cut_power();
        }
        struck
    }

    /// Files that were never synced lose their contents.
    pub fn cut_power(&self) {
        let mut tree = self.tree();
        let unsynced = tree.under(ROOT).filter(|(_, node)| !node.is_synced);
        for path in unsynced.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            tree.rewrite(&path, Vec::new()).unwrap();
        }
    }
}

impl System for Machine {
    fn files(&self) -> Arc<dyn Files> {
        Arc::new(self.clone())
    }

    fn open_database(&self, path: &str) -> Result<Box<dyn Sql>, SqlError> {
        Ok(Box::new(sql::Connection::open(self, path)))
    }

    fn watch(&self, _scratch: &str) -> Option<Box<dyn Watch>> {
        let taken = self.tree().events.len();
        Some(Box::new(files::Watches { machine: self.clone(), inodes: Default::default(), taken }))
    }

    fn now(&self) -> f64 {
        self.tree().now
    }

    fn sleep(&self, milliseconds: f64) {
        self.tree().now += milliseconds.ceil();
    }

    fn utc_offset(&self, _at: f64) -> f64 {
        0.0
    }

    fn platform(&self) -> Platform {
        Platform::Linux
    }

    fn env(&self, _name: &str) -> Option<String> {
        None
    }

    fn home_folder(&self) -> String {
        "/home/me".into()
    }

    fn current_folder(&self) -> Io<String> {
        Ok(ROOT.into())
    }

    fn process_id(&self) -> u32 {
        1
    }

    fn is_superuser(&self) -> bool {
        false
    }

    fn is_alive(&self, _process: u32) -> bool {
        true
    }

    fn random(&self) -> u32 {
        Machine::random(self).u32(..)
    }

    fn run(&self, _command: &Command, _input: &[u8]) -> Io<Output> {
        fail(IoFault::Missing)
    }

    fn threads(&self) -> usize {
        1
    }

    fn sha256(&self, bytes: &[u8]) -> [u8; 32] {
        Native::default().sha256(bytes)
    }

    fn compress(&self, bytes: &[u8]) -> Vec<u8> {
        native::compress(bytes)
    }

    fn start_compressing(&self, bytes: Vec<u8>) -> Box<dyn Compression> {
        Box::new(Compressed(native::compress(&bytes)))
    }

    fn parse(&self, _question: &Question, _text: &str) -> Option<String> {
        None
    }
}

struct Compressed(Vec<u8>);

impl Compression for Compressed {
    fn needs_event_loop(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.0
    }
}
