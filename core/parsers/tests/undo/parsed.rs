//! Layout and lists, as the file's parser judges them.

use crate::memory::*;

#[test]
fn layout_over_the_targets_lines_is_nobodys_work() {
    for (path, versions, expected) in [
        ("a.js", ["a();\n", "a();\nf('x', 'y')\n", "a();\nf(\n  \"x\",\n  \"y\",\n);\n"], "a();\n"),
        (
            "a.js",
            ["a('1')\nc('3')\n", "a('1')\nb('2')\nc('3')\n", "a(\"1\");\nb(\"2\");\nc(\"3\");\n"],
            "a(\"1\");\nc(\"3\");\n",
        ),
        ("a.js", ["x = 'a'\n", "x = 'b'\n", "x = \"b\";\n"], "x = 'a'\n"),
        ("a.js", ["a(1)\n", "a(1)\nb('2')\n", "a(9);\nb(\"2\");\nc(3);\n"], "a(9);\nc(3);\n"),
        (
            "a.py",
            ["def f():\n  a\n  b\n", "def f():\n  a\n  c\n", "def f():\n    a\n    c\n"],
            "def f():\n    a\n    b\n",
        ),
        (
            "a.py",
            ["if x:\n  a\n  if y:\n    b\n", "if x:\n  a\n", "if x:\n    a\n"],
            "if x:\n    a\n    if y:\n        b\n",
        ),
        ("a.py", ["a\n", "a\nf(x,\n  y)\n", "a\nf(x, y)\n"], "a\n"),
        (
            "a.rs",
            ["fn a() {}\n", "fn a() {}\nfn b(){g(1,2);}\n", "fn a() {}\nfn b() {\n    g(1, 2);\n}\n"],
            "fn a() {}\n",
        ),
        ("a.yml", ["a:\n  b: 1\n", "a:\n  b: 2\n", "a:\n    b: 2\n    c: 3\n"], "a:\n    b: 1\n    c: 3\n"),
        ("a.js", ["a;\n", "a;\nf({'b': 1});\n", "a;\nf({ b: 1 });\n"], "a;\n"),
        ("a.ts", ["a;\n", "a;\ntype T = 'b' | 'c';\n", "a;\ntype T =\n  | \"b\"\n  | \"c\";\n"], "a;\n"),
        (
            "a.rs",
            [
                "use a;\n",
                "use a;\nfn b() { if c { return } }\n",
                "use a;\nfn b() {\n    if c {\n        return;\n    }\n}\n",
            ],
            "use a;\n",
        ),
        ("a.toml", ["a = 1\n", "a = 1\nb='x'\n", "a = 1\nb = \"x\"\n"], "a = 1\n"),
    ] {
        assert_eq!(undo_first(path, &versions), expected);
    }
}

#[test]
fn braces_that_rustfmt_puts_around_a_body_are_layout() {
    let function = |body: &str| format!("fn a() {{\n    first();\n{body}    last();\n}}\n");
    let arms =
        |arm: &str| function(&format!("    match x {{\n        1 => a,\n{arm}        _ => c,\n    }}\n"));
    for versions in [
        ["", "    all.map(|it| it.long());\n", "    all.map(|it| {\n        it.long()\n    });\n"]
            .map(function),
        ["", "        2 => b(),\n", "        2 => {\n            b()\n        }\n"].map(arms),
        ["", "        2 => return b,\n", "        2 => {\n            return b;\n        }\n"].map(arms),
        ["", "        2 => { b() }\n", "        2 => b(),\n"].map(arms),
    ] {
        assert_eq!(undo_first("a.rs", &versions.each_ref().map(String::as_str)), versions[0]);
    }
    for bodies in [
        ["", "    f(|| b());\n", "    f(|| { b(); });\n"],
        ["", "    f(a | b == c);\n", "    f(a | { b == c });\n"],
    ] {
        assert_conflict("a.rs", &bodies.map(function).each_ref().map(String::as_str));
    }
}

#[test]
fn what_only_looks_like_layout_is_a_conflict() {
    assert_conflict("a.py", &["if a:\n    x\n", "if a:\n    x\n    y\n", "if a:\n    x\ny\n"]);
    assert_conflict("a.py", &["a\n", "a\nx = (1)\n", "a\nx = (1,)\n"]);
    assert_conflict("a.js", &["a\n", "a\nf('a b')\n", "a\nf('a  b')\n"]);
    assert_conflict("a.js", &["a\n", "a\nf()\n", "a\nf() // why\n"]);
    assert_conflict("a.js", &["a\n", "a\nx = `b\n`\n", "a\nx = `b \n`\n"]);
    assert_conflict("a.yml", &["a: 1\n", "a: 1\nb: no\n", "a: 1\nb: 'no'\n"]);
}

