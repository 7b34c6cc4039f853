//! The ways through a conflict, and back.

use crate::memory::*;
use turnback_core::undo::{Choice, Culprit, ObstacleReason, Take, UndoOptions, Verdict};

fn turns(culprits: &[Culprit]) -> Vec<Option<u32>> {
    culprits.iter().map(|culprit| culprit.turn).collect()
}

#[test]
fn a_conflict_holds_three_sides_and_who_wrote_them() {
    let conflict = assert_conflict("a", &["a\nb\n", "a\none\n", "a\ntwo\n", "A\ntwo\n", "hand:A\ntwo!\n"]);
    assert_eq!([&conflict.written, &conflict.current, &conflict.wanted], ["one\n", "two!\n", "b\n"]);
    assert_eq!((conflict.turn, turns(&conflict.by)), (Some(1), vec![Some(2), None]));
}

#[test]
fn force_spares_neighbours_and_names_whose_lines_it_took() {
    let mut file = File::with_turns("a", &["#\n", "#\n- A\n", "#\n- A\n- B\n", "#\n* A\n* B\n- C\n"]);
    let outcome = file.undo(1, force());
    assert_eq!((file.text(), turns(&outcome.files[0].overwritten)), ("#\n* B\n- C\n".into(), vec![Some(3)]));
}

#[test]
fn with_later_takes_whole_hunks_and_what_builds_on_them() {
    let rest = "1\n2\n3\n4\n5\n6\n7\n";
    let versions = ["a\nb\nc\nd\n", "A\nb\nc\nd\n", "x\ny\nc\nd\n", "x\nY\nc\nd\n", "x\nY\nC\nd\n"]
        .map(|head| head.to_owned() + rest);
    let mut file = File::with_turns("a", &versions.each_ref().map(String::as_str));
    assert_eq!(turns(&file.undo(1, UndoOptions::default()).obstacles[0].dependents), [Some(2), Some(3)]);
    file.undo(1, with_later());
    assert_eq!(
        [file.text(), file.statuses()],
        [format!("a\nb\nC\nd\n{rest}"), "undone undone undone pending".into()]
    );
    file.redo(None);
    assert_eq!([&file.text(), &file.statuses()], [&versions[4], "pending pending pending pending"]);
}

#[test]
fn the_rest_of_a_hunk_that_was_partly_taken_along_can_still_be_undone() {
    let mut file = File::with_turns("a", &["a\nb\nc\n", "one\nb\nc\n", "two\nb\nC\n"]);
    file.undo(1, with_later());
    assert_eq!([file.text(), file.statuses()], ["a\nb\nC\n", "undone pending"]);
    file.undo(2, UndoOptions::default());
    assert_eq!(file.text(), "a\nb\nc\n");
}

#[test]
fn merge_writes_markers_and_resolved_ends_it() {
    let mut file = File::with_turns("a", &["a\n-\nb\n", "A\n-\nB\n", "A\n-\nlater\n"]);
    assert_eq!(file.undo(1, UndoOptions { merge: true, ..UndoOptions::default() }).files[0].markers, 1);
    assert_eq!(
        file.text(),
        "a\n-\n<<<<<<< current, from turn 2\nlater\n=======\nb\n>>>>>>> without turn 1\n"
    );
    let resolved = || UndoOptions { resolved: true, ..UndoOptions::default() };
    for options in [resolved(), force(), UndoOptions::default()] {
        assert_eq!(file.undo(1, options).obstacles[0].reason, ObstacleReason::Unresolved);
    }
    file.hand("a\n-\nB\nlater\n");
    assert_eq!(file.undo(1, resolved()).verdict, Verdict::Done);
    assert_eq!([file.text(), file.statuses()], ["a\n-\nB\nlater\n", "undone pending"]);
}

#[test]
fn each_conflict_can_be_settled_its_own_way() {
    let version = |line: &str| ["a", "b", "c", "d"].map(|name| format!("{name}{line}\r\n")).join("-\r\n");
    let mut file = File::with_turns("a", &[&version(" = 1"), &version(" = 2"), &version("_ms = 2")]);
    let conflicts = file.undo(1, UndoOptions::default()).obstacles.remove(0).overlaps;
    let takes = [Take::Current, Take::Wanted, Take::Suggestion, Take::Text];
    let choose = |(conflict, take): (&turnback_core::undo::Conflict, Take)| Choice {
        conflict: conflict.id.clone(),
        take,
        text: Some("mine\ntoo".into()),
    };
    let choices: Vec<Choice> = conflicts.iter().zip(takes).map(choose).collect();
    let some = file.undo(1, UndoOptions { choices: choices[1..].to_vec(), ..UndoOptions::default() });
    assert_eq!(some.obstacles[0].overlaps, conflicts[..1]);
    file.undo(1, UndoOptions { choices, ..UndoOptions::default() });
    assert_eq!(file.text(), "a_ms = 2\r\n-\r\nb = 1\r\n-\r\nc_ms = 1\r\n-\r\nmine\r\ntoo\r\n");
}

