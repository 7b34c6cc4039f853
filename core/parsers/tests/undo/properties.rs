//! Laws over generated histories.

use crate::memory::*;
use fastrand::Rng;
use std::process::Command;
use turnback_core::undo::{UndoOptions, Verdict};

/// A stretch of the file that at most one turn changes.
struct Slot {
    before: String,
    after: String,
    turn: u32,
}

fn text(slots: &[Slot], is_applied: impl Fn(u32) -> bool) -> String {
    slots.iter().map(|slot| if is_applied(slot.turn) { &*slot.after } else { &slot.before }).collect()
}

fn slots(rng: &mut Rng, turns: u32) -> Vec<Slot> {
    let shapes = [
        "line N\n",
        "fn fN() {\n    work();\n}\n\n",
        "\n\ndef fN():\n    return 1\n",
        "#[test]\nfn tN() {\n}\n",
    ];
    let shape = shapes[rng.usize(..shapes.len())];
    let mut slots: Vec<Slot> = Vec::new();
    for index in 0..rng.usize(turns as usize..16) {
        let own = |suffix: &str| shape.replace('N', &format!("{index}{suffix}"));
        let last = slots.last().map(|last| (last.before.is_empty(), last.after.is_empty(), last.turn));
        let (before, after, turn) = match rng.u8(..4) {
            0 => (String::new(), own(""), rng.u32(1..=turns)),
            1 => (own(""), String::new(), rng.u32(1..=turns)),
            2 => (own(""), own("_changed"), rng.u32(1..=turns)),
            _ => (own(""), own(""), 0),
        };
        let slot = Slot { before, after, turn };
        // Nothing tells where lines belong among others that were never in the file with them.
        let run = || slots.iter().rev().take_while(|it| it.before.is_empty() || it.after.is_empty());
        let is_unordered = (slot.before.is_empty() && run().any(|it| it.after.is_empty()))
            || (slot.after.is_empty() && run().any(|it| it.before.is_empty()));
        // Lines between two of one turn's may be inside its block.
        let splits_block =
            last.is_some() && slots.iter().rev().take_while(|it| it.turn != 0).any(|it| it.turn == turn);
        if is_unordered || (turn != 0 && splits_block) {
            slots.push(Slot { before: own("_between"), after: own("_between"), turn: 0 });
        }
        slots.push(slot);
    }
    slots
}

type IsApplied<'a> = &'a dyn Fn(u32) -> bool;

/// Undoes and redoes five turns at random, with hand edits between. `expected` gives the text that holds just some of them.
fn toggle_turns(rng: &mut Rng, path: &str, expected: impl Fn(IsApplied) -> String) -> Option<String> {
    let mut first_line = String::from(" \n");
    let versions: Vec<String> =
        (0..=5).map(|turn| first_line.clone() + &expected(&|own| own <= turn)).collect();
    let mut file = File::with_turns(path, &versions.iter().map(String::as_str).collect::<Vec<_>>());
    let (mut undone, mut steps) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        let turn = rng.u32(1..=5);
        if versions[turn as usize] == versions[turn as usize - 1] {
            continue;
        }
        if rng.u8(..6) == 0 {
            first_line.insert(0, ' ');
            file.hand(format!(" {}", file.text()));
            steps.push(0);
        }
        match undone.iter().position(|own| *own == turn) {
            Some(place) => {
                undone.remove(place);
                file.redo(Some(turn));
            }
            None if rng.u8(..4) == 0 => {
                undone.push(turn);
                file.hand(first_line.clone() + &expected(&|own| !undone.contains(&own)));
                steps.push(9);
            }
            None => {
                undone.push(turn);
                file.undo(turn, UndoOptions::default());
            }
        }
        steps.push(turn);
        let is_told_right = (1..=5).zip(file.statuses().split(' ')).all(|(turn, status)| {
            versions[turn] == versions[turn - 1] || (status == "undone") == undone.contains(&(turn as u32))
        });
        if file.text() != first_line.clone() + &expected(&|own| !undone.contains(&own)) || !is_told_right {
            return Some(format!("{steps:?} of {versions:?}\ngave {:?}, {}", file.text(), file.statuses()));
        }
    }
    None
}

pub fn check_seeds(check: impl Fn(&mut Rng) -> Option<String>) {
    let seeds = 0..std::env::var("FUZZ_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap());
    let mut wrong: Vec<String> = seeds
        .filter_map(|seed| Some(format!("seed {seed}: {}", check(&mut Rng::with_seed(seed))?)))
        .collect();
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} are wrong:\n{}", wrong.len(), wrong[..wrong.len().min(4)].join("\n"));
}

fn toggle_slots(rng: &mut Rng) -> Option<String> {
    let slots = slots(rng, 5);
    toggle_turns(rng, "a", |is_applied| text(&slots, is_applied))
}

