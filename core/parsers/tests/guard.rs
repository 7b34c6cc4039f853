use turnback_parsers::guard::{Aim, ShellCommand, aims, denial};

fn verdict_in(root: &str, command: &str) -> Option<String> {
    denial(&ShellCommand {
        command: command.into(),
        cwd: root.into(),
        root: root.into(),
        home: "/home/me".into(),
    })
}

fn verdict(command: &str) -> Option<String> {
    verdict_in("/home/me/app", command)
}

#[test]
fn denies_rewrites_of_source() {
    let commands = [
        "sed -i 's/a/b/' src/a.ts",
        "sed -i '' -e 's/a/b/' src/a.ts",
        "sed -Ei.bak 's/a/b/' a.ts",
        "sed --in-place --expression=s/a/b/ a.ts",
        "/usr/bin/sed -i s/a/b/ \"$FILE\"",
        "perl -pi -e 's/a/b/' a.ts",
        "perl -0pi -e 's/a/b/' dist/a.js a.ts",
        "gawk -i inplace '{print}' a.ts",
        "echo x > a.ts",
        "echo x >> ~/app/a.ts",
        "echo x &> \"$PWD/a.ts\"",
        "echo x > dist/../a.ts",
        "echo x > src/build/a.ts",
        "echo x > 'my file.ts'",
        "cat > src/a.ts <<'EOF'\nlet a\nEOF",
        "echo x | sudo -u me tee -a a.ts",
        "dd if=/dev/zero of=a.bin count=1",
        "truncate -s 0 a.ts",
        "patch -p1 < fix.diff",
        "git apply fix.diff",
        "git checkout HEAD -- src",
        "git checkout .",
        "git restore a.ts",
        "git -c a=b reset --hard",
        "git clean -fd",
        "npm test && (cd src; sed -i s/a/b/ a.ts)",
        "(cd /tmp); echo x > a.ts",
        "cd /tmp && echo x > /home/me/app/a.ts",
        "for f in src/*.ts; do echo x >> \"${f}\"; done",
        "if true; then { echo x; } > a.ts; fi",
        "x=$(echo x | tee a.ts)",
        "bash -lc \"sed -i 's/a/b/' a.ts\"",
        "bash <<EOF\necho x > a.ts\nEOF",
        "env A=1 timeout 5 sed -i s/a/b/ a.ts",
        "grep -rl a . | xargs -n 1 sed -i s/a/b/",
        "ls | xargs -I{} sed -i s/a/b/ {}",
        "find src -name '*.ts' -exec sed -i s/a/b/ {} \\;",
        "t=$(mktemp); jq . a.json > $t && mv $t a.json",
        "python3 -c \"open('a.py', 'w').write('')\"",
        "python - <<'PY'\nfrom pathlib import Path\np = Path('src') / 'a.py'\np.write_text(p.read_text())\nPY",
        "uv run python -c 'for f in files: open(f, mode=\"a\")'",
        "node -e \"require('fs').writeFileSync('a.js', '')\"",
    ];
    let allowed: Vec<_> = commands.into_iter().filter(|command| verdict(command).is_none()).collect();
    assert_eq!(allowed, [""; 0]);
}

#[test]
fn allows_reading_and_scratch_folders() {
    let commands = [
        "sed -n '1,5p' src/a.ts",
        "sed -e 's/i/x/' a.ts",
        "perl -Mstrict -ne 'print' a.ts",
        "echo 'sed -i s/a/b/ a.ts > b.ts'",
        "grep '>' a.ts # > b.ts",
        "git commit -m \"$(cat <<'EOF'\nStop using sed -i > a.ts\nEOF\n)\"",
        "[[ a > b ]] && (( 2 > 1 ))",
        "npm test 2>&1 >/dev/null >&2",
        "npm test | tee test.log",
        "npm test > >(grep ok)",
        "echo x > dist/a.js; echo x > packages/a/node_modules/b/c.js",
        "echo x > /tmp/a.ts; echo x > \"${TMPDIR:-/tmp}/a.ts\"; echo x > ../other/a.ts",
        "echo x > /home/me/app2/a.ts",
        "cd build && sed -i s/a/b/ Makefile",
        "cd $(mktemp -d) && git apply x.diff",
        "out=/tmp/x; sed -i s/a/b/ $out/a.ts",
        "find dist -exec sed -i s/a/b/ {} +",
        "git apply --check fix.diff; git checkout -b fix; git restore --staged a.ts; git clean -nd; git reset",
        "git clean -fdx dist; git -C /tmp/x reset --hard",
        "patch --dry-run -p1 < fix.diff",
        "apply_patch <<'EOF'\n*** Begin Patch\n+a > b\n*** End Patch\nEOF",
        "mv a.ts b.ts; cp a.ts /tmp/a.ts",
        "python3 -c \"print(open('a.py').read(), 'write_text(')\"",
        "python3 -c \"open('/tmp/a', 'w'); open(f'build/{a}', 'w'); os.open('a.txt')\"",
        "python - <<'PY'\nwith tempfile.TemporaryDirectory() as d:\n  open(os.path.join(d, 'a'), 'w')\nPY",
        "node -e \"const p = 'dist/a.js'; fs.writeFileSync(p, fs.readFileSync('a.js'))\"",
        "if ( unfinished",
        "",
    ];
    let denied: Vec<_> = commands.into_iter().filter(|command| verdict(command).is_some()).collect();
    assert_eq!(denied, [""; 0]);
}

