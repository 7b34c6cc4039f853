use turnback_parsers::outline::{Atom, Outline};
use turnback_parsers::syntax::{language_of, outline};

fn of(name: &str, text: &str) -> Outline {
    outline(text, language_of(name).unwrap()).unwrap_or_else(|| panic!("{text:?} does not parse"))
}

#[test]
fn layout_leaves_the_outline_alike() {
    for (name, one, other) in [
        ("a.js", "call('one', 'two')", "call(\n  \"one\",\n  \"two\",\n);\n"),
        ("a.js", "const f = x => (1.50) //why", "const f = (x) => 1.5; // why\n"),
        ("a.js", "f({a: [1, 2]}, `a${b}`)", "f(\n  {\n    a: [1, 2,],\n  },\n  `a${ b }`,\n);"),
        (
            "a.tsx",
            "x = <p a='1'><b/>one two</p>",
            "x = (\n  <p a=\"1\">\n    <b />\n    one\n    two\n  </p>\n);",
        ),
        (
            "a.py",
            "def f(a,b):\n  return f'{a}', 'b' #c\n",
            "def f(\n    a,\n    b,\n):\n    return (f\"{a}\", \"b\")  # c\n",
        ),
        ("a.py", "from x import a, b\n", "from x import (\n    a,\n    b,\n)\n"),
        ("a.rs", "/// a\nfn f(a:u8){g(a);} //b", "/// a\nfn f(\n    a: u8,\n) {\n    g(a,);\n} // b\n"),
        ("a.json", "{\"a\":[1,2]}", "{\n  \"a\": [\n    1,\n    2\n  ]\n}\n"),
        ("a.toml", "a='é'\nb=[1,2]", "a = \"é\"\nb = [\n  1,\n  2,\n]\n"),
        ("a.yml", "a:\n- 'é' #c\n- [1,2]\n", "a:\n    - é # c\n    - [1, 2]\n"),
    ] {
        assert!(Atom::are_alike(&of(name, one).atoms, &of(name, other).atoms), "{one:?}");
    }
}

#[test]
fn quotes_commas_and_indentation_can_carry_meaning() {
    for (name, one, other) in [
        ("a.js", "f('a b')", "f('a  b')"),
        ("a.js", "f('1')", "f(1)"),
        ("a.js", "x = (a + b) * c", "x = a + b * c"),
        ("a.js", "x = [a, b]", "x = [a, , b]"),
        ("a.js", "f(a)(b)", "f(a, b)"),
        ("a.js", "function f() { return a }", "function f() { return\na }"),
        ("a.js", "for (a;;) {}", "for (;a;) {}"),
        ("a.js", "x = `a\n b`", "x = `a\nb`"),
        ("a.js", "f() // a", "f() // b"),
        ("a.py", "x = (a)\n", "x = (a,)\n"),
        ("a.py", "x = ['a', 'b']\n", "x = ['a' 'b']\n"),
        ("a.py", "f()\n", "f(())\n"),
        ("a.py", "if a:\n    b\n    c\n", "if a:\n    b\nc\n"),
        ("a.rs", "fn f() { x = (a); }", "fn f() { x = (a,); }"),
        ("a.rs", "fn f() { g(a, -b) }", "fn f() { g(a -b) }"),
        ("a.rs", "fn f() { a }", "fn f() { a; }"),
        ("a.toml", "a = '1'", "a = 1"),
        ("a.yml", "a: 'no'\n", "a: no\n"),
        ("a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"),
        ("a.yml", "a: 1 # b\n", "a: 1 # c\n"),
        ("a.yml", "a: '1' # b\n", "a: '1' # c\n"),
    ] {
        assert!(!Atom::are_alike(&of(name, one).atoms, &of(name, other).atoms), "{one:?}");
    }
}

#[test]
fn lists_give_their_items() {
    for (name, text, expected) in [
        ("a.ts", "import { a, b as c, } from 'x';", "a|b as c"),
        ("a.ts", "(f)((a), g<b, c>(), ',')", "; (a)|g<b, c>()|','"),
        ("a.py", "from x import a, b\nf(k=[], **c)\n", "a|b; ; k=[]|**c"),
        ("a.rs", "use x::{a, b::c};", "a|b::c"),
        ("a.jsonc", "{\"a\": 1, // b\n \"c\": [2]}", "2; \"a\": 1|\"c\": [2]"),
        ("a.toml", "a = [1, { b = 2 }]", "b = 2; 1|{ b = 2 }"),
        ("a.yml", "a: [b, 'c' , d]\ne:\n- f\n", "b|'c'|d"),
    ] {
        let items =
            |items: &[(usize, usize)]| items.iter().map(|it| &text[it.0..it.1]).collect::<Vec<_>>().join("|");
        let lists: Vec<String> = of(name, text).lists.iter().map(|list| items(&list.items)).collect();
        assert_eq!(lists.join("; "), expected);
    }
}

#[test]
fn a_text_that_does_not_parse_has_none() {
    assert_eq!(outline("f(", language_of("a.py").unwrap()), None);
}
