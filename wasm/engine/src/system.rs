//! `System`, over a JavaScript adapter.

use crate::compression::{CompressionAdapter, MIN_BYTES_FOR_HOST, compress_here};
use crate::files::{FilesAdapter, JsFiles, Thrown};
use crate::sql::{JsSql, SqlAdapter, SqlThrown};
use js_sys::Uint8Array;
use std::sync::{Arc, OnceLock};
use turnback_engine::world::*;
use turnback_parsers::Question;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface SystemAdapter {
    readonly files: FilesAdapter;
    /** As `process.platform`. */
    readonly platform: string;
    readonly processId: number;
    openDatabase(path: string): SqlAdapter;
    watch(scratch: string): WatchAdapter | undefined;
    now(): number;
    sleep(milliseconds: number): void;
    utcOffset(at: number): number;
    env(name: string): string | undefined;
    homeFolder(): string;
    currentFolder(): string;
    isSuperuser(): boolean;
    isAlive(process: number): boolean;
    random(): number;
    /** `command` is a `Command` as JSON. */
    run(command: string, input: Uint8Array): { status: number | null; stdout: Uint8Array; stderr: Uint8Array };
    sha256(bytes: Uint8Array, digest: Uint8Array): void;
    compress(bytes: Uint8Array): Uint8Array;
    startCompressing(bytes: Uint8Array): CompressionAdapter;
    /** The engine has copied these bytes of a result, and no one needs them now. */
    release(bytes: Uint8Array): void;
    parse(question: string, text: string): string | undefined;
    /** Hears the cause of the trap that follows. */
    panicked(message: string): void;
}

export interface WatchAdapter {
    add(folder: string): number;
    remove(watch: number): void;
    /** JSON: pairs of a watch and a name, or null if some were lost. Nothing before the barrier is passed. */
    takeEvents(): string | undefined;
    close(): void;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "SystemAdapter")]
    pub type SystemAdapter;
    #[wasm_bindgen(method, getter)]
    fn files(this: &SystemAdapter) -> FilesAdapter;
    #[wasm_bindgen(method, getter)]
    fn platform(this: &SystemAdapter) -> String;
    #[wasm_bindgen(method, getter, js_name = processId)]
    fn process_id(this: &SystemAdapter) -> u32;
    #[wasm_bindgen(method, catch, js_name = openDatabase)]
    fn open_database(this: &SystemAdapter, path: &str) -> Result<SqlAdapter, SqlThrown>;
    #[wasm_bindgen(method, catch)]
    fn watch(this: &SystemAdapter, scratch: &str) -> Result<Option<WatchAdapter>, Thrown>;
    #[wasm_bindgen(method)]
    fn now(this: &SystemAdapter) -> f64;
    #[wasm_bindgen(method)]
    fn sleep(this: &SystemAdapter, milliseconds: f64);
    #[wasm_bindgen(method, js_name = utcOffset)]
    fn utc_offset(this: &SystemAdapter, at: f64) -> f64;
    #[wasm_bindgen(method)]
    fn env(this: &SystemAdapter, name: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = homeFolder)]
    fn home_folder(this: &SystemAdapter) -> String;
    #[wasm_bindgen(method, catch, js_name = currentFolder)]
    fn current_folder(this: &SystemAdapter) -> Result<String, Thrown>;
    #[wasm_bindgen(method, js_name = isSuperuser)]
    fn is_superuser(this: &SystemAdapter) -> bool;
    #[wasm_bindgen(method, js_name = isAlive)]
    fn is_alive(this: &SystemAdapter, process: u32) -> bool;
    #[wasm_bindgen(method)]
    fn random(this: &SystemAdapter) -> u32;
    #[wasm_bindgen(method, catch)]
    fn run(this: &SystemAdapter, command: &str, input: &[u8]) -> Result<Ran, Thrown>;
    #[wasm_bindgen(method)]
    fn sha256(this: &SystemAdapter, bytes: &[u8], digest: &mut [u8]);
    #[wasm_bindgen(method)]
    fn compress(this: &SystemAdapter, bytes: &[u8]) -> Uint8Array;
    #[wasm_bindgen(method, js_name = startCompressing)]
    fn start_compressing(this: &SystemAdapter, bytes: &[u8]) -> CompressionAdapter;
    #[wasm_bindgen(method)]
    fn release(this: &SystemAdapter, bytes: &Uint8Array);
    #[wasm_bindgen(method)]
    fn parse(this: &SystemAdapter, question: &str, text: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    fn panicked(this: &SystemAdapter, message: &str);

    type Ran;
    #[wasm_bindgen(method, getter)]
    fn status(this: &Ran) -> Option<i32>;
    #[wasm_bindgen(method, getter)]
    fn stdout(this: &Ran) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn stderr(this: &Ran) -> Vec<u8>;

    type WatchAdapter;
    #[wasm_bindgen(method, catch)]
    fn add(this: &WatchAdapter, folder: &str) -> Result<u32, Thrown>;
    #[wasm_bindgen(method)]
    fn remove(this: &WatchAdapter, watch: u32);
    #[wasm_bindgen(method, js_name = takeEvents)]
    fn take_events(this: &WatchAdapter) -> Option<String>;
    #[wasm_bindgen(method)]
    fn close(this: &WatchAdapter);
}