#[test]
fn names_the_file_and_the_way_out() {
    let message = verdict("cd src && sed -i s/a/b/ a.ts").unwrap();
    assert!(
        message.contains("`sed -i` would rewrite src/a.ts.") && message.contains("file tools"),
        "{message}"
    );
}

#[test]
fn guards_a_workspace_wherever_it_lies() {
    for root in ["/tmp/build/app", "C:\\Users\\me\\app"] {
        assert!(verdict_in(root, "echo x > a.ts").is_some());
        assert!(verdict_in(root, "echo x > ../a.ts").is_none());
    }
}

/// Each aim outside the folder where the command starts, in a word.
fn words_outside(command: &str) -> Vec<String> {
    let (cwd, root, home) = ("/me/app".into(), "/me/app".into(), "/me".into());
    let words =
        aims(&ShellCommand { command: command.into(), cwd, root, home }).into_iter().map(|aim| match aim {
            Aim::Folder { path } => format!("in:{path}"),
            Aim::Path { path } => path,
            Aim::Destination { path, name } => format!("{path}+{name}"),
            Aim::Below { path } => format!("below:{path}"),
            Aim::Worktree { path, name } => format!("worktree:{path}+{name}"),
            Aim::Candidate { path } => format!("?{path}"),
            Aim::Source { path } => format!("<{path}"),
        });
    words.filter(|word| !word.contains("/me/app")).collect()
}

fn outside(command: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    words_outside(command).into_iter().filter(|word| is_wanted(word)).collect::<Vec<_>>().join(" ")
}

fn aims_outside(command: &str) -> String {
    outside(command, |word| !word.starts_with(['?', '<']))
}

#[test]
fn finds_where_a_command_aims() {
    for (command, expected) in [
        ("cd ../web && npm test", "in:/me/web"),
        ("(cd ../web; make); make", "in:/me/web"),
        ("git -C ../web stash", "in:/me/web"),
        ("npm --prefix=../web run build; make -C ~/lib", "in:/me/web in:/me/lib"),
        ("git worktree remove --force ../tree", "/me/tree"),
        ("git --git-dir ../a/.git --work-tree=../b stash", "below:/me/a/.git in:/me/b"),
        ("cd \"$(git rev-parse --show-toplevel)/../web\" && rm y", "/me/web/y"),
        ("rm -rf ../data ~/notes/*.md", "/me/data /me/notes/*.md"),
        ("for f in ../a ../b; do rm \"$f\"; done", "/me/a /me/b"),
        ("mv ../a.csv ../old/", "/me/a.csv /me/old+a.csv"),
        ("cp ../read ../written", "/me/written+read"),
        ("sed -i s/a/b/ ../y; echo x >> ~/.profile", "/me/y /me/.profile"),
        ("npx prettier --write ../web/src", "/me/web/src"),
        ("find ../logs -name '*.log' -delete", "/me/logs"),
        ("gzip ../a; gzip -c ../b; zstd ../c; sqlite3 ../d 'drop table t'", "/me/a /me/d"),
        ("tar czf b.tgz -C ../a .; tar xf ../b.tgz -C ../c; unzip -l ../d", "in:/me/c"),
        ("find ../d -name x | sort | xargs rm", "/me/d"),
        ("ls ../d | while read f; do rm \"$f\"; done", "/me/d"),
        ("ls ../d | head; ls ../e; cat ../f | xargs rm; ls ../g | sort > $OUT", ""),
        ("find ../d -exec tool {} +; tool --dir ../e ../f/$NAME", ""),
        ("rm ../web/$NAME \"$ELSEWHERE/a\" $(mktemp)", "below:/me/web"),
        ("cat ../web/a > copy; diff -r . ../web; git -C ../web log", ""),
        ("cd ../web && grep -r a . | sed s/a/b/ && find . -exec cat {} +", ""),
    ] {
        assert_eq!(aims_outside(command), expected, "{command}");
    }
}

#[test]
fn finds_what_a_command_may_change_or_copy() {
    for (command, expected) in [
        ("tool ../a; tool --db=../b -o../c", "?/me/a ?/me/b ?/me/c"),
        ("python3 -u ../tool.py ../data", "?/me/data"),
        ("find ../d -name x | xargs tool", "?/me/d"),
        ("find ../d -name x; ls ../e; grep 'a(' ../f > found", "</me/f"),
        ("cp ~/.kube/config .; sort < ../in", "</me/.kube/config </me/in"),
    ] {
        assert_eq!(outside(command, |word| word.starts_with(['?', '<'])), expected, "{command}");
    }
}
