use crate::convert::to_js;
use crate::host::{Guarded, PlanHost, VersionHost, asking};
use crate::{export, from_js};
use turnback_core::history::{Call, Turn};
use turnback_core::query::bisect::{self, Step, Trial};
use turnback_core::query::privacy::{self, Exposure};
use turnback_core::query::{
    self, Entry, FoundLine, History, Revert, RevertCaller, Run, Syntax, Version, VersionFilter, WrittenFile,
};
use turnback_core::undo::Outcome;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface HistoryHost extends PlanHost {
    versions(filter: VersionFilter): Version[];
    /** JSON: for each version, the fields of the core's `Entry` as an array. */
    outline(path: string): string;
    run(path: string, from: number, to: number): Run;
    pathAfter(path: string): string | undefined;
    locate(typed: string): string;
    isPrivate(path: string): boolean;
    turn(turn: number): Turn | undefined;
    call(call: number): Call | undefined;
    syntax(path: string, hash: string): Syntax | undefined;
    find(query: string, regex: boolean, text: Uint8Array): FoundLine[];
    isByLine(query: string, regex: boolean): boolean;
    clock(at: number): string;
}

/** Versions, oldest first. Each has three `entries`: its number, its length in `bytes`, and 1 for a delta. */
export interface Run {
    entries: Uint32Array;
    bytes: Uint8Array;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = PlanHost, extends = VersionHost, typescript_type = "HistoryHost")]
    pub type HistoryHost;
    #[wasm_bindgen(method, catch)]
    fn versions(this: &HistoryHost, filter: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn outline(this: &HistoryHost, path: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn run(this: &HistoryHost, path: &str, from: u32, to: u32) -> Result<HostRun, JsValue>;
    #[wasm_bindgen(method, catch, js_name = pathAfter)]
    fn path_after(this: &HistoryHost, path: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn locate(this: &HistoryHost, typed: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = isPrivate)]
    fn is_private(this: &HistoryHost, path: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn turn(this: &HistoryHost, turn: u32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn call(this: &HistoryHost, call: u32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn syntax(this: &HistoryHost, path: &str, hash: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn find(this: &HistoryHost, query: &str, regex: bool, text: &[u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = isByLine)]
    fn is_by_line(this: &HistoryHost, query: &str, regex: bool) -> Result<bool, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn clock(this: &HistoryHost, at: f64) -> Result<String, JsValue>;

    type HostRun;
    #[wasm_bindgen(method, getter)]
    fn entries(this: &HostRun) -> Vec<u32>;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &HostRun) -> Vec<u8>;
}

fn whole(host: &PlanHost) -> &HistoryHost {
    host.unchecked_ref()
}

impl History for Guarded<'_> {
    fn versions(&self, filter: &VersionFilter) -> Vec<Version> {
        self.ask_data(|host| whole(host).versions(to_js(filter)?)).unwrap_or_default()
    }

    fn outline(&self, path: &str) -> Vec<Entry> {
        self.ask(|host| Ok(serde_json::from_str(&whole(host).outline(path)?).map_err(JsError::from)?))
            .unwrap_or_default()
    }

    fn run(&self, path: &str, from: u32, to: u32) -> Run {
        let run = self.ask(|host| whole(host).run(path, from, to));
        run.map(|run| Run { entries: run.entries(), bytes: run.bytes() }).unwrap_or_default()
    }

    fn path_after(&self, path: &str) -> Option<String> {
        self.ask(|host| whole(host).path_after(path))?
    }

    fn locate(&self, typed: &str) -> String {
        self.ask(|host| whole(host).locate(typed)).unwrap_or_default()
    }

    fn is_private(&self, path: &str) -> bool {
        self.ask(|host| whole(host).is_private(path)).unwrap_or(true)
    }

    fn turn(&self, turn: u32) -> Option<Turn> {
        self.ask_data(|host| whole(host).turn(turn))?
    }

    fn call(&self, call: u32) -> Option<Call> {
        self.ask_data(|host| whole(host).call(call))?
    }

    fn syntax(&self, path: &str, hash: &str) -> Option<Syntax> {
        self.ask_data(|host| whole(host).syntax(path, hash))?
    }

    fn find(&self, query: &str, regex: bool, text: &str) -> Vec<FoundLine> {
        self.ask_data(|host| whole(host).find(query, regex, text.as_bytes())).unwrap_or_default()
    }

    fn is_by_line(&self, query: &str, regex: bool) -> bool {
        self.ask(|host| whole(host).is_by_line(query, regex)).unwrap_or_default()
    }

    fn clock(&self, at: f64) -> String {
        self.ask(|host| whole(host).clock(at)).unwrap_or_default()
    }
}

fn answer<T>(
    host: &HistoryHost,
    question: impl FnOnce(&dyn History) -> Result<T, String>,
) -> Result<T, JsValue> {
    Ok(asking(host, |history| question(history))?.map_err(|refusal| JsError::new(&refusal))?)
}

/// Exports tools that take a model's arguments and answer with text.
macro_rules! tools {
    ($($name:ident as $js:literal),+) => {$(
        #[wasm_bindgen(js_name = $js)]
        pub fn $name(args: JsValue, host: &HistoryHost) -> Result<String, JsValue> {
            let args = from_js(args, "arguments")?;
            answer(host, |history| query::$name(&query::arguments(args)?, history))
        }
    )+};
}

tools! {
    timeline_versions as "timelineVersions",
    diff_versions as "diffVersions",
    read_version as "readVersion",
    search_versions as "searchVersions",
    check_version as "checkVersion"
}

export! {
    fn prepare_revert as "prepareRevert"(arguments: serde_json::Value as "unknown"; host: &HistoryHost) -> "Revert" {
        answer(host, |history| query::prepare_revert(&query::arguments(arguments)?, history))?
    }
}

export! {
    fn revert_caller as "revertCaller"(running: Vec<RevertCaller> as "RevertCaller[]"; session: Option<String>)
    -> "RevertCaller | undefined" {
        query::revert_caller(running, session.as_deref())
    }
}

export! {
    fn revert_answer as "revertAnswer"(revert: Revert as "Revert", outcome: Outcome as "Outcome") -> "string" {
        query::revert_answer(&revert, &outcome).map_err(|refusal| JsError::new(&refusal))?
    }
}

export! {
    fn blame as "blame"(; path: &str, host: &HistoryHost) -> "Blame" {
        answer(host, |history| query::blame(path, history))?
    }
}

export! {
    fn version_note as "versionNote"(files: Vec<WrittenFile> as "WrittenFile[]"; host: &HistoryHost)
    -> "string | undefined" {
        asking(host, |history| query::version_note(&files, history))?
    }
}

export! {
    fn newly_private as "newlyPrivate"(exposures: Vec<Exposure> as "Exposure[]"; host: &VersionHost) -> "string[]" {
        asking(host, |versions| privacy::newly_private(&exposures, versions))?
    }
}

export! { fn bisect_steps as "bisectSteps"(edits: Vec<Step> as "Step[]") -> "Step[]" { bisect::steps(&edits) } }

export! {
    fn bisect_move as "bisectMove"(trials: Vec<Trial> as "Trial[]") -> "BisectMove" { bisect::next_move(&trials) }
}
