//! Seeded sequences of agents' work, hand edits, reviews and faults, run on the engine in memory. The laws are
//! checked at every step, and a seed replays exactly.
//!
//! `SEQUENCES=100000 cargo test --release -p turnback-simulation` is a long run, and `FIRST` picks the first
//! seed. With `SEQUENCES=1` and `-- --nocapture`, each step is printed.
#![cfg(test)]

mod agents;
mod laws;
mod processes;
mod project;
mod reviewer;
mod sequence;
mod world;

use sequence::{Sequence, Tally};
use std::panic::{AssertUnwindSafe, catch_unwind};

const QUICK_SHARE: u64 = 100;
const MAX_FAILURES: usize = 10;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().expect("a whole number"))
}

#[test]
fn a_file_seen_half_written_is_not_taken_for_undone() {
    Sequence::new(141, false).run();
}

#[test]
fn sequences_that_once_broke_a_law_keep_it() {
    for seed in [
        688, 713, 1242, 1396, 4127, 4621, 6282, 6814, 7351, 8061, 9840, 10839, 13355, 14083, 14234, 15617,
        20932, 23377, 24442, 28999, 32844, 46954, 63365, 66694, 69487, 71183, 84115, 95278, 99217,
    ] {
        Sequence::new(seed, false).run();
    }
}

#[test]
fn random_sequences_keep_the_laws() {
    let (first, count) = (setting("FIRST", 0), setting("SEQUENCES", QUICK_SHARE));
    let (mut tally, mut failures) = (Tally::new(), Vec::new());
    for seed in first..first + count {
        match catch_unwind(AssertUnwindSafe(|| Sequence::new(seed, count == 1).run())) {
            Ok((own, _)) => {
                own.into_iter().for_each(|(what, times)| *tally.entry(what).or_default() += times)
            }
            Err(_) => failures.push(seed),
        }
        if failures.len() == MAX_FAILURES {
            break;
        }
    }
    println!("{tally:#?}");
    assert!(failures.is_empty(), "these seeds break a law: {failures:?}");
    for what in [
        "undo done",
        "undo refused",
        "redo done",
        "undo hit by Crash",
        "undo hit by PowerCut",
        "undo hit by FullDisk",
        "undo hit by FullStore",
        "record hit by Crash",
        "round trips",
        "torn writes",
        "lost events",
        "reported turns",
        "lone turns",
    ] {
        assert!(count < QUICK_SHARE || tally.contains_key(what), "no sequence had: {what}");
    }
}

#[test]
fn a_seed_replays_exactly() {
    for seed in 0..3 {
        assert_eq!(Sequence::new(seed, false).run(), Sequence::new(seed, false).run());
    }
}
