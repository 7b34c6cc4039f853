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

#[test]
fn turns_that_touch_different_lines_can_be_undone_in_any_order() {
    let mut wrong = Vec::new();
    for seed in 0..std::env::var("FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let slots = slots(rng, 5);
        let mut file = File::new("a", text(&slots, |_| false));
        (1..=5).for_each(|turn| file.turn(text(&slots, |own| own <= turn)));
        let mut left = vec![1, 2, 3, 4, 5];
        rng.shuffle(&mut left);
        while let Some(turn) = left.pop() {
            let earlier = file.text();
            file.undo(turn, UndoOptions::default());
            let expected = text(&slots, |own| left.contains(&own));
            if file.text() != expected {
                let versions: Vec<String> = (0..=5).map(|turn| text(&slots, |own| own <= turn)).collect();
                wrong.push(format!(
                    "seed {seed}, turn {turn} of {versions:?}\nfrom {earlier:?}\ngave {:?}",
                    file.text()
                ));
                break;
            }
        }
    }
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} are wrong:\n{}", wrong.len(), wrong[..wrong.len().min(8)].join("\n"));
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
