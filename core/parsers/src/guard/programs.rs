//! What each well-known program would write, given its arguments.

use super::arguments::{
    after_options, any_value_of, files_after_script, has_short, operands, possible_paths, value_of,
};
use super::inline_code::{javascript_writes, python_writes};
use super::places::resolve;
use super::walk::Shell;
use super::{Aim, UNKNOWN};
use crate::read_only::only_reads;

const BUILD_TOOLS: &str = "make gmake ninja cmake meson just task cargo go npm pnpm yarn composer uv poetry";
/// By these, they are told where to work.
const FOLDER_OPTIONS: &[&str] = &["-C", "--prefix", "--cwd", "--dir", "--directory"];
/// These write to their output alone, as do those that `only_reads` knows.
const FILTERS: &str = "sed awk diff cmp jq printf test [ true false tr cut set mkdir popd read comm paste \
    nl od strings base64 file realpath readlink dirname basename md5sum sha1sum sha256sum shasum \
    less more bat hexdump tac zcat bzcat xzcat zgrep zless zipinfo";
/// Of the programs that only read, these tell nothing of what a file holds.
const LISTERS: &str = "ls echo printf test [ set mkdir stat du df wc which file realpath readlink dirname \
    basename cmp md5sum sha1sum sha256sum shasum";

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// Whatever its operands are. Only an option can make such a program write.
fn is_reader(name: &str, args: &[&str]) -> bool {
    let options = args.iter().filter(|arg| arg.starts_with("--")).filter_map(|arg| arg.split('=').next());
    is_in(FILTERS, name) || only_reads(&[name].into_iter().chain(options).collect::<Vec<_>>())
}

fn prints_names(name: &str, args: &[&str]) -> bool {
    let only_names = has_short(args, 'l', "e") || args.iter().any(|arg| arg.starts_with("--files"));
    is_in("ls fd", name) || (is_in("grep rg", name) && only_names)
}

