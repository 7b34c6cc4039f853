//! What each well-known program would write, given its arguments.

use super::inline_code::{javascript_writes, python_writes};
use super::places::resolve;
use super::walk::Shell;
use super::{Checked, UNKNOWN};

impl Shell {
    /// `input` is the text of a here-document.
    pub fn program(&mut self, words: &[&str], input: Option<&str>) -> Checked {
        let Some((path, args)) = words.split_first() else { return Ok(()) };
        let name = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".exe");
        let has = |flag: &str| args.contains(&flag);
        let script_after = |flags: &[&str]| value_of(args, flags).or(input).unwrap_or_default();
        match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "cd" | "pushd" => {
                let home = self.variable("HOME");
                self.cwd = resolve(&self.cwd, operands(args, &[]).first().unwrap_or(&home.as_str()));
                Ok(())
            }
            "sudo" | "env" | "command" | "exec" | "nice" | "nohup" | "stdbuf" | "timeout" | "time"
            | "busybox" => self.program(after_options(args, &["-u", "-g", "-s", "-k"]), input),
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
            }
            "find" => {
                let start = args.first().filter(|start| !start.starts_with('-')).unwrap_or(&".");
                args.split(|arg| matches!(*arg, "-exec" | "-execdir")).skip(1).try_for_each(|rest| {
                    let command = rest.split(|arg| matches!(*arg, ";" | "\\;" | "+")).next().unwrap_or(rest);
                    self.program_with(command, "{}", &format!("{start}/{UNKNOWN}"))
                })
            }
            "sh" | "bash" | "zsh" | "dash" => {
                self.apart(|shell| shell.script(script_after(&["-c", "-lc", "-ec", "-euc", "-xc"])))
            }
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
            "tee" | "sponge" | "truncate" => operands(args, &["-s", "-r"])
                .iter()
                .try_for_each(|file| self.writes(&format!("`{name}`"), file)),
            "dd" => args
                .iter()
                .filter_map(|arg| arg.strip_prefix("of="))
                .try_for_each(|file| self.writes("`dd`", file)),
            "mv" | "cp" => match operands(args, &[])[..] {
                [from, to] if self.has_written(from) => {
                    self.writes(&format!("`{name}` of a file just written"), to)
                }
                _ => Ok(()),
            },
            "patch" if !has("--dry-run") => {
                let named = operands(args, &["-p", "-i", "-d", "-o", "-F"]).first().copied();
                self.edits("`patch`", value_of(args, &["-o", "-d"]).or(named).unwrap_or("."))
            }
            "git" => self.apart(|shell| shell.git(args)),
            "python" | "py" => self.edit_all("inline Python", &python_writes(script_after(&["-c"]))),
            "node" | "bun" => {
                self.edit_all("inline JavaScript", &javascript_writes(script_after(&["-e", "--eval", "-p"])))
            }
            _ => Ok(()),
        }
    }

    fn git(&mut self, args: &[&str]) -> Checked {
        let Some((verb, rest)) = after_options(args, &["-C", "-c"]).split_first() else { return Ok(()) };
        if let Some(folder) = value_of(&args[..args.len() - rest.len()], &["-C"]) {
            self.cwd = resolve(&self.cwd, folder);
        }
        let has = |flags: &[&str]| rest.iter().any(|arg| flags.contains(arg));
        let named = operands(rest, &["-s", "--source", "-e"]);
        let paths = match *verb {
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

    fn program_with(&mut self, words: &[&str], marker: &str, value: &str) -> Checked {
        let words: Vec<String> = words.iter().map(|word| word.replace(marker, value)).collect();
        self.program(&words.iter().map(String::as_str).collect::<Vec<_>>(), None)
    }

    fn edit_all(&mut self, how: &str, files: &[impl AsRef<str>]) -> Checked {
        files.iter().try_for_each(|file| self.edits(how, file.as_ref()))
    }
}

/// The letters of `-abc`.
fn letters(arg: &str) -> Option<&str> {
    arg.strip_prefix('-').filter(|rest| !rest.starts_with('-'))
}

/// Whether a short option is given, alone or in a group. What follows a letter in `valued` is its value.
fn has_short(args: &[&str], flag: char, valued: &str) -> bool {
    let mut groups = args.iter().filter_map(|arg| letters(arg));
    groups.any(|group| {
        group.chars().take_while(|letter| !valued.contains(*letter)).any(|letter| letter == flag)
    })
}

fn value_of<'a>(args: &[&'a str], flags: &[&str]) -> Option<&'a str> {
    args.windows(2).find(|pair| flags.contains(&pair[0])).map(|pair| pair[1])
}

/// The arguments that are neither options nor the values of those in `valued`.
fn operands<'a>(args: &[&'a str], valued: &[&str]) -> Vec<&'a str> {
    let is_value = |at: usize| at > 0 && valued.contains(&args[at - 1]);
    let kept = args
        .iter()
        .enumerate()
        .filter(|(at, arg)| !arg.is_empty() && !arg.starts_with('-') && !is_value(*at));
    kept.map(|(_, arg)| *arg).collect()
}

/// The command that a wrapper runs: what follows its options, numbers and assignments.
fn after_options<'a, 'b>(args: &'a [&'b str], valued: &[&str]) -> &'a [&'b str] {
    let is_setting = |at: usize| {
        args[at].starts_with(|c: char| c == '-' || c.is_ascii_digit())
            || args[at].contains('=')
            || at > 0 && valued.contains(&args[at - 1])
    };
    &args[(0..args.len()).find(|at| !is_setting(*at)).unwrap_or(args.len())..]
}

/// The files given to sed or perl. The script follows one of `script_flags`, or else is the first operand.
fn files_after_script<'a>(args: &[&'a str], script_flags: &str) -> Vec<&'a str> {
    let takes_script =
        |arg: &&str| letters(arg).is_some_and(|group| group.ends_with(|c| script_flags.contains(c)));
    let mut flags: Vec<&str> = args.iter().copied().filter(takes_script).collect();
    flags.sort_unstable();
    flags.dedup();
    let has_script = !flags.is_empty() || args.iter().any(|arg| arg.starts_with("--expression="));
    operands(args, &flags).into_iter().skip(usize::from(!has_script)).collect()
}
