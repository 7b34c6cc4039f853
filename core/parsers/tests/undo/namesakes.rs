//! The first turn removes an entry, and a later one writes another of its name.

use crate::memory::*;
use turnback_core::undo::{UndoOptions, Verdict};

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
        "class.ts" => (
            "class A {\n",
            "  private async N(a: number): Promise<number> {\n    return V;\n  }",
            "\n\n",
            "\n\n}\n",
        ),
        "fields.rs" => ("struct A {\n", "    pub N: [u8; V],", "\n", "\n}\n"),
        "tables.toml" => ("", "[tool.N]\nv = V", "\n\n", "\n\n"),
        "a.js" => ("", "export const N = V;", "\n", "\n"),
        _ => ("", "pub fn N() -> u8 {\n    V\n}", "\n\n", "\n\n"),
    };
    let written = |(name, value): &(&str, u8)| entry.replace('N', name).replace('V', &value.to_string());
    [open, &entries.iter().map(written).collect::<Vec<_>>().join(gap), close].concat()
}

const PATHS: [&str; 13] = [
    "class.ts",
    "fields.rs",
    "tables.toml",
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
    assert_eq!(file.redo(Some(1)), Verdict::Refused, "{}", file.text());
}

/// Twenty entries, with `k` at the top, gone, and then at the bottom with this value.
fn far_apart(path: &str, value: u8) -> [String; 3] {
    let names: Vec<String> = (0..20).map(|number| format!("n{number}")).collect();
    let others: Vec<(&str, u8)> = names.iter().map(|name| (&**name, 0)).collect();
    [[&[("k", 1)], &*others].concat(), others.clone(), [&*others, &[("k", value)]].concat()]
        .map(|it| text(path, &it))
}

#[test]
fn far_apart_each_spot_is_a_small_conflict() {
    for path in PATHS.into_iter().filter(|path| *path != "line.json") {
        let versions = far_apart(path, 2);
        let mut file = File::with_turns(path, &versions.each_ref().map(|it| &**it));
        let conflicts = file.undo(1, UndoOptions::default()).obstacles.remove(0).overlaps;
        assert_eq!(conflicts.len(), 2, "{path}");
        assert!(conflicts.iter().all(|it| it.suggestion.is_none() && it.by[0].turn == Some(2)), "{path}");
        file.undo(1, force());
        assert_eq!(file.text(), versions[0]);
        file.redo(None);
        assert_eq!(file.undo(1, UndoOptions::default()).obstacles[0].by[0].turn, Some(2), "{path}");
    }
}

#[test]
fn the_same_entry_in_another_spot_does_not_come_back_twice() {
    let first = [("k", 1), ("a", 0), ("b", 0), ("c", 0)];
    for path in PATHS {
        let near = [&first[..], &first[1..], &[&first[1..], &first[..1]].concat()].map(|it| text(path, it));
        for versions in [near, far_apart(path, 1)] {
            let mut file = File::with_turns(path, &versions.each_ref().map(|it| &**it));
            file.undo(1, UndoOptions::default());
            assert_eq!(file.text(), versions[2], "{path}");
        }
    }
}

#[test]
fn force_takes_just_the_name_out_of_a_list_of_them() {
    for (path, own, other, lists) in [
        ("a.py", "from x import k\n", "from y import L\n", ["k, m", "m, k"]),
        ("a.js", "import { k } from 'x';\n", "import { L } from 'y';\n", ["k, m", "m, k"]),
        ("a.rs", "use x::k;\n", "use y::{L};\n", ["k, m", "m, k"]),
    ] {
        for list in lists {
            let text = |own: &str, list| [own, "\n", &other.replace('L', list)].concat();
            let mut file = File::with_turns(path, &[&text(own, "m"), &text("", "m"), &text("", list)]);
            assert_eq!(file.undo(1, UndoOptions::default()).verdict, Verdict::Refused);
            file.undo(1, force());
            assert_eq!(file.text(), text(own, "m"));
        }
    }
}

#[test]
fn names_that_may_repeat_are_no_conflict() {
    for (path, old, new) in [
        ("a.py", "x = clean(x)\n", "x = escape(x)\n"),
        ("a.py", "@x.setter\ndef x(v): pass\n", "@x.deleter\ndef x(): pass\n"),
        ("a.rs", "#[cfg(unix)]\nfn k() {}\n", "#[cfg(windows)]\nfn k() {}\n"),
        ("a.toml", "[[bin]]\nname = 'a'\n", "[[bin]]\nname = 'b'\n"),
        ("a.js", "it('a', function () {\n});\n", "it('b', function () {\n});\n"),
        ("a.md", "Note: old.\n", "Note: new.\n"),
    ] {
        let versions = [[old, "\n\n"].concat(), "\n\n".into(), ["\n\n", new].concat()];
        assert_eq!(undo_first(path, &versions.each_ref().map(|it| &**it)), [old, "\n\n", new].concat());
    }
}

#[test]
fn what_comes_back_never_breaks_a_file_that_parsed() {
    let versions = ["k = '1'\na = 1\nb = 1\n", "a = 1\nb = 1\n", "a = 1\nb = 1\nk.workspace = true\n"];
    assert_conflict("a.toml", &versions);
}