#[test]
fn lists_are_undone_item_by_item() {
    let import = |names: &str| format!("import {{ {names} }} from './x';\n");
    for [before, after, later, expected] in [
        ["a", "a, b", "a, b, c", "a, c"],
        ["a", "a, b", "c, a, b", "c, a"],
        ["b", "a, b", "a, b, c", "b, c"],
        ["a, b", "a", "a, c", "a, b, c"],
        ["a, b", "a, b, c", "b, c", "b"],
        ["z", "z, b", "a, b, z", "a, z"],
        ["a, b", "a, x", "a, x, c", "a, b, c"],
    ] {
        assert_eq!(undo_first("a.ts", &[&import(before), &import(after), &import(later)]), import(expected));
    }
    for (path, versions, expected) in [
        (
            "a.json",
            [
                "{\n \"a\": 1\n}\n",
                "{\n \"a\": 1,\n \"b\": 2\n}\n",
                "{\n \"a\": 1,\n \"b\": 2,\n \"c\": 3\n}\n",
            ],
            "{\n \"a\": 1,\n \"c\": 3\n}\n",
        ),
        (
            "a.json",
            ["{\n \"a\": 1\n}\n", "{\n \"a\": 1,\n \"b\": 2\n}\n", "{\n \"a\": 5,\n \"b\": 2\n}\n"],
            "{\n \"a\": 5\n}\n",
        ),
        (
            "a.json",
            ["{\n \"a\": 1\n}\n", "{\n \"a\": 2\n}\n", "{\n \"a\": 2,\n \"b\": 3\n}\n"],
            "{\n \"a\": 1,\n \"b\": 3\n}\n",
        ),
        ("a.json", ["[\n 1,\n 2\n]\n", "[\n 1\n]\n", "[\n 1,\n 3\n]\n"], "[\n 1,\n 2,\n 3\n]\n"),
        ("a.json", ["[\n 1,\n 2\n]\n", "[\n 2\n]\n", "[\n]\n"], "[1]\n"),
        ("a.json", ["{}\n", "{\n \"a\": 1\n}\n", "{\n \"a\": 1,\n \"b\": 2\n}\n"], "{\n \"b\": 2\n}\n"),
        (
            "a.py",
            ["x = [\n 'a'\n]\n", "x = [\n 'a',\n 'b'\n]\n", "x = [\n 'a',\n 'b',\n 'c'\n]\n"],
            "x = [\n 'a',\n 'c'\n]\n",
        ),
        (
            "a.py",
            ["from x import a\n", "from x import a, b\n", "from x import (\n    a,\n    b,\n    c,\n)\n"],
            "from x import (\n    a,\n    c,\n)\n",
        ),
        (
            "a.py",
            ["def f(a): pass\n", "def f(a, b=1): pass\n", "def f(a, b=1, c=2): pass\n"],
            "def f(a, c=2): pass\n",
        ),
        (
            "a.rs",
            ["use x::{a, z};\n", "use x::{a, b, z};\n", "use x::{a, b, c, z};\n"],
            "use x::{a, c, z};\n",
        ),
        ("a.toml", ["x = [1]\n", "x = [1, 2]\n", "x = [1, 2, 3]\n"], "x = [1, 3]\n"),
        (
            "a.py",
            ["from x import a\n", "from x import a, b\nimport y\n", "from x import a, b, c\nimport y\n"],
            "from x import a, c\n",
        ),
    ] {
        assert_eq!(undo_first(path, &versions), expected);
    }
}

#[test]
fn other_words_on_the_line_are_a_conflict_with_a_suggestion() {
    let conflict = assert_conflict("a.py", &["timeout = 30\n", "timeout = 30000\n", "timeout_ms = 30000\n"]);
    assert_eq!(conflict.suggestion.unwrap(), "timeout_ms = 30\n");
    assert_eq!(assert_conflict("a.py", &["f(a)\n", "f(a, b)\n", "f(z, b)\n"]).suggestion.unwrap(), "f(z)\n");
    assert_eq!(
        assert_conflict("a.go", &["f(a)\n", "f(a, b)\n", "f(a, b, c)\n"]).suggestion.unwrap(),
        "f(a, c)\n"
    );
    assert_conflict("a.py", &["f(a)\n", "f(a, b)\n", "g(a, b, c)\n"]);
}

#[test]
fn an_item_added_to_the_targets_own_list_is_a_conflict() {
    assert_conflict("a.js", &["a\n", "a\nf(x)\n", "a\nf(x, y)\n"]);
    assert_conflict("a.js", &["x = [a]\n", "x = [a, [b]]\n", "x = [a, [b, c]]\n"]);
    assert_conflict("a.js", &["x = [a]\n", "x = [a, b]\n", "x = [a, b(), c]\n"]);
}

#[test]
fn a_result_must_still_parse_and_mean_the_same() {
    assert_conflict("a.py", &["if a:\n  x\n", "if a:\n  x\n  y\n", "if a:\n  y\n"]);
    assert_conflict("a.js", &["let a\nlet b\n", "let b\n", "let a = 1\nlet b\n"]);
    assert_conflict("a.py", &["x = (a, b)\n", "x = (a, b, c)\n", "x = (b, c)\n"]);
}

#[test]
fn forcing_an_item_spares_the_rest_of_its_list() {
    let versions = [
        "{\n \"a\": 1\n}\n",
        "{\n \"a\": 1,\n \"b\": 2\n}\n",
        "{\n \"a\": 1,\n \"b\": 2,\n \"c\": 3\n}\n",
        "{\n \"a\": 1,\n \"b\": 9,\n \"c\": 3\n}\n",
    ];
    for options in [force(), with_later()] {
        let mut file = File::with_turns("a.json", &versions);
        file.undo(1, options);
        assert_eq!(
            [file.text(), file.statuses()],
            ["{\n \"a\": 1,\n \"c\": 3\n}\n", "undone pending undone"]
        );
    }
}

#[test]
fn an_item_taken_out_by_hand_is_undone() {
    assert_eq!(
        File::with_turns("a.js", &["f(a)\n", "f(a, b)\n", "f(a, b, c)\n", "hand:f(a, c)\n"]).statuses(),
        "undone pending"
    );
}

#[test]
fn an_item_and_the_function_below_it_come_out_from_among_another_turns() {
    let function = |name| format!("\n\ndef {name}():\n    return 1\n");
    let versions = [
        "L = [a, b]\n".to_owned(),
        format!("L = [a, b, one]\n{}", function("one")),
        format!("L = [a, two, b, one]\n{}{}", function("two"), function("one")),
    ];
    let expected = format!("L = [a, two, b]\n{}", function("two"));
    assert_eq!(undo_first("a.py", &versions.each_ref().map(String::as_str)), expected);
}
