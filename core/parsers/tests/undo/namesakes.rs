//! The first turn removes an entry, and a later one writes another of its name.

use crate::memory::*;
use turnback_core::undo::UndoOptions;

/// A file with these entries, each a name and a value.
fn text(path: &str, entries: &[(&str, u8)]) -> String {
    let (open, entry, gap, close) = match path {
        "a.json" => ("{\n", "  \"N\": V", ",\n", "\n}\n"),
        "nested.json" => ("{\n", "  \"N\": {\n    \"v\": V\n  }", ",\n", "\n}\n"),
        "line.json" => ("{", "\"N\": V", ", ", "}\n"),
        "a.yaml" => ("top:\n", "  N: V", "\n", "\n"),
        "a.toml" => ("[top]\n", "N = V", "\n", "\n"),
        ".env" => ("", "export N=V", "\n", "\n"),
        "requirements.txt" => ("", "N>=V.0", "\n", "\n"),
        "a.py" => ("class A:\n", "    @cached\n    def N(self):\n        return V", "\n\n", "\n\n"),
        "a.js" => ("", "export const N = V;", "\n", "\n"),
        _ => ("", "pub fn N() -> u8 {\n    V\n}", "\n\n", "\n\n"),
    };
    let written = |(name, value): &(&str, u8)| entry.replace('N', name).replace('V', &value.to_string());
    [open, &entries.iter().map(written).collect::<Vec<_>>().join(gap), close].concat()
}

const PATHS: [&str; 10] = [
    "a.json",
    "nested.json",
    "line.json",
    "a.yaml",
    "a.toml",
    ".env",
    "requirements.txt",
    "a.py",
    "a.js",
    "a.rs",
];

#[test]
fn it_is_a_conflict_with_the_turn_that_wrote_the_new_one_and_force_leaves_just_the_old() {
    let first = [("aa", 1), ("bb", 2), ("cc", 3), ("dd", 4)];
    for (path, from, to) in PATHS.iter().flat_map(|path| (0..16).map(move |it| (path, it / 4, it % 4))) {
        let mut entries = first.to_vec();
        let (name, _) = entries.remove(from);
        let without = text(path, &entries);
        entries.insert(to, (name, 9));
        let versions = [&*text(path, &first), &without, &text(path, &entries)];

        let turns: Vec<_> = assert_conflict(path, &versions).by.iter().map(|it| it.turn).collect();
        assert_eq!(turns, [Some(2)], "{versions:?}");
        for options in [force(), with_later()] {
            let mut file = File::with_turns(path, &versions);
            file.undo(1, options);
            assert_eq!(file.text(), versions[0], "{versions:?}");
            file.redo(None);
            assert_eq!(file.text(), versions[2]);
        }
    }
}

#[test]
fn force_spares_what_was_done_between_the_two() {
    let versions = [
        "a: 1\nb: 1\nc: 1\nd: 1\n",
        "b: 1\nc: 1\nd: 1\n",
        "b: 1\nc: 2\nd: 1\n",
        "b: 1\nc: 2\nd: 1\na: 2\n",
        "b: 1\nc: 2\nx: 1\nd: 1\na: 2\n",
    ];
    let mut file = File::with_turns("a.yaml", &versions);
    file.undo(1, force());
    assert_eq!(file.text(), "a: 1\nb: 1\nc: 2\nx: 1\nd: 1\n");
    assert_eq!(file.statuses(), "undone pending undone pending");
}

#[test]
fn the_same_name_under_another_parent_is_no_conflict() {
    for (path, [open, next]) in [("a.yaml", ["one:\n", "two:\n"]), ("a.toml", ["[one]\n", "[two]\n"])] {
        let entry =
            |name: &str| if path == "a.yaml" { format!("  {name}: 1\n") } else { format!("{name} = 1\n") };
        let text = |one: &str, two: &str| [open, &entry("a"), one, next, two, &entry("c")].concat();
        let b = entry("b");
        assert_eq!(undo_first(path, &[&text(&b, ""), &text("", ""), &text("", &b)]), text(&b, &b));
    }
}

#[test]
fn nor_is_a_name_that_was_given_more_than_once_anyway() {
    let versions = ["x = 1\nf(x)\nx = 2\ng(x)\n", "x = 1\nf(x)\ng(x)\n", "x = 1\nf(x)\ng(x)\nx = 3\n"];
    assert_eq!(undo_first("a.py", &versions), "x = 1\nf(x)\nx = 2\ng(x)\nx = 3\n");
}

#[test]
fn a_redo_does_not_define_again_what_was_written_anew_since_the_undo() {
    let mut file = File::with_turns("a.py", &["a = 1\nc = 1\n", "a = 1\nb = 1\nc = 1\n"]);
    file.undo(1, UndoOptions::default());
    file.turn("a = 1\nc = 1\nb = 2\n");
    assert_eq!(file.redo(Some(1)), turnback_core::undo::Verdict::Refused, "{}", file.text());
}
