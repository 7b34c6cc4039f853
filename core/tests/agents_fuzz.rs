//! For a longer run: FUZZ_ROUNDS=1000000 cargo test --release -p turnback-core --test agents_fuzz

use fastrand::Rng;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use turnback_core::agents::{ADAPTERS, call_ending, hooks_ended, read_hook, typed_input};
use turnback_core::import::LogReader;
use turnback_core::versions::{Versions, hash_of};

#[derive(Default)]
struct Texts(RefCell<HashMap<String, Rc<[u8]>>>);

impl Versions for Texts {
    fn read(&self, hash: &str) -> Option<Rc<[u8]>> {
        self.0.borrow().get(hash).cloned()
    }

    fn offer(&self, bytes: &[u8]) -> String {
        self.0.borrow_mut().insert(hash_of(bytes), bytes.into());
        hash_of(bytes)
    }
}

fn rounds(usual: usize) -> usize {
    std::env::var("FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

/// The rows of each `.jsonl` file in a folder of fixtures.
fn fixtures(folder: &str) -> Vec<Vec<Value>> {
    let entries = std::fs::read_dir(format!("{}/../tests/fixtures/{folder}", env!("CARGO_MANIFEST_DIR")));
    let mut paths: Vec<_> = entries.unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "jsonl"));
    paths.sort();
    let rows = |text: String| text.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    paths.iter().map(|path| rows(std::fs::read_to_string(path).unwrap())).collect()
}

/// Changes one value somewhere inside, so that the row is still JSON and gets past the first check.
fn mangle(value: &mut Value, rng: &mut Rng) {
    let descends = rng.u8(..8) > 0;
    match value {
        Value::Object(fields) if descends && !fields.is_empty() => {
            let place = rng.usize(..fields.len());
            mangle(fields.values_mut().nth(place).unwrap(), rng)
        }
        Value::Array(items) if descends && !items.is_empty() => {
            let place = rng.usize(..items.len());
            mangle(&mut items[place], rng)
        }
        Value::String(text) if descends => {
            let mut letters: Vec<char> = text.chars().collect();
            let start = rng.usize(..=letters.len());
            let end = letters.len().min(start + rng.choice([0, 1, 9, 999]).unwrap());
            let scraps =
                ["", "\n", "\r", "\"", "'", "\\", "/", "..", "@@", "-", "4294967295", "😀", "\0", "$("];
            letters.splice(start..end, rng.choice(scraps).unwrap().chars());
            *text = letters.into_iter().collect();
        }
        _ => {
            let others = json!([null, true, 0, -1, 4294967295u32, 1e300, "", [], [null], {}]);
            *value = others[rng.usize(..10)].clone();
        }
    }
}

#[test]
fn mangled_hook_payloads_are_read_or_refused() {
    let (payloads, rounds, mut rng) = (fixtures("agents").concat(), rounds(3000), Rng::with_seed(1));
    let mut read = 0;
    for _ in 0..rounds {
        let mut payload = rng.choice(&payloads).unwrap().clone();
        (0..rng.usize(1..4)).for_each(|_| mangle(&mut payload, &mut rng));
        let bytes = payload.to_string().into_bytes();
        let results: Vec<_> = ADAPTERS.iter().map(|agent| read_hook(agent, &bytes, None)).collect();
        assert!(results.iter().all(|result| !result.as_ref().is_err_and(String::is_empty)), "{payload}");
        read += usize::from(results.iter().any(|result| matches!(result, Ok(Some(_)))));
    }
    assert!(read > rounds / 5, "the mutations leave too few payloads whole to reach deep");
}

fn entries_in(log: &[u8], chunk_bytes: usize) -> usize {
    let (mut reader, versions) = (LogReader::new(false), Texts::default());
    let count = |chunk: &[u8]| {
        reader.feed(chunk.to_vec());
        std::iter::from_fn(|| reader.take(&versions)).flatten().count()
    };
    log.chunks(chunk_bytes).chain([&[][..]]).map(count).sum()
}

#[test]
fn a_mangled_log_says_the_same_however_it_is_cut() {
    let (logs, mut rng) = (fixtures("logs"), Rng::with_seed(1));
    for _ in 0..rounds(3000) / 20 {
        let mut rows = rng.choice(&logs).unwrap().clone();
        for _ in 0..rng.usize(1..30) {
            let place = rng.usize(..rows.len());
            mangle(&mut rows[place], &mut rng);
        }
        let log = rows.iter().map(|row| format!("{row}\n")).collect::<String>().into_bytes();
        assert_eq!(entries_in(&log, rng.usize(50..500)), entries_in(&log, log.len()));
        let tail = &log[rng.usize(..log.len())..];
        // These must only not panic.
        let _ = (call_ending(tail, 1, "call_1"), hooks_ended(tail, "call_1"), typed_input(tail));
    }
}