impl Shell {
    /// `input` is the text of a here-document.
    pub fn program(&mut self, words: &[&str], input: Option<&str>) {
        let Some((path, args)) = words.split_first() else { return };
        let name = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".exe");
        let has = |flag: &str| args.contains(&flag);
        let script_after = |flags: &[&str]| value_of(args, flags).or(input).unwrap_or_default();
        match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "cd" | "pushd" => {
                let home = self.variable("HOME");
                self.cwd = resolve(&self.cwd, operands(args, &[]).first().unwrap_or(&home.as_str()));
            }
            "sudo" | "env" | "command" | "exec" | "nice" | "nohup" | "stdbuf" | "timeout" | "time"
            | "busybox" | "npx" => self.program(after_options(args, &["-u", "-g", "-s", "-k"]), input),
            "uv" | "poetry" | "pipenv" if args.first() == Some(&"run") => {
                self.program(after_options(&args[1..], &["--with", "--python"]), input)
            }
            "xargs" => {
                let unknown = UNKNOWN.to_string();
                let command = after_options(args, &["-I", "-d", "-E"]);
                match value_of(args, &["-I"]).or(has("-I{}").then_some("{}")) {
                    Some(marker) => self.program_with(command, marker, &unknown),
                    None => self.program(&[command, &[unknown.as_str()]].concat(), None),
                }
                // The names most likely come from where it runs.
                if !command.is_empty() && !only_reads(command) {
                    self.works_in(".");
                }
            }
            "find" => self.find(args),
            "sh" | "bash" | "zsh" | "dash" => match script_after(&["-c", "-lc", "-ec", "-euc", "-xc"]) {
                "" => self.interpreter(args),
                script => self.apart(|shell| shell.script(script)),
            },
            "eval" => self.script(&args.join(" ")),
            "sed" | "gsed"
                if has_short(args, 'i', "ef") || args.iter().any(|arg| arg.starts_with("--in-place")) =>
            {
                self.edit_all("`sed -i`", &files_after_script(args, "ef"))
            }
            "perl" | "ruby" if has_short(args, 'i', "eEMmIr") => {
                self.edit_all(&format!("`{name} -i`"), &files_after_script(args, "eE"))
            }
            "awk" | "gawk" if value_of(args, &["-i"]) == Some("inplace") => self.edit_all(
                "`awk -i inplace`",
                operands(args, &["-i", "-v", "-F"]).get(1..).unwrap_or_default(),
            ),
            "ed" | "ex" => self.edit_all(&format!("`{name}`"), &operands(args, &["-c", "-p"])),
            "tee" | "sponge" | "truncate" => {
                operands(args, &["-s", "-r"]).iter().for_each(|file| self.writes(&format!("`{name}`"), file))
            }
            "dd" => (args.iter().filter_map(|arg| arg.strip_prefix("of=")))
                .for_each(|file| self.writes("`dd`", file)),
            "mv" | "cp" | "ln" | "install" | "rsync" => self.transfer(name, args),
            "rm" | "rmdir" | "unlink" | "shred" | "trash" | "rimraf" => self.change_all(&operands(args, &[])),
            "gzip" | "gunzip" | "pigz" | "bzip" | "bunzip" | "xz" | "unxz" | "lzma" | "compress"
            | "uncompress" | "zstd" | "unzstd" | "lz" => self.compressor(name, args),
            "tar" | "gtar" | "bsdtar" => self.tar(args),
            "zip" | "unzip" => self.zip(name, args),
            "sqlite" | "duckdb" if !has("-readonly") && !has("--readonly") => {
                self.works_in(".");
                let words = operands(args, &["-cmd", "-c", "-init", "-separator", "-newline", "-nullvalue"]);
                self.change_all(words.get(..1).unwrap_or_default())
            }
            "dos2unix" | "unix2dos" | "mogrify" | "rename" => self.change_all(&operands(args, &[])),
            "yq" | "clang-format" if has("-i") || has("--inplace") => self.change_all(&operands(args, &[])),
            "touch" => self.change_all(&operands(args, &["-d", "-t", "-r"])),
            "chmod" => self.change_all(operands(args, &[]).get(1..).unwrap_or_default()),
            "curl" | "sort" => {
                operands(args, &["-o", "--output"]).iter().for_each(|path| self.reads(path, true));
                if let Some(path) = any_value_of(args, &["-o", "--output"]) {
                    self.aims.add(resolve(&self.cwd, path), |path| Aim::Path { path })
                }
            }
            "patch" if !has("--dry-run") => {
                let named = operands(args, &["-p", "-i", "-d", "-o", "-F"]).first().copied();
                self.edits("`patch`", value_of(args, &["-o", "-d"]).or(named).unwrap_or("."))
            }
            "git" if !only_reads(&[&["git"], args].concat()) => self.apart(|shell| shell.git(args)),
            "python" | "py" => {
                self.interpreter(args);
                self.edit_all("inline Python", &python_writes(script_after(&["-c"])))
            }
            "node" | "bun" => {
                self.interpreter(args);
                self.edit_all("inline JavaScript", &javascript_writes(script_after(&["-e", "--eval", "-p"])))
            }
            "black" | "rustfmt" | "isort" if !has("--check") => self.change_all(&operands(args, &[])),
            "prettier" | "eslint" | "biome" | "ruff" | "gofmt"
                if has("--write") || has("--fix") || has("-w") =>
            {
                self.change_all(&operands(args, &["-c", "--config"]))
            }
            "" | "git" => {}
            _ if is_reader(name, args) => {
                if prints_names(name, args) {
                    operands(args, &[]).iter().for_each(|path| self.lists(path));
                }
                operands(args, &[]).iter().for_each(|path| self.reads(path, !is_in(LISTERS, name)))
            }
            _ => {
                let folder = any_value_of(args, FOLDER_OPTIONS).filter(|_| is_in(BUILD_TOOLS, name));
                let folder = folder.unwrap_or(".");
                self.works_in(folder);
                for word in possible_paths(args) {
                    self.may_change(word);
                    if prints_names(name, args) {
                        self.lists(word);
                    }
                }
            }
        }
    }

    /// It only reads its script, which may write to any of the other arguments.
    fn interpreter(&mut self, args: &[&str]) {
        self.works_in(".");
        let script = args.iter().position(|arg| !arg.starts_with('-')).map_or(args.len(), |at| at + 1);
        possible_paths(&args[script..]).iter().for_each(|word| self.may_change(word));
    }

    fn find(&mut self, args: &[&str]) {
        let args = &args[args.iter().take_while(|arg| ["-H", "-L", "-P"].contains(arg)).count()..];
        let starts = &args[..args.iter().take_while(|arg| !arg.starts_with(['-', '!', '(', '\\'])).count()];
        let starts = if starts.is_empty() { &["."] } else { starts };
        let (earlier, mut may_write) = (self.aims.blind_changes, false);
        for rest in args.split(|arg| matches!(*arg, "-exec" | "-execdir")).skip(1) {
            let command = rest.split(|arg| matches!(*arg, ";" | "\\;" | "+")).next().unwrap_or(rest);
            may_write |= !command.is_empty() && !only_reads(&command[..1]);
            self.program_with(command, "{}", &format!("{}/{UNKNOWN}", starts[0]));
        }
        let writes = args.contains(&"-delete") || self.aims.blind_changes > earlier;
        for start in starts {
            match () {
                _ if writes => self.changes(start),
                _ if may_write => self.may_change(start),
                _ => self.reads(start, false),
            }
            self.lists(start);
        }
    }

    fn transfer(&mut self, name: &str, args: &[&str]) {
        let mut sources = operands(args, &["-t", "-m", "-e", "--exclude"]);
        let Some(to) = value_of(args, &["-t"]).or_else(|| sources.pop()) else { return };
        if matches!((name, &sources[..]), ("mv" | "cp", [from]) if self.has_written(from)) {
            self.check_rewrite(&format!("`{name}` of a file just written"), to);
        }
        for from in sources {
            if name == "mv" || args.contains(&"--remove-source-files") {
                self.changes(from);
            }
            if name != "ln" {
                self.reads(from, true);
            }
            // For rsync, `folder/` is what the folder holds.
            let whole = if name == "rsync" { from } else { from.trim_end_matches('/') };
            let name = whole.rsplit('/').next().unwrap_or(whole).replace(UNKNOWN, "*");
            self.aims.add(resolve(&self.cwd, to), |path| Aim::Destination { path, name });
        }
    }

    fn git(&mut self, args: &[&str]) {
        let valued = ["-C", "-c", "--git-dir", "--work-tree"];
        let Some((verb, rest)) = after_options(args, &valued).split_first() else { return };
        let option = |flag| any_value_of(&args[..args.len() - rest.len()], &[flag]).unwrap_or(".");
        self.cwd = resolve(&self.cwd, option("-C"));
        if option("--git-dir") != "." {
            self.aims.add(resolve(&self.cwd, option("--git-dir")), |path| Aim::Below { path });
        }
        self.cwd = resolve(&self.cwd, option("--work-tree"));
        self.works_in(".");
        let has = |flags: &[&str]| rest.iter().any(|arg| flags.contains(arg));
        let named = operands(rest, &["-s", "--source", "-e"]);
        let paths = match *verb {
            "worktree" if has(&["remove", "move"]) => {
                let Some(&name) = named.get(1) else { return };
                self.aims.add(self.cwd.clone(), |path| Aim::Worktree { path, name: name.to_owned() });
                return self.changes(name);
            }
            "apply" if !has(&["--check", "--stat", "--numstat", "--summary", "--cached"]) => vec!["."],
            "reset" if has(&["--hard"]) => vec!["."],
            "checkout" if has(&["."]) => vec!["."],
            "checkout" => rest.iter().copied().skip_while(|arg| *arg != "--").skip(1).collect(),
            "restore" if !has(&["--staged", "-S"]) || has(&["--worktree", "-W"]) => named,
            "clean" if !has_short(rest, 'n', "e") && !has(&["--dry-run"]) => {
                if named.is_empty() {
                    vec!["."]
                } else {
                    named
                }
            }
            _ => vec![],
        };
        self.edit_all(&format!("`git {verb}`"), &paths)
    }

    fn program_with(&mut self, words: &[&str], marker: &str, value: &str) {
        let words: Vec<String> = words.iter().map(|word| word.replace(marker, value)).collect();
        self.program(&words.iter().map(String::as_str).collect::<Vec<_>>(), None)
    }

    fn edit_all(&mut self, how: &str, files: &[impl AsRef<str>]) {
        files.iter().for_each(|file| self.edits(how, file.as_ref()))
    }

    fn change_all(&mut self, paths: &[&str]) {
        paths.iter().for_each(|path| self.changes(path))
    }
}
