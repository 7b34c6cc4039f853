//! Knowing a private file's lines when they turn up in another, even with some changed, added or left out.

use crate::text;
use std::collections::{BTreeSet, HashSet};

/// Shorter lines are in many files.
const MIN_LINE_BYTES: usize = 8;
const MAX_SAMPLED_LINES: usize = 64;

/// Short digests of a text's lines, in whatever encoding. They are stored, so the digest never changes.
/// `with_settings` adds those of each `NAME=value` within a line, as after `export`.
fn digests(bytes: &[u8], with_settings: bool) -> Vec<u32> {
    let text = if text::is_binary(bytes) { "".into() } else { text::decoded(bytes) };
    let is_telling = |line: &&[u8]| line.len() >= MIN_LINE_BYTES && !line.starts_with(b"#");
    let fnv = |line: &[u8]| {
        line.iter().fold(0x811c_9dc5, |sum: u32, byte| (sum ^ u32::from(*byte)).wrapping_mul(0x0100_0193))
    };
    let lines = text.as_bytes().split(|byte| matches!(byte, b'\n' | b'\r'));
    let words = text.split(|own: char| own.is_ascii_whitespace() || own == ',').take_while(|_| with_settings);
    let settings =
        words.filter(|word| word.contains('=')).flat_map(|word| [word, word.trim_matches(['"', '\''])]);
    lines.map(<[u8]>::trim_ascii).chain(settings.map(str::as_bytes)).filter(is_telling).map(fnv).collect()
}

/// Stands for a private file. Of a long one, it is an even sample.
pub fn fingerprint(bytes: &[u8]) -> Vec<u32> {
    BTreeSet::from_iter(digests(bytes, false)).into_iter().take(MAX_SAMPLED_LINES).collect()
}

/// The private files that a change may have copied from.
pub struct Fingerprints {
    files: Vec<Vec<u32>>,
    lines: HashSet<u32>,
}

impl Fingerprints {
    pub fn new(files: Vec<Vec<u32>>) -> Fingerprints {
        Fingerprints { lines: files.iter().flatten().copied().collect(), files }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Those of their lines that a text holds.
    pub fn lines_in(&self, bytes: &[u8]) -> HashSet<u32> {
        digests(bytes, true).into_iter().filter(|line| self.lines.contains(line)).collect()
    }

    /// Whether these are half of any one file, or more.
    pub fn amount_to_a_copy(&self, lines: &HashSet<u32>) -> bool {
        let shared = |file: &Vec<u32>| file.iter().filter(|line| lines.contains(line)).count();
        self.files.iter().any(|file| !file.is_empty() && shared(file) * 2 >= file.len())
    }
}
