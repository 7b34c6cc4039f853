//! What needs no parser.

use crate::memory::*;
use turnback_core::undo::{UndoOptions, Verdict};

#[test]
fn neighbours_come_out_alone() {
    assert_eq!(undo_first("a", &["#\n", "#\n- A\n", "#\n- A\n- B\n"]), "#\n- B\n");
    assert_eq!(undo_first("a", &["#\n", "#\n- A\n", "#\n- B\n- A\n- C\n"]), "#\n- B\n- C\n");
    assert_eq!(undo_first("a", &["a\nb\nc\n", "a\nB\nc\n", "A\nB\nC\n"]), "A\nb\nC\n");
    assert_eq!(undo_first("a", &["a\nb\nc\n", "a\nc\n", "A\nC\n"]), "A\nb\nC\n");
    assert_eq!(undo_first("a", &["a\nb\nc\n", "a\nc\n", ""]), "b\n");
    assert_eq!(undo_first("a.md", &["", "## 1\n- a\n", "## 1\n- a\n## 2\n- b\n"]), "## 2\n- b\n");
    assert_eq!(undo_first("a", &["a\nb\nc\nd\n", "a\nd\n", "hand:a\nb\nd\n"]), "a\nb\nc\nd\n");
    assert_eq!(undo_first("a", &["x\n", "x\nx\n", "x\nx\nx\n"]), "x\nx\n");
}

#[test]
fn blocks_with_equal_edges_stay_whole() {
    let test = |name: &str| format!("@Test\nvoid {name}() {{\n  check();\n}}\n\n");
    let file = |names: &[&str]| names.iter().map(|name| test(name)).collect::<String>();
    for later in
        [["a", "new", "b", "z"], ["a", "b", "new", "z"], ["new", "a", "b", "z"], ["a", "b", "z", "new"]]
    {
        let expected: Vec<&str> = later.into_iter().filter(|name| *name != "b").collect();
        assert_eq!(
            undo_first("A.java", &[&file(&["a", "z"]), &file(&["a", "b", "z"]), &file(&later)]),
            file(&expected)
        );
    }
    assert_eq!(
        undo_first("A.java", &[&file(&["a", "z"]), &file(&["a", "b", "z"]), &file(&["b", "z"])]),
        file(&["z"])
    );
}

#[test]
fn work_inside_a_block_or_continuing_it_is_a_conflict() {
    let (before, after) = ("def a():\n    x\n", "def a():\n    x\n\ndef b():\n    y\n");
    for later in [
        "def b():\n    z\n    y\n",
        "def b():\n    y\n    z\n",
        "def b():\n    y\n\n    z\n",
        "@cache\ndef b():\n    y\n",
    ] {
        let conflict = assert_conflict("a.py", &[before, after, &format!("{before}\n{later}")]);
        assert!(conflict.current.ends_with(later), "{conflict:?}");
    }
    assert_conflict(
        "a.py",
        &[
            "def a():\n  x\n\nz\n",
            "def a():\n  x\ndef b():\n  y\n\nz\n",
            "def a():\n  x\ndef b():\n  y\n\n  w\nz\n",
        ],
    );
    assert_conflict(
        "a.py",
        &["if a:\n  x\n", "if a:\n  x\nif b:\n  y\n", "if a:\n  x\nif b:\n  y\nelse:\n  z\n"],
    );
    assert_conflict("a.py", &["z\n", "if a:\n  y\nz\n", "if a:\n  y\n  z\n"]);
    assert_conflict("a.c", &["x\n", "f(\nx\n)\n", "f(\ny\nx\n)\n"]);
    assert_conflict("a.ini", &["[a]\nx=1\n", "[a]\nx=1\n[b]\ny=2\n", "[a]\nx=1\n[b]\ny=2\nz=3\n"]);
    assert_conflict("a.md", &["## 1\n", "## 2\n- a\n\n## 1\n", "## 2\n- a\n- b\n\n## 1\n"]);
    assert_conflict("a.rst", &["", "New\n----\n\n\n", "New\n----\n\n- a\n\n"]);
    assert_conflict("a.md", &["- a\n", "- a\n- b\n", "- a\n- b\n  - detail\n"]);
    assert_conflict("a", &["a\n", "a\nb\nc\n", "a\nb\nnew\nc\n"]);
    assert_conflict("a.c", &["f() {\n  a;\n  b;\n  c;\n}\nz\n", "f() {\n  a;\n  c;\n}\nz\n", "z\n"]);
}

#[test]
fn a_block_that_was_there_already_is_not_the_targets() {
    let versions = ["def f(a):\n  x\n", "def f(a, b):\n  x\n", "def f(a, b):\n  y\n  x\n"];
    assert_eq!(undo_first("a.py", &versions), "def f(a):\n  y\n  x\n");
    assert_eq!(
        undo_first("a.py", &["if a:\n  x\n", "if a:\n  x\n  y\n", "if a:\n  x\n  y\n  z\n"]),
        "if a:\n  x\n  z\n"
    );
    let versions = ["if a:\n  x\n  y\n", "if a:\n  x\n", "if a:\n  x\nelse:\n  z\n"];
    assert_eq!(undo_first("a.py", &versions), "if a:\n  x\n  y\nelse:\n  z\n");
}

