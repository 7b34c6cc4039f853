//! The few shell commands that are known to write nowhere.
//!
//! This needs no parser. The line is cut at every separator, quoted or not, so each command that the shell
//! would run begins some piece, and every piece must pass.

const PROGRAMS: &str = "sleep ls pwd cd echo cat head tail wc grep rg stat which du df ps";
const GIT_VERBS: &str = "status log diff show blame rev-parse ls-files";
/// With these, a program above writes a file or runs another.
const OPTIONS: [&str; 3] = ["--output", "--pre", "--hostname-bin"];
const HARMLESS_REDIRECTS: [&str; 2] = ["2>/dev/null", ">/dev/null"];
/// Redirects, substitutions, escapes and functions.
const SYNTAX: [char; 9] = ['<', '>', '$', '`', '\\', '(', ')', '{', '}'];

pub(super) fn is_read_only(line: &str) -> bool {
    let line = line.replace(['\'', '"'], "").replace("2>&1", " ");
    let mut commands = (line.split([';', '&', '|', '\n', '\r']))
        .map(|piece| piece.split_whitespace().filter(|word| !HARMLESS_REDIRECTS.contains(word)).collect())
        .filter(|words: &Vec<&str>| !words.is_empty())
        .peekable();
    commands.peek().is_some() && commands.all(|words| only_reads(&words))
}

fn only_reads(words: &[&str]) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_plain = |word: &&str| !word.contains(SYNTAX) && !OPTIONS.iter().any(|it| word.starts_with(it));
    words.iter().all(is_plain)
        && match words {
            ["git", "--no-pager", verb, ..] | ["git", "-C", _, verb, ..] | ["git", verb, ..] => {
                is_in(GIT_VERBS, verb)
            }
            _ => is_in(PROGRAMS, words[0]),
        }
}
