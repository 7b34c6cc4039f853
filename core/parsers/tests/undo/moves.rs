//! A turn's lines go wherever the function, class or key that holds them goes.

use crate::memory::*;
use crate::properties::check_seeds;
use fastrand::Rng;
use turnback_core::undo::{UndoOptions, Verdict};

#[derive(Clone)]
struct Function {
    name: usize,
    /// What each statement is with the first turn, and without it.
    body: Vec<[Option<String>; 2]>,
    is_wrapped: bool,
}

#[derive(Clone)]
struct Program {
    path: &'static str,
    indent: &'static str,
    functions: Vec<Function>,
}

impl Program {
    fn text(&self, side: usize) -> String {
        let [head, statement, tail, wrapper] = match self.path {
            "a.py" => ["def fN(x):", "S", "", "class CN:"],
            "a.yml" => ["fN:", "- S", "", "gN:"],
            "a.rs" => ["fn fN(x: u8) {", "S;", "}", "mod mN {"],
            _ => ["function fN(x) {", "S;", "}", "if (onN) {"],
        };
        let function = |Function { name, body, is_wrapped }: &Function| {
            let around = |head: &str, inner: Vec<String>| -> Vec<String> {
                let inner = inner.into_iter().map(|line| format!("{}{line}", self.indent));
                let tail = (!tail.is_empty()).then(|| tail.to_owned());
                [head.replace('N', &name.to_string())].into_iter().chain(inner).chain(tail).collect()
            };
            let body = body.iter().filter_map(|sides| Some(statement.replace('S', sides[side].as_ref()?)));
            let lines = around(head, body.collect());
            (if *is_wrapped { around(wrapper, lines) } else { lines }).join("\n") + "\n"
        };
        self.functions.iter().map(function).collect::<Vec<_>>().join("\n")
    }

    fn generated(rng: &mut Rng) -> Program {
        let mut function = |name| {
            let mut common = vec!["open(x)", "check(x)", "log(x)", "close(x)"];
            common.retain(|_| rng.u8(..3) > 0);
            let mut body: Vec<String> = common.into_iter().map(String::from).collect();
            for own in 0..rng.usize(2usize.saturating_sub(body.len())..4) {
                body.insert(rng.usize(..=body.len()), format!("own{name}_{own}(x)"));
            }
            let body = body.into_iter().map(|text| [Some(text.clone()), Some(text)]).collect();
            Function { name, body, is_wrapped: false }
        };
        let mut functions: Vec<Function> = (0..5).map(&mut function).collect();
        let body = &mut functions[rng.usize(..5)].body;
        let at = rng.usize(..body.len());
        match rng.u8(..4) {
            0 => body.insert(rng.usize(..=body.len()), [Some("added(x)".into()), None]),
            1 => body.insert(rng.usize(..=body.len()), [Some("retry()".into()), None]),
            2 => body[at][0] = None,
            _ => body[at][0] = Some("changed(x, 1)".into()),
        }
        Program { path: ["a.js", "a.py", "a.rs", "a.yml"][rng.usize(..4)], indent: "  ", functions }
    }

    fn rearrange(&mut self, rng: &mut Rng) {
        let (one, other) = (rng.usize(..5), rng.usize(..5));
        match rng.u8(..7) {
            0 | 1 => self.functions.swap(one, other),
            2 => rng.shuffle(&mut self.functions),
            3 => self.functions[one].is_wrapped ^= true,
            4 => self.indent = "    ",
            5 => {
                let function = self.functions.remove(one);
                self.functions.insert(other, function);
            }
            _ => {
                let body = &mut self.functions[one].body;
                let text = Some(format!("later{}(x)", rng.u16(..)));
                // Nothing tells the order of a removed line and a new one in its place.
                if body[0][0] == body[0][1] {
                    body.insert(0, [text.clone(), text]);
                }
            }
        }
    }
}

/// What is wrong, if the undo after steps of so many rearrangements each is not the expected one.
fn undo_after_rearranging(rng: &mut Rng, at_once: usize, may_refuse: bool) -> Option<String> {
    let mut program = Program::generated(rng);
    let mut versions = vec![program.text(1), program.text(0)];
    for _ in 0..rng.usize(1..4) {
        (0..at_once).for_each(|_| program.rearrange(rng));
        versions.push(program.text(0));
    }
    versions.dedup();
    let mut file = File::with_turns(program.path, &versions.iter().map(String::as_str).collect::<Vec<_>>());
    let status = file.statuses();
    let verdict = file.undo(1, UndoOptions::default()).verdict;
    // To the parser, a line that is nested deeper and laid out anew is another line.
    let may_refuse =
        may_refuse || (program.indent != "  " && program.functions.iter().any(|it| it.is_wrapped));
    let is_right = file.text() == program.text(1) || (may_refuse && verdict == Verdict::Refused);
    (!is_right || !status.starts_with("pending"))
        .then(|| format!("{status}, {verdict:?}\n{}gave\n{}", versions.join("=====\n"), file.text()))
}