#[test]
fn imports_stand_alone_however_they_are_sorted() {
    let versions =
        ["import m\n", "import m\nimport x\nimport z\n", "import m\nimport x\nimport y\nimport z\n"];
    assert_eq!(undo_first("a.py", &versions), "import m\nimport y\n");
    let versions =
        ["import m\nimport n\n", "import m\nimport n\nimport a\n", "hand:import a\nimport m\nimport n\n"];
    assert_eq!(undo_first("a.py", &versions), "import m\nimport n\n");
}

#[test]
fn without_a_parser_only_line_ends_and_trailing_space_are_layout() {
    assert_eq!(undo_first("a.c", &["a\nb\n", "a\nB \n", "a\r\nB\r\nc\r\n"]), "a\r\nb\r\nc\r\n");
    let conflict = assert_conflict("a.c", &["x=1;\n", "x=2;\n", "x = 2;\n"]);
    assert_eq!(conflict.suggestion.unwrap(), "x = 1;\n");
}

#[test]
fn every_encoding_and_line_end_works_alike() {
    let forms: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        |text| text.split("中文").map(str::as_bytes).collect::<Vec<_>>().join(&b"\xd6\xd0\xce\xc4"[..]),
    ];
    for form in forms {
        for [before, after, later, expected] in [
            ["中文\n", "中文\na\n", "中文\na\nb\n", "中文\nb\n"],
            ["中文\nz\n", "a\n中文\nz\n", "b\na\n中文\nz\n", "b\n中文\nz\n"],
            ["f('中文')\nz\n", "f('中文', a)\nz\n", "f('中文', a, b)\nz\n", "f('中文', b)\nz\n"],
        ] {
            let mut file = File::new("a.py", form(before));
            file.turn(form(after));
            file.turn(form(later));
            file.undo(1, UndoOptions::default());
            assert_eq!(file.bytes(), form(expected), "{later:?}");
        }
    }
    assert_eq!(undo_first("a", &["a\r\nb\r\n", "a\r\nx\nb\r\n", "a\r\nx\ny\nb\r\n"]), "a\r\ny\nb\r\n");
}

#[test]
fn a_created_file_goes_unless_something_was_added_to_it() {
    assert_eq!(undo_first("a.js", &["absent", "f('a')\n", "hand:f(\"a\");\n"]), "absent");
    let conflict = assert_conflict("a.js", &["absent", "f()\n", "f()\ng()\n"]);
    assert_eq!([conflict.written, conflict.current, conflict.wanted], ["f()\n", "f()\ng()\n", ""]);
}

#[test]
fn lines_taken_out_by_anyone_are_undone_until_they_come_back() {
    let mut file = File::with_turns("a", &["#\n", "#\nA\n", "#\nA\nB\n", "hand:#\nB\n"]);
    assert_eq!(file.statuses(), "undone pending");
    file.undo(1, force());
    assert_eq!(file.text(), "#\nB\n");
    file.hand("#\nA\nB\n");
    assert_eq!(file.statuses(), "pending pending");
    file.hand("#\nreworded\nB\n");
    assert_eq!(file.statuses(), "pending pending");
    file.hand("#\n");
    assert_eq!(file.statuses(), "undone undone");
    file.hand("new\n#\nA\n");
    assert_eq!(file.statuses(), "undone undone");
}

#[test]
fn a_turn_that_takes_out_another_can_be_undone_alone_or_with_it() {
    let mut file = File::with_turns("a", &["a\n", "a\nx\n", "b\na\n"]);
    assert_eq!(file.statuses(), "undone pending");
    let mut both = file.clone();
    both.undo_all(&[1, 2], UndoOptions::default());
    assert_eq!([both.text(), both.statuses()], ["a\n", "undone undone"]);
    file.undo(2, UndoOptions::default());
    assert_eq!([file.text(), file.statuses()], ["a\nx\n", "pending undone"]);
}

#[test]
fn edits_that_leave_the_target_alone_are_crossed_in_strides() {
    let mut text = "a\nb\n".to_owned();
    let mut file = File::with_turns("a", &["a\n", &text]);
    for turn in 0..300 {
        text += &format!("{turn}\n");
        file.turn(&text);
    }
    file.reads.set(0);
    assert_eq!(file.undo(1, UndoOptions { dry_run: true, ..UndoOptions::default() }).verdict, Verdict::Done);
    assert!(file.reads.get() < 50, "{}", file.reads.get());
}

#[test]
fn lines_are_followed_into_a_function_that_was_moved() {
    let (a, b) =
        (|n| format!("def a():\n    return {n}\n"), "def b():\n    x = 1\n    y = 2\n    return x + y\n");
    let versions = [format!("{}\n\n{b}", a(1)), format!("{}\n\n{b}", a(5)), format!("{b}\n\n{}", a(5))];
    assert_eq!(undo_first("a.py", &versions.each_ref().map(String::as_str)), format!("{b}\n\n{}", a(1)));
    let versions = [b.to_owned(), format!("{b}\n\n{}", a(5)), format!("{}\n\n{b}", a(5))];
    assert_eq!(undo_first("a.py", &versions.each_ref().map(String::as_str)), b);
}