#[test]
fn turns_that_were_undone_together_are_redone_one_by_one() {
    for versions in [["a\n", "a\nb\n", "a\nb\nc\n"], ["a\n", "b\n", "c\n"], ["absent", "a\n", "a\nb\n"]] {
        let mut file = File::with_turns("a", &versions);
        file.undo_all(&[1, 2], UndoOptions::default());
        file.redo(Some(1));
        assert_eq!([file.text(), file.statuses()], [versions[1], "pending undone"]);
        file.redo(None);
        assert_eq!([file.text(), file.statuses()], [versions[2], "pending pending"]);
    }
}

#[test]
fn a_note_names_later_work_that_uses_what_goes() {
    let (first, second) =
        ("import re\n\ndef rotate():\n    pass\n\ndef unused():\n    pass\n", "\ndef b():\n    rotate()\n");
    let mut file = File::with_turns(
        "a.py",
        &["", first, &format!("{first}\nx = 1\n"), &format!("{first}\nx = 1\n{second}")],
    );
    let outcome = file.undo(1, UndoOptions::default());
    let uses: Vec<_> = outcome.uses.iter().map(|it| (&*it.name, it.by.turn)).collect();
    assert_eq!((outcome.verdict, uses), (Verdict::Done, vec![("rotate", Some(3))]));
}

#[test]
fn turns_that_went_together_come_back_one_by_one() {
    let versions =
        ["import os\n", "import os\ndef f():\n    return 1\n", "import os\ndef f():\n    return 2\n"];
    let mut file = File::with_turns("a.py", &versions);
    file.undo(1, with_later());
    assert_eq!(file.redo(Some(2)), Verdict::Refused);
    for turn in [1, 2] {
        file.redo(Some(turn));
        assert_eq!(file.text(), versions[turn as usize]);
    }
}

#[test]
fn what_an_undo_overwrote_comes_back_with_its_turn() {
    let mut file =
        File::with_turns("a", &["1\n-\n2\n", "one\n-\n2\n", "one\n-\ntwo\n", "hand:mine\n-\ntwo\n"]);
    file.undo_all(&[1, 2], force());
    file.redo(Some(1));
    assert_eq!(file.text(), "mine\n-\n2\n");
    file.redo(None);
    assert_eq!(file.text(), "mine\n-\ntwo\n");
}

#[test]
fn a_formatters_turn_comes_out_after_a_turn_that_it_laid_out() {
    let versions =
        ["a = 'a'\nb = 'b'\n", "a = 'a'\nc = 'c'\nb = 'b'\n", "a = \"a\";\nc = \"c\";\nb = \"b\";\n"];
    let mut file = File::with_turns("a.js", &versions);
    file.undo(1, UndoOptions::default());
    file.undo(2, UndoOptions::default());
    assert_eq!(file.text(), versions[0]);
}

#[test]
fn a_later_hunk_that_only_partly_went_along_can_still_be_undone() {
    let versions =
        ["import os\n", "import os\ndef f():\n    return 1\n", "import os, sys\ndef f():\n    return 2\n"];
    let mut file = File::with_turns("a.py", &versions);
    file.undo(1, with_later());
    assert_eq!([file.text(), file.statuses()], ["import os, sys\n", "undone pending"]);
    file.undo(2, UndoOptions::default());
    assert_eq!(file.text(), versions[0]);
}

#[test]
fn a_block_comes_back_whole_beside_a_similar_one_that_came_meanwhile() {
    let text = |names: &str| -> String {
        names.chars().map(|name| format!(".{name} {{\n  display: flex;\n  margin: 0;\n}}\n\n")).collect()
    };
    let mut file = File::with_turns("a.css", &[&text("x"), &text("xa"), &text("xab")]);
    file.undo(2, UndoOptions::default());
    file.turn(text("xac"));
    file.undo(1, UndoOptions::default());
    file.redo(Some(2));
    assert_eq!([file.text(), file.statuses()], [text("xbc"), "undone pending pending".into()]);
}