#[test]
fn a_turn_comes_out_of_functions_that_were_moved_wrapped_or_indented_anew() {
    check_seeds(|rng| undo_after_rearranging(rng, 1, false));
}

#[test]
fn several_of_those_in_one_step_give_no_wrong_result() {
    check_seeds(|rng| undo_after_rearranging(rng, 3, true));
}

#[test]
fn a_line_is_followed_into_a_function_that_was_extracted() {
    let [before, after] = ["", "    check(x);\n"]
        .map(|own| format!("function a(x) {{\n  if (x) {{\n{own}    save(x);\n  }}\n}}\n"));
    let later = |own: &str| {
        format!(
            "function b(x) {{\n{own}  save(x);\n}}\n\nfunction a(x) {{\n  if (x) {{\n    b(x);\n  }}\n}}\n"
        )
    };
    let mut file = File::with_turns("a.js", &[&before, &after, &later("  check(x);\n")]);
    // It no longer stands under the `if`, so to the parser it has changed.
    assert_eq!(file.undo(1, UndoOptions::default()).verdict, Verdict::Refused);
    file.undo(1, force());
    assert_eq!(file.text(), later(""));
}

#[test]
fn an_import_that_is_back_in_another_spot_comes_back_once() {
    let [before, after] = ["import os\nimport re\nimport a\nimport b\n", "import a\nimport b\n"];
    let later = "import a\nimport b\nimport re\n";
    assert_eq!(undo_first("a.py", &[before, after, later]), format!("import os\n{later}"));
    let file = File::with_turns("a.py", &[before, after, &format!("{later}import os\n")]);
    assert_eq!(file.statuses(), "undone pending");
}

#[test]
fn a_removed_line_does_not_come_back_in_the_function_above_its_own() {
    let [above, own, below] =
        ["def a(x):\n    ping(x)\n", "\ndef b(x):\n    save(x)\n", "\ndef c(x):\n    end(x)\n"];
    let before = [above, own, "    commit(x)\n", below].concat();
    for left in ["", "\nfrom other import b\n"] {
        assert_conflict("a.py", &[&before, &[above, own, below].concat(), &[above, left, below].concat()]);
    }
}

#[test]
fn a_common_line_that_was_moved_is_not_taken_for_undone() {
    let rest = "\ndef b(x):\n    check(x)\n    trim(x)\n    use(x)\n\ndef c(x):\n    one(x)\n    two(x)\n";
    let [before, after] = ["", "    trim(x)\n"].map(|own| format!("def a(x):\n{own}    return x\n{rest}"));
    let later = format!("def a(x):\n    return d(x)\n{rest}\ndef d(x):\n    trim(x)\n    return x\n");
    assert_eq!(File::with_turns("a.py", &[&before, &after, &later]).statuses(), "pending pending");
    assert_conflict("a.py", &[&before, &after, &later]);
}

#[test]
fn the_neighbours_of_a_line_that_comes_back_keep_their_new_layout() {
    let [before, after] = ["    lock(x);\n", ""]
        .map(|own| format!("function a(x) {{\n    log(\"a\");\n{own}    end(\"b\");\n}}\n"));
    let later = |own: &str| format!("function a(x) {{\n  log('a')\n{own}  end('b')\n}}\n");
    assert_eq!(undo_first("a.js", &[&before, &after, &later("")]), later("  lock(x);\n"));
}

#[test]
fn a_removed_last_line_does_not_come_back_behind_the_call_that_replaced_its_body() {
    let [before, after] = ["    end(x)\n", ""]
        .map(|own| format!("def a(x):\n    check(x)\n{own}\ndef b(x):\n    one(x)\n    two(x)\n"));
    let later = "def a(x):\n    return inner(locals())\n\ndef b(x):\n    one(x)\n    two(x)\n\ndef inner(x):\n    check(x)\n";
    assert_conflict("a.py", &[&before, &after, later]);
}
