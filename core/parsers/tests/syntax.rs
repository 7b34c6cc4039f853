use turnback_parsers::syntax::{Syntax, check, language_of};

fn status(path: &str, text: &str) -> String {
    match language_of(path).map(|language| check(text, language)) {
        Some(Syntax::Clean) => "clean".into(),
        Some(Syntax::Broken { errors }) => format!("{}:{}", errors[0].line, errors[0].column),
        Some(Syntax::Unchecked { .. }) | None => "not checked".into(),
    }
}

#[test]
fn accepts_what_each_language_accepts() {
    let files = [
        ("a.js", "#!/usr/bin/env node\nif (!x) return;\nwith (a) b = <p>{c}</p>"),
        ("a.js", "import a from 'a' with { type: 'json' };\nawait a?.b"),
        (
            "a.ts",
            "function f(a: string): void;\nfunction f(a) {}\nconst b = <T>c satisfies D;\n@d class E {}",
        ),
        ("a.tsx", "export const A = <T,>(p: T) => <a {...p} />"),
        ("a.d.ts", "export const a: number;\nexport function f(): void"),
        ("a.json", "\u{feff}{\r\n\"a\": [1e3, null]\r\n}"),
        ("tsconfig.base.json", "{ // why\n\"a\": [1,], }"),
        ("x/.vscode/settings.json", "/* empty */"),
        ("a.py", "type A[T] = list[T]\nmatch a:\n    case [b, *c]: print(f\"{d[\"e\"]}\")\r\n"),
        ("a.rs", "#![no_std]\nfn f() { if let Some(a) = b && c { m! { any thing } } }"),
        ("Cargo.lock", "[[a]]\nb = 1979-05-27\n"),
        ("a.YML", "a: &x [1]\nb: *x\nc: !Ref d\ne: ${{ f }}\n---\ng: |\n  h\n"),
        ("a.py", ""),
    ];
    for (path, text) in files {
        assert_eq!(status(path, text), "clean", "{path}: {text}");
    }
}

#[test]
fn gives_the_line_and_column_of_an_error() {
    let files = [
        ("a.js", "let a = 1;\nlet é中 = ;", "2:10"),
        ("a.js", "const a = 1;\r\nconst a = 2;", "2:7"),
        ("a.js", "let a: number", "1:6"),
        ("a.js", "export {};\nreturn", "2:1"),
        ("a.mjs", "a = /(/", "1:6"),
        ("a.ts", "interface A {\n  b: ;\n}", "2:6"),
        ("a.jsx", "<a>\n</b>", "2:3"),
        ("package.json", "{\n  \"a\": 1 // no\n}", "2:10"),
        ("a.json", "[1,\n2,]", "2:2"),
        ("a.json", "", "1:1"),
        ("a.py", "def f():\nreturn 1\n", "2:1"),
        ("a.rs", "fn f() {\n    let é = ;\n}", "2:13"),
        ("a.rs", "fn a() {}\nfn f() {\n", "2:8"),
        ("a.rs", "fn a() {}\nstruct", "2:7"),
        ("a.toml", "a = 1\na = 2\n", "2:1"),
        ("a.yaml", "é: 1\nb: c: d\n", "2:5"),
    ];
    let found = files.map(|(path, text, _)| (path, text, status(path, text)));
    assert_eq!(found, files.map(|(path, text, place)| (path, text, place.to_string())));
}

#[test]
fn never_calls_clean_what_it_cannot_judge() {
    let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    let files = [
        ("a.go", "package a".into()),
        ("py", "a = 1".into()),
        ("a.js", "// @flow\nlet a: ?number".into()),
        ("chart.yaml", "{{- if .A }}\na: 1\n{{- end }}".into()),
        ("a.js", "a;".repeat(3 << 20)),
        ("a.toml", format!("a = {deep}")),
        ("a.json", deep.clone()),
        ("a.yaml", deep),
    ];
    for (path, text) in files {
        assert_eq!(status(path, &text), "not checked", "{path}");
    }
}