/// Smaller ones are not worth a crossing.
const MIN_RELEASED_BYTES: usize = 4096;

struct JsSystem {
    adapter: SystemAdapter,
    files: Arc<dyn Files>,
    platform: Platform,
}

static SYSTEM: OnceLock<Arc<JsSystem>> = OnceLock::new();

pub fn install(adapter: SystemAdapter) {
    let platform = match &*adapter.platform() {
        "linux" => Platform::Linux,
        "darwin" => Platform::Mac,
        "win32" => Platform::Windows,
        _ => Platform::Other,
    };
    let system = SYSTEM
        .get_or_init(|| Arc::new(JsSystem { files: Arc::new(JsFiles(adapter.files())), adapter, platform }));
    std::panic::set_hook(Box::new(|panic| system.adapter.panicked(&panic.to_string())));
}

fn system() -> &'static Arc<JsSystem> {
    SYSTEM.get().expect("the host calls start first")
}

pub fn world() -> World {
    system().clone()
}

/// Copies a result of the host's, and has it freed.
pub fn take_bytes(result: &Uint8Array) -> Vec<u8> {
    let bytes = result.to_vec();
    if bytes.len() >= MIN_RELEASED_BYTES {
        system().adapter.release(result);
    }
    bytes
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data serialises")
}

impl System for JsSystem {
    fn files(&self) -> Arc<dyn Files> {
        self.files.clone()
    }

    fn open_database(&self, path: &str) -> Result<Box<dyn Sql>, SqlError> {
        Ok(Box::new(JsSql(self.adapter.open_database(path)?)))
    }

    fn watch(&self, scratch: &str) -> Option<Box<dyn Watch>> {
        Some(Box::new(JsWatch(self.adapter.watch(scratch).ok()??)))
    }

    fn now(&self) -> f64 {
        self.adapter.now()
    }

    fn sleep(&self, milliseconds: f64) {
        self.adapter.sleep(milliseconds);
    }

    fn utc_offset(&self, at: f64) -> f64 {
        self.adapter.utc_offset(at)
    }

    fn platform(&self) -> Platform {
        self.platform
    }

    fn env(&self, name: &str) -> Option<String> {
        self.adapter.env(name)
    }

    fn home_folder(&self) -> String {
        self.adapter.home_folder()
    }

    fn current_folder(&self) -> Io<String> {
        Ok(self.adapter.current_folder()?)
    }

    fn process_id(&self) -> u32 {
        self.adapter.process_id()
    }

    fn is_superuser(&self) -> bool {
        self.adapter.is_superuser()
    }

    fn is_alive(&self, process: u32) -> bool {
        self.adapter.is_alive(process)
    }

    fn random(&self) -> u32 {
        self.adapter.random()
    }

    fn run(&self, command: &Command, input: &[u8]) -> Io<Output> {
        let ran = self.adapter.run(&json(command), input)?;
        Ok(Output { status: ran.status(), stdout: ran.stdout(), stderr: ran.stderr() })
    }

    fn threads(&self) -> usize {
        1
    }

    fn sha256(&self, bytes: &[u8]) -> [u8; 32] {
        let mut digest = [0; 32];
        self.adapter.sha256(bytes, &mut digest);
        digest
    }

    fn compress(&self, bytes: &[u8]) -> Vec<u8> {
        if bytes.len() < MIN_BYTES_FOR_HOST {
            compress_here(bytes)
        } else {
            take_bytes(&self.adapter.compress(bytes))
        }
    }

    fn start_compressing(&self, bytes: Vec<u8>) -> Box<dyn Compression> {
        Box::new(self.adapter.start_compressing(&bytes))
    }

    fn parse(&self, question: &Question, text: &str) -> Option<String> {
        self.adapter.parse(&json(question), text)
    }
}

struct JsWatch(WatchAdapter);

impl Watch for JsWatch {
    fn add(&mut self, folder: &str) -> Io<u32> {
        Ok(self.0.add(folder)?)
    }

    fn remove(&mut self, watch: u32) {
        self.0.remove(watch);
    }

    fn take_events(&mut self) -> Events {
        let events = |json: String| serde_json::from_str(&json).map_or(Events::Lost, Events::All);
        self.0.take_events().map_or(Events::NeedsEventLoop, events)
    }
}

impl Drop for JsWatch {
    fn drop(&mut self) {
        self.0.close();
    }
}