#[test]
fn turns_that_touch_different_lines_can_be_undone_and_redone_in_any_order() {
    check_seeds(toggle_slots);
}

#[test]
fn neighbours_that_come_back_by_undo_redo_and_hand_keep_their_order() {
    for seed in [1896, 2632, 2669, 2781, 4465, 5921, 6303, 6530, 8931] {
        assert_eq!(toggle_slots(&mut Rng::with_seed(seed)), None, "seed {seed}");
    }
}

#[test]
fn so_can_turns_that_add_items_to_one_list() {
    check_seeds(|rng| {
        let mut turns = vec![0, 0, 1, 2, 3, 4, 5];
        rng.shuffle(&mut turns);
        let (path, open, item, gap, close) = [
            ("a.py", "L = [", "'iN'", ", ", "]\n"),
            ("a.js", "import { ", "iN", ", ", " } from 'x';\n"),
            ("a.json", "{\n", "  \"iN\": {\n    \"v\": 1\n  }", ",\n", "\n}\n"),
        ][rng.usize(..3)];
        toggle_turns(rng, path, |is_applied| {
            let items = turns.iter().enumerate().filter(|(_, turn)| **turn == 0 || is_applied(**turn));
            let items: Vec<String> = items.map(|(index, _)| item.replace('N', &index.to_string())).collect();
            [open, &items.join(gap), close].concat()
        })
    });
}

/// A few lines replaced anywhere, from a small stock so that many are equal.
fn scramble(rng: &mut Rng, lines: &mut Vec<String>) {
    for _ in 0..rng.usize(1..3) {
        let start = rng.usize(..=lines.len());
        let end = lines.len().min(start + rng.usize(..3));
        let line = |rng: &mut Rng| match rng.u8(..8) {
            0 => "\n".to_owned(),
            1 => "}\n".to_owned(),
            2 => format!("if (a{}) {{\n", rng.u8(..9)),
            3 => format!("  f({}, b)\n", rng.u8(..9)),
            _ => format!("x{}\n", rng.u16(..)),
        };
        lines.splice(start..end, (0..rng.usize(..3)).map(|_| line(rng)).collect::<Vec<_>>());
    }
}

fn scrambled(seed: u64, size: usize) -> (File, Vec<String>) {
    let rng = &mut Rng::with_seed(seed);
    let mut lines: Vec<String> = (0..size).map(|line| format!("line{line}\n")).collect();
    let mut versions = vec![lines.concat()];
    for _ in 0..rng.usize(2..6) {
        scramble(rng, &mut lines);
        versions.push(lines.concat());
    }
    let path = if seed.is_multiple_of(2) { "a.js" } else { "a" };
    (File::with_turns(path, &versions.iter().map(String::as_str).collect::<Vec<_>>()), versions)
}

#[test]
fn with_later_always_succeeds_and_redo_is_exact() {
    for seed in 0..1000 {
        let (mut file, versions) = scrambled(seed, 6);
        let statuses = file.statuses();
        for options in [with_later(), force()] {
            assert_ne!(file.undo(1, options).verdict, Verdict::Refused, "seed {seed}");
            if file.text() != versions[versions.len() - 1] {
                assert_eq!(file.redo(None), Verdict::Done, "seed {seed}");
                assert_eq!(
                    [&file.text(), &file.statuses()],
                    [&versions[versions.len() - 1], &statuses],
                    "seed {seed}: {versions:?}"
                );
            }
        }
    }
}

#[test]
fn undoing_every_turn_at_once_gives_the_first_version() {
    for seed in 0..1000 {
        let (mut file, versions) = scrambled(seed, 6);
        file.undo_all(&[1, 2, 3, 4, 5], UndoOptions::default());
        assert_eq!(file.text(), versions[0], "seed {seed}: {versions:?}");
    }
}

#[test]
fn where_git_merges_and_nothing_depends_on_the_target_the_bytes_are_gits() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (mut compared, mut dependent) = (0, 0);
    for seed in 0..300 {
        let (mut file, versions) = scrambled(seed, 30);
        let sides =
            [("ours", &versions[versions.len() - 1]), ("base", &versions[1]), ("theirs", &versions[0])];
        sides.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
        let git = Command::new("git")
            .args(["merge-file", "-p", "ours", "base", "theirs"])
            .current_dir(folder)
            .output()
            .unwrap();
        match (git.status.success(), file.undo(1, UndoOptions::default()).verdict) {
            (false, _) => {}
            (true, Verdict::Refused) => dependent += 1,
            (true, _) => {
                assert_eq!(file.bytes(), git.stdout, "seed {seed}: {versions:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 100 && dependent * 50 < compared, "{compared} compared, {dependent} dependent");
}
